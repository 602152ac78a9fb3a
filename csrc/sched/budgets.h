// Finds the PodDisruptionBudgets that select a pod, without trying all of its namespace.
#ifndef KARL_SCHED_BUDGETS_H
#define KARL_SCHED_BUDGETS_H

#include "sched/state.h"

// Each budget is listed under the labels of which it requires one. Begin with zeros.
typedef struct {
    karl_intern labels;    // a namespace, a key and a value
    karl_postings budgets; // by those; an entry's item is an index in the cluster's `objects`
    uint32_t object_count; // that have been looked at
} karl_budget_index;

// Sets `budgets` to their indexes in the cluster's `objects`. Both it and the index are in the
// state's arena, where a lack of memory shows.
void karl_find_budgets(karl_state *state, karl_budget_index *index, karl_identity identity,
                       karl_ids *budgets);

#endif
