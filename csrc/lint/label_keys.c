// Node labels that are deprecated or misspelt, in selectors and as topologies.
#include "base/intern.h"
#include "kube/known_keys.h"
#include "lint/checks.h"
#include "lint/fix.h"
#include "lint/node_pools.h"
#include "lint/survey.h"

// A rule that tries the current key too knows what it is doing.
static bool falls_back(const karl_lint_rule *rule, karl_str old, karl_str current) {
    KARL_EACH (const karl_selector_set, set, rule->alternatives) {
        if (karl_set_range(set, current) && !karl_set_range(set, old)) {
            return true;
        }
    }
    return false;
}

static bool is_given_to_nodes(const karl_linter *linter, karl_str key) {
    return karl_lint_pool_names_key(linter, key) ||
           (linter->survey && karl_survey_has_node_label(linter->survey, key));
}

// `reported` holds the keys of this rule that need no second finding.
static void check_key(karl_linter *linter, const karl_lint_rule *rule, const karl_word *key,
                      karl_intern *reported) {
    enum { MOST_IN_A_RULE = 8 };
    karl_arena *arena = &linter->call->arena;
    karl_str successor = karl_key_successor(key->text);
    karl_str meant = successor.size > 0 ? successor : karl_key_meant(key->text);
    karl_id new_id = reported->strings.count;
    if (meant.size == 0 || new_id == MOST_IN_A_RULE ||
        karl_intern_add(arena, reported, key->text) != new_id ||
        falls_back(rule, key->text, meant) ||
        (successor.size == 0 && is_given_to_nodes(linter, key->text))) {
        return;
    }
    karl_fault fault = successor.size > 0 ? KARL_FAULT_DEPRECATED_KEY : KARL_FAULT_MISSPELT_KEY;
    karl_finding finding = {fault, key->origin, .words = {key->text, meant}};
    if (linter->survey && !karl_survey_label_is_mirrored(linter->survey, key->text, meant)) {
        finding.advice = KARL_ADVICE_LABEL_FIRST;
    } else {
        finding.fix = karl_fix_rename(arena, rule->rule, key->text, meant);
    }
    karl_lint_report(linter, rule, finding);
}

void karl_lint_label_keys(karl_linter *linter) {
    KARL_EACH (const karl_lint_rule, rule, linter->rules) {
        karl_intern reported = {0};
        if (karl_lint_is_live(rule, KARL_PODS) && !rule->rule->topology.well_known) {
            check_key(linter, rule, &rule->rule->topology.key, &reported);
        }
        for (uint32_t i = 0; !rule->is_void && i < rule->alternatives.count; i++) {
            KARL_EACH (const karl_requirement, test,
                       rule->rule->alternatives.items[i].requirements) {
                check_key(linter, rule, &test->key, &reported);
                karl_lint_label_values(linter, rule, test);
            }
        }
    }
}
