// KubeVirt's instancetypes, of a namespace and of the cluster.
#include "load/virtual_machine.h"

#include "base/limits.h"

bool karl_load_memory(const karl_loader *loader, const karl_value *map, const char *key,
                      int64_t *bytes) {
    double read = (double)*bytes;
    bool is_read = karl_load_bytes(loader, map, key, &read);
    *bytes = read < (double)KARL_MOST_VM_MEMORY ? (int64_t)read : KARL_MOST_VM_MEMORY;
    return is_read;
}

static bool read_devices(const karl_loader *loader, const karl_value *map, const char *key,
                         karl_ids *devices) {
    karl_values items;
    if (!karl_load_list(loader, map, key, &items)) {
        return false;
    }
    if (devices->count + items.count > KARL_MAX_RESOURCES) {
        return karl_fail(loader->call, KARL_LIMIT_EXCEEDED, items.items,
                         "the VM is past the limit of 256 devices");
    }
    KARL_EACH (const karl_value, item, items) {
        karl_id name = KARL_SYMBOL_EMPTY;
        if (!karl_load_symbol(loader, item, "deviceName", &name) ||
            !KARL_APPEND(loader->cluster->store, devices, name)) {
            return false;
        }
    }
    return true;
}

bool karl_load_machine(const karl_loader *loader, const karl_value *domain,
                       const karl_value *devices, const karl_value *annotations,
                       karl_machine *machine) {
    const karl_value *cpu = NULL;
    const karl_value *memory = NULL;
    const karl_value *security = KARL_GET(domain, "launchSecurity");
    if (!karl_load_map(loader, domain, "cpu", &cpu) ||
        !karl_load_map(loader, domain, "memory", &memory)) {
        return false;
    }
    machine->is_realtime = KARL_GET(cpu, "realtime")->kind != KARL_NULL;
    machine->wants_even_cpus =
        KARL_GET(annotations, "alpha.kubevirt.io/EmulatorThreadCompleteToEvenParity")->kind !=
        KARL_NULL;
    machine->launch_security = security->kind == KARL_NULL ? KARL_NOT_CONFIDENTIAL
                               : KARL_GET(security, "tdx")->kind != KARL_NULL ? KARL_TDX
                               : security->count > 0                          ? KARL_SEV
                                                     : KARL_SECURE_EXECUTION;
    return karl_load_symbol(loader, cpu, "model", &machine->cpu_model) &&
           karl_load_flag(loader, cpu, "isolateEmulatorThread", &machine->isolates_emulator) &&
           karl_load_memory(loader, memory, "guest", &machine->guest_memory) &&
           karl_load_symbol(loader, KARL_GET(memory, "hugepages"), "pageSize",
                            &machine->page_size) &&
           karl_load_integer(loader, KARL_GET(domain, "ioThreads"), "supplementalPoolThreadCount",
                             0, KARL_MOST_VCPUS, &machine->io_threads) &&
           read_devices(loader, devices, "gpus", &machine->devices) &&
           read_devices(loader, devices, "hostDevices", &machine->devices);
}

static bool read_spec(const karl_loader *loader, const karl_object *object, karl_machine *machine) {
    const karl_value *spec = karl_object_field(object, "spec");
    const karl_value *cpu = KARL_GET(spec, "cpu");
    int32_t vcpus = 0;
    bool is_read = karl_load_machine(loader, spec, spec, KARL_GET(spec, "annotations"), machine) &&
                   karl_load_integer(loader, cpu, "guest", 0, KARL_MOST_VCPUS, &vcpus) &&
                   karl_load_flag(loader, cpu, "dedicatedCPUPlacement", &machine->is_dedicated) &&
                   karl_load_integer(loader, KARL_GET(spec, "memory"), "overcommitPercent", 0, 100,
                                     &machine->overcommit_percent) &&
                   karl_load_symbol(loader, spec, "schedulerName", &machine->scheduler_name) &&
                   karl_labels_read(loader->call, loader->cluster, KARL_GET(spec, "nodeSelector"),
                                    &machine->node_selector) &&
                   karl_labels_keep(loader->cluster, &loader->call->arena, &machine->node_selector);
    machine->vcpus = vcpus;
    return is_read;
}

static bool load_namespaced(karl_loader *loader, const karl_object *object) {
    karl_machine machine = {0};
    return read_spec(loader, object, &machine) &&
           karl_load_put_namespaced(loader, object, KARL_INSTANCETYPE, &machine, sizeof machine);
}

static bool load_cluster_wide(karl_loader *loader, const karl_object *object) {
    karl_machine machine = {0};
    return read_spec(loader, object, &machine) &&
           karl_load_put(loader, object, KARL_CLUSTER_INSTANCETYPE, &machine, sizeof machine);
}

static const karl_kept_field FIELDS[] = {
    KARL_KEEP_IN("spec", KARL_KEEP("cpu"), KARL_KEEP("memory"), KARL_KEEP("ioThreads"),
                 KARL_KEEP_IN("gpus", KARL_KEEP("deviceName")),
                 KARL_KEEP_IN("hostDevices", KARL_KEEP("deviceName")),
                 KARL_KEEP_IN("launchSecurity", KARL_KEEP_EMPTY("sev"), KARL_KEEP_EMPTY("snp"),
                              KARL_KEEP_EMPTY("tdx")),
                 KARL_KEEP("schedulerName"), KARL_KEEP("nodeSelector"),
                 KARL_KEEP_IN("annotations",
                              KARL_KEEP("alpha.kubevirt.io/EmulatorThreadCompleteToEvenParity"))),
    KARL_END_OF_FIELDS};

const karl_object_kind KARL_INSTANCETYPE_KIND = {
    "instancetype.kubevirt.io",
    "v1beta1",
    "VirtualMachineInstancetype",
    "virtualmachineinstancetypes",
    KARL_INSTANCETYPE,
    load_namespaced,
    .fields = FIELDS,
    .joins_with_workloads = true,
    .is_custom = true,
};

const karl_object_kind KARL_CLUSTER_INSTANCETYPE_KIND = {
    "instancetype.kubevirt.io",
    "v1beta1",
    "VirtualMachineClusterInstancetype",
    "virtualmachineclusterinstancetypes",
    KARL_CLUSTER_INSTANCETYPE,
    load_cluster_wide,
    .fields = FIELDS,
    .joins_with_workloads = true,
    .is_custom = true,
};
