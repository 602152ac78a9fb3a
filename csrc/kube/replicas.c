// How many pods a workload runs.
#include "kube/operator_pods.h"

static const karl_value ONE = {KARL_INTEGER, .integer = 1};

// Custom kinds that copy a Deployment's shape have `replicas` beside the template.
static const karl_value *replicas_beside_template(const karl_workload *workload) {
    const karl_path *root = workload->object->path;
    const karl_path *holder = workload->holder;
    return holder != root && holder->parent != root && karl_str_equal(holder->key, KARL_STR("spec"))
               ? KARL_GET(holder->parent->parent->value, "replicas")
               : &KARL_ABSENT;
}

static const karl_value *replicas_of_operand(karl_arena *arena, const karl_workload *workload) {
    const karl_value *fault = NULL;
    karl_value count = {KARL_INTEGER, .integer = karl_operand_count(workload, &fault)};
    const karl_value *kept =
        count.integer == KARL_NO_COUNT ? fault : karl_array_copy(arena, &count, sizeof count);
    return kept ? kept : &KARL_ABSENT;
}

const karl_value *karl_workload_replicas(karl_arena *arena, const karl_workload *workload) {
    const karl_kind_info *kind = workload->kind;
    if (workload->operand) {
        return replicas_of_operand(arena, workload);
    }
    if (!kind) {
        return replicas_beside_template(workload);
    }
    if (kind->runs == KARL_RUNS_ON_EACH_NODE) {
        return &KARL_ABSENT;
    }
    const karl_value *count = karl_kind_count(arena, kind, workload->object);
    if (kind->runs != KARL_RUNS_PLAN) {
        return count->kind == KARL_NULL ? &ONE : count;
    }
    karl_value *vms = KARL_NEW(arena, karl_value, 1);
    if (!vms) {
        return &KARL_ABSENT;
    }
    *vms = (karl_value){KARL_INTEGER, .integer = count->kind == KARL_LIST ? count->count : 0};
    return vms;
}
