// Finds out from the nodes how KubeVirt is installed.
#include "virt/launcher.h"

enum { FIRST_WITH_MACHINE_TYPES = 6, FIRST_WITH_PREFIXED_CPU_MANAGER = 8 };

static karl_id symbol_of(const karl_cluster *cluster, const char *text) {
    return karl_find_symbol(cluster, karl_str_of(text));
}

static bool any_node_has(const karl_cluster *cluster, const char *key) {
    karl_id symbol = symbol_of(cluster, key);
    for (uint32_t i = 0; symbol != KARL_NO_ID && i < cluster->nodes.count; i++) {
        if (karl_label_value(&cluster->nodes.items[i].labels, symbol) != KARL_NO_ID) {
            return true;
        }
    }
    return false;
}

static bool any_node_offers(const karl_cluster *cluster, karl_id resource) {
    for (uint32_t i = 0; resource != KARL_NO_ID && i < cluster->nodes.count; i++) {
        if (karl_amount_of(&cluster->nodes.items[i].allocatable, resource) > 0) {
            return true;
        }
    }
    return false;
}

// KubeVirt's default is that of the node it runs on: most likely amd64, if any node is.
static karl_id usual_architecture(const karl_cluster *cluster) {
    karl_id key = symbol_of(cluster, "kubernetes.io/arch");
    karl_id amd64 = symbol_of(cluster, "amd64");
    karl_id usual = KARL_NO_ID;
    for (uint32_t i = 0; key != KARL_NO_ID && i < cluster->nodes.count; i++) {
        karl_id own = karl_label_value(&cluster->nodes.items[i].labels, key);
        if (own == amd64 && own != KARL_NO_ID) {
            return own;
        }
        usual = usual == KARL_NO_ID ? own : usual;
    }
    return usual;
}

karl_installation karl_installation_of(const karl_cluster *cluster) {
    const karl_kubevirt *config = karl_kubevirt_of(cluster);
    karl_id usual = usual_architecture(cluster);
    karl_installation found = {
        .is_installed = any_node_has(cluster, "kubevirt.io/schedulable") ||
                        any_node_offers(cluster, symbol_of(cluster, "devices.kubevirt.io/kvm")),
        .labels_machine_types = config->minor >= FIRST_WITH_MACHINE_TYPES,
        .labels_architecture = usual != KARL_NO_ID,
        .offers_storage = any_node_offers(cluster, KARL_SYMBOL_EPHEMERAL_STORAGE),
    };
    bool is_prefixed = config->minor >= FIRST_WITH_PREFIXED_CPU_MANAGER;
    if (config->minor == KARL_LATEST_KUBEVIRT) { // or unknown, so the labels tell
        found.labels_machine_types =
            any_node_has(cluster, "machine-type.node.kubevirt.io/q35") ||
            any_node_has(cluster, "machine-type.node.kubevirt.io/virt") ||
            any_node_has(cluster, "machine-type.node.kubevirt.io/s390-ccw-virtio");
        is_prefixed =
            any_node_has(cluster, "kubevirt.io/cpumanager") || !any_node_has(cluster, "cpumanager");
    }
    found.cpu_manager_label = karl_str_of(is_prefixed ? "kubevirt.io/cpumanager" : "cpumanager");
    usual = config->architecture != KARL_SYMBOL_EMPTY ? config->architecture : usual;
    found.architecture = usual == KARL_NO_ID ? KARL_STR("amd64") : karl_symbol_text(cluster, usual);
    return found;
}
