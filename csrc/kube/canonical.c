#include "kube/canonical.h"

#include <stdlib.h>

bool karl_id_set_has(const karl_id_set *set, karl_id id) {
    return set->count > 0 && bsearch(&id, set->items, set->count, sizeof id, karl_compare_ids);
}

bool karl_id_set_includes(const karl_id_set *whole, const karl_id_set *part) {
    // From the end: the terms of a product share their oldest ids, and differ in the newest.
    for (uint32_t left = part->count; left > 0; left--) {
        if (!karl_id_set_has(whole, part->items[left - 1])) {
            return false;
        }
    }
    return true;
}

// An id means something only at its place in a tuple, so tuples of all sorts can share one table.
static karl_id tuple_of(karl_canon *canon, const karl_id *ids, size_t count) {
    karl_str bytes = {(const char *)ids, count * sizeof *ids};
    return karl_intern_keep(canon->arena, &canon->tuples, canon->arena, bytes);
}

#define TUPLE(canon, array) tuple_of(canon, array, KARL_COUNT(array))

static karl_id id_of_set(karl_canon *canon, const karl_id_set *set) {
    return tuple_of(canon, set->items, set->count);
}

static karl_id word_of(karl_canon *canon, karl_str text) {
    return karl_intern_add(canon->arena, &canon->words, text);
}

static karl_id words_of(karl_canon *canon, const karl_words *words) {
    karl_id_set set = {0};
    KARL_EACH (const karl_word, word, *words) {
        (void)KARL_APPEND(canon->arena, &set, word_of(canon, word->text));
    }
    set.count = karl_ids_sort_distinct(set.items, set.count);
    return id_of_set(canon, &set);
}

karl_id karl_canon_with_number(karl_canon *canon, karl_id id, karl_number number) {
    unsigned long long bits = number.origin ? (unsigned long long)number.value : 0;
    karl_id parts[] = {id, number.origin != NULL, (karl_id)bits, (karl_id)(bits >> 32)};
    return TUPLE(canon, parts);
}

// The same, for a number whose default is its value.
static karl_id with_value(karl_canon *canon, karl_id id, long long value) {
    return karl_canon_with_number(canon, id, (karl_number){value, canon});
}

karl_id karl_canon_requirement(karl_canon *canon, const karl_requirement *requirement) {
    long long bound = 0;
    bool is_bound = karl_operator_compares(requirement->op) &&
                    karl_str_to_integer(requirement->values.items->text, &bound);
    karl_id parts[] = {
        word_of(canon, requirement->key.text),
        karl_operator_name(requirement->op),
        is_bound ? with_value(canon, 0, bound) : words_of(canon, &requirement->values),
    };
    return TUPLE(canon, parts);
}

karl_id_set karl_canon_requirements(karl_canon *canon, const karl_selector *selector) {
    karl_id_set set = {0};
    KARL_EACH (const karl_requirement, requirement, selector->requirements) {
        (void)KARL_APPEND(canon->arena, &set, karl_canon_requirement(canon, requirement));
    }
    set.count = karl_ids_sort_distinct(set.items, set.count);
    return set;
}

karl_id karl_canon_selector(karl_canon *canon, const karl_selector *selector) {
    karl_id_set set = karl_canon_requirements(canon, selector);
    karl_id parts[] = {id_of_set(canon, &set), selector->is_none};
    return TUPLE(canon, parts);
}

static karl_entry label_entry(karl_canon *canon, const karl_requirement *label) {
    return (karl_entry){word_of(canon, label->key.text), karl_canon_requirement(canon, label)};
}

static karl_entry node_entry(karl_canon *canon, const karl_node_term *term) {
    karl_id identity = karl_canon_selector(canon, &term->selector);
    return (karl_entry){identity, with_value(canon, identity, term->weight.value)};
}

static karl_entry pod_entry(karl_canon *canon, const karl_pod_term *term, bool has_weight) {
    karl_id parts[] = {
        karl_canon_selector(canon, &term->selector),
        word_of(canon, term->topology.key.text),
        words_of(canon, &term->namespaces),
        term->namespace_selector ? karl_canon_selector(canon, term->namespace_selector)
                                 : KARL_NO_ID,
        words_of(canon, &term->match_label_keys),
        words_of(canon, &term->mismatch_label_keys),
    };
    karl_id identity = TUPLE(canon, parts);
    return (karl_entry){identity,
                        has_weight ? with_value(canon, identity, term->weight.value) : identity};
}

static karl_id taint_id(karl_canon *canon, const karl_taint_pattern *taint, karl_name effect) {
    karl_id parts[] = {
        taint->any_key ? KARL_NO_ID : word_of(canon, taint->key.text),
        taint->any_value ? KARL_NO_ID : word_of(canon, taint->value.text),
        effect,
    };
    return TUPLE(canon, parts);
}

static karl_entry toleration_entry(karl_canon *canon, const karl_toleration *toleration) {
    karl_id identity = taint_id(canon, &toleration->taint, toleration->taint.effect);
    return (karl_entry){identity, karl_canon_with_number(canon, identity, toleration->seconds)};
}

static karl_entry spread_entry(karl_canon *canon, const karl_spread *spread) {
    karl_id about[] = {word_of(canon, spread->topology.key.text), spread->is_hard};
    karl_id identity = TUPLE(canon, about);
    karl_id parts[] = {
        with_value(canon, identity, spread->max_skew.value),
        with_value(canon, identity, spread->min_domains.value),
        karl_canon_selector(canon, &spread->selector),
        words_of(canon, &spread->match_label_keys),
        spread->node_affinity_policy == KARL_NAME_IGNORE,
        spread->node_taints_policy == KARL_NAME_HONOR,
    };
    return (karl_entry){identity, TUPLE(canon, parts)};
}

uint32_t karl_list_length(const karl_placement *placement, karl_list_id list) {
    switch (list) {
    case KARL_LIST_LABELS:
        return placement->node_selector.requirements.count;
    case KARL_LIST_REQUIRED_NODES:
        return placement->required_nodes.count;
    case KARL_LIST_PREFERRED_NODES:
        return placement->preferred_nodes.count;
    case KARL_LIST_TOLERATIONS:
        return placement->tolerations.count;
    case KARL_LIST_SPREADS:
        return placement->spreads.count;
    default:
        return placement->pod_terms[list].count;
    }
}

static karl_entry entry_at(karl_canon *canon, const karl_placement *placement, karl_list_id list,
                           uint32_t i) {
    switch (list) {
    case KARL_LIST_LABELS:
        return label_entry(canon, &placement->node_selector.requirements.items[i]);
    case KARL_LIST_REQUIRED_NODES:
        return node_entry(canon, &placement->required_nodes.items[i]);
    case KARL_LIST_PREFERRED_NODES:
        return node_entry(canon, &placement->preferred_nodes.items[i]);
    case KARL_LIST_TOLERATIONS:
        return toleration_entry(canon, &placement->tolerations.items[i]);
    case KARL_LIST_SPREADS:
        return spread_entry(canon, &placement->spreads.items[i]);
    default:
        return pod_entry(canon, &placement->pod_terms[list].items[i],
                         karl_verb_has_weight((karl_verb)list));
    }
}

karl_entries karl_canon_entries(karl_canon *canon, const karl_placement *placement,
                                karl_list_id list) {
    karl_entries entries = {0};
    for (uint32_t i = 0; i < karl_list_length(placement, list); i++) {
        (void)KARL_APPEND(canon->arena, &entries, entry_at(canon, placement, list, i));
    }
    return entries;
}

// A running pod's required affinity adds a point to the score of the pods that it matches.
bool karl_list_counts_repeats(karl_list_id list) {
    return list == KARL_LIST_PREFERRED_NODES ||
           ((int)list < KARL_POD_VERB_COUNT && (int)list != KARL_AVOID);
}

static bool covers_no_execute(const karl_taint_pattern *taint) {
    return taint->effect == KARL_NO_NAME || taint->effect == KARL_NAME_NO_EXECUTE;
}

const uint32_t *karl_deciding_tolerations(karl_canon *canon, const karl_tolerations *list,
                                          const karl_tolerations *asked) {
    uint32_t *deciding = KARL_NEW(canon->arena, uint32_t, asked->count);
    KARL_ARRAY(uint32_t) first_index = {0}; // by the id of a pattern without its effect
    for (uint32_t i = list->count; i-- > 0;) {
        const karl_taint_pattern *taint = &list->items[i].taint;
        karl_id id = covers_no_execute(taint) ? taint_id(canon, taint, KARL_NO_NAME) : KARL_NO_ID;
        while (id != KARL_NO_ID && first_index.count <= id &&
               KARL_APPEND(canon->arena, &first_index, KARL_NO_ID)) {
        }
        if (id < first_index.count) {
            first_index.items[id] = i;
        }
    }
    for (uint32_t i = 0; deciding && i < asked->count; i++) {
        deciding[i] = KARL_NO_ID;
        // Itself, then the same for every value, then for every key.
        karl_taint_pattern taint = asked->items[i].taint;
        for (int widened = 0; widened < 3 && covers_no_execute(&taint); widened++) {
            taint.any_value |= widened >= 1;
            taint.any_key |= widened == 2;
            karl_id id = taint_id(canon, &taint, KARL_NO_NAME);
            if (id < first_index.count && first_index.items[id] < deciding[i]) {
                deciding[i] = first_index.items[id];
            }
        }
    }
    return canon->arena->exhausted ? NULL : deciding;
}
