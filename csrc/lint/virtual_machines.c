// Mistakes that only KubeVirt's VMs and Forklift's Plans can make.
#include "lint/checks.h"

static void check_reserved_labels(karl_linter *linter, const karl_lint_rule *rule) {
    const karl_value *labels = karl_workload_labels(&linter->subject->workload);
    KARL_EACH (const karl_range, test, rule->pods.ranges) {
        const karl_value *given = karl_controller_sets(linter->own.controller, test->key)
                                      ? karl_value_get(labels, test->key)
                                      : &KARL_ABSENT;
        if (given->kind == KARL_STRING && test->is_listed &&
            karl_range_admits(test, karl_value_str(given))) {
            karl_lint_report(linter, rule,
                             (karl_finding){KARL_FAULT_RESERVED_LABEL, .words = {test->key}});
            return;
        }
    }
}

static bool names_nodes(const karl_lint_rule *rule) {
    const karl_selector_set *set = rule->alternatives.items;
    return karl_set_range(set, KARL_NODE_NAME_KEY) ||
           karl_set_range(set, KARL_NAME_TEXTS[KARL_NAME_HOSTNAME_LABEL]);
}

static void report_pinned(karl_linter *linter) {
    const karl_lint_rule *blamed = NULL;
    KARL_EACH (const karl_lint_rule, rule, linter->rules) {
        if (karl_lint_is_hard_node_rule(rule) && (!blamed || names_nodes(rule))) {
            blamed = rule;
        }
    }
    if (blamed) {
        karl_lint_report(linter, blamed, (karl_finding){.fault = KARL_FAULT_PINNED_VM});
    }
}

void karl_lint_virtual_machines(karl_linter *linter) {
    if (!linter->own.is_vm) {
        return;
    }
    const karl_value *strategy =
        KARL_GET(linter->subject->workload.holder->value, "evictionStrategy");
    if ((linter->most_nodes == 1 || linter->usable_nodes == 1) && linter->live_terms.count > 0 &&
        !karl_value_is_text(strategy, KARL_STR("None"))) {
        report_pinned(linter);
    }
    KARL_EACH (const karl_lint_rule, rule, linter->rules) {
        if (karl_is_plan_target(linter->subject) && karl_lint_is_live(rule, KARL_PODS)) {
            check_reserved_labels(linter, rule);
        }
    }
}
