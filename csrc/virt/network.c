// What a VM's interfaces add to its pod, and whether they let it migrate.
#include "virt/vm.h"

#define PASST_OVERHEAD (250LL << 20)

static bool has(const karl_value *map, const char *key) {
    return karl_value_get(map, karl_str_of(key))->kind != KARL_NULL;
}

static bool is_passt(const karl_value *interface) {
    return has(interface, "passtBinding") || has(interface, "passt");
}

static bool uses_plugin(const karl_cluster *cluster, const karl_value *interface,
                        const karl_binding_plugin *plugin) {
    return karl_value_is_text(KARL_GET(KARL_GET(interface, "binding"), "name"),
                              karl_symbol_text(cluster, plugin->name));
}

// Without the KubeVirt object, a plugin is taken to migrate. So is the default binding where that
// object would have to ask for migration too: OpenShift's does both, and upstream's neither.
static bool can_migrate(const karl_cluster *cluster, const karl_vm *vm,
                        const karl_value *interface) {
    if (has(interface, "binding")) {
        bool can = !vm->config->is_given;
        KARL_EACH (const karl_binding_plugin, plugin, vm->config->binding_plugins) {
            can = can || (plugin->can_migrate && uses_plugin(cluster, interface, plugin));
        }
        return can;
    }
    return has(interface, "masquerade") || is_passt(interface) ||
           (!has(interface, "bridge") &&
            (vm->config->masquerades || vm->instance.eviction == KARL_EVICTION_UNKNOWN));
}

// NULL if the VM is not on the pod network.
static const karl_value *find_pod_interface(const karl_values *networks,
                                            const karl_values *interfaces) {
    const karl_value *name = NULL;
    KARL_EACH (const karl_value, network, *networks) {
        name = has(network, "pod") ? KARL_GET(network, "name") : name;
    }
    KARL_EACH (const karl_value, interface, *interfaces) {
        if (name && karl_value_equal(KARL_GET(interface, "name"), name)) {
            return interface;
        }
    }
    return NULL;
}

// Each plugin counts once, however many interfaces use it.
static void add_plugins(const karl_cluster *cluster, const karl_values *interfaces, karl_vm *vm) {
    KARL_EACH (const karl_binding_plugin, plugin, vm->config->binding_plugins) {
        bool is_used = false;
        KARL_EACH (const karl_value, interface, *interfaces) {
            is_used = is_used || uses_plugin(cluster, interface, plugin);
        }
        vm->network_overhead +=
            is_used && vm->network_overhead < KARL_MOST_VM_MEMORY ? plugin->overhead : 0;
        vm->support_counts[KARL_HOOK_SIDECAR] += is_used && plugin->has_sidecar;
    }
}

bool karl_vm_read_network(const karl_loader *loader, const karl_value *template, karl_vm *vm) {
    const karl_value *spec = KARL_GET(template, "spec");
    const karl_value *devices = KARL_GET(KARL_GET(spec, "domain"), "devices");
    karl_values interfaces;
    karl_values networks;
    bool wants_default = true;
    if (!karl_load_list(loader, devices, "interfaces", &interfaces) ||
        !karl_load_list(loader, spec, "networks", &networks) ||
        !karl_load_flag(loader, devices, "autoattachPodInterface", &wants_default)) {
        return false;
    }
    bool has_default = wants_default && interfaces.count == 0;
    vm->needs_tun = wants_default || interfaces.count > 0;
    vm->has_virtio_nic = has_default;
    KARL_EACH (const karl_value, interface, interfaces) {
        vm->has_virtio_nic |= !has(interface, "model") ||
                              karl_value_is_text(KARL_GET(interface, "model"), KARL_STR("virtio"));
        vm->has_sriov_nic |= has(interface, "sriov");
        vm->network_overhead = is_passt(interface) ? PASST_OVERHEAD : vm->network_overhead;
    }
    add_plugins(loader->cluster, &interfaces, vm);
    const karl_value *on_pod_network =
        has_default ? &KARL_ABSENT : find_pod_interface(&networks, &interfaces);
    if (on_pod_network && !can_migrate(loader->cluster, vm, on_pod_network) &&
        !has(KARL_GET(KARL_GET(template, "metadata"), "annotations"),
             "kubevirt.io/allow-pod-bridge-network-live-migration")) {
        karl_vm_pin(loader->cluster, vm, "its interface on the pod network is not masquerade");
    }
    return true;
}
