#include "lint/join_repels.h"

static bool is_node_preference(const karl_rule *rule) {
    return rule->verb == KARL_PREFER && rule->target == KARL_NODES;
}

static karl_requirements *tests_of(const karl_rule *rule) {
    return &rule->alternatives.items->requirements;
}

static bool same_test(const karl_requirement *a, const karl_requirement *b) {
    return karl_operator_name(a->op) == karl_operator_name(b->op) && a->on_name == b->on_name &&
           karl_str_equal(a->key.text, b->key.text) && karl_words_equal(&a->values, &b->values);
}

// Whether `next` passes what `term` does up to its last test, fails that, and adds one test.
static bool continues(const karl_rule *term, const karl_rule *next) {
    if (!is_node_preference(next) || karl_rule_number(term, KARL_OPTION_WEIGHT, 0).value !=
                                         karl_rule_number(next, KARL_OPTION_WEIGHT, 0).value) {
        return false;
    }
    const karl_requirements *tests = tests_of(term);
    const karl_requirement *more = tests_of(next)->items;
    uint32_t count = tests->count;
    if (tests_of(next)->count != count + 1 || !karl_requirement_has_opposite(&more[count - 1]) ||
        !karl_requirement_has_opposite(&more[count])) {
        return false;
    }
    bool is_same = true;
    for (uint32_t i = 0; is_same && i + 1 < count; i++) {
        is_same = same_test(&tests->items[i], &more[i]);
    }
    karl_requirement opposite = karl_requirement_negate(&more[count - 1]);
    return is_same && same_test(&tests->items[count - 1], &opposite);
}

void karl_join_repels(karl_rules *rules) {
    uint32_t kept = 0;
    for (uint32_t first = 0, last = 0; first < rules->count; first = ++last) {
        const karl_rule *items = rules->items;
        bool may_start = is_node_preference(&items[first]) && tests_of(&items[first])->count == 1;
        while (may_start && last + 1 < rules->count && continues(&items[last], &items[last + 1])) {
            last++;
        }
        karl_rule rule = items[last];
        if (last > first) {
            karl_requirement *test = &tests_of(&rule)->items[last - first];
            *test = karl_requirement_negate(test);
            test->op = test->op == KARL_IN && test->values.count == 1 ? KARL_EQUALS : test->op;
            rule.verb = KARL_REPEL;
            rule.origin = items[first].origin;
        }
        rules->items[kept++] = rule;
    }
    rules->count = kept;
}
