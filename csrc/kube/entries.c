#include "kube/entries.h"

typedef enum { WITHOUT, WITHIN, UNDER } relation;

bool karl_placement_is_empty(const karl_placement *placement) {
    return !karl_placement_has_affinity(placement) &&
           placement->node_selector.requirements.count == 0 && placement->tolerations.count == 0 &&
           placement->spreads.count == 0;
}

bool karl_entries_copy(karl_arena *arena, const karl_placement *from, karl_list_id list,
                       uint32_t index, karl_placement *to) {
    switch (list) {
    case KARL_LIST_LABELS:
        return KARL_APPEND(arena, &to->node_selector.requirements,
                           from->node_selector.requirements.items[index]);
    case KARL_LIST_REQUIRED_NODES:
        return KARL_APPEND(arena, &to->required_nodes, from->required_nodes.items[index]);
    case KARL_LIST_PREFERRED_NODES:
        return KARL_APPEND(arena, &to->preferred_nodes, from->preferred_nodes.items[index]);
    case KARL_LIST_TOLERATIONS:
        return KARL_APPEND(arena, &to->tolerations, from->tolerations.items[index]);
    case KARL_LIST_SPREADS:
        return KARL_APPEND(arena, &to->spreads, from->spreads.items[index]);
    default:
        return KARL_APPEND(arena, &to->pod_terms[list], from->pod_terms[list].items[index]);
    }
}

static karl_id_set ids_of(karl_canon *canon, const karl_entries *entries, relation wanted) {
    karl_id_set ids = {0};
    KARL_EACH (const karl_entry, entry, *entries) {
        (void)KARL_APPEND(canon->arena, &ids, wanted == UNDER ? entry->identity : entry->whole);
    }
    return ids;
}

static void filter_list(karl_canon *canon, const karl_placement *a, const karl_placement *b,
                        relation wanted, karl_list_id list, karl_placement *kept) {
    karl_entries entries[] = {karl_canon_entries(canon, a, list),
                              karl_canon_entries(canon, b, list)};
    karl_id_set own = ids_of(canon, &entries[0], wanted);
    karl_id_set others = ids_of(canon, &entries[1], wanted);
    size_t id_count = (size_t)canon->tuples.strings.count + canon->words.strings.count;
    bool *is_in_b = own.count > 0 ? KARL_ZEROS(canon->arena, bool, id_count) : NULL;
    if (!is_in_b || canon->arena->exhausted) {
        return;
    }
    KARL_EACH (const karl_id, id, others) {
        is_in_b[*id] = true;
    }
    for (uint32_t i = 0; i < own.count; i++) {
        if (is_in_b[own.items[i]] == (wanted != WITHOUT)) {
            (void)karl_entries_copy(canon->arena, a, list, i, kept);
        }
    }
}

static karl_placement filter(karl_arena *arena, const karl_placement *a, const karl_placement *b,
                             relation wanted) {
    karl_placement kept = {0};
    if (karl_placement_is_empty(a) || karl_placement_is_empty(b)) {
        return wanted == WITHOUT ? *a : kept;
    }
    karl_canon canon = {.arena = arena};
    for (karl_list_id list = 0; list < KARL_LIST_COUNT; list++) {
        if (list != KARL_LIST_REQUIRED_NODES) {
            filter_list(&canon, a, b, wanted, list, &kept);
        }
    }
    bool is_in_b = wanted == UNDER ? b->required_nodes.count > 0
                                   : karl_lists_equivalent(&canon, a, b, KARL_LIST_REQUIRED_NODES);
    if (is_in_b == (wanted != WITHOUT)) {
        kept.required_nodes = a->required_nodes;
    }
    return kept;
}

karl_placement karl_entries_without(karl_arena *arena, const karl_placement *a,
                                    const karl_placement *b) {
    return filter(arena, a, b, WITHOUT);
}

karl_placement karl_entries_within(karl_arena *arena, const karl_placement *a,
                                   const karl_placement *b) {
    return filter(arena, a, b, WITHIN);
}

karl_placement karl_entries_under(karl_arena *arena, const karl_placement *a,
                                  const karl_placement *b) {
    return filter(arena, a, b, UNDER);
}
