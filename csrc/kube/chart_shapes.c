#include "kube/chart_shapes.h"

#include "base/spelling.h"
#include "doc/tree.h"

static const karl_name AFFINITIES[] = {KARL_NAME_NODE_AFFINITY, KARL_NAME_POD_AFFINITY,
                                       KARL_NAME_POD_ANTI_AFFINITY};

bool karl_holds_template(const karl_value *value) {
    karl_str text = karl_value_str_or_empty(value);
    if (karl_str_has(text, '$') || karl_str_contains(text, KARL_STR("{{"))) {
        return true;
    }
    for (uint32_t i = 0; value->kind == KARL_LIST && i < value->count; i++) {
        if (karl_holds_template(&value->items[i])) {
            return true;
        }
    }
    for (uint32_t i = 0; value->kind == KARL_MAP && i < value->count; i++) {
        const karl_member *member = &value->members[i];
        // An unquoted {{ name }} reads as a mapping whose key is a mapping.
        if (member->key.kind == KARL_MAP || karl_holds_template(&member->key) ||
            karl_holds_template(&member->value)) {
            return true;
        }
    }
    return false;
}

static bool resembles(const karl_value *key, karl_name name) {
    return karl_spelling_is_within(karl_value_str_or_empty(key), KARL_NAME_TEXTS[name], 2);
}

static bool has_key_with(const karl_value *map, karl_str part) {
    for (uint32_t i = 0; map->kind == KARL_MAP && i < map->count; i++) {
        if (karl_str_contains(karl_value_str_or_empty(&map->members[i].key), part)) {
            return true;
        }
    }
    return false;
}

// No chart would think of the names of the required and the preferred list by itself.
static bool has_terms(const karl_value *map) {
    return has_key_with(map, KARL_STR("During"));
}

static bool is_affinity_key(const karl_value *key) {
    for (size_t i = 0; i < KARL_COUNT(AFFINITIES); i++) {
        if (resembles(key, AFFINITIES[i])) {
            return true;
        }
    }
    return false;
}

static bool is_unset(const karl_value *value) {
    return value->kind == KARL_NULL || (karl_value_is_map(value) && value->count == 0);
}

static bool is_own_affinity(const karl_value *affinity) {
    for (uint32_t i = 0; affinity->kind == KARL_MAP && i < affinity->count; i++) {
        const karl_member *member = &affinity->members[i];
        if (!is_affinity_key(&member->key) ||
            !(is_unset(&member->value) || has_terms(&member->value))) {
            return !has_terms(affinity); // then they only stand a level too high
        }
    }
    return affinity->kind == KARL_LIST && !karl_holds_chart_placement(affinity->items);
}

// A label selector, a switch, or a selector for each component. In a list, `- disk: ssd` is a slip.
static bool is_own_node_selector(const karl_value *selector) {
    if (selector->kind == KARL_LIST) {
        return selector->items->kind != KARL_MAP || selector->items->count != 1;
    }
    for (uint32_t i = 0; i < selector->count; i++) {
        if (selector->members[i].value.kind >= KARL_LIST) {
            return true;
        }
    }
    return KARL_GET(selector, "enabled")->kind == KARL_BOOLEAN;
}

// A mapping that has an item's `field` and no switch has only lost its dash.
static bool is_own_list(const karl_value *list, karl_name field) {
    if (list->kind == KARL_LIST) {
        return list->items->kind == KARL_STRING;
    }
    return !karl_value_find(list, KARL_NAME_TEXTS[field]) ||
           karl_value_find(list, KARL_STR("enabled"));
}

// It is valid only once the chart has filled in the selector.
static bool narrows_no_selector(const karl_value *spreads) {
    for (uint32_t i = 0; spreads->kind == KARL_LIST && i < spreads->count; i++) {
        if (!karl_is_blank(KARL_GET(&spreads->items[i], "matchLabelKeys")) &&
            KARL_GET(&spreads->items[i], "labelSelector")->kind == KARL_NULL) {
            return true;
        }
    }
    return false;
}

bool karl_is_charts_own(karl_field field, const karl_value *value) {
    if (karl_is_blank(value)) {
        return false;
    }
    if (!karl_value_has_parts(value) || karl_holds_template(value)) {
        return true;
    }
    switch (field) {
    case KARL_FIELD_NODE_SELECTOR:
        return is_own_node_selector(value);
    case KARL_FIELD_AFFINITY:
        return is_own_affinity(value);
    case KARL_FIELD_TOLERATIONS:
        return is_own_list(value, KARL_NAME_OPERATOR);
    default:
        return is_own_list(value, KARL_NAME_WHEN_UNSATISFIABLE) || narrows_no_selector(value);
    }
}

// What stands under nodeAffinity and its siblings, in a mapping that has no `affinity`.
typedef enum { NOT_FLAT, FLAT_AND_EMPTY, FLAT_WITH_TERMS, FLAT_OF_ITS_OWN } flatness;

static flatness flatness_of(const karl_value *map) {
    flatness most = NOT_FLAT;
    for (size_t i = 0; i < KARL_COUNT(AFFINITIES); i++) {
        const karl_value *part = karl_value_get(map, KARL_NAME_TEXTS[AFFINITIES[i]]);
        bool is_preset = part->kind != KARL_NULL && part->kind < KARL_LIST;
        flatness own = part == &KARL_ABSENT || is_preset               ? NOT_FLAT
                       : is_unset(part)                                ? FLAT_AND_EMPTY
                       : has_terms(part) && !karl_holds_template(part) ? FLAT_WITH_TERMS
                                                                       : FLAT_OF_ITS_OWN;
        most = own > most ? own : most;
    }
    return karl_value_find(map, KARL_STR("affinity")) ? NOT_FLAT : most;
}

static const karl_value *field_of(const karl_value *map, karl_field field) {
    return karl_value_get(map, KARL_NAME_TEXTS[KARL_POD_SPEC_LAYOUT.fields[field]]);
}

bool karl_holds_chart_placement(const karl_value *map) {
    for (karl_field field = 0; field < KARL_FIELD_COUNT; field++) {
        const karl_value *value = field_of(map, field);
        // One word, as in a Service's `affinity: ClientIP`, is no placement.
        if (value != &KARL_ABSENT && (value->kind >= KARL_LIST || karl_is_blank(value) ||
                                      karl_str_has(karl_value_str_or_empty(value), ' '))) {
            return true;
        }
    }
    return flatness_of(map) == FLAT_WITH_TERMS;
}

void karl_read_chart_shape(karl_workload *workload) {
    const karl_value *holder = workload->holder->value;
    flatness flat = flatness_of(holder);
    bool is_flat = flat == FLAT_AND_EMPTY || flat == FLAT_WITH_TERMS;
    workload->layout = is_flat ? &KARL_FLAT_LAYOUT : &KARL_POD_SPEC_LAYOUT;
    workload->foreign = (unsigned)(flat == FLAT_OF_ITS_OWN) << KARL_FIELD_AFFINITY;
    for (karl_field field = 0; field < KARL_FIELD_COUNT; field++) {
        workload->foreign |= (unsigned)karl_is_charts_own(field, field_of(holder, field)) << field;
    }
    if (!karl_str_equal(workload->holder->key, KARL_STR("affinity"))) {
        return;
    }
    if (karl_is_charts_own(KARL_FIELD_AFFINITY, holder)) {
        workload->layout = &KARL_POD_SPEC_LAYOUT;
        workload->foreign |= 1U << KARL_FIELD_AFFINITY | 1U << KARL_FIELD_SPREAD;
    } else {
        workload->layout = &KARL_AFFINITY_LAYOUT;
    }
}
