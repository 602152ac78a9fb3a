// Finds the pods that a selector matches, and the selectors that match a pod, without trying all.
#ifndef KARL_SCHED_INDEX_H
#define KARL_SCHED_INDEX_H

#include "sched/state.h"

typedef void karl_pod_visitor(void *context, karl_id pod);
typedef void karl_term_visitor(void *context, karl_id pod, const karl_affinity_term *term);

// Visits each running pod, in any namespace, whose labels match.
void karl_each_pod_matching(const karl_state *state, const karl_matcher *matcher,
                            karl_pod_visitor *visit, void *context);

// Visits each running pod whose part has this id, as the index's other lists give one.
void karl_each_pod_with(const karl_state *state, karl_pod_part part, karl_id id,
                        karl_pod_visitor *visit, void *context);

// Visits each running pod with each of its terms that matches this identity.
void karl_each_term_matching(const karl_state *state, karl_id identity, karl_term_visitor *visit,
                             void *context);

// Of the tests that require a value, the one that the fewest identities can pass. Or NULL.
const karl_label_test *karl_narrowest_test(const karl_state *state, const karl_matcher *matcher);

// Indexes the identities and Services that are new in the cluster.
void karl_index_catch_up(karl_state *state);
// For state.c: a new pod, and one that has changed.
void karl_index_pod(karl_state *state, karl_id pod);
void karl_index_change(karl_state *state, karl_id pod, const karl_pod *former);

#endif
