#include "cluster/kubevirt.h"

#include "cluster/labels.h"
#include "cluster/owners.h"

const karl_kubevirt KARL_DEFAULT_KUBEVIRT = {
    .minor = KARL_LATEST_KUBEVIRT,
    .cpu_allocation_ratio = 10,
    .memory_overcommit = 100,
    .overhead_ratio = 1,
    .eviction = KARL_EVICTION_UNKNOWN, // None upstream, and LiveMigrate on OpenShift
    .mounts_images = true,
};

const karl_kubevirt *karl_kubevirt_of(const karl_cluster *cluster) {
    const karl_kubevirt *given =
        karl_cluster_get(cluster, KARL_KUBEVIRT, KARL_SYMBOL_EMPTY, KARL_SYMBOL_EMPTY);
    return given ? given : &KARL_DEFAULT_KUBEVIRT;
}

bool karl_pod_is_vm(const karl_cluster *cluster, const karl_pod *pod) {
    karl_id launcher = karl_find_symbol(cluster, KARL_STR("virt-launcher"));
    if (launcher == KARL_NO_ID) {
        return false;
    }
    karl_label_set labels = karl_identity_at(cluster, pod->identity).labels;
    return karl_label_value(&labels, karl_find_symbol(cluster, KARL_STR("kubevirt.io"))) ==
           launcher;
}

bool karl_kubevirt_imposes(const karl_cluster *cluster, const karl_pod *pod, karl_id key) {
    karl_str text = karl_symbol_text(cluster, key);
    return karl_pod_is_vm(cluster, pod) &&
           (karl_str_contains(text, KARL_STR("kubevirt.io/")) ||
            karl_str_equal(text, KARL_STR("kubernetes.io/arch")) ||
            karl_str_equal(text, KARL_STR("cpumanager")) ||
            karl_label_value(&karl_kubevirt_of(cluster)->node_selector, key) != KARL_NO_ID);
}

static const void *find(const karl_cluster *cluster, karl_object_type type, const karl_pod *pod,
                        karl_str name) {
    return karl_cluster_get(cluster, type, karl_namespace_of(cluster, pod),
                            karl_find_symbol(cluster, name));
}

karl_instance karl_instance_of(const karl_cluster *cluster, karl_id id) {
    static const karl_str OWNER = KARL_STR_INIT("VirtualMachineInstance/");
    static const karl_instance MISSING = {KARL_EVICTION_UNKNOWN, KARL_RUN_UNKNOWN,
                                          .has_host_model = true, .is_missing = true};
    const karl_pod *pod = karl_pod_at(cluster, id);
    karl_str name = karl_pod_name(cluster, id);
    const karl_instance *found = find(cluster, KARL_VIRTUAL_MACHINE_INSTANCE, pod, name);
    if (!found && karl_pod_is_of_kind(cluster, pod, OWNER)) {
        name = karl_str_from(karl_symbol_text(cluster, pod->workload), OWNER.size);
        found = find(cluster, KARL_VIRTUAL_MACHINE_INSTANCE, pod, name);
    }
    karl_instance instance = found ? *found : MISSING;
    if (found && instance.eviction == KARL_EVICTION_UNKNOWN) {
        instance.eviction = karl_kubevirt_of(cluster)->eviction;
    }
    const karl_run_strategy *of_vm = find(cluster, KARL_VIRTUAL_MACHINE, pod, name);
    if (instance.run_strategy == KARL_RUN_UNKNOWN && of_vm) {
        instance.run_strategy = *of_vm;
    }
    return instance;
}
