// Placements as sets of entries: labels, terms, tolerations and spread constraints. The required
// node terms are ORed, so together they count as one entry.
//
// A lack of memory shows in the arena.
#ifndef KARL_KUBE_ENTRIES_H
#define KARL_KUBE_ENTRIES_H

#include "kube/equivalent.h"

bool karl_placement_is_empty(const karl_placement *placement);
// The entries of `a` that `b` lacks.
karl_placement karl_entries_without(karl_arena *arena, const karl_placement *a,
                                    const karl_placement *b);
// The entries of `a` that `b` has too.
karl_placement karl_entries_within(karl_arena *arena, const karl_placement *a,
                                   const karl_placement *b);
// The entries of `a` that adding `b` would overwrite or narrow.
karl_placement karl_entries_under(karl_arena *arena, const karl_placement *a,
                                  const karl_placement *b);
// Adds one item of a list of `from` to the same list of `to`.
bool karl_entries_copy(karl_arena *arena, const karl_placement *from, karl_list_id list,
                       uint32_t index, karl_placement *to);
// The same for all of its items.
static inline void karl_entries_copy_all(karl_arena *arena, const karl_placement *from,
                                         karl_list_id list, karl_placement *to) {
    for (uint32_t i = 0; i < karl_list_length(from, list); i++) {
        karl_entries_copy(arena, from, list, i, to);
    }
}

#endif
