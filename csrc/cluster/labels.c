#include "cluster/labels.h"

#include <stdlib.h>

void karl_labels_add(karl_cluster *cluster, karl_arena *scratch, karl_label_set *labels,
                     karl_str key, karl_str value) {
    karl_label label = {karl_symbol(cluster, key), KARL_NO_ID};
    label.value = karl_symbol(cluster, value);
    (void)KARL_APPEND(scratch, labels, label);
}

bool karl_labels_read(karl_call *call, karl_cluster *cluster, const karl_value *map,
                      karl_label_set *labels) {
    if (map->kind != KARL_NULL && !karl_value_is_map(map)) {
        return karl_fail_type(call, KARL_INVALID_FIELD, map, "labels", "a mapping");
    }
    for (uint32_t i = 0; map->kind == KARL_MAP && i < map->count; i++) {
        const karl_member *label = &map->members[i];
        if (label->key.kind != KARL_STRING) {
            return karl_fail_type(call, KARL_INVALID_KEY, &label->key, "a label key", "a string");
        }
        if (label->value.kind != KARL_STRING && label->value.kind != KARL_NULL) {
            karl_error_set_type(call, KARL_INVALID_VALUE, &label->value, "a label value",
                                "a string");
            return karl_hint(call, "put it in quotes");
        }
        karl_labels_add(cluster, &call->arena, labels, karl_value_str(&label->key),
                        karl_value_str_or_empty(&label->value));
    }
    return !call->arena.exhausted;
}

static int compare_numbers(const void *first, const void *second) {
    uint64_t a = *(const uint64_t *)first;
    uint64_t b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

static void sort_numbers(uint64_t *numbers, uint32_t count) {
    enum { FEW = 24 };
    if (count > FEW) {
        qsort(numbers, count, sizeof *numbers, compare_numbers);
        return;
    }
    for (uint32_t i = 1; i < count; i++) {
        uint64_t number = numbers[i];
        uint32_t at = i;
        for (; at > 0 && numbers[at - 1] > number; at--) {
            numbers[at] = numbers[at - 1];
        }
        numbers[at] = number;
    }
}

// Points `labels` at an ordered copy, with room for one more.
static bool put_in_order(karl_arena *scratch, karl_label_set *labels) {
    uint64_t *order = KARL_NEW(scratch, uint64_t, labels->count);
    karl_label *sorted = KARL_NEW(scratch, karl_label, labels->count + 1);
    if (scratch->exhausted) {
        return false;
    }
    for (uint32_t i = 0; i < labels->count; i++) {
        order[i] = (uint64_t)labels->items[i].key << 32 | i;
    }
    sort_numbers(order, labels->count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < labels->count; i++) {
        karl_label label = labels->items[(uint32_t)order[i]];
        bool is_last = i + 1 == labels->count || order[i + 1] >> 32 != label.key;
        if (is_last && label.value != KARL_NO_ID) {
            sorted[count++] = label;
        }
    }
    *labels = (karl_label_set){sorted, count, count};
    return true;
}

bool karl_labels_keep(karl_cluster *cluster, karl_arena *scratch, karl_label_set *labels) {
    if (!put_in_order(scratch, labels)) {
        return false;
    }
    KARL_SHARE(cluster, labels);
    return !karl_cluster_exhausted(cluster);
}

bool karl_cluster_put_namespace(karl_cluster *cluster, karl_arena *scratch, karl_identity home) {
    karl_label name = {KARL_SYMBOL_NAMESPACE_NAME, home.namespace_name};
    if (!KARL_APPEND(scratch, &home.labels, name) ||
        !karl_labels_keep(cluster, scratch, &home.labels)) {
        return false;
    }
    karl_id place = karl_directory_find(&cluster->namespace_directory, name.value);
    place = place == KARL_NO_ID ? cluster->namespaces.count : place;
    return KARL_PAGED_PUT(&cluster->tables, &cluster->namespaces, place, home) &&
           karl_directory_put(&cluster->tables, &cluster->namespace_directory, name.value, place);
}

bool karl_identity_keep(karl_cluster *cluster, karl_arena *scratch, karl_identity identity,
                        karl_id *id) {
    karl_label_set *labels = &identity.labels;
    karl_id home = identity.namespace_name;
    if (!put_in_order(scratch, labels)) {
        return false;
    }
    labels->items[labels->count] = (karl_label){home, home};
    karl_str bytes = {(const char *)labels->items, (labels->count + 1) * sizeof(karl_label)};
    *id = karl_cluster_intern(cluster, &cluster->identities, bytes);
    return !karl_cluster_exhausted(cluster) &&
           (karl_directory_find(&cluster->namespace_directory, home) != KARL_NO_ID ||
            karl_cluster_put_namespace(cluster, scratch, (karl_identity){.namespace_name = home}));
}

bool karl_ids_have(const karl_ids *sorted, karl_id id) {
    return sorted->count <= 1
               ? sorted->count == 1 && sorted->items[0] == id
               : bsearch(&id, sorted->items, sorted->count, sizeof id, karl_compare_ids) != NULL;
}

bool karl_ids_of_words(karl_cluster *cluster, const karl_words *words, karl_ids *ids) {
    karl_id *items = KARL_NEW(cluster->store, karl_id, words->count);
    if (!items) {
        return false;
    }
    for (uint32_t i = 0; i < words->count; i++) {
        items[i] = karl_symbol(cluster, words->items[i].text);
    }
    uint32_t count = karl_ids_sort_distinct(items, words->count);
    *ids = (karl_ids){items, count, count};
    return true;
}

bool karl_matcher_make(karl_cluster *cluster, const karl_selector *selector,
                       karl_matcher *matcher) {
    uint32_t count = selector->requirements.count;
    karl_label_test *tests = KARL_ZEROS(cluster->store, karl_label_test, count);
    *matcher = (karl_matcher){{tests, count, count}, selector->is_none};
    for (uint32_t i = 0; tests && i < count; i++) {
        const karl_requirement *requirement = &selector->requirements.items[i];
        karl_label_test *test = &tests[i];
        test->key = requirement->on_name ? KARL_NO_ID : karl_symbol(cluster, requirement->key.text);
        test->op = requirement->op == KARL_EQUALS ? KARL_IN : requirement->op;
        if (!karl_ids_of_words(cluster, &requirement->values, &test->values)) {
            return false;
        }
        if (karl_operator_compares(test->op)) {
            matcher->is_none |= !karl_str_to_integer(requirement->values.items->text, &test->bound);
        }
    }
    return !karl_cluster_exhausted(cluster);
}

bool karl_pod_matcher_make(karl_cluster *cluster, const karl_selector *selector,
                           karl_matcher *matcher) {
    if (!karl_matcher_make(cluster, selector, matcher)) {
        return false;
    }
    KARL_EACH (const karl_label_test, test, matcher->tests) {
        if (!karl_key_is_tested(cluster, test->key) &&
            !KARL_PAGED_PUT(&cluster->tables, &cluster->is_tested, test->key, (bool){true})) {
            return false;
        }
    }
    return true;
}

bool karl_matcher_to_selector(karl_arena *arena, const karl_cluster *cluster,
                              const karl_matcher *matcher, karl_selector *selector) {
    *selector = (karl_selector){.is_none = matcher->is_none};
    KARL_EACH (const karl_label_test, test, matcher->tests) {
        karl_word key = {karl_symbol_text(cluster, test->key), NULL};
        karl_requirement *requirement = karl_selector_add(arena, selector, key, test->op);
        if (!requirement) {
            return false;
        }
        KARL_EACH (const karl_id, value, test->values) {
            (void)KARL_APPEND(arena, &requirement->values,
                              ((karl_word){karl_symbol_text(cluster, *value), NULL}));
        }
    }
    return !arena->exhausted;
}

bool karl_label_test_passes(const karl_cluster *cluster, const karl_label_test *test,
                            karl_id value) {
    long long number = 0;
    switch (test->op) {
    case KARL_IN:
        return karl_ids_have(&test->values, value);
    case KARL_NOT_IN:
        return !karl_ids_have(&test->values, value);
    case KARL_EXISTS:
        return value != KARL_NO_ID;
    case KARL_MISSING:
        return value == KARL_NO_ID;
    default:
        return value != KARL_NO_ID &&
               karl_str_to_integer(karl_symbol_text(cluster, value), &number) &&
               (test->op == KARL_GREATER ? number > test->bound : number < test->bound);
    }
}

bool karl_matcher_matches(const karl_cluster *cluster, const karl_matcher *matcher,
                          const karl_label_set *labels) {
    KARL_EACH (const karl_label_test, test, matcher->tests) {
        if (!karl_label_test_passes(cluster, test, karl_label_value(labels, test->key))) {
            return false;
        }
    }
    return !matcher->is_none;
}
