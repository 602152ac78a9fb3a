// The indexes that a host's cluster keeps from its first question on.
//
// They are a state that never changes. That of each question starts from it, and so costs what the
// question's copy has changed, however large the cluster is.
#ifndef KARL_SCHED_BASELINE_H
#define KARL_SCHED_BASELINE_H

#include "sched/state.h"

// A copy of a host's cluster for a question, or NULL. Threads may ask about one cluster together.
karl_cluster *karl_cluster_copy_to_ask(karl_call *call, const karl_cluster *given);

#endif
