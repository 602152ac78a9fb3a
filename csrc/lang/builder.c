#include "lang/builder.h"

#include "base/spelling.h"
#include "lang/grammar.h"

static bool build_word(karl_call *call, const karl_value *value, karl_error_code code,
                       const char *role, karl_word *word) {
    if (value->kind != KARL_STRING) {
        return karl_fail_type(call, code, value, role, "a string");
    }
    *word = (karl_word){karl_value_str(value), value};
    return true;
}

static bool build_words(karl_call *call, const karl_value *list, karl_error_code code,
                        const char *role, karl_words *words) {
    if (!karl_value_is_list(list)) {
        return karl_fail_type(call, code, list, role, "a list of strings");
    }
    if (list->count == 0) {
        return karl_fail(call, KARL_EMPTY_VALUE, list, "%s can't be an empty list", role);
    }
    for (uint32_t i = 0; i < list->count; i++) {
        const karl_value *item = &list->items[i];
        if (item->kind != KARL_STRING) {
            return karl_fail(call, code, item, "%s must hold only strings, not %s", role,
                             karl_value_describe(call, item));
        }
        if (!KARL_APPEND(&call->arena, words, ((karl_word){karl_value_str(item), item}))) {
            return false;
        }
    }
    return true;
}

static karl_requirement *add_test(karl_call *call, const karl_value *key, karl_operator op,
                                  karl_selector *selector) {
    karl_word word;
    if (!build_word(call, key, KARL_INVALID_KEY, "a label key", &word)) {
        return NULL;
    }
    karl_requirement *requirement = karl_selector_add(&call->arena, selector, word, op);
    if (requirement) {
        requirement->on_name = karl_str_equal(word.text, KARL_NODE_NAME_KEY);
    }
    return requirement;
}

static bool build_label(karl_call *call, const karl_member *label, bool allows_lists,
                        karl_selector *selector) {
    bool is_list = allows_lists && karl_value_is_list(&label->value);
    karl_requirement *test = add_test(call, &label->key, is_list ? KARL_IN : KARL_EQUALS, selector);
    if (!test) {
        return false;
    }
    if (is_list) {
        return build_words(call, &label->value, KARL_INVALID_VALUE, "the values of a label",
                           &test->values);
    }
    if (label->value.kind != KARL_STRING) {
        return karl_fail(call, KARL_INVALID_VALUE, &label->value,
                         "the value of the label %s must be a string, not %s",
                         karl_quote(call, test->key.text),
                         karl_value_describe(call, &label->value));
    }
    karl_word value = {karl_value_str(&label->value), &label->value};
    return KARL_APPEND(&call->arena, &test->values, value);
}

bool karl_build_labels(karl_call *call, const karl_value *map, bool allows_lists,
                       karl_selector *selector) {
    karl_selector labels = {0};
    for (uint32_t i = 0; i < map->count; i++) {
        if (!build_label(call, &map->members[i], allows_lists, &labels)) {
            return false;
        }
    }
    // Lua's tables have no order, and equal mappings must give equal rules.
    return karl_requirements_sort(&call->arena, &labels.requirements) &&
           karl_selector_extend(&call->arena, selector, &labels);
}

static bool build_mapping(karl_call *call, const karl_value *map, karl_selector *selector) {
    if (!karl_value_is_map(map)) {
        return karl_fail_type(call, KARL_INVALID_SELECTOR, map, "a selector",
                              "a mapping, a test of a label(), SELF, ALL or NONE");
    }
    if (map->count == 0) {
        karl_error_set(call, KARL_EMPTY_VALUE, map, "a selector can't be an empty mapping");
        return karl_hint(call, "use ALL to match every pod");
    }
    return karl_build_labels(call, map, true, selector);
}

static bool build_bound(karl_call *call, const karl_value *values, karl_requirement *requirement) {
    const karl_value *bound =
        values->kind == KARL_LIST && values->count == 1 ? values->items : values;
    long long integer = 0;
    if (!karl_value_to_integer(bound, &integer)) {
        return karl_fail_type(call, KARL_INVALID_NUMBER, bound, "a bound", "a whole number");
    }
    karl_buffer digits = karl_buffer_in(&call->arena);
    karl_buffer_add_integer(&digits, integer);
    karl_word word = {karl_buffer_str(&digits), bound};
    return KARL_APPEND(&call->arena, &requirement->values, word);
}

static bool build_test(karl_call *call, const karl_value *description, karl_selector *selector) {
    static const karl_str TESTS[] = {
        [KARL_IN] = KARL_STR_INIT("is_in"),      [KARL_NOT_IN] = KARL_STR_INIT("not_in"),
        [KARL_EXISTS] = KARL_STR_INIT("exists"), [KARL_MISSING] = KARL_STR_INIT("missing"),
        [KARL_GREATER] = KARL_STR_INIT("gt"),    [KARL_LESS] = KARL_STR_INIT("lt"),
        [KARL_SELF] = KARL_STR_INIT("self"),
    };
    karl_operator op = KARL_IN;
    while (op <= KARL_SELF && !karl_value_is_text(KARL_GET(description, "test"), TESTS[op])) {
        op++;
    }
    if (op > KARL_SELF) {
        karl_error_set(call, KARL_INVALID_SELECTOR, description, "label() alone is not a selector");
        return karl_hint(call, "add a test: is_in, not_in, exists, missing, gt or lt");
    }
    if (op == KARL_SELF) {
        return karl_selector_add(&call->arena, selector, (karl_word){TESTS[op], description}, op);
    }
    karl_requirement *requirement = add_test(call, KARL_GET(description, "key"), op, selector);
    if (!requirement || op == KARL_EXISTS || op == KARL_MISSING) {
        return requirement != NULL;
    }
    const karl_value *values = KARL_GET(description, "values");
    return karl_operator_compares(op) ? build_bound(call, values, requirement)
                                      : build_words(call, values, KARL_INVALID_VALUE,
                                                    "the values of a label", &requirement->values);
}

static bool build_selector(karl_call *call, const karl_value *parts, karl_selector *selector) {
    if (parts->kind != KARL_LIST || parts->count == 0) {
        karl_error_set(call, KARL_EMPTY_VALUE, parts, "expected a selector, found none");
        return karl_hint(call, "use ALL to match every pod");
    }
    for (uint32_t i = 0; i < parts->count; i++) {
        const karl_value *part = &parts->items[i];
        const karl_value *test = KARL_GET(part, "test");
        selector->is_none = karl_value_is_text(test, KARL_STR("none"));
        if (selector->is_none || karl_value_is_text(test, KARL_STR("all"))) {
            return parts->count == 1 || karl_fail_not_alone(call, part, selector->is_none);
        }
        bool is_built = test->kind == KARL_NULL
                            ? build_mapping(call, KARL_GET(part, "labels"), selector)
                            : build_test(call, part, selector);
        if (!is_built) {
            return false;
        }
    }
    return true;
}

static bool build_taint(karl_call *call, const karl_value *description, karl_rule *rule) {
    const karl_value *key = KARL_GET(description, "key");
    const karl_value *value = KARL_GET(description, "value");
    karl_taint_pattern taint = {
        .key.origin = key,
        .any_key = karl_value_is_text(KARL_GET(key, "test"), KARL_STR("all")),
        .any_value = value->kind == KARL_NULL,
    };
    if (karl_value_is_text(key, KARL_STR("*"))) {
        karl_error_set(call, KARL_INVALID_KEY, key, "invalid taint key \"*\"");
        return karl_hint(call, "use ALL to tolerate every taint");
    }
    return (taint.any_key || build_word(call, key, KARL_INVALID_KEY, "a taint key", &taint.key)) &&
           (taint.any_value ||
            build_word(call, value, KARL_INVALID_VALUE, "a taint value", &taint.value)) &&
           KARL_APPEND(&call->arena, &rule->taints, taint);
}

static bool build_target(karl_call *call, const karl_value *description, karl_rule *rule) {
    const karl_value *name = KARL_GET(description, "target");
    karl_target target =
        name->kind == KARL_STRING ? karl_target_find(karl_value_str(name)) : KARL_TARGET_COUNT;
    if (target == KARL_TARGET_COUNT) {
        return karl_fail_type(call, KARL_INVALID_TARGET, KARL_GET(description, "other"),
                              "the target", "pods(...) or nodes(...)");
    }
    if (rule->alternatives.count > 0 && target != rule->target) {
        return karl_fail(call, KARL_INVALID_TARGET, name, "any_of() takes only nodes(...)");
    }
    if (!karl_rule_set_target(call, rule, target, name)) {
        return false;
    }
    if (target == KARL_TAINTS) {
        return build_taint(call, description, rule);
    }
    karl_selector *selector = karl_rule_add_alternative(call, rule, description);
    return selector && build_selector(call, KARL_GET(description, "selectors"), selector);
}

static bool build_topology(karl_call *call, const karl_value *value, karl_rule *rule) {
    karl_word word;
    if (!karl_value_is_text(KARL_GET(value, "test"), KARL_STR("label"))) {
        return build_word(call, value, KARL_UNKNOWN_TOPOLOGY, "on", &word) &&
               karl_topology_read(call, word, &rule->topology);
    }
    if (!build_word(call, KARL_GET(value, "key"), KARL_INVALID_KEY, "a label key", &word)) {
        return false;
    }
    rule->topology = karl_topology_of_key(word);
    return true;
}

static bool build_option_value(karl_call *call, const karl_value *value, karl_option *option) {
    const char *name = KARL_OPTIONS[option->id].builder_name.data;
    karl_word word;
    switch (KARL_OPTIONS[option->id].type) {
    case KARL_TAKES_NUMBER:
        option->number.origin = value;
        return karl_value_to_integer(value, &option->number.value) ||
               karl_fail_type(call, KARL_INVALID_NUMBER, value, name, "a whole number");
    case KARL_TAKES_WORDS:
        return build_words(call, value, KARL_INVALID_OPTION, name, &option->words);
    case KARL_TAKES_SELECTOR:
        return build_selector(call, value, &option->selector);
    default:
        return build_word(call, value, KARL_INVALID_OPTION, name, &word) &&
               karl_inclusion_policy_read(call, word, &option->policy);
    }
}

static bool build_option(karl_call *call, const karl_member *member, karl_rule *rule) {
    karl_word name;
    if (!build_word(call, &member->key, KARL_UNKNOWN_OPTION, "an option's name", &name)) {
        return false;
    }
    const karl_value *value = &member->value;
    if (karl_str_equal(name.text, KARL_STR("on"))) {
        return value->kind == KARL_NULL || build_topology(call, value, rule);
    }
    if (karl_str_equal(name.text, KARL_STR("effect")) && rule->taints.count > 0) {
        karl_word effect;
        return value->kind == KARL_NULL ||
               (build_word(call, value, KARL_INVALID_TAINT, "effect", &effect) &&
                karl_effect_read(call, effect, &rule->taints.items->effect));
    }
    karl_spelling spelling = {.written = name.text};
    for (karl_option_id id = 0; id < KARL_OPTION_COUNT; id++) {
        if (karl_str_equal(name.text, KARL_OPTIONS[id].builder_name)) {
            karl_option *option =
                value->kind == KARL_NULL ? NULL : karl_rule_add_option(call, rule, id, value);
            return value->kind == KARL_NULL || (option && build_option_value(call, value, option));
        }
    }
    for (karl_option_id id = 0; id < KARL_OPTION_COUNT; id++) {
        karl_spelling_consider(&spelling, KARL_OPTIONS[id].builder_name);
    }
    karl_error_set(call, KARL_UNKNOWN_OPTION, name.origin, "unknown option %s",
                   karl_quote(call, name.text));
    return karl_spelling_hint(call, &spelling, "options have KARL's names, in snake case");
}

bool karl_build_rule(karl_call *call, const karl_value *description, karl_rules *rules) {
    const karl_value *name = KARL_GET(description, "verb");
    const karl_value *targets = KARL_GET(description, "targets");
    const karl_value *options = KARL_GET(description, "options");
    karl_verb verb =
        name->kind == KARL_STRING ? karl_verb_find(karl_value_str(name)) : KARL_VERB_COUNT;
    if (verb == KARL_VERB_COUNT) {
        return karl_fail_type(call, KARL_UNKNOWN_VERB, name, "the verb", "one of KARL's");
    }
    if (targets->kind != KARL_LIST || targets->count == 0) {
        return karl_fail(call, KARL_EMPTY_VALUE, targets, "any_of() needs at least one nodes(...)");
    }
    if (options->kind != KARL_NULL && !karl_value_is_map(options)) {
        return karl_fail_type(call, KARL_INVALID_ARGUMENT, options, "the options", "a mapping");
    }
    karl_rule *rule = karl_rules_add(call, rules, verb, description);
    for (uint32_t i = 0; rule && i < targets->count; i++) {
        if (!build_target(call, &targets->items[i], rule)) {
            return false;
        }
    }
    for (uint32_t i = 0; rule && i < options->count; i++) {
        if (!build_option(call, &options->members[i], rule)) {
            return false;
        }
    }
    return rule && karl_rule_check(call, rule);
}
