#include "kube/decode.h"

#include "kube/chart_shapes.h"
#include "kube/entries.h"
#include "kube/fields.h"
#include "kube/strays.h"

// Declares `field`, and reads the named fields of `map` into it, in order.
#define READ_FIELDS(map, role, ...)                                            \
    static const karl_name NAMES[] = {__VA_ARGS__};                            \
    const karl_value *field[KARL_COUNT(NAMES)];                                \
    if (!karl_read_fields(call, map, role, NAMES, KARL_COUNT(NAMES), field)) { \
        return false;                                                          \
    }

#define CHOICES(name, ...) static const karl_name name[] = {__VA_ARGS__, KARL_NO_NAME}
#define SET_OPERATORS KARL_NAME_IN, KARL_NAME_NOT_IN, KARL_NAME_EXISTS, KARL_NAME_DOES_NOT_EXIST
CHOICES(LABEL_OPERATORS, SET_OPERATORS);
CHOICES(NODE_OPERATORS, SET_OPERATORS, KARL_NAME_GT, KARL_NAME_LT);
CHOICES(NAME_OPERATORS, KARL_NAME_IN, KARL_NAME_NOT_IN);
CHOICES(NODE_FIELDS, KARL_NAME_METADATA_NAME);
CHOICES(TAINT_OPERATORS, KARL_NAME_EQUAL, KARL_NAME_EXISTS);
CHOICES(ACTIONS, KARL_NAME_DO_NOT_SCHEDULE, KARL_NAME_SCHEDULE_ANYWAY);

static karl_operator operator_named(karl_name name) {
    karl_operator op = KARL_IN;
    while (op < KARL_LESS && karl_operator_name(op) != name) {
        op++;
    }
    return op;
}

static bool check_value_count(karl_call *call, const karl_requirement *requirement,
                              karl_origin origin) {
    const char *name = KARL_NAME_TEXTS[karl_operator_name(requirement->op)].data;
    uint32_t count = requirement->values.count;
    if (requirement->op == KARL_EXISTS || requirement->op == KARL_MISSING) {
        return count == 0 ||
               karl_fail(call, KARL_INVALID_FIELD, origin, "%s takes no values", name);
    }
    if (count == 0) {
        return karl_fail(call, KARL_MISSING_FIELD, origin, "%s needs values", name);
    }
    bool takes_one = requirement->on_name || karl_operator_compares(requirement->op);
    return count == 1 || !takes_one ||
           karl_fail(call, KARL_INVALID_FIELD, origin, "%s takes exactly one value",
                     requirement->on_name ? "an item of matchFields" : name);
}

static bool decode_requirement(karl_call *call, const karl_value *value, karl_name list_name,
                               const karl_name *operators, karl_requirement *requirement) {
    READ_FIELDS(value, "a requirement", KARL_NAME_KEY, KARL_NAME_OPERATOR, KARL_NAME_VALUES)
    *requirement = (karl_requirement){.on_name = list_name == KARL_NAME_MATCH_FIELDS};
    karl_name op = KARL_NO_NAME;
    if (!karl_require_field(call, value, field[0], KARL_NAME_KEY) ||
        !karl_read_word(call, field[0], "key", &requirement->key) ||
        !karl_require_field(call, value, field[1], KARL_NAME_OPERATOR) ||
        !karl_read_choice(call, field[1], KARL_NAME_OPERATOR, operators, &op) ||
        !karl_read_words(call, field[2], KARL_NAME_VALUES, &requirement->values)) {
        return false;
    }
    requirement->op = operator_named(op);
    if (requirement->on_name) {
        karl_name name = KARL_NO_NAME;
        if (!karl_read_choice(call, field[0], KARL_NAME_KEY, NODE_FIELDS, &name)) {
            return false;
        }
        requirement->key.text = KARL_NODE_NAME_KEY;
    }
    return check_value_count(call, requirement, field[2] == &KARL_ABSENT ? value : field[2]);
}

static bool decode_requirements(karl_call *call, const karl_value *list, karl_name name,
                                const karl_name *operators, karl_selector *selector) {
    uint32_t count = 0;
    bool is_read = karl_read_list(call, list, name, &count);
    for (uint32_t i = 0; is_read && i < count; i++) {
        karl_requirement *requirement = KARL_PUSH(&call->arena, &selector->requirements);
        is_read =
            requirement && decode_requirement(call, &list->items[i], name, operators, requirement);
    }
    return is_read;
}

bool karl_decode_label_selector(karl_call *call, const karl_value *value, karl_selector *selector) {
    READ_FIELDS(value, "a label selector", KARL_NAME_MATCH_LABELS, KARL_NAME_MATCH_EXPRESSIONS)
    *selector = (karl_selector){.origin = value, .is_none = value->kind == KARL_NULL};
    return karl_read_label_map(call, field[0], "matchLabels", selector) &&
           decode_requirements(call, field[1], NAMES[1], LABEL_OPERATORS, selector);
}

static bool decode_node_term(karl_call *call, const karl_value *value, karl_selector *selector) {
    READ_FIELDS(value, "a node term", KARL_NAME_MATCH_EXPRESSIONS, KARL_NAME_MATCH_FIELDS)
    bool is_read = decode_requirements(call, field[0], NAMES[0], NODE_OPERATORS, selector) &&
                   decode_requirements(call, field[1], NAMES[1], NAME_OPERATORS, selector);
    selector->is_none = selector->requirements.count == 0;
    return is_read;
}

static bool decode_required_nodes(karl_call *call, const karl_value *value,
                                  karl_node_terms *terms) {
    READ_FIELDS(value, "required node affinity", KARL_NAME_NODE_SELECTOR_TERMS)
    uint32_t count = 0;
    bool is_read = karl_read_list(call, field[0], NAMES[0], &count);
    if (is_read && count == 0 && value->kind != KARL_NULL) {
        return karl_fail(call, KARL_MISSING_FIELD, field[0] == &KARL_ABSENT ? value : field[0],
                         "nodeSelectorTerms needs at least one term");
    }
    for (uint32_t i = 0; is_read && i < count; i++) {
        karl_node_term term = {.selector.origin = &field[0]->items[i]};
        is_read = decode_node_term(call, &field[0]->items[i], &term.selector) &&
                  KARL_APPEND(&call->arena, terms, term);
    }
    return is_read;
}

// Reads an item of a preferred list: its weight, and the term in the field `term_name`.
static bool decode_weighted(karl_call *call, const karl_value *value, karl_name term_name,
                            karl_number *weight, const karl_value **term) {
    const karl_name names[] = {KARL_NAME_WEIGHT, term_name};
    const karl_value *field[KARL_COUNT(names)];
    if (!karl_read_fields(call, value, "a preferred term", names, KARL_COUNT(names), field)) {
        return false;
    }
    *term = field[1];
    return karl_require_field(call, value, field[0], KARL_NAME_WEIGHT) &&
           karl_read_number(call, field[0], KARL_NAME_WEIGHT, weight);
}

static bool decode_node_affinity(karl_call *call, const karl_value *value,
                                 karl_placement *placement) {
    READ_FIELDS(value, "nodeAffinity", KARL_NAME_REQUIRED, KARL_NAME_PREFERRED)
    uint32_t count = 0;
    bool is_read = decode_required_nodes(call, field[0], &placement->required_nodes) &&
                   karl_read_list(call, field[1], NAMES[1], &count);
    for (uint32_t i = 0; is_read && i < count; i++) {
        const karl_value *item = &field[1]->items[i];
        const karl_value *preference = NULL;
        karl_node_term term = {.selector.origin = item};
        is_read = decode_weighted(call, item, KARL_NAME_PREFERENCE, &term.weight, &preference) &&
                  decode_node_term(call, preference, &term.selector) &&
                  KARL_APPEND(&call->arena, &placement->preferred_nodes, term);
    }
    return is_read;
}

static bool decode_topology(karl_call *call, const karl_value *owner, const karl_value *value,
                            karl_topology *topology) {
    karl_word key;
    if (!karl_require_field(call, owner, value, KARL_NAME_TOPOLOGY_KEY) ||
        !karl_read_word(call, value, "topologyKey", &key)) {
        return false;
    }
    *topology = karl_topology_of_key(key);
    return true;
}

static bool decode_pod_term(karl_call *call, const karl_value *value, karl_pod_term *term) {
    READ_FIELDS(value, "a pod affinity term", KARL_NAME_LABEL_SELECTOR, KARL_NAME_NAMESPACES,
                KARL_NAME_TOPOLOGY_KEY, KARL_NAME_NAMESPACE_SELECTOR, KARL_NAME_MATCH_LABEL_KEYS,
                KARL_NAME_MISMATCH_LABEL_KEYS)
    if (field[3]->kind != KARL_NULL) {
        karl_selector *namespaces = KARL_NEW(&call->arena, karl_selector, 1);
        if (!namespaces || !karl_decode_label_selector(call, field[3], namespaces)) {
            return false;
        }
        term->namespace_selector = namespaces;
    }
    return karl_decode_label_selector(call, field[0], &term->selector) &&
           karl_read_words(call, field[1], NAMES[1], &term->namespaces) &&
           decode_topology(call, value, field[2], &term->topology) &&
           karl_read_words(call, field[4], NAMES[4], &term->match_label_keys) &&
           karl_read_words(call, field[5], NAMES[5], &term->mismatch_label_keys);
}

static bool decode_pod_terms(karl_call *call, const karl_value *list, karl_name name,
                             karl_pod_terms *terms) {
    uint32_t count = 0;
    bool is_read = karl_read_list(call, list, name, &count);
    for (uint32_t i = 0; is_read && i < count; i++) {
        const karl_value *item = &list->items[i];
        const karl_value *inner = item;
        karl_pod_term term = {.origin = item};
        if (name == KARL_NAME_PREFERRED) {
            is_read =
                decode_weighted(call, item, KARL_NAME_POD_AFFINITY_TERM, &term.weight, &inner) &&
                karl_require_field(call, item, inner, KARL_NAME_POD_AFFINITY_TERM);
        }
        is_read = is_read && decode_pod_term(call, inner, &term) &&
                  KARL_APPEND(&call->arena, terms, term);
    }
    return is_read;
}

static bool decode_pod_affinity(karl_call *call, const karl_value *value, const char *role,
                                karl_pod_terms *required, karl_pod_terms *preferred) {
    READ_FIELDS(value, role, KARL_NAME_REQUIRED, KARL_NAME_PREFERRED)
    return decode_pod_terms(call, field[0], NAMES[0], required) &&
           decode_pod_terms(call, field[1], NAMES[1], preferred);
}

static bool check_affinity_fields(karl_call *call, const karl_value *value) {
    READ_FIELDS(value, "affinity", KARL_NAME_NODE_AFFINITY, KARL_NAME_POD_AFFINITY,
                KARL_NAME_POD_ANTI_AFFINITY)
    return true;
}

// In some places the empty string stands for an absent field.
static const karl_value *unless_empty(const karl_value *value) {
    return karl_value_is_text(value, KARL_STR("")) ? &KARL_ABSENT : value;
}

// CloudNativePG's, which holds the other fields too, and the settings of the rule that it makes.
static bool check_nesting_affinity(karl_call *call, const karl_value *value) {
    CHOICES(TYPES, KARL_NAME_TYPE_PREFERRED, KARL_NAME_TYPE_REQUIRED);
    for (uint32_t i = 0; value->kind == KARL_MAP && i < value->count; i++) {
        const karl_value *key = &value->members[i].key;
        bool is_anti = karl_value_is_text(key, KARL_STR("podAntiAffinity"));
        if (is_anti || karl_value_is_text(key, KARL_STR("podAffinity"))) {
            karl_error_set(call, KARL_UNKNOWN_FIELD, key, "CloudNativePG has no field %s",
                           karl_quote(call, karl_value_str(key)));
            return karl_hint(call, "its name here is %s",
                             is_anti ? "additionalPodAntiAffinity" : "additionalPodAffinity");
        }
    }
    READ_FIELDS(value, "affinity", KARL_NAME_POD_ANTI_AFFINITY_TYPE, KARL_NAME_TOPOLOGY_KEY,
                KARL_NAME_ENABLE_POD_ANTI_AFFINITY, KARL_NAME_NODE_SELECTOR, KARL_NAME_TOLERATIONS,
                KARL_NAME_NODE_AFFINITY, KARL_NAME_ADDITIONAL_POD_AFFINITY,
                KARL_NAME_ADDITIONAL_POD_ANTI_AFFINITY)
    karl_name type = KARL_NO_NAME;
    karl_word key;
    return karl_read_choice(call, unless_empty(field[0]), NAMES[0], TYPES, &type) &&
           karl_read_word(call, field[1], "topologyKey", &key) &&
           (field[2]->kind == KARL_NULL || field[2]->kind == KARL_BOOLEAN ||
            karl_fail_type(call, KARL_INVALID_FIELD, field[2], "enablePodAntiAffinity",
                           "true or false"));
}

static const karl_value *member_of(const karl_value *map, karl_name name) {
    return name ? karl_value_get(map, KARL_NAME_TEXTS[name]) : &KARL_ABSENT;
}

static bool decode_affinity(karl_call *call, const karl_value *value, const karl_name *names,
                            karl_placement *placement) {
    karl_pod_terms *terms = placement->pod_terms;
    return decode_node_affinity(call, member_of(value, names[0]), placement) &&
           decode_pod_affinity(call, member_of(value, names[1]), "podAffinity",
                               &terms[KARL_REQUIRE], &terms[KARL_PREFER]) &&
           decode_pod_affinity(call, member_of(value, names[2]), "podAntiAffinity",
                               &terms[KARL_AVOID], &terms[KARL_REPEL]);
}

static bool decode_toleration(karl_call *call, const karl_value *value,
                              karl_toleration *toleration) {
    READ_FIELDS(value, "a toleration", KARL_NAME_KEY, KARL_NAME_OPERATOR, KARL_NAME_VALUE,
                KARL_NAME_EFFECT, KARL_NAME_TOLERATION_SECONDS)
    karl_taint_pattern *taint = &toleration->taint;
    karl_name op = KARL_NO_NAME;
    if (!karl_read_word(call, field[0], "key", &taint->key) ||
        !karl_read_choice(call, unless_empty(field[1]), NAMES[1], TAINT_OPERATORS, &op) ||
        !karl_read_word(call, field[2], "value", &taint->value) ||
        !karl_read_choice(call, unless_empty(field[3]), NAMES[3], KARL_EFFECTS, &taint->effect) ||
        !karl_read_number(call, field[4], NAMES[4], &toleration->seconds)) {
        return false;
    }
    taint->any_key = taint->key.text.size == 0;
    taint->any_value = op == KARL_NAME_EXISTS;
    if (taint->any_key) {
        taint->key.origin = value;
    }
    if (taint->any_value && taint->value.text.size > 0) {
        karl_error_set(call, KARL_INVALID_TAINT, field[2], "the operator Exists takes no value");
        return karl_hint(call, "use Equal to tolerate only this value");
    }
    return true;
}

// With `adds_labels` it may have additionalLabelSelectors, which karl_workload_read() resolves.
static bool decode_spread(karl_call *call, const karl_value *value, bool adds_labels,
                          karl_spread *spread) {
    CHOICES(SCOPES, KARL_NAME_ON_RESOURCE, KARL_NAME_ON_SHARD);
    static const karl_name NAMES[] = {KARL_NAME_MAX_SKEW,
                                      KARL_NAME_TOPOLOGY_KEY,
                                      KARL_NAME_WHEN_UNSATISFIABLE,
                                      KARL_NAME_LABEL_SELECTOR,
                                      KARL_NAME_MIN_DOMAINS,
                                      KARL_NAME_NODE_AFFINITY_POLICY,
                                      KARL_NAME_NODE_TAINTS_POLICY,
                                      KARL_NAME_MATCH_LABEL_KEYS,
                                      KARL_NAME_ADDITIONAL_LABEL_SELECTORS};
    const karl_value *field[KARL_COUNT(NAMES)];
    karl_name scope = KARL_NO_NAME;
    if (!karl_read_fields(call, value, "a spread constraint", NAMES,
                          KARL_COUNT(NAMES) - !adds_labels, field) ||
        (adds_labels && !karl_read_choice(call, field[8], NAMES[8], SCOPES, &scope))) {
        return false;
    }
    karl_name action = KARL_NO_NAME;
    bool is_read =
        karl_require_field(call, value, field[0], NAMES[0]) &&
        karl_read_number(call, field[0], NAMES[0], &spread->max_skew) &&
        decode_topology(call, value, field[1], &spread->topology) &&
        karl_require_field(call, value, field[2], NAMES[2]) &&
        karl_read_choice(call, field[2], NAMES[2], ACTIONS, &action) &&
        karl_decode_label_selector(call, field[3], &spread->selector) &&
        karl_read_number(call, field[4], NAMES[4], &spread->min_domains) &&
        karl_read_choice(call, field[5], NAMES[5], KARL_POLICIES, &spread->node_affinity_policy) &&
        karl_read_choice(call, field[6], NAMES[6], KARL_POLICIES, &spread->node_taints_policy) &&
        karl_read_words(call, field[7], NAMES[7], &spread->match_label_keys);
    spread->is_hard = action == KARL_NAME_DO_NOT_SCHEDULE;
    return is_read;
}

static bool decode_spreads(karl_call *call, const karl_value *list, bool add_labels,
                           karl_spreads *spreads) {
    uint32_t count = 0;
    bool is_read = karl_read_list(call, list, KARL_NAME_SPREAD_CONSTRAINTS, &count);
    for (uint32_t i = 0; is_read && i < count; i++) {
        karl_spread spread = {.origin = &list->items[i], .min_domains = {1, NULL}};
        is_read = decode_spread(call, &list->items[i], add_labels, &spread) &&
                  KARL_APPEND(&call->arena, spreads, spread);
    }
    return is_read;
}

bool karl_decode_spreads(karl_call *call, const karl_value *list, karl_spreads *spreads) {
    return decode_spreads(call, list, false, spreads);
}

static bool decode_tolerations(karl_call *call, const karl_value *list,
                               karl_tolerations *tolerations) {
    uint32_t count = 0;
    bool is_read = karl_read_list(call, list, KARL_NAME_TOLERATIONS, &count);
    for (uint32_t i = 0; is_read && i < count; i++) {
        karl_toleration toleration = {0};
        is_read = decode_toleration(call, &list->items[i], &toleration) &&
                  KARL_APPEND(&call->arena, tolerations, toleration);
    }
    return is_read;
}

static const karl_value *field_of(const karl_workload *workload, const karl_value *map,
                                  karl_field field) {
    const karl_value *value = member_of(map, workload->layout->fields[field]);
    return karl_is_foreign(workload, field) ||
                   (workload->nature == KARL_VALUES && karl_is_blank(value))
               ? &KARL_ABSENT
               : value;
}

static bool decode_holder(karl_call *call, const karl_workload *workload,
                          karl_placement *placement) {
    *placement = (karl_placement){0};
    const karl_layout *layout = workload->layout;
    const karl_value *holder = workload->holder->value;
    const karl_value *affinity =
        layout->is_affinity ? holder : field_of(workload, holder, KARL_FIELD_AFFINITY);
    const karl_value *nest = layout->nests_in_affinity ? affinity : holder;
    bool has_other_fields = layout->is_affinity && layout != &KARL_AFFINITY_LAYOUT;
    return karl_read_label_map(call, field_of(workload, nest, KARL_FIELD_NODE_SELECTOR),
                               "nodeSelector", &placement->node_selector) &&
           (layout->nests_in_affinity
                ? check_nesting_affinity(call, affinity)
                : has_other_fields || check_affinity_fields(call, affinity)) &&
           decode_affinity(call, affinity, karl_affinity_fields_of(layout), placement) &&
           decode_tolerations(call, field_of(workload, nest, KARL_FIELD_TOLERATIONS),
                              &placement->tolerations) &&
           decode_spreads(call, field_of(workload, holder, KARL_FIELD_SPREAD),
                          layout->spreads_add_labels, &placement->spreads);
}

static bool decode_overlay(karl_call *call, const karl_workload *workload,
                           karl_placement *placement) {
    karl_workload overlay = karl_overlay_of(&call->arena, workload);
    karl_placement beneath = *placement;
    if (!overlay.holder || !decode_holder(call, &overlay, placement)) {
        return false;
    }
    for (karl_list_id list = 0; list < KARL_LIST_COUNT; list++) {
        if (karl_list_length(placement, list) == 0) {
            karl_entries_copy_all(&call->arena, &beneath, list, placement);
        }
    }
    return !call->arena.exhausted;
}

bool karl_decode_placement(karl_call *call, const karl_workload *workload,
                           karl_placement *placement) {
    return (workload->object->is_edited || karl_check_strays(call, workload)) &&
           decode_holder(call, workload, placement) &&
           (!workload->layout->overlay || decode_overlay(call, workload, placement));
}
