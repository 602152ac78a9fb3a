// The KubeVirt object, which holds the settings of all VMs.
#include "load/virtual_machine.h"

enum { DEFAULT_CPU_REQUEST = 100, FIRST_WITH_IMAGE_VOLUMES = 7 };

static bool lists(const karl_value *list, karl_str text) {
    for (uint32_t i = 0; list->kind == KARL_LIST && i < list->count; i++) {
        if (karl_value_is_text(&list->items[i], text)) {
            return true;
        }
    }
    return false;
}

static bool read_developer_part(const karl_loader *loader, const karl_value *part,
                                karl_kubevirt *config) {
    const karl_str gate = KARL_STR("ImageVolume");
    int32_t ratio = 0;
    int32_t overcommit = 0;
    if (!karl_load_integer(loader, part, "cpuAllocationRatio", 0, INT32_MAX, &ratio) ||
        !karl_load_integer(loader, part, "memoryOvercommit", 0, INT32_MAX, &overcommit)) {
        return false;
    }
    config->cpu_allocation_ratio = ratio > 0 ? ratio : config->cpu_allocation_ratio;
    config->memory_overcommit = overcommit > 0 ? overcommit : config->memory_overcommit;
    config->mounts_images = lists(KARL_GET(part, "featureGates"), gate) ||
                            (config->minor >= FIRST_WITH_IMAGE_VOLUMES &&
                             !lists(KARL_GET(part, "disabledFeatureGates"), gate));
    return karl_load_flag(loader, part, "useEmulation", &config->uses_emulation) &&
           karl_labels_read(loader->call, loader->cluster, KARL_GET(part, "nodeSelectors"),
                            &config->node_selector) &&
           karl_labels_keep(loader->cluster, &loader->call->arena, &config->node_selector);
}

static bool read_ratios(const karl_loader *loader, const karl_value *map, karl_kubevirt *config) {
    enum { MOST = 1000 * 1000 };
    int64_t overhead = 0;
    if (!karl_read_quantity(loader->call, KARL_GET(map, "additionalGuestMemoryOverheadRatio"),
                            &overhead) ||
        !karl_read_quantity(loader->call, KARL_GET(map, "cpuRequest"), &config->cpu_request)) {
        return false;
    }
    config->overhead_ratio =
        overhead > 1000 ? (double)(overhead < MOST ? overhead : MOST) / 1000 : 1;
    config->cpu_request = config->cpu_request == DEFAULT_CPU_REQUEST ? 0 : config->cpu_request;
    return true;
}

// The older `machineType` is for amd64.
static bool read_machine_types(const karl_loader *loader, const karl_value *map,
                               karl_kubevirt *config) {
    const karl_value *each = KARL_GET(map, "architectureConfiguration");
    karl_arena *arena = &loader->call->arena;
    for (uint32_t i = 0; each->kind == KARL_MAP && i < each->count; i++) {
        karl_str type = karl_value_str_or_empty(KARL_GET(&each->members[i].value, "machineType"));
        if (type.size > 0) {
            karl_labels_add(loader->cluster, arena, &config->machine_types,
                            karl_value_str_or_empty(&each->members[i].key), type);
        }
    }
    karl_str older = karl_value_str_or_empty(KARL_GET(map, "machineType"));
    if (older.size > 0) {
        karl_labels_add(loader->cluster, arena, &config->machine_types, KARL_STR("amd64"), older);
    }
    return karl_labels_keep(loader->cluster, arena, &config->machine_types);
}

static bool read_network(const karl_loader *loader, const karl_value *network,
                         karl_kubevirt *config) {
    const karl_value *plugins = KARL_GET(network, "binding");
    config->masquerades =
        karl_value_is_text(KARL_GET(network, "defaultNetworkInterface"), KARL_STR("masquerade"));
    for (uint32_t i = 0; plugins->kind == KARL_MAP && i < plugins->count; i++) {
        const karl_value *value = &plugins->members[i].value;
        karl_binding_plugin plugin = {
            karl_symbol(loader->cluster, karl_value_str_or_empty(&plugins->members[i].key)),
            .can_migrate = KARL_GET(value, "migration")->kind != KARL_NULL,
            .has_sidecar = KARL_GET(value, "sidecarImage")->count > 0};
        if (!karl_load_memory(loader,
                              KARL_GET(KARL_GET(value, "computeResourceOverhead"), "requests"),
                              "memory", &plugin.overhead) ||
            !KARL_APPEND(loader->cluster->store, &config->binding_plugins, plugin)) {
            return false;
        }
    }
    return true;
}

static bool read_support_containers(const karl_loader *loader, const karl_value *map,
                                    karl_kubevirt *config) {
    static const char *const TYPES[KARL_SUPPORT_CONTAINER_COUNT] = {
        "guest-console-log", "container-disk", "virtiofs", "sidecar"};
    karl_values items;
    if (!karl_load_list(loader, map, "supportContainerResources", &items)) {
        return false;
    }
    KARL_EACH (const karl_value, item, items) {
        const karl_value *resources = KARL_GET(item, "resources");
        for (size_t i = 0; i < KARL_COUNT(TYPES); i++) {
            if (karl_value_is_text(KARL_GET(item, "type"), karl_str_of(TYPES[i])) &&
                !(karl_load_quantities(loader, resources, "requests",
                                       &config->support[i].requests) &&
                  karl_load_quantities(loader, resources, "limits", &config->support[i].limits))) {
                return false;
            }
        }
    }
    return true;
}

static bool load(karl_loader *loader, const karl_object *object) {
    const karl_value *status = karl_object_field(object, "status");
    const karl_value *map = NULL;
    karl_kubevirt config = KARL_DEFAULT_KUBEVIRT;
    karl_release release;
    if (!karl_load_map(loader, karl_object_field(object, "spec"), "configuration", &map)) {
        return false;
    }
    if (karl_release_parse(karl_value_str_or_empty(KARL_GET(status, "observedKubeVirtVersion")),
                           &release)) {
        config.minor = release.minor;
    }
    config.is_given = true;
    config.eviction = KARL_EVICTION_NONE;
    config.omits_console_log =
        KARL_GET(KARL_GET(map, "virtualMachineOptions"), "disableSerialConsoleLog")->kind !=
        KARL_NULL;
    return karl_load_eviction_strategy(loader, map, &config.eviction) &&
           karl_load_symbol(loader, status, "defaultArchitecture", &config.architecture) &&
           karl_load_symbol(loader, map, "cpuModel", &config.cpu_model) &&
           karl_load_symbol(loader, map, "defaultRuntimeClass", &config.runtime_class) &&
           read_developer_part(loader, KARL_GET(map, "developerConfiguration"), &config) &&
           read_ratios(loader, map, &config) && read_machine_types(loader, map, &config) &&
           read_network(loader, KARL_GET(map, "network"), &config) &&
           read_support_containers(loader, map, &config) &&
           karl_cluster_put(loader->cluster, KARL_KUBEVIRT, KARL_SYMBOL_EMPTY, KARL_SYMBOL_EMPTY,
                            &config, sizeof config);
}

static const karl_kept_field FIELDS[] = {
    KARL_KEEP_IN(
        "spec",
        KARL_KEEP_IN(
            "configuration", KARL_KEEP("additionalGuestMemoryOverheadRatio"),
            KARL_KEEP("architectureConfiguration"), KARL_KEEP("cpuModel"), KARL_KEEP("cpuRequest"),
            KARL_KEEP("defaultRuntimeClass"), KARL_KEEP("evictionStrategy"),
            KARL_KEEP("machineType"),
            KARL_KEEP_IN("network", KARL_KEEP("binding"), KARL_KEEP("defaultNetworkInterface")),
            KARL_KEEP("supportContainerResources"),
            KARL_KEEP_IN("virtualMachineOptions", KARL_KEEP("disableSerialConsoleLog")),
            KARL_KEEP_IN("developerConfiguration", KARL_KEEP("cpuAllocationRatio"),
                         KARL_KEEP("disabledFeatureGates"), KARL_KEEP("featureGates"),
                         KARL_KEEP("memoryOvercommit"), KARL_KEEP("nodeSelectors"),
                         KARL_KEEP("useEmulation")))),
    KARL_KEEP_IN("status", KARL_KEEP("defaultArchitecture"), KARL_KEEP("observedKubeVirtVersion")),
    KARL_END_OF_FIELDS};

const karl_object_kind KARL_KUBEVIRT_KIND = {
    "kubevirt.io",     "v1", "KubeVirt",       "kubevirts",
    KARL_KUBEVIRT,     load, .fields = FIELDS, .joins_with_workloads = true,
    .is_custom = true,
};
