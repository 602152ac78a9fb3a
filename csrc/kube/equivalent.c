#include "kube/equivalent.h"

karl_term_sets karl_canon_terms(karl_canon *canon, const karl_node_terms *terms) {
    karl_term_sets sets = {0};
    for (uint32_t i = 0; i < terms->count; i++) {
        const karl_selector *selector = &terms->items[i].selector;
        karl_term_set set = {karl_canon_requirements(canon, selector), i};
        (void)(selector->is_none || KARL_APPEND(canon->arena, &sets, set));
    }
    return sets;
}

const karl_term_set *karl_find_implied_term(const karl_term_sets *terms,
                                            const karl_id_set *requirements) {
    KARL_EACH (const karl_term_set, term, *terms) {
        if (karl_id_set_includes(requirements, &term->requirements)) {
            return term;
        }
    }
    return NULL;
}

bool karl_each_implies_one(const karl_term_sets *terms, const karl_term_sets *others) {
    KARL_EACH (const karl_term_set, term, *terms) {
        if (!karl_find_implied_term(others, &term->requirements)) {
            return false;
        }
    }
    return true;
}

// Repeating a rule that has alternatives adds terms that only narrow others, and those don't count.
static bool required_nodes_equivalent(karl_canon *canon, const karl_node_terms *a,
                                      const karl_node_terms *b) {
    karl_term_sets first = karl_canon_terms(canon, a);
    karl_term_sets second = karl_canon_terms(canon, b);
    return karl_each_implies_one(&first, &second) && karl_each_implies_one(&second, &first);
}

static void settle_seconds(karl_canon *canon, const karl_tolerations *list, karl_entries *entries) {
    const uint32_t *deciding = karl_deciding_tolerations(canon, list, list);
    for (uint32_t i = 0; deciding && i < entries->count; i++) {
        if (deciding[i] != KARL_NO_ID) {
            karl_entry *entry = &entries->items[i];
            entry->whole =
                karl_canon_with_number(canon, entry->whole, list->items[deciding[i]].seconds);
        }
    }
}

karl_entries karl_effective_entries(karl_canon *canon, const karl_placement *placement,
                                    karl_list_id list) {
    karl_entries entries = karl_canon_entries(canon, placement, list);
    if (list == KARL_LIST_TOLERATIONS) {
        settle_seconds(canon, &placement->tolerations, &entries);
    }
    return entries;
}

bool karl_lists_equivalent(karl_canon *canon, const karl_placement *a, const karl_placement *b,
                           karl_list_id list) {
    if (karl_list_length(a, list) == 0 || karl_list_length(b, list) == 0) {
        return karl_list_length(a, list) == karl_list_length(b, list);
    }
    if (list == KARL_LIST_REQUIRED_NODES) {
        return required_nodes_equivalent(canon, &a->required_nodes, &b->required_nodes);
    }
    karl_entries sides[] = {karl_effective_entries(canon, a, list),
                            karl_effective_entries(canon, b, list)};
    uint32_t id_count = canon->tuples.strings.count;
    uint32_t *counts = KARL_ZEROS(canon->arena, uint32_t, 2 * (size_t)id_count);
    if (!counts || canon->arena->exhausted) {
        return false;
    }
    for (size_t side = 0; side < 2; side++) {
        KARL_EACH (const karl_entry, entry, sides[side]) {
            uint32_t *count = &counts[side * id_count + entry->whole];
            *count = karl_list_counts_repeats(list) ? *count + 1 : 1;
        }
    }
    return memcmp(counts, counts + id_count, id_count * sizeof *counts) == 0;
}

bool karl_placements_equivalent(karl_arena *arena, const karl_placement *a,
                                const karl_placement *b) {
    karl_canon canon = {.arena = arena};
    for (karl_list_id list = 0; list < KARL_LIST_COUNT; list++) {
        if (!karl_lists_equivalent(&canon, a, b, list)) {
            return false;
        }
    }
    return true;
}
