// What a launcher's containers request. Memory is in bytes here, and CPU in thousandths.
#include "virt/launcher.h"

#include "cluster/quota.h"

#define MI (1LL << 20)
#define MEGA 1000000LL

enum {
    STORAGE_OVERHEAD = 50 * MEGA,
    // Releases of KubeVirt.
    LAST_WITH_210_MI = 4,
    LAST_WITH_SMALL_VIDEO = 5,
    LAST_TO_DEFAULT_REQUEST = 6,
    LAST_WITH_220_MI = 9,
};

static int64_t divide_up(int64_t amount, int64_t by) {
    return amount / by + (amount % by > 0);
}

static int64_t least(int64_t a, int64_t b) {
    return a < b ? a : b;
}

// 0 if it is not there.
static int64_t bytes_of(const karl_quantities *quantities, karl_id name) {
    return least(divide_up(karl_quantity_of(quantities, name), 1000), KARL_MOST_VM_MEMORY);
}

static void set(karl_arena *arena, karl_quantities *quantities, karl_id name, int64_t thousandths) {
    KARL_EACH (karl_quantity, each, *quantities) {
        if (each->name == name) {
            each->thousandths = thousandths;
            return;
        }
    }
    (void)KARL_APPEND(arena, quantities, ((karl_quantity){name, thousandths}));
}

static void set_bytes(karl_arena *arena, karl_quantities *quantities, karl_id name, int64_t bytes) {
    set(arena, quantities, name, least(bytes, INT64_MAX / 1000) * 1000);
}

static int64_t vcpus_of(const karl_vm *vm) {
    int64_t cpu = karl_quantity_of(&vm->limits, KARL_SYMBOL_CPU);
    cpu = cpu > 0 ? cpu : karl_quantity_of(&vm->requests, KARL_SYMBOL_CPU);
    int64_t count = vm->machine.vcpus > 0 ? vm->machine.vcpus : cpu > 0 ? divide_up(cpu, 1000) : 1;
    return least(count, KARL_MOST_VCPUS);
}

static bool is_fixed(const karl_vm *vm, karl_id resource) {
    int64_t limit = karl_quantity_of(&vm->limits, resource);
    return limit > 0 && limit == karl_quantity_of(&vm->requests, resource);
}

static bool is_guaranteed(const karl_vm *vm) {
    return vm->machine.is_dedicated ||
           (is_fixed(vm, KARL_SYMBOL_CPU) && is_fixed(vm, KARL_SYMBOL_MEMORY));
}

static int64_t cpu_request(const karl_vm *vm) {
    const karl_machine *machine = &vm->machine;
    int64_t count = vcpus_of(vm) + machine->io_threads;
    if (machine->is_dedicated) {
        bool needs_two = machine->wants_even_cpus && count % 2 == 0;
        return (count + (machine->isolates_emulator ? 1 + needs_two : 0)) * 1000;
    }
    int64_t own = karl_quantity_of(&vm->requests, KARL_SYMBOL_CPU);
    return own > 0                       ? own
           : vm->config->cpu_request > 0 ? vm->config->cpu_request
                                         : count * 1000 / vm->config->cpu_allocation_ratio;
}

// Without the overhead.
static int64_t memory_request(const karl_vm *vm) {
    int64_t own = bytes_of(&vm->requests, KARL_SYMBOL_MEMORY);
    return own > 0 ? own : vm->machine.guest_memory * 100 / vm->config->memory_overcommit;
}

static int64_t memory_overhead(const karl_virt_pod *pod, const karl_vm *vm) {
    const karl_machine *machine = &vm->machine;
    uint16_t minor = vm->config->minor;
    int64_t mapped = minor <= LAST_TO_DEFAULT_REQUEST ? memory_request(vm)
                                                      : bytes_of(&vm->requests, KARL_SYMBOL_MEMORY);
    int64_t page_tables = divide_up(mapped, 1000) * 1000 / 512;
    int64_t processes = minor <= LAST_WITH_210_MI ? 210 : minor <= LAST_WITH_220_MI ? 220 : 240;
    int64_t video = minor <= LAST_WITH_SMALL_VIDEO ? 16 : 32;
    int64_t mebibytes = processes + 8 * vcpus_of(vm) + 8;
    mebibytes += vm->has_video ? video : 0;
    mebibytes += machine->devices.count > 0 || vm->has_sriov_nic ? 1024 : 0;
    mebibytes += is_guaranteed(vm) ? 100 : 0;
    mebibytes += vm->has_tpm ? 53 : 0;
    mebibytes += machine->launch_security == KARL_SEV ? 256 : 0;
    mebibytes += karl_str_equal(karl_vm_architecture(pod, vm), KARL_STR("arm64")) ? 128 : 0;
    mebibytes += vm->has_downward_metrics;
    mebibytes += vm->exec_probes > 0 ? 100 + 10 * vm->exec_probes : 0;
    int64_t overhead = page_tables + mebibytes * MI + vm->reserved_overhead;
    overhead +=
        (int64_t)((double)divide_up(overhead, 1000) * (vm->config->overhead_ratio - 1)) * 1000;
    return overhead + vm->network_overhead;
}

static void set_memory(const karl_virt_pod *pod, const karl_vm *vm, karl_resources *own) {
    const karl_machine *machine = &vm->machine;
    int64_t overhead = memory_overhead(pod, vm);
    int64_t request = memory_request(vm);
    int64_t limit = bytes_of(&vm->limits, KARL_SYMBOL_MEMORY);
    int64_t in_pages = 0;
    if (machine->page_size != KARL_SYMBOL_EMPTY) {
        karl_buffer name = karl_buffer_in(pod->arena);
        karl_buffer_add_text(&name, "hugepages-");
        karl_buffer_add(&name, karl_symbol_text(pod->cluster, machine->page_size));
        in_pages = machine->guest_memory > 0 ? least(request, machine->guest_memory) : request;
        set_bytes(pod->arena, &own->limits, karl_symbol(pod->cluster, karl_buffer_str(&name)),
                  in_pages);
    }
    request += (vm->overcommits_overhead && in_pages == 0 ? 0 : overhead) - in_pages;
    set_bytes(pod->arena, &own->requests, KARL_SYMBOL_MEMORY, request);
    if (machine->is_dedicated || limit > 0) {
        set_bytes(pod->arena, &own->limits, KARL_SYMBOL_MEMORY,
                  machine->is_dedicated ? request : limit + overhead - in_pages);
    }
}

// A quota on a resource's limits needs one, so KubeVirt supplies it.
static bool lacks_limit(const karl_virt_pod *pod, const karl_resources *own, karl_id resource) {
    KARL_EACH_OBJECT (object, pod->cluster, KARL_RESOURCE_QUOTA, pod->namespace_name) {
        const karl_quota *quota = karl_object_at(pod->cluster, object)->record;
        KARL_EACH (const karl_quota_item, item, quota->items) {
            if (item->counts == KARL_QUOTA_LIMITS && item->of == resource) {
                return karl_quantity_of(&own->limits, resource) < 0;
            }
        }
    }
    return false;
}

static void add_needed_limits(const karl_virt_pod *pod, const karl_vm *vm, karl_resources *own) {
    if (lacks_limit(pod, own, KARL_SYMBOL_CPU)) {
        set(pod->arena, &own->limits, KARL_SYMBOL_CPU, vcpus_of(vm) * 1000);
    }
    if (lacks_limit(pod, own, KARL_SYMBOL_MEMORY)) {
        set_bytes(pod->arena, &own->limits, KARL_SYMBOL_MEMORY,
                  2 * bytes_of(&own->requests, KARL_SYMBOL_MEMORY));
    }
}

static void add_device(const karl_virt_pod *pod, karl_resources *own, karl_id name) {
    int64_t count = bytes_of(&own->limits, name) + 1;
    set(pod->arena, &own->limits, name, count * 1000);
}

static void add_devices(const karl_virt_pod *pod, const karl_vm *vm, karl_resources *own) {
    const struct {
        const char *name;
        bool is_needed;
    } offered[] = {
        {"devices.kubevirt.io/kvm", !vm->config->uses_emulation},
        {"devices.kubevirt.io/tun", vm->needs_tun},
        {"devices.kubevirt.io/vhost-net", vm->has_virtio_nic && !vm->config->uses_emulation},
        {"devices.kubevirt.io/sev", vm->machine.launch_security == KARL_SEV},
    };
    for (size_t i = 0; pod->installation->is_installed && i < KARL_COUNT(offered); i++) {
        if (offered[i].is_needed) {
            add_device(pod, own, karl_symbol(pod->cluster, karl_str_of(offered[i].name)));
        }
    }
    KARL_EACH (const karl_id, name, vm->machine.devices) {
        if (*name != KARL_SYMBOL_EMPTY) {
            add_device(pod, own, *name);
        }
    }
}

static void add_compute(const karl_virt_pod *pod, const karl_vm *vm) {
    karl_container compute = {KARL_STR("compute"), KARL_MAIN_CONTAINER, .image = KARL_NO_ID,
                              .resources = {.requests = vm->requests, .limits = vm->limits}};
    karl_resources *own = &compute.resources;
    KARL_DETACH(pod->arena, &own->requests);
    KARL_DETACH(pod->arena, &own->limits);
    set(pod->arena, &own->requests, KARL_SYMBOL_CPU, cpu_request(vm));
    if (vm->machine.is_dedicated) {
        set(pod->arena, &own->limits, KARL_SYMBOL_CPU, cpu_request(vm));
    }
    set_memory(pod, vm, own);
    add_needed_limits(pod, vm, own);
    // Nodes that were generated or written by hand often state no storage.
    karl_id storage = KARL_SYMBOL_EPHEMERAL_STORAGE;
    int64_t added = STORAGE_OVERHEAD * (1LL + vm->support_counts[KARL_CONTAINER_DISK]);
    if (pod->installation->offers_storage) {
        set_bytes(pod->arena, &own->requests, storage, bytes_of(&vm->requests, storage) + added);
    }
    if (bytes_of(&vm->limits, storage) > 0) {
        set_bytes(pod->arena, &own->limits, storage, bytes_of(&vm->limits, storage) + added);
    }
    add_devices(pod, vm, own);
    karl_quantities_default(pod->arena, &own->requests, &own->limits);
    (void)KARL_APPEND(pod->arena, &pod->spec->containers, compute);
}

// A guaranteed pod's containers request their limits.
static void add_support(const karl_virt_pod *pod, const karl_vm *vm, karl_support_container type) {
    static const struct {
        const char *name;
        int64_t requests[2], limits[2]; // CPU and memory
    } DEFAULTS[] = {
        {"guest-console-log", {5, 35 * MEGA}, {15, 60 * MEGA}},
        {"container-disk", {1, MEGA}, {10, 40 * MEGA}},
        {"virtiofs", {10, MEGA}, {100, 80 * MEGA}},
        {"hook-sidecar", {0, 0}, {200, 64 * MEGA}},
    };
    karl_container container = {karl_str_of(DEFAULTS[type].name),
                                type == KARL_CONSOLE_LOG ? KARL_SIDECAR : KARL_MAIN_CONTAINER,
                                .image = KARL_NO_ID};
    karl_resources *own = &container.resources;
    karl_quantities_default(pod->arena, &own->requests, &vm->config->support[type].requests);
    karl_quantities_default(pod->arena, &own->limits, &vm->config->support[type].limits);
    if (type != KARL_HOOK_SIDECAR || is_guaranteed(vm)) {
        karl_quantity requests[] = {{KARL_SYMBOL_CPU, DEFAULTS[type].requests[0]},
                                    {KARL_SYMBOL_MEMORY, DEFAULTS[type].requests[1] * 1000}};
        karl_quantity limits[] = {{KARL_SYMBOL_CPU, DEFAULTS[type].limits[0]},
                                  {KARL_SYMBOL_MEMORY, DEFAULTS[type].limits[1] * 1000}};
        karl_quantities_default(pod->arena, &own->requests, &(karl_quantities){requests, 2, 2});
        karl_quantities_default(pod->arena, &own->limits, &(karl_quantities){limits, 2, 2});
    }
    own->requests.count = is_guaranteed(vm) ? 0 : own->requests.count;
    karl_quantities_default(pod->arena, &own->requests, &own->limits);
    for (uint32_t i = 0; i < vm->support_counts[type]; i++) {
        karl_container copy = container; // admission may change each
        KARL_DETACH(pod->arena, &copy.resources.requests);
        KARL_DETACH(pod->arena, &copy.resources.limits);
        (void)KARL_APPEND(pod->arena, &pod->spec->containers, copy);
    }
}

void karl_set_launcher_containers(const karl_virt_pod *pod, const karl_vm *vm) {
    karl_pod_spec *spec = pod->spec;
    *spec =
        (karl_pod_spec){.init_count = vm->support_counts[KARL_CONSOLE_LOG], .demand = spec->demand};
    add_support(pod, vm, KARL_CONSOLE_LOG);
    add_compute(pod, vm);
    for (int type = KARL_CONSOLE_LOG + 1; type < KARL_SUPPORT_CONTAINER_COUNT; type++) {
        add_support(pod, vm, (karl_support_container)type);
    }
    spec->demand.notes |= vm->notes;
    spec->demand.runtime_class = vm->config->runtime_class;
    if (vm->machine.scheduler_name != KARL_SYMBOL_EMPTY) {
        spec->demand.scheduler_name = vm->machine.scheduler_name;
    }
}
