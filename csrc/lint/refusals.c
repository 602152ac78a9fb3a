// Faults outside the rules that make `place` refuse a workload, such as a count or a quantity that
// is none. The simulator's own reader finds them.
#include "control/template.h"
#include "lint/checks.h"

// Helm values and most custom kinds give `resources` and the like a meaning of their own.
static bool has_pod_spec(const karl_workload *workload) {
    return workload->kind || workload->operand ||
           (workload->object && workload->nature != KARL_VALUES &&
            KARL_GET(workload->holder->value, "containers")->kind == KARL_LIST);
}

// A parameter in the pod spec of a custom kind, such as an OpenShift Template.
static bool is_for_another_tool(const karl_workload *workload, const karl_error *error) {
    karl_str value = karl_value_str_or_empty(error->origin ? error->origin : &KARL_ABSENT);
    bool is_parameter = karl_str_has(value, '$') || karl_str_contains(value, KARL_STR("{{"));
    return is_parameter && !workload->kind;
}

void karl_lint_refusals(karl_linter *linter, karl_cluster *scratch) {
    const karl_workload *workload = &linter->subject->workload;
    if (!has_pod_spec(workload) ||
        karl_check_memory(linter->call,
                          karl_template_check(linter->call, scratch, linter->subject))) {
        return;
    }
    const karl_error *cause = karl_lint_take_error(linter);
    if (cause && !is_for_another_tool(workload, cause)) {
        karl_lint_report(linter, NULL, (karl_finding){KARL_FAULT_REFUSED, .cause = cause});
    }
}
