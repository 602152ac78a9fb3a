// Whether two placements differ only in how they are written, and so behave alike.
#ifndef KARL_KUBE_EQUIVALENT_H
#define KARL_KUBE_EQUIVALENT_H

#include "kube/canonical.h"

// A lack of memory shows in the arena.
bool karl_lists_equivalent(karl_canon *canon, const karl_placement *a, const karl_placement *b,
                           karl_list_id list);
bool karl_placements_equivalent(karl_arena *arena, const karl_placement *a,
                                const karl_placement *b);

// As karl_canon_entries(), but a toleration counts with the seconds that its taints really get.
karl_entries karl_effective_entries(karl_canon *canon, const karl_placement *placement,
                                    karl_list_id list);

// ORed node terms, each as the set of its requirements.
typedef struct {
    karl_id_set requirements;
    uint32_t index; // in the list that it came from
} karl_term_set;

typedef KARL_ARRAY(karl_term_set) karl_term_sets;

// Leaves out the empty terms, which match nothing.
karl_term_sets karl_canon_terms(karl_canon *canon, const karl_node_terms *terms);
// The first of `terms` whose requirements are all among `requirements`, or NULL.
const karl_term_set *karl_find_implied_term(const karl_term_sets *terms,
                                            const karl_id_set *requirements);

// Whether there is such a one among `others` for each of `terms`.
bool karl_each_implies_one(const karl_term_sets *terms, const karl_term_sets *others);

#endif
