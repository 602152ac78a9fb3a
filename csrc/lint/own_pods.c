#include "lint/own_pods.h"

#include "control/controllers.h"
#include "control/template.h"
#include "kube/operator_pods.h"

bool karl_is_plan_target(const karl_subject *subject) {
    return subject->workload.layout == &KARL_PLAN_LAYOUTS[0];
}

bool karl_controller_sets(const karl_controller *controller, karl_str key) {
    for (const karl_added_label *label = controller->labels; label->key; label++) {
        if (karl_str_equal(key, karl_str_of(label->key))) {
            return true;
        }
    }
    return false;
}

// A label that the pods can have although their template does not.
static bool may_be_added(const karl_own_pods *own, karl_str key) {
    if (!own->controller) {
        return karl_is_controller_label(key);
    }
    // The last two come only with some settings, so the simulator does not add them.
    return karl_controller_sets(own->controller, key) ||
           karl_str_equal(key, KARL_STR("batch.kubernetes.io/job-completion-index")) ||
           (own->is_vm && karl_str_contains(key, KARL_STR("kubevirt.io")));
}

static karl_selector labels_of(karl_arena *arena, const karl_subject *subject) {
    const karl_value *map = karl_workload_labels(&subject->workload);
    karl_selector labels = {0};
    for (uint32_t i = 0; map->kind == KARL_MAP && i < map->count; i++) {
        const karl_member *member = &map->members[i];
        karl_word key = {karl_value_str_or_empty(&member->key), &member->key};
        if (member->value.kind != KARL_STRING ||
            (karl_is_plan_target(subject) &&
             karl_controller_sets(karl_controller_of(&subject->workload), key.text))) {
            continue;
        }
        karl_requirement *label = karl_selector_add(arena, &labels, key, KARL_EQUALS);
        karl_word value = {karl_value_str(&member->value), &member->value};
        if (!label || !KARL_APPEND(arena, &label->values, value)) {
            return (karl_selector){0};
        }
    }
    return labels;
}

// The simulator takes a custom kind to make one pod. A finding must not rest on that guess.
static long long count_of(karl_call *call, const karl_subject *subject) {
    const karl_kind_info *kind = subject->workload.kind;
    uint32_t count = 0;
    karl_error refusal;
    if (subject->workload.operand) {
        const karl_value *fault = NULL; // karl_lint_refusals() reports it
        long long pods = karl_operand_count(&subject->workload, &fault);
        return pods == KARL_NO_COUNT ? KARL_UNKNOWN_COUNT : pods;
    }
    if (!kind || kind->runs == KARL_RUNS_ON_EACH_NODE) {
        return KARL_UNKNOWN_COUNT;
    }
    if (!karl_template_read_count(call, subject, &count)) {
        karl_call_recover(call, &refusal); // karl_lint_refusals() reports it
        return KARL_UNKNOWN_COUNT;
    }
    bool lacks_vms = kind->runs == KARL_RUNS_PLAN && count == 0;
    return lacks_vms ? KARL_UNKNOWN_COUNT : (long long)count;
}

static karl_own_pods of_workload(karl_call *call, const karl_subject *subject) {
    karl_arena *arena = &call->arena;
    const karl_workload *workload = &subject->workload;
    const karl_kind_info *kind = workload->kind;
    karl_selector labels = labels_of(arena, subject);
    const karl_value *written = karl_workload_labels(workload);
    karl_own_pods own = {
        .labels = karl_set_of(arena, &labels),
        .has_all_labels = kind && kind->runs != KARL_RUNS_PLAN && written->count > 0 &&
                          written->count == labels.requirements.count,
        .controller = karl_controller_of(workload),
        .namespace_name = workload->object->namespace_name,
        .replicas = count_of(call, subject),
        .is_deployment = kind && karl_str_equal(kind->kind, KARL_STR("Deployment")),
        .is_vm = karl_is_plan_target(subject) || (kind && strstr(kind->group, "kubevirt.io")),
        .is_single = kind && kind->runs == KARL_RUNS_ONE,
    };
    own.has_all_labels = own.has_all_labels && !workload->object->gets_labels;
    if (workload->nature == KARL_PATCH) { // its base has more labels, the strategy and a count
        own.has_all_labels = own.is_deployment = false;
        bool is_counted = karl_kind_count(arena, kind, workload->object)->kind != KARL_NULL;
        own.replicas = is_counted ? own.replicas : KARL_UNKNOWN_COUNT;
    }
    if (kind && kind->runs == KARL_RUNS_PLAN) {
        const karl_value *target = KARL_GET(workload->holder->value, "targetNamespace");
        own.namespace_name = karl_value_str_or_empty(target);
    }
    return own;
}

karl_own_pods karl_own_pods_of(karl_call *call, const karl_subject *subject, long long replicas,
                               karl_str home) {
    karl_own_pods own = {.replicas = KARL_UNKNOWN_COUNT, .is_deployment = true};
    if (!subject->program) {
        own = of_workload(call, subject);
    }
    if (own.labels.ranges.count == 0 && subject->given_labels.requirements.count > 0) {
        own.labels = karl_set_of(&call->arena, &subject->given_labels);
        own.has_all_labels = subject->program != NULL;
    }
    own.namespace_name = own.namespace_name.size > 0 ? own.namespace_name : home;
    own.replicas = replicas == KARL_UNKNOWN_COUNT ? own.replicas : replicas;
    return own;
}

karl_answer karl_own_label(const karl_own_pods *own, karl_str key, karl_str *value) {
    const karl_range *label = karl_set_range(&own->labels, key);
    if (karl_range_is_single(label)) {
        *value = *label->values.items;
        return KARL_YES;
    }
    return label || !own->has_all_labels || may_be_added(own, key) ? KARL_PERHAPS : KARL_NO;
}

karl_answer karl_own_passes(const karl_own_pods *own, const karl_range *range) {
    if (karl_str_equal(range->key, KARL_SELF_KEY)) {
        return KARL_YES;
    }
    karl_str value = {0};
    karl_answer has = karl_own_label(own, range->key, &value);
    if (has == KARL_PERHAPS) {
        return KARL_PERHAPS;
    }
    return (has == KARL_YES ? karl_range_admits(range, value) : range->may_be_absent) ? KARL_YES
                                                                                      : KARL_NO;
}

karl_answer karl_own_matches(const karl_own_pods *own, const karl_selector_set *set) {
    karl_answer answer = set->is_empty ? KARL_NO : KARL_YES;
    KARL_EACH (const karl_range, range, set->ranges) {
        answer = karl_both(answer, karl_own_passes(own, range));
    }
    return answer;
}
