// Finds the pods that a selector matches, and the selectors that match a pod, without trying all.
#ifndef KARL_SCHED_INDEX_H
#define KARL_SCHED_INDEX_H

#include "sched/state.h"

typedef void karl_pod_visitor(void *context, karl_id pod);
typedef void karl_identity_visitor(void *context, karl_id identity);
typedef void karl_term_visitor(void *context, karl_id pod, const karl_affinity_term *term);

// The next two take the `namespaces` to look in, in order; or NULL for all.

// Visits each identity whose labels match.
void karl_each_identity_matching(const karl_state *state, const karl_matcher *matcher,
                                 const karl_ids *namespaces, karl_identity_visitor *visit,
                                 void *context);

// Visits each running pod whose labels match.
void karl_each_pod_matching(const karl_state *state, const karl_matcher *matcher,
                            const karl_ids *namespaces, karl_pod_visitor *visit, void *context);

// Visits each running pod whose part has this id, as the index's other lists give one.
void karl_each_pod_with(const karl_state *state, karl_pod_part part, karl_id id,
                        karl_pod_visitor *visit, void *context);

// Visits each running pod with each of its terms that matches this identity.
void karl_each_term_matching(const karl_state *state, karl_id identity, karl_term_visitor *visit,
                             void *context);

#endif
