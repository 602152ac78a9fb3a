// Options of a rule about pods that make it select other pods than were meant: its namespaces, and
// its label keys.
#include "control/controllers.h"
#include "lint/checks.h"
#include "lint/fix.h"

static bool is_separating(const karl_lint_rule *rule) {
    return karl_lint_is_pod_rule(rule, KARL_AVOID) || karl_lint_is_pod_rule(rule, KARL_REPEL);
}

bool karl_lint_misses_own_namespace(karl_linter *linter, const karl_lint_rule *rule) {
    const karl_own_pods *own = &linter->own;
    bool has_replicas =
        own->replicas > 1 || (own->replicas == KARL_UNKNOWN_COUNT && own->is_deployment);
    if (!has_replicas || !is_separating(rule) || rule->matches_own_labels != KARL_YES ||
        karl_lint_looks_at_home(linter, rule->term) != KARL_NO) {
        return false;
    }
    // Beside a rule that does separate the replicas, it is about their like elsewhere.
    KARL_EACH (const karl_lint_rule, other, linter->rules) {
        if (!karl_effort_spend(&linter->effort, 0) ||
            ((is_separating(other) || other->spread) && other->matches_own != KARL_NO)) {
            return false;
        }
    }
    return true;
}

void karl_lint_own_namespace(karl_linter *linter) {
    karl_arena *arena = &linter->call->arena;
    karl_str home = linter->own.namespace_name;
    KARL_EACH (const karl_lint_rule, rule, linter->rules) {
        if (karl_lint_misses_own_namespace(linter, rule)) {
            karl_rule *fix = karl_fix_add_word(arena, karl_fix_copy(arena, rule->rule),
                                               KARL_OPTION_NAMESPACES, home);
            karl_lint_report(
                linter, rule,
                (karl_finding){KARL_FAULT_MISSES_OWN_NAMESPACE, .words = {home}, .fix = fix});
        }
    }
}

// The label that tells the workload's revisions apart, if `key` is another kind's. Else empty.
static karl_str revision_key_meant(const karl_own_pods *own, karl_str key) {
    if (own->controller && karl_is_controller_label(key)) {
        for (const karl_added_label *label = own->controller->labels; label->key; label++) {
            if (label->source <= KARL_VALUE_NAMED_REVISION &&
                karl_str_ends_with(key, KARL_STR("-hash"))) {
                return karl_str_of(label->key);
            }
        }
    }
    return KARL_STR("");
}

// The API server passes over a key that the pod does not have.
static void check_keys(karl_linter *linter, const karl_lint_rule *rule, const karl_words *keys,
                       karl_str option) {
    KARL_EACH (const karl_word, key, *keys) {
        karl_str value;
        if (karl_own_label(&linter->own, key->text, &value) == KARL_NO) {
            karl_str meant = revision_key_meant(&linter->own, key->text);
            karl_lint_report(linter, rule,
                             (karl_finding){KARL_FAULT_DEAD_LABEL_KEY, key->origin,
                                            .words = {key->text, option, meant},
                                            .advice = meant.size > 0 ? KARL_ADVICE_OWN_REVISION_KEY
                                                                     : KARL_ADVICE_USUAL});
        }
    }
}

void karl_lint_dead_label_keys(karl_linter *linter) {
    KARL_EACH (const karl_lint_rule, rule, linter->rules) {
        if (!karl_lint_is_live(rule, KARL_PODS)) {
            continue;
        }
        check_keys(linter, rule,
                   rule->term ? &rule->term->match_label_keys : &rule->spread->match_label_keys,
                   KARL_STR("matchLabelKeys"));
        if (rule->term) {
            check_keys(linter, rule, &rule->term->mismatch_label_keys,
                       KARL_STR("mismatchLabelKeys"));
        }
    }
}
