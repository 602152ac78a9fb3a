// Anti-affinity that was probably meant for the workload's own pods, and misses them.
#include "base/spelling.h"
#include "lint/checks.h"
#include "lint/fix.h"

// Such as web and web-api, or web and wbe.
static bool values_are_alike(karl_str a, karl_str b) {
    karl_str shorter = a.size < b.size ? a : b;
    karl_str longer = a.size < b.size ? b : a;
    karl_spelling spelling = {.written = a};
    karl_spelling_consider(&spelling, b);
    return spelling.best.size > 0 || (shorter.size >= 3 && (karl_str_starts_with(longer, shorter) ||
                                                            karl_str_ends_with(longer, shorter)));
}

// The pods' label that a failed test was probably meant for: one with a similar value, or with
// that very value under another key.
static const karl_range *label_meant(karl_linter *linter, const karl_range *test) {
    const karl_selector_set *labels = &linter->own.labels;
    const karl_range *label = karl_set_range(labels, test->key);
    if (!test->is_listed || !karl_lint_may_compare(linter, labels, labels)) {
        return NULL;
    }
    if (karl_range_is_single(label)) {
        KARL_EACH (const karl_str, value, test->values) {
            if (values_are_alike(*value, *label->values.items)) {
                return label;
            }
        }
        return NULL;
    }
    KARL_EACH (const karl_range, other, labels->ranges) {
        if (karl_range_is_single(other) && karl_range_admits(test, *other->values.items)) {
            return other;
        }
    }
    return NULL;
}

const karl_range *karl_lint_near_miss(karl_linter *linter, const karl_lint_rule *rule) {
    if (!(karl_lint_is_pod_rule(rule, KARL_AVOID) || karl_lint_is_pod_rule(rule, KARL_REPEL)) ||
        rule->term->mismatch_label_keys.count > 0 ||
        karl_lint_looks_at_home(linter, rule->term) == KARL_NO) {
        return NULL;
    }
    const karl_range *meant = NULL;
    KARL_EACH (const karl_range, test, rule->pods.ranges) {
        if (karl_own_passes(&linter->own, test) == KARL_NO) {
            meant = label_meant(linter, test);
            if (!meant) {
                break;
            }
        }
    }
    return meant;
}

// The rule with the pods' own value listed beside each value that missed it, so that it still
// selects all that it did. NULL where it is the key that misses.
static const karl_rule *widened(karl_linter *linter, const karl_lint_rule *rule) {
    karl_arena *arena = &linter->call->arena;
    karl_rule *fix = karl_fix_copy(arena, rule->rule);
    if (!fix) {
        return NULL;
    }
    KARL_EACH (karl_requirement, test, fix->alternatives.items->requirements) {
        karl_selector_set alone =
            karl_set_of(arena, &(karl_selector){.requirements = {test, 1, 1}});
        karl_word own = {0};
        if (karl_own_matches(&linter->own, &alone) != KARL_NO) {
            continue;
        }
        if ((test->op != KARL_EQUALS && test->op != KARL_IN) ||
            karl_own_label(&linter->own, test->key.text, &own.text) != KARL_YES) {
            return NULL;
        }
        test->op = KARL_IN;
        KARL_DETACH(arena, &test->values);
        (void)KARL_APPEND(arena, &test->values, own);
    }
    return arena->exhausted ? NULL : fix;
}

void karl_lint_near_misses(karl_linter *linter) {
    KARL_EACH (const karl_lint_rule, rule, linter->rules) {
        const karl_range *meant = karl_lint_near_miss(linter, rule);
        if (meant) {
            karl_fault fault =
                rule->matches_nobody ? KARL_FAULT_NEAR_MISS_OF_NOBODY : KARL_FAULT_NEAR_MISS;
            const karl_rule *fix = rule->matches_nobody && !linter->own.is_single
                                       ? karl_fix_select_self(&linter->call->arena, rule->rule)
                                       : widened(linter, rule);
            karl_lint_report(
                linter, rule,
                (karl_finding){fault, .words = {meant->key, *meant->values.items}, .fix = fix});
        }
    }
}
