// The API server's eviction of a pod, and the disruption controller that keeps budgets up to date.
#ifndef KARL_CONTROL_EVICTION_H
#define KARL_CONTROL_EVICTION_H

#include "control/simulation.h"

typedef struct {
    karl_id budget;   // its name; KARL_NO_ID if the eviction is allowed
    karl_str message; // in the state's arena
} karl_eviction_refusal;

// Call it before pods change: it counts them, and from then on follows them. A pod is healthy once
// it has a node, unless it was unready in the dump. False when memory ran out.
bool karl_budgets_begin(karl_simulation *sim);

// The indexes, in the cluster's `objects`, of the budgets that select the pod.
karl_ids karl_budgets_of(karl_simulation *sim, const karl_pod *pod);

// Whether the budgets let the pod go now. The message is made only if it `is_wanted`.
karl_eviction_refusal karl_ask_budgets(karl_simulation *sim, const karl_pod *pod, bool is_wanted);

#endif
