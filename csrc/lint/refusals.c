// Faults outside the rules that make `place` refuse a workload, such as a count or a quantity that
// is none. The simulator's own reader finds them.
#include "control/template.h"
#include "kube/templates.h"
#include "kube/values.h"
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

static karl_fault fault_of(const karl_workload *workload, const karl_value *value) {
    if (!workload->object || !value) {
        return KARL_FAULT_REFUSED;
    }
    // A repository holds what is yet to go through envsubst, Flux or the like.
    if (workload->object->is_met && karl_is_variable(value)) {
        return KARL_FAULT_UNRENDERED;
    }
    // Helm hands an unquoted `true` on to the API server. A program that reads its own settings
    // takes it for the string that it expects.
    return value->kind != KARL_NULL && value->kind < KARL_STRING &&
                   karl_may_be_other_settings(workload)
               ? KARL_FAULT_REFUSED_IF_VALUES
               : KARL_FAULT_REFUSED;
}

void karl_lint_report_refusal(karl_linter *linter, const karl_error *cause) {
    karl_fault fault = fault_of(&linter->subject->workload, cause->origin);
    karl_lint_report(linter, NULL, (karl_finding){fault, .cause = cause});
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
        karl_lint_report_refusal(linter, cause);
    }
}
