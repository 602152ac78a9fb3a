#include "kube/fields.h"

#include "base/label.h"
#include "base/spelling.h"

static const char *text_of(karl_name name) {
    return KARL_NAME_TEXTS[name].data;
}

// Where the fields that people put at the wrong level belong.
static const struct {
    karl_name name;
    const char *home;
} HOMES[] = {
    {KARL_NAME_NODE_SELECTOR, "in the pod spec"},
    {KARL_NAME_AFFINITY, "in the pod spec"},
    {KARL_NAME_TOLERATIONS, "in the pod spec"},
    {KARL_NAME_SPREAD_CONSTRAINTS, "in the pod spec"},
    {KARL_NAME_NODE_AFFINITY, "under affinity"},
    {KARL_NAME_POD_AFFINITY, "under affinity"},
    {KARL_NAME_POD_ANTI_AFFINITY, "under affinity"},
    {KARL_NAME_REQUIRED, "under nodeAffinity, podAffinity or podAntiAffinity"},
    {KARL_NAME_PREFERRED, "under nodeAffinity, podAffinity or podAntiAffinity"},
    {KARL_NAME_NODE_SELECTOR_TERMS,
     "under nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution"},
    {KARL_NAME_WEIGHT, "in an item of preferredDuringSchedulingIgnoredDuringExecution"},
    {KARL_NAME_PREFERENCE, "beside weight, in a preferred term of nodeAffinity"},
    {KARL_NAME_POD_AFFINITY_TERM, "beside weight, in a preferred term about pods"},
    {KARL_NAME_LABEL_SELECTOR, "beside topologyKey; in a preferred term, under podAffinityTerm"},
    {KARL_NAME_TOPOLOGY_KEY, "beside labelSelector; in a preferred term, under podAffinityTerm"},
    {KARL_NAME_NAMESPACES, "beside labelSelector, in pod affinity only"},
    {KARL_NAME_NAMESPACE_SELECTOR, "beside labelSelector, in pod affinity only"},
    {KARL_NAME_MATCH_LABEL_KEYS, "beside labelSelector"},
    {KARL_NAME_MISMATCH_LABEL_KEYS, "beside labelSelector, in pod affinity only"},
    {KARL_NAME_MATCH_LABELS, "under labelSelector or namespaceSelector; node terms have none"},
    {KARL_NAME_MATCH_EXPRESSIONS,
     "under labelSelector, preference or an item of nodeSelectorTerms"},
    {KARL_NAME_MATCH_FIELDS, "under preference or an item of nodeSelectorTerms"},
};

static const char *home_of(karl_str key) {
    for (size_t i = 0; i < KARL_COUNT(HOMES); i++) {
        if (karl_str_equal(key, KARL_NAME_TEXTS[HOMES[i].name])) {
            return HOMES[i].home;
        }
    }
    return NULL;
}

// An unquoted {{ name }} reads as a mapping whose key is a mapping.
static bool is_placeholder(const karl_value *value) {
    return value->kind == KARL_MAP && value->count == 1 && value->members->key.kind == KARL_MAP;
}

KARL_COLD static bool fail_type(karl_call *call, const karl_value *value, const char *role,
                                const char *expected) {
    if (is_placeholder(value) || karl_starts_template(karl_value_str_or_empty(value))) {
        return karl_fail_template(call, value);
    }
    return karl_fail_type(call, KARL_INVALID_FIELD, value, role, expected);
}

KARL_COLD static bool fail_key_type(karl_call *call, const karl_value *key) {
    if (key->kind == KARL_MAP) {
        return karl_fail_template(call, key);
    }
    karl_error_set(call, KARL_INVALID_KEY, key, "this key reads as %s, not as the text it shows",
                   karl_value_describe(call, key));
    return karl_hint(call, "put it in quotes");
}

// The directives of a strategic merge patch, which would otherwise pass for a template's variables.
static bool check_no_directive(karl_call *call, const karl_value *key) {
    karl_str text = karl_value_str(key);
    if (!karl_str_equal(text, KARL_STR("$patch")) &&
        !karl_str_equal(text, KARL_STR("$retainKeys")) &&
        !karl_str_starts_with(text, KARL_STR("$setElementOrder/"))) {
        return true;
    }
    karl_error_set(call, KARL_UNKNOWN_FIELD, key,
                   "%s belongs in a patch, and karl reads whole objects", karl_quote(call, text));
    return karl_hint(call,
                     "give karl the patched object, such as the output of \"kustomize build\"");
}

bool karl_fail_duplicate_key(karl_call *call, const karl_value *key) {
    karl_error_set(call, KARL_DUPLICATE_KEY, key,
                   "%s is given twice, and kubectl would drop the first",
                   karl_quote(call, karl_value_str(key)));
    return karl_hint(call, key->style & KARL_MERGED
                               ? "put \"<<\" before the keys that should override it"
                               : "join the two, or delete one");
}

bool karl_fail_unknown_field(karl_call *call, const karl_value *key, const char *role,
                             const karl_name *known, size_t count) {
    if (key->kind != KARL_STRING) {
        return fail_key_type(call, key);
    }
    if (!check_no_directive(call, key)) {
        return false;
    }
    karl_spelling spelling = {.written = karl_value_str(key)};
    karl_error_set(call, KARL_UNKNOWN_FIELD, key, "unknown field %s in %s",
                   karl_quote(call, spelling.written), role);
    const char *home = home_of(spelling.written);
    if (home) {
        return karl_hint(call, "it belongs %s", home);
    }
    if (karl_value_is_text(key, KARL_STR("nodeAntiAffinity"))) {
        return karl_hint(call, "to keep off nodes, use nodeAffinity with NotIn or DoesNotExist");
    }
    karl_buffer fields = karl_buffer_in(&call->arena);
    for (size_t i = 0; i < count; i++) {
        karl_spelling_consider(&spelling, KARL_NAME_TEXTS[known[i]]);
        karl_buffer_printf(&fields, "%s%s", i > 0 ? ", " : "its fields are ", text_of(known[i]));
    }
    return karl_spelling_hint(call, &spelling, karl_buffer_text(&fields));
}

static bool check_map(karl_call *call, const karl_value *map, const char *role) {
    if (map->kind == KARL_NULL || karl_value_is_map(map)) {
        return true;
    }
    fail_type(call, map, role, "a mapping");
    return map->kind == KARL_LIST && karl_hint(call, "is there a \"-\" too many?");
}

bool karl_read_fields(karl_call *call, const karl_value *map, const char *role,
                      const karl_name *names, size_t count, const karl_value **values) {
    for (size_t i = 0; i < count; i++) {
        values[i] = &KARL_ABSENT;
    }
    for (uint32_t at = 0; map->kind == KARL_MAP && at < map->count; at++) {
        const karl_member *member = &map->members[at];
        size_t i = 0;
        while (i < count && !karl_value_is_text(&member->key, KARL_NAME_TEXTS[names[i]])) {
            i++;
        }
        if (i == count) {
            return karl_fail_unknown_field(call, &member->key, role, names, count);
        }
        if (values[i] != &KARL_ABSENT) {
            return karl_fail_duplicate_key(call, &member->key);
        }
        values[i] = &member->value;
    }
    return check_map(call, map, role);
}

bool karl_require_field(karl_call *call, const karl_value *map, const karl_value *value,
                        karl_name name) {
    return value->kind != KARL_NULL ||
           karl_fail(call, KARL_MISSING_FIELD, value == &KARL_ABSENT ? map : value,
                     "%s is required here", text_of(name));
}

bool karl_read_list(karl_call *call, const karl_value *list, karl_name name, uint32_t *count) {
    *count = list->kind == KARL_LIST ? list->count : 0;
    if (list->kind == KARL_NULL || karl_value_is_list(list)) {
        return true;
    }
    fail_type(call, list, text_of(name), "a list");
    return call->error.code == KARL_INVALID_FIELD && karl_hint(call, "begin each item with \"- \"");
}

bool karl_read_word(karl_call *call, const karl_value *value, const char *role, karl_word *word) {
    *word = (karl_word){karl_value_str_or_empty(value), value};
    if (value->kind == KARL_STRING || value->kind == KARL_NULL) {
        return true;
    }
    fail_type(call, value, role, "a string");
    return value->kind < KARL_STRING && karl_hint(call, "put it in quotes");
}

bool karl_read_words(karl_call *call, const karl_value *list, karl_name name, karl_words *words) {
    uint32_t count = 0;
    if (!karl_read_list(call, list, name, &count)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        karl_word *word = KARL_PUSH(&call->arena, words);
        if (!word || !karl_read_word(call, &list->items[i], "an item of this list", word)) {
            return false;
        }
    }
    return true;
}

bool karl_read_number(karl_call *call, const karl_value *value, karl_name name,
                      karl_number *number) {
    if (value->kind == KARL_NULL) {
        return true;
    }
    number->origin = value;
    if (karl_value_to_integer(value, &number->value)) {
        return true;
    }
    fail_type(call, value, text_of(name), "a whole number");
    return karl_str_to_integer(karl_value_str_or_empty(value), &number->value) &&
           karl_hint(call, "remove the quotes");
}

bool karl_read_choice(karl_call *call, const karl_value *value, karl_name name,
                      const karl_name *choices, karl_name *chosen) {
    *chosen = KARL_NO_NAME;
    for (const karl_name *choice = choices; value->kind == KARL_STRING && *choice && !*chosen;
         choice++) {
        *chosen = karl_value_is_text(value, KARL_NAME_TEXTS[*choice]) ? *choice : KARL_NO_NAME;
    }
    if (*chosen != KARL_NO_NAME || value->kind == KARL_NULL) {
        return true;
    }
    karl_spelling spelling = {.written = karl_value_str_or_empty(value)};
    karl_buffer list = karl_buffer_in(&call->arena);
    for (const karl_name *choice = choices; *choice; choice++) {
        karl_spelling_consider(&spelling, KARL_NAME_TEXTS[*choice]);
        karl_buffer_printf(&list, "%s%s",
                           choice == choices ? ""
                           : choice[1]       ? ", "
                                             : " or ",
                           text_of(*choice));
    }
    fail_type(call, value, text_of(name), karl_buffer_text(&list));
    return spelling.best.size > 0 && karl_spelling_hint(call, &spelling, "");
}

static bool read_label(karl_call *call, const karl_member *label, karl_selector *selector) {
    if (label->key.kind != KARL_STRING) {
        return fail_key_type(call, &label->key);
    }
    if (!check_no_directive(call, &label->key)) {
        return false;
    }
    karl_word key = {karl_value_str(&label->key), &label->key};
    if (label->value.kind == KARL_MAP || label->value.kind == KARL_LIST) {
        fail_type(call, &label->value, "a label's value", "a string");
        return home_of(key.text) && karl_hint(call, "this mapping holds labels and nothing else");
    }
    karl_word value;
    karl_requirement *equality = karl_selector_add(&call->arena, selector, key, KARL_EQUALS);
    return equality && karl_read_word(call, &label->value, "a label's value", &value) &&
           KARL_APPEND(&call->arena, &equality->values, value);
}

bool karl_read_label_map(karl_call *call, const karl_value *map, const char *role,
                         karl_selector *selector) {
    for (uint32_t i = 0; map->kind == KARL_MAP && i < map->count; i++) {
        if (!read_label(call, &map->members[i], selector)) {
            return false;
        }
    }
    karl_requirements *labels = &selector->requirements;
    if (!check_map(call, map, role) || !karl_requirements_sort(&call->arena, labels)) {
        return false;
    }
    for (uint32_t i = 1; i < labels->count; i++) {
        if (karl_str_equal(labels->items[i - 1].key.text, labels->items[i].key.text)) {
            return karl_fail_duplicate_key(call, labels->items[i].key.origin);
        }
    }
    return true;
}
