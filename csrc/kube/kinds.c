#include "kube/kinds.h"

const karl_name KARL_AFFINITY_FIELDS[KARL_AFFINITY_COUNT] = {
    KARL_NAME_NODE_AFFINITY, KARL_NAME_POD_AFFINITY, KARL_NAME_POD_ANTI_AFFINITY};

const karl_layout KARL_POD_SPEC_LAYOUT = {
    .fields = {KARL_NAME_NODE_SELECTOR, KARL_NAME_AFFINITY, KARL_NAME_TOLERATIONS,
               KARL_NAME_SPREAD_CONSTRAINTS},
};

const karl_layout KARL_AFFINITY_LAYOUT = {.is_affinity = true};

const karl_layout KARL_FLAT_LAYOUT = {
    .fields = {KARL_NAME_NODE_SELECTOR, KARL_NO_NAME, KARL_NAME_TOLERATIONS,
               KARL_NAME_SPREAD_CONSTRAINTS},
    .is_affinity = true,
};

const karl_layout KARL_PLAN_LAYOUTS[2] = {
    {
        .fields = {KARL_NAME_TARGET_NODE_SELECTOR, KARL_NAME_TARGET_AFFINITY},
        .labels = KARL_NAME_TARGET_LABELS,
        .alias = "target",
        .rules_key = "karl/target-rules",
    },
    {
        .fields = {KARL_NAME_CONVERTOR_NODE_SELECTOR, KARL_NAME_CONVERTOR_AFFINITY},
        .labels = KARL_NAME_CONVERTOR_LABELS,
        .alias = "convertor",
        .rules_key = "karl/convertor-rules",
    },
};

#define KIND(group, kind) group, KARL_STR_INIT(kind)
#define TEMPLATE "spec.template.spec"
#define REPLICATED TEMPLATE, KARL_RUNS_COUNT, "spec.replicas"

static const karl_kind_info KINDS[] = {
    {KIND("", "Pod"), "spec", KARL_RUNS_ONE, NULL},
    {KIND("", "PodTemplate"), "template.spec", KARL_RUNS_ONE, NULL},
    {KIND("", "ReplicationController"), REPLICATED},
    {KIND("apps", "Deployment"), REPLICATED},
    {KIND("apps", "StatefulSet"), REPLICATED},
    {KIND("apps", "ReplicaSet"), REPLICATED},
    {KIND("apps", "DaemonSet"), TEMPLATE, KARL_RUNS_ON_EACH_NODE, NULL},
    {KIND("batch", "Job"), TEMPLATE, KARL_RUNS_COUNT, "spec.parallelism"},
    {KIND("batch", "CronJob"), "spec.jobTemplate." TEMPLATE, KARL_RUNS_COUNT,
     "spec.jobTemplate.spec.parallelism"},
    {KIND("apps.openshift.io", "DeploymentConfig"), REPLICATED},
    {KIND("argoproj.io", "Rollout"), REPLICATED},
    {KIND("kubevirt.io", "VirtualMachine"), TEMPLATE, KARL_RUNS_ONE, NULL},
    {KIND("kubevirt.io", "VirtualMachineInstance"), "spec", KARL_RUNS_ONE, NULL},
    {KIND("kubevirt.io", "VirtualMachineInstanceReplicaSet"), REPLICATED},
    {KIND("pool.kubevirt.io", "VirtualMachinePool"), "spec.virtualMachineTemplate." TEMPLATE,
     KARL_RUNS_COUNT, "spec.replicas"},
    {KIND("forklift.konveyor.io", "Plan"), "spec", KARL_RUNS_PLAN, "spec.vms"},
};

const karl_kind_info *karl_kind_of(const karl_object *object) {
    for (size_t i = 0; i < KARL_COUNT(KINDS); i++) {
        if (karl_str_equal(object->kind, KINDS[i].kind) &&
            (!object->has_group || karl_str_equal(object->group, karl_str_of(KINDS[i].group)))) {
            return &KINDS[i];
        }
    }
    return NULL;
}

const karl_path *karl_path_to_keys(karl_arena *arena, const karl_path *path, const char *keys) {
    while (*keys) {
        size_t size = strcspn(keys, ".");
        path = karl_path_to_key(arena, path, (karl_str){keys, size});
        keys += size + (keys[size] == '.');
    }
    return path;
}

const karl_value *karl_value_at_keys(const karl_value *value, karl_str keys) {
    while (keys.size > 0) {
        karl_str rest = karl_str_cut(&keys, '.');
        value = karl_value_get(value, keys);
        keys = rest;
    }
    return value;
}

const karl_value *karl_kind_count(karl_arena *arena, const karl_kind_info *kind,
                                  const karl_object *object) {
    const karl_path *path =
        kind && kind->count ? karl_path_to_keys(arena, object->path, kind->count) : NULL;
    if (!path) {
        return &KARL_ABSENT;
    }
    const karl_value *completions = KARL_GET(path->parent->value, "completions");
    long long count = 1;
    long long most = 0;
    bool is_capped =
        (path->value->kind == KARL_NULL || karl_value_to_integer(path->value, &count)) &&
        karl_value_to_integer(completions, &most) && most >= 0 && most < count;
    return is_capped ? completions : path->value;
}
