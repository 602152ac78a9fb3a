// Rules that match nothing, whatever the cluster holds.
#include "lint/checks.h"
#include "lint/fix.h"

static karl_str consequence(const karl_rule *rule) {
    return rule->verb == KARL_REQUIRE ? KARL_STR("every pod stays Pending")
                                      : KARL_STR("the rule does nothing");
}

// Reports the error that a validator has just left in the call.
static void report_unevaluable(karl_linter *linter, const karl_lint_rule *rule, karl_fault fault) {
    karl_error error;
    karl_error *cause = KARL_NEW(&linter->call->arena, karl_error, 1);
    if (karl_call_recover(linter->call, &error) && cause) {
        *cause = error;
        karl_lint_report(linter, rule, (karl_finding){fault, error.origin, .cause = cause});
    }
}

static void report_empty(karl_linter *linter, const karl_lint_rule *rule,
                         const karl_selector_set *set, karl_origin origin) {
    karl_fault fault = set->clash.size > 0 ? KARL_FAULT_EMPTY_SELECTOR : KARL_FAULT_NO_SELECTOR;
    karl_lint_report(linter, rule,
                     (karl_finding){fault, origin, .words = {set->clash, consequence(rule->rule)}});
}

// `first` is where to start looking: in a manifest, most alternatives are live terms themselves.
static bool is_dead(karl_linter *linter, const karl_selector_set *alternative, uint32_t first) {
    if (alternative->is_empty || karl_sets_clash(alternative, &linter->selected)) {
        return true;
    }
    const karl_selector_sets *live = &linter->live_terms;
    for (uint32_t i = 0; i < live->count; i++) {
        const karl_selector_set *term = &live->items[(first + i) % live->count];
        if (!karl_lint_affords(linter, alternative, term) || !karl_sets_clash(alternative, term)) {
            return false;
        }
    }
    return true;
}

static void check_node_rule(karl_linter *linter, karl_lint_rule *rule) {
    const karl_selectors *selectors = &rule->rule->alternatives;
    bool another_lives = selectors->count > 1 && linter->live_terms.count > 0;
    uint32_t void_count = 0;
    for (uint32_t i = 0; i < selectors->count; i++) {
        const karl_selector *selector = &selectors->items[i];
        const karl_selector_set *set = &rule->alternatives.items[i];
        if (!karl_validate_node_selector(linter->call, selector)) {
            report_unevaluable(
                linter, rule, another_lives ? KARL_FAULT_UNEVALUABLE_TERM : KARL_FAULT_UNEVALUABLE);
            // A fix would repeat the bad value, so the other checks leave the whole rule alone.
            rule->is_void = true;
        } else if (another_lives && is_dead(linter, set, i - void_count)) {
            const karl_rule *term = karl_fix_select(&linter->call->arena, rule->rule, selector);
            karl_lint_report(linter, rule,
                             (karl_finding){KARL_FAULT_DEAD_TERM, selector->origin, .other = term});
        } else if (set->is_empty) {
            report_empty(linter, rule, set, selector->origin);
        } else {
            continue;
        }
        void_count++;
    }
    rule->is_void |= void_count == selectors->count;
}

// With unknown keys in matchLabelKeys, the empty selector may yet be narrowed.
static bool counts_nothing(const karl_lint_rule *rule) {
    return rule->selector.requirements.count == 0 && !rule->may_be_narrower;
}

static bool has_no_namespace(karl_linter *linter, const karl_pod_term *term) {
    return term->namespace_selector && term->namespaces.count == 0 &&
           karl_set_of(&linter->call->arena, term->namespace_selector).is_empty;
}

// Returns whether the rule is void.
static bool check_pod_rule(karl_linter *linter, const karl_lint_rule *rule) {
    if (!karl_validate_topology(linter->call, &rule->rule->topology)) {
        report_unevaluable(linter, rule, KARL_FAULT_UNEVALUABLE);
    } else if (rule->spread && counts_nothing(rule)) {
        const karl_rule *fix = karl_fix_select_self(&linter->call->arena, rule->rule);
        karl_lint_report(linter, rule, (karl_finding){KARL_FAULT_SPREAD_OF_NOTHING, .fix = fix});
    } else if (rule->pods.is_empty) {
        report_empty(linter, rule, &rule->pods, NULL);
    } else if (rule->term && has_no_namespace(linter, rule->term)) {
        karl_lint_report(
            linter, rule,
            (karl_finding){KARL_FAULT_EMPTY_NAMESPACES, .words[1] = consequence(rule->rule)});
    } else {
        return false;
    }
    return true;
}

void karl_lint_void_rules(karl_linter *linter) {
    KARL_EACH (karl_lint_rule, rule, linter->rules) {
        if (rule->rule->target == KARL_NODES) {
            check_node_rule(linter, rule);
        } else if (rule->rule->target == KARL_PODS) {
            rule->is_void = check_pod_rule(linter, rule);
        }
    }
}
