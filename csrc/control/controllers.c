#include "control/controllers.h"

#define REVISION(key) \
    { key, KARL_VALUE_REVISION, NULL }
#define NAME(key) \
    { key, KARL_VALUE_NAME, NULL }
#define UID(key) \
    { key, KARL_VALUE_UID, NULL }
#define JOB_NAME(key) \
    { key, KARL_VALUE_JOB_NAME, NULL }
#define JOB_LABELS                                                                \
    {                                                                             \
        JOB_NAME("job-name"), JOB_NAME("batch.kubernetes.io/job-name"),           \
            {"batch.kubernetes.io/job-completion-index", KARL_VALUE_INDEX, NULL}, \
            UID("controller-uid"), UID("batch.kubernetes.io/controller-uid")      \
    }
#define POD_NAME(key) \
    { key, KARL_VALUE_POD_NAME, NULL }
// An instance's name stands in for its UID.
#define VM_LABELS                                                                           \
    {"kubevirt.io", KARL_VALUE_TEXT, "virt-launcher"},                                      \
        {"vm.kubevirt.io/name", KARL_VALUE_HOSTNAME, NULL}, POD_NAME("vmi.kubevirt.io/id"), \
        POD_NAME("kubevirt.io/created-by")

static const karl_controller CONTROLLERS[] = {
    {"Deployment", "pod-template-hash", false, {REVISION("pod-template-hash")}},
    {"ReplicaSet", "", false, {{0}}},
    {"ReplicationController", "", false, {{0}}},
    {"StatefulSet",
     "",
     false,
     {{"controller-revision-hash", KARL_VALUE_NAMED_REVISION, NULL},
      {"statefulset.kubernetes.io/pod-name", KARL_VALUE_POD_NAME, NULL},
      {"apps.kubernetes.io/pod-index", KARL_VALUE_ORDINAL, NULL}}},
    {"DaemonSet",
     NULL,
     false,
     {REVISION("controller-revision-hash"), {"pod-template-generation", KARL_VALUE_TEXT, "1"}}},
    {"Job", NULL, false, JOB_LABELS},
    {"CronJob", NULL, false, JOB_LABELS},
    {"DeploymentConfig",
     "deployment",
     false,
     {NAME("deploymentconfig"), {"deployment", KARL_VALUE_NAMED_REVISION, NULL}}},
    {"Rollout", "rollouts-pod-template-hash", false, {REVISION("rollouts-pod-template-hash")}},
    {"VirtualMachine", NULL, true, {VM_LABELS}},
    {"VirtualMachineInstance", NULL, true, {VM_LABELS}},
    {"VirtualMachineInstanceReplicaSet", NULL, true, {VM_LABELS}},
    {"VirtualMachinePool", NULL, true, {VM_LABELS}},
    {"Plan", NULL, true, {VM_LABELS, POD_NAME("app")}},
};

const karl_controller *karl_controller_of(const karl_workload *workload) {
    static const karl_controller NONE = {"", NULL, false, {{0}}};
    static const karl_controller CONVERTOR = {"Plan",
                                              NULL,
                                              true,
                                              {{"forklift.app", KARL_VALUE_TEXT, "virt-v2v"},
                                               UID("plan"),
                                               UID("migration"),
                                               NAME("plan-name"),
                                               {"vmID", KARL_VALUE_VM_ID, NULL}}};
    static const karl_controller OPERATOR = {"operator", "", false, {{0}}};
    if (workload->operand) {
        return &OPERATOR;
    }
    if (workload->layout == &KARL_PLAN_LAYOUTS[1]) {
        return &CONVERTOR;
    }
    for (size_t i = 0; workload->kind && i < KARL_COUNT(CONTROLLERS); i++) {
        if (karl_str_equal(workload->kind->kind, karl_str_of(CONTROLLERS[i].kind))) {
            return &CONTROLLERS[i];
        }
    }
    return &NONE;
}
