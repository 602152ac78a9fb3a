#include "virt/instancetypes.h"

enum { NANO, MICRO, SMALL, MEDIUM, TWO_MEDIUM, LARGE, SIZE_COUNT = LARGE + 5 };

// As the series u1 has them.
static const struct {
    const char *name;
    int vcpus, mebibytes;
} SIZES[SIZE_COUNT] = {
    {"nano", 1, 512},       {"micro", 1, 1024},      {"small", 1, 2048},   {"medium", 1, 4096},
    {"2xmedium", 2, 4096},  {"large", 2, 8192},      {"xlarge", 4, 16384}, {"2xlarge", 8, 32768},
    {"4xlarge", 16, 65536}, {"8xlarge", 32, 131072},
};

typedef struct {
    const char *name;
    int smallest;
    int mebibytes_per_vcpu; // 0 for u1's memory
    const char *page_size;
    int overcommit_percent;
    bool has_two_medium, is_pinned, is_realtime, doubles_vcpus;
} series;

static const series SERIES[] = {
    {"u1", NANO, .has_two_medium = true},
    {"o1", NANO, .overcommit_percent = 50},
    {"d1", NANO, .has_two_medium = true, .is_pinned = true},
    {"cx1", MEDIUM, 2048, "2Mi", .is_pinned = true},
    {"m1", LARGE, 8192, .page_size = "2Mi"},
    {"rt1", MICRO, 0, "1Gi", .is_pinned = true, .is_realtime = true},
    {"n1", MEDIUM, 0, "1Gi", .is_pinned = true, .doubles_vcpus = true},
};

static bool find_in_series(karl_cluster *cluster, const series *of, karl_str name,
                           karl_machine *machine) {
    const char *page_size = of->page_size;
    if (of->mebibytes_per_vcpu > 0 && karl_str_ends_with(name, KARL_STR("1gi"))) {
        name.size -= strlen("1gi");
        page_size = "1Gi";
    }
    for (int size = of->smallest; size < SIZE_COUNT; size++) {
        if (!karl_str_equal(name, karl_str_of(SIZES[size].name)) ||
            (size == TWO_MEDIUM && !of->has_two_medium)) {
            continue;
        }
        int64_t vcpus = SIZES[size].vcpus;
        int64_t mebibytes =
            of->mebibytes_per_vcpu > 0 ? vcpus * of->mebibytes_per_vcpu : SIZES[size].mebibytes;
        *machine = (karl_machine){
            .vcpus = of->doubles_vcpus ? 2 * (size == MEDIUM ? 2 : vcpus) : vcpus,
            .guest_memory = mebibytes << 20,
            .overcommit_percent = of->overcommit_percent,
            .page_size = karl_symbol(cluster, karl_str_of(page_size ? page_size : "")),
            .is_dedicated = of->is_pinned,
            .isolates_emulator = of->is_pinned,
            .is_realtime = of->is_realtime};
        return true;
    }
    return false;
}

bool karl_find_instancetype(karl_cluster *cluster, karl_id namespace_name, karl_id name,
                            karl_machine *machine) {
    bool is_cluster_wide = namespace_name == KARL_SYMBOL_EMPTY;
    const karl_machine *given =
        karl_cluster_get(cluster, is_cluster_wide ? KARL_CLUSTER_INSTANCETYPE : KARL_INSTANCETYPE,
                         namespace_name, name);
    if (given) {
        *machine = *given;
        return true;
    }
    karl_str prefix = karl_symbol_text(cluster, name);
    karl_str size = karl_str_cut(&prefix, '.');
    for (size_t i = 0; is_cluster_wide && i < KARL_COUNT(SERIES); i++) {
        if (karl_str_equal(prefix, karl_str_of(SERIES[i].name))) {
            return find_in_series(cluster, &SERIES[i], size, machine);
        }
    }
    return false;
}

static bool names_size(const karl_quantities *quantities) {
    return karl_quantity_of(quantities, KARL_SYMBOL_CPU) >= 0 ||
           karl_quantity_of(quantities, KARL_SYMBOL_MEMORY) >= 0;
}

// The first field of the template's spec that the instancetype sets too, or NULL.
static const char *find_conflict(const karl_vm *vm, const karl_value *spec,
                                 const karl_machine *type) {
    const karl_machine *own = &vm->machine;
    const struct {
        const char *field;
        bool conflicts;
    } fields[] = {
        {"nodeSelector",
         type->node_selector.count > 0 && KARL_GET(spec, "nodeSelector")->kind != KARL_NULL},
        {"schedulerName", type->scheduler_name && KARL_GET(spec, "schedulerName")->count > 0},
        {"domain.cpu", own->vcpus > 0 || (own->cpu_model && type->cpu_model) ||
                           (own->is_dedicated && type->is_dedicated)},
        {"domain.memory", own->guest_memory > 0 || (own->page_size && type->page_size)},
        {"domain.resources.requests", names_size(&vm->requests)},
        {"domain.resources.limits", names_size(&vm->limits)},
        {"domain.devices", own->devices.count > 0 && type->devices.count > 0},
        {"domain.launchSecurity", own->launch_security && type->launch_security},
    };
    for (size_t i = 0; i < KARL_COUNT(fields); i++) {
        if (fields[i].conflicts) {
            return fields[i].field;
        }
    }
    return NULL;
}

// What the instancetype leaves open stays as the template has it.
static void fill(karl_machine *type, const karl_machine *own) {
    type->io_threads = type->io_threads ? type->io_threads : own->io_threads;
    type->page_size = type->page_size ? type->page_size : own->page_size;
    type->cpu_model = type->cpu_model ? type->cpu_model : own->cpu_model;
    type->devices = type->devices.count > 0 ? type->devices : own->devices;
    type->launch_security = type->launch_security ? type->launch_security : own->launch_security;
    type->is_dedicated |= own->is_dedicated;
    type->isolates_emulator |= own->isolates_emulator;
    type->wants_even_cpus |= own->wants_even_cpus;
    type->is_realtime |= own->is_realtime;
}

bool karl_apply_instancetype(const karl_loader *loader, const karl_value *matcher,
                             const karl_value *spec, karl_id namespace_name, karl_vm *vm) {
    karl_str kind = karl_value_str_or_empty(KARL_GET(matcher, "kind"));
    bool is_namespaced = karl_str_is_keyword(kind, KARL_STR("virtualmachineinstancetype")) ||
                         karl_str_is_keyword(kind, KARL_STR("virtualmachineinstancetypes"));
    karl_id name = KARL_SYMBOL_EMPTY;
    karl_machine type;
    if (matcher->kind != KARL_NULL && !karl_value_is_map(matcher)) {
        return karl_fail_type(loader->call, KARL_INVALID_FIELD, matcher, "instancetype",
                              "a mapping with a name");
    }
    if (!karl_load_symbol(loader, matcher, "name", &name)) {
        return false;
    }
    if (!karl_find_instancetype(loader->cluster, is_namespaced ? namespace_name : KARL_SYMBOL_EMPTY,
                                name, &type)) {
        return true; // and it has no size
    }
    const char *conflict = find_conflict(vm, spec, &type);
    if (conflict) {
        karl_buffer text = karl_buffer_in(&loader->call->arena);
        karl_buffer_printf(
            &text, "VM field(s) spec.template.spec.%s conflicts with selected instance type",
            conflict);
        vm->refusal = karl_buffer_text(&text);
    }
    fill(&type, &vm->machine);
    vm->machine = type;
    return true;
}
