// The spread constraints of a pod that has none of its own.
#ifndef KARL_PLUGINS_DEFAULT_SPREAD_H
#define KARL_PLUGINS_DEFAULT_SPREAD_H

#include "sched/cycle.h"

// kube-scheduler's own.
extern const karl_pod_rules KARL_SYSTEM_SPREADS;

// The caller's, else the profile's, else the system's.
const karl_pod_rules *karl_default_spreads(const karl_slot *slot);

// What they count: the pods that its Services and its controller all select. In the slot's arena,
// or NULL.
const karl_matcher *karl_default_spread_selector(const karl_slot *slot);

#endif
