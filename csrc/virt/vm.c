#include "virt/vm.h"

#include "cluster/notes.h"
#include "doc/json_reader.h"

karl_vm karl_blank_vm(const karl_cluster *cluster) {
    const karl_kubevirt *config = karl_kubevirt_of(cluster);
    return (karl_vm){config,
                     .support_counts[KARL_CONSOLE_LOG] = !config->omits_console_log,
                     .has_video = true,
                     .needs_tun = true,
                     .has_virtio_nic = true,
                     .instance = {config->eviction, .run_strategy = KARL_RUN_ALWAYS}};
}

static bool read_cpu(const karl_loader *loader, const karl_value *cpu, karl_vm *vm) {
    static const char *const LEVELS[] = {"sockets", "cores", "threads"};
    karl_machine *machine = &vm->machine;
    for (size_t i = 0; i < KARL_COUNT(LEVELS); i++) {
        int32_t count = 0;
        if (!karl_load_integer(loader, cpu, LEVELS[i], 0, KARL_MOST_VCPUS, &count)) {
            return false;
        }
        machine->vcpus =
            machine->vcpus > 0 && count > 0 ? machine->vcpus * count : machine->vcpus + count;
    }
    karl_values features;
    if (!karl_load_list(loader, cpu, "features", &features)) {
        return false;
    }
    KARL_EACH (const karl_value, feature, features) {
        karl_str policy = karl_value_str_or_empty(KARL_GET(feature, "policy"));
        karl_ids *list = policy.size == 0 || karl_str_equal(policy, KARL_STR("require"))
                             ? &vm->needed_features
                         : karl_str_equal(policy, KARL_STR("forbid")) ? &vm->banned_features
                                                                      : NULL;
        karl_id name = KARL_SYMBOL_EMPTY;
        if (!karl_load_symbol(loader, feature, "name", &name) ||
            (list && !KARL_APPEND(&loader->call->arena, list, name))) {
            return false;
        }
    }
    return karl_load_flag(loader, cpu, "dedicatedCpuPlacement", &machine->is_dedicated);
}

static bool read_resources(const karl_loader *loader, const karl_value *domain, karl_vm *vm) {
    karl_call *call = loader->call;
    const karl_value *resources = NULL;
    return karl_load_map(loader, domain, "resources", &resources) &&
           karl_quantities_read(call, loader->cluster, &call->arena,
                                KARL_GET(resources, "requests"), "requests", &vm->requests) &&
           karl_quantities_read(call, loader->cluster, &call->arena, KARL_GET(resources, "limits"),
                                "limits", &vm->limits) &&
           karl_load_flag(loader, resources, "overcommitGuestOverhead",
                          &vm->overcommits_overhead) &&
           karl_load_memory(loader, KARL_GET(KARL_GET(domain, "memory"), "reservedOverhead"),
                            "addedOverhead", &vm->reserved_overhead);
}

static bool read_devices(const karl_loader *loader, const karl_value *devices, karl_vm *vm) {
    const karl_value *tpm = KARL_GET(devices, "tpm");
    bool has_console = true;
    bool logs_console = vm->support_counts[KARL_CONSOLE_LOG];
    karl_values filesystems;
    vm->has_tpm = tpm->kind != KARL_NULL;
    vm->has_downward_metrics = KARL_GET(devices, "downwardMetrics")->kind != KARL_NULL;
    if (!karl_load_flag(loader, tpm, "enabled", &vm->has_tpm) ||
        !karl_load_flag(loader, devices, "autoattachGraphicsDevice", &vm->has_video) ||
        !karl_load_flag(loader, devices, "autoattachSerialConsole", &has_console) ||
        !karl_load_flag(loader, devices, "logSerialConsole", &logs_console) ||
        !karl_load_list(loader, devices, "filesystems", &filesystems)) {
        return false;
    }
    vm->support_counts[KARL_CONSOLE_LOG] = has_console && logs_console;
    vm->support_counts[KARL_VIRTIOFS] = filesystems.count;
    return true;
}

// The annotation is a list in JSON.
static bool count_hook_sidecars(karl_call *call, const karl_value *annotation, karl_vm *vm) {
    karl_str text = karl_value_str_or_empty(annotation);
    karl_json_reader json = {.call = call, .text = text, .cursor = text.data};
    karl_value list = {0};
    karl_error error;
    if (text.size > 0 && !(karl_json_read(&json, &list) && list.kind == KARL_LIST)) {
        return (call->error.code == KARL_NO_ERROR || karl_call_recover(call, &error)) &&
               karl_fail_type(call, KARL_INVALID_FIELD, annotation, "hookSidecars",
                              "a list in JSON");
    }
    vm->support_counts[KARL_HOOK_SIDECAR] += list.count;
    return true;
}

static bool read_instance(const karl_loader *loader, const karl_value *template, karl_vm *vm) {
    const karl_value *spec = KARL_GET(template, "spec");
    const karl_value *annotations = KARL_GET(KARL_GET(template, "metadata"), "annotations");
    const karl_value *domain = NULL;
    const karl_value *devices = NULL;
    vm->exec_probes = (KARL_GET(KARL_GET(spec, "livenessProbe"), "exec")->kind != KARL_NULL) +
                      (KARL_GET(KARL_GET(spec, "readinessProbe"), "exec")->kind != KARL_NULL);
    return karl_load_map(loader, spec, "domain", &domain) &&
           karl_load_map(loader, domain, "devices", &devices) &&
           karl_load_machine(loader, domain, devices, annotations, &vm->machine) &&
           read_cpu(loader, KARL_GET(domain, "cpu"), vm) && read_resources(loader, domain, vm) &&
           read_devices(loader, devices, vm) &&
           count_hook_sidecars(loader->call,
                               KARL_GET(annotations, "hooks.kubevirt.io/hookSidecars"), vm) &&
           karl_load_symbol(loader, spec, "architecture", &vm->architecture) &&
           karl_load_symbol(loader, KARL_GET(domain, "machine"), "type", &vm->machine_type) &&
           karl_load_eviction_strategy(loader, spec, &vm->instance.eviction);
}

static void check_hyperv(karl_cluster *cluster, const karl_value *features, karl_vm *vm) {
    if (karl_value_is_true(KARL_GET(KARL_GET(features, "hypervPassthrough"), "enabled"))) {
        karl_vm_pin(cluster, vm, "it uses Hyper-V passthrough");
    }
}

bool karl_vm_read(const karl_loader *loader, const karl_value *template, const karl_value *owner,
                  karl_id namespace_name, karl_vm *vm) {
    const karl_value *spec = KARL_GET(template, "spec");
    *vm = karl_blank_vm(loader->cluster);
    if (!read_instance(loader, template, vm) || !karl_vm_read_network(loader, template, vm) ||
        !karl_vm_read_volumes(loader, spec, owner, namespace_name, vm) ||
        (owner->kind != KARL_NULL &&
         !karl_load_run_strategy(loader, owner, &vm->instance.run_strategy))) {
        return false;
    }
    check_hyperv(loader->cluster, KARL_GET(KARL_GET(spec, "domain"), "features"), vm);
    return true;
}

bool karl_vm_finish(const karl_loader *loader, const karl_value *requests, karl_vm *vm) {
    karl_call *call = loader->call;
    karl_cluster *cluster = loader->cluster;
    karl_machine *machine = &vm->machine;
    if (machine->overcommit_percent > 0) {
        // KubeVirt works this out in single precision.
        float share = 1 - (float)machine->overcommit_percent / 100;
        karl_quantity memory = {KARL_SYMBOL_MEMORY,
                                (int64_t)((float)machine->guest_memory * share) * 1000};
        karl_quantities_default(&call->arena, &vm->requests, &(karl_quantities){&memory, 1, 1});
    }
    if (!karl_quantities_read(call, cluster, &call->arena, requests, "requests", &vm->requests)) {
        return false;
    }
    karl_quantities_default(&call->arena, &vm->requests, &vm->limits);
    if (machine->guest_memory == 0 && karl_quantity_of(&vm->requests, KARL_SYMBOL_MEMORY) <= 0) {
        vm->notes |= KARL_NOTE_VIRTUAL_MACHINE;
    }
    if (machine->cpu_model == KARL_SYMBOL_EMPTY) {
        machine->cpu_model = vm->config->cpu_model;
    }
    vm->instance.has_host_model =
        machine->cpu_model == KARL_SYMBOL_EMPTY ||
        karl_str_equal(karl_symbol_text(cluster, machine->cpu_model), KARL_STR("host-model"));
    // Only its NetworkAttachmentDefinition says which resource such a NIC takes.
    vm->notes |= vm->has_sriov_nic ? KARL_NOTE_DEVICE_CLAIMS : 0;
    KARL_EACH (const karl_id, device, machine->devices) {
        vm->notes |= *device == KARL_SYMBOL_EMPTY ? KARL_NOTE_DEVICE_CLAIMS : 0;
        karl_vm_pin(cluster, vm, "it has a GPU or a host device");
    }
    if (machine->launch_security != KARL_NOT_CONFIDENTIAL) {
        karl_vm_pin(cluster, vm, "its memory is encrypted (launchSecurity)");
    }
    return !call->arena.exhausted;
}
