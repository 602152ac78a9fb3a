// The indexes that a cluster keeps from its first question on.
//
// They are a state that never changes. That of each question starts from it, and so costs what the
// question's copy has changed, however large the cluster is. The cluster that a question gives
// uses the same ones, until it has changed too much.
#ifndef KARL_SCHED_BASELINE_H
#define KARL_SCHED_BASELINE_H

#include "sched/state.h"

// A copy, for a question, of a cluster that no longer changes; or NULL. Threads may ask about one
// cluster together.
karl_cluster *karl_cluster_copy_to_ask(karl_call *call, const karl_cluster *given);

#endif
