// Numbers the parts of placements so that two get the same id exactly when they differ only in
// order, repetition, `matchLabels` against `In`, or defaults spelt out.
//
// A lack of memory shows in the arena, and the ids then mean nothing.
#ifndef KARL_KUBE_CANONICAL_H
#define KARL_KUBE_CANONICAL_H

#include "base/intern.h"
#include "kube/placement.h"

// Start with the arena and zeros.
typedef struct {
    karl_arena *arena;
    karl_intern words;
    karl_intern tuples;
} karl_canon;

// In rising order, each once.
typedef KARL_ARRAY(karl_id) karl_id_set;

bool karl_id_set_has(const karl_id_set *set, karl_id id);
bool karl_id_set_includes(const karl_id_set *whole, const karl_id_set *part);

karl_id karl_canon_requirement(karl_canon *canon, const karl_requirement *requirement);
karl_id_set karl_canon_requirements(karl_canon *canon, const karl_selector *selector);
karl_id karl_canon_selector(karl_canon *canon, const karl_selector *selector);

// The lists of a placement. Those of pod terms have their verb's number.
typedef enum {
    KARL_LIST_LABELS = KARL_POD_VERB_COUNT,
    KARL_LIST_REQUIRED_NODES,
    KARL_LIST_PREFERRED_NODES,
    KARL_LIST_TOLERATIONS,
    KARL_LIST_SPREADS,
    KARL_LIST_COUNT,
} karl_list_id;

typedef struct {
    // What the entry is about: a label's key, a term without its weight, a toleration without its
    // seconds, a spread constraint's key and hardness.
    karl_id identity;
    karl_id whole;
} karl_entry;

typedef KARL_ARRAY(karl_entry) karl_entries;

karl_entries karl_canon_entries(karl_canon *canon, const karl_placement *placement,
                                karl_list_id list);
// Whether an entry that is there twice counts twice, because it adds to a score.
bool karl_list_counts_repeats(karl_list_id list);
uint32_t karl_list_length(const karl_placement *placement, karl_list_id list);

// For each toleration of `asked`, the index of the first in `list` that tolerates all the NoExecute
// taints that it does, which decides their eviction. KARL_NO_ID if there is none, or no such taint.
const uint32_t *karl_deciding_tolerations(karl_canon *canon, const karl_tolerations *list,
                                          const karl_tolerations *asked);

static inline bool karl_number_equal(karl_number a, karl_number b) {
    return (a.origin != NULL) == (b.origin != NULL) && (!a.origin || a.value == b.value);
}

// The id of the pair. An absent number differs from every other.
karl_id karl_canon_with_number(karl_canon *canon, karl_id id, karl_number number);

#endif
