// Node rules that allow no node, or that keep none out.
#include "lint/checks.h"
#include "lint/fix.h"

#include <limits.h>

static bool tests_key(const karl_lint_rule *rule, karl_str key) {
    KARL_EACH (const karl_selector_set, set, rule->alternatives) {
        if (karl_set_range(set, key)) {
            return true;
        }
    }
    return false;
}

// A key on which a required term clashes with itself or with the nodeSelector. A term that is void
// as it was written has been reported; one that is a product of several rules has not.
static karl_str find_clash(karl_linter *linter) {
    const karl_subject *subject = linter->subject;
    KARL_EACH (const karl_node_term, term, subject->placement.required_nodes) {
        karl_selector_set set = karl_set_of(&linter->call->arena, &term->selector);
        const karl_range *range = set.is_empty ? NULL : karl_sets_clash(&set, &linter->selected);
        if (range || (subject->program && set.clash.size > 0)) {
            return range ? range->key : set.clash;
        }
    }
    return KARL_STR("");
}

static void check_some_node_passes(karl_linter *linter) {
    if (linter->live_terms.count > 0) {
        return;
    }
    karl_str key = find_clash(linter);
    const karl_lint_rule *first = NULL;
    const karl_lint_rule *last = NULL;
    KARL_EACH (const karl_lint_rule, rule, linter->rules) {
        if (karl_lint_is_hard_node_rule(rule) && rule->is_void && rule->rule->verb != KARL_AVOID) {
            return;
        }
        if (karl_lint_is_hard_node_rule(rule) && tests_key(rule, key)) {
            first = first ? first : rule;
            last = rule;
        }
    }
    if (last) {
        karl_lint_report_pair(linter, last, first,
                              (karl_finding){KARL_FAULT_NODE_RULES_CLASH, .words = {key}});
    }
}

// What the other alternatives, that agree with one about every other key, allow of one key.
typedef KARL_ARRAY(const karl_range *) other_ranges;

static bool another_admits(const other_ranges *others, const karl_str *value) {
    for (uint32_t i = 0; i < others->count; i++) {
        if (value ? karl_range_admits(others->items[i], *value) : others->items[i]->may_be_absent) {
            return true;
        }
    }
    return false;
}

// Whether the others allow every value that an open range refuses.
static bool others_cover(const other_ranges *others, const karl_range *range) {
    if (range->is_number) {
        bool is_covered = false;
        for (uint32_t i = 0; i < others->count; i++) {
            const karl_range *low = others->items[i];
            is_covered |= low->is_number && low->least == 0 && low->most >= range->least - 1;
        }
        return is_covered && range->least > 0 && range->most == LLONG_MAX;
    }
    KARL_EACH (const karl_str, value, range->values) {
        if (!another_admits(others, value)) {
            return false;
        }
    }
    return range->values.count > 0 || another_admits(others, NULL);
}

// The rule with "and" for "or", if any node could pass that.
static const karl_rule *with_and_for_or(karl_linter *linter, const karl_lint_rule *rule,
                                        karl_str key) {
    karl_arena *arena = &linter->call->arena;
    karl_selector both = {0};
    for (uint32_t i = 0; i < rule->alternatives.count; i++) {
        if (!karl_sets_differ_only_in(rule->alternatives.items, &rule->alternatives.items[i],
                                      key)) {
            return NULL;
        }
        KARL_EACH (const karl_requirement, test, rule->rule->alternatives.items[i].requirements) {
            if ((i == 0 || karl_str_equal(test->key.text, key)) &&
                !KARL_APPEND(arena, &both.requirements, *test)) {
                return NULL;
            }
        }
    }
    return karl_set_of(arena, &both).is_empty ? NULL : karl_fix_select(arena, rule->rule, &both);
}

static bool is_let_in_by_others(karl_linter *linter, const karl_lint_rule *rule,
                                const karl_selector_set *set, const karl_range *range,
                                other_ranges *others) {
    others->count = 0;
    KARL_EACH (const karl_selector_set, other, rule->alternatives) {
        // One that is wider and leaves the key out shows that the key is not meant to count there.
        // The product of two AVOID rules can have such terms.
        if (!karl_lint_may_compare(linter, set, other) ||
            (!karl_set_range(other, range->key) && karl_set_implies(set, other)) ||
            (other != set && !other->is_empty && karl_sets_differ_only_in(set, other, range->key) &&
             !KARL_APPEND(&linter->call->arena, others, karl_set_range(other, range->key)))) {
            return false;
        }
    }
    return others_cover(others, range);
}

static void check_alternatives(karl_linter *linter, const karl_lint_rule *rule) {
    other_ranges others = {0};
    KARL_EACH (const karl_selector_set, set, rule->alternatives) {
        KARL_EACH (const karl_range, range, set->ranges) {
            if (set->is_empty || range->is_listed ||
                !is_let_in_by_others(linter, rule, set, range, &others)) {
                continue;
            }
            karl_str who = range->may_be_absent || another_admits(&others, NULL) ||
                                   karl_str_equal(range->key, KARL_NODE_NAME_KEY)
                               ? KARL_STR("every node")
                               : KARL_STR("every node with that label");
            karl_lint_report(linter, rule,
                             (karl_finding){KARL_FAULT_ORED_EXCLUSIONS, .words = {range->key, who},
                                            .fix = with_and_for_or(linter, rule, range->key)});
            return;
        }
    }
}

void karl_lint_node_rules(karl_linter *linter) {
    check_some_node_passes(linter);
    KARL_EACH (const karl_lint_rule, rule, linter->rules) {
        if (karl_lint_is_live(rule, KARL_NODES) && rule->alternatives.count > 1) {
            check_alternatives(linter, rule);
        }
    }
}

void karl_lint_idle_topologies(karl_linter *linter) {
    KARL_EACH (const karl_lint_rule, rule, linter->rules) {
        const karl_topology *topology = &rule->rule->topology;
        if (rule->rule->target != KARL_NODES || !topology->key.origin ||
            topology->well_known == KARL_NAME_HOSTNAME_LABEL) {
            continue;
        }
        karl_rule *fix = karl_fix_copy(&linter->call->arena, rule->rule);
        if (fix) {
            fix->topology = (karl_topology){0};
        }
        karl_lint_report(
            linter, rule,
            (karl_finding){KARL_FAULT_IDLE_TOPOLOGY, topology->key.origin, .fix = fix});
    }
}
