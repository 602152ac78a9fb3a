#include "cluster/policies.h"

#include "cluster/kubevirt.h"

const karl_priority_class *karl_find_priority_class(const karl_cluster *cluster, karl_id name) {
    static const karl_priority_class CLUSTER_CRITICAL = {.value = 2000000000};
    static const karl_priority_class NODE_CRITICAL = {.value = 2000001000};
    karl_str text = karl_symbol_text(cluster, name);
    return karl_str_equal(text, KARL_STR("system-cluster-critical")) ? &CLUSTER_CRITICAL
           : karl_str_equal(text, KARL_STR("system-node-critical"))
               ? &NODE_CRITICAL
               : karl_cluster_get(cluster, KARL_PRIORITY_CLASS, KARL_SYMBOL_EMPTY, name);
}

bool karl_node_label_is_imposed(const karl_cluster *cluster, const karl_pod *pod, karl_id key) {
    const karl_namespace_policy *home = karl_cluster_get(cluster, KARL_NAMESPACE, KARL_SYMBOL_EMPTY,
                                                         karl_namespace_of(cluster, pod));
    const karl_runtime_class *runtime =
        karl_cluster_get(cluster, KARL_RUNTIME_CLASS, KARL_SYMBOL_EMPTY,
                         karl_demand_of(cluster, pod)->runtime_class);
    bool is_imposed = home && karl_label_value(&home->node_selector, key) != KARL_NO_ID;
    for (uint32_t i = 0; runtime && i < runtime->scheduling->node_selector.tests.count; i++) {
        is_imposed = is_imposed || runtime->scheduling->node_selector.tests.items[i].key == key;
    }
    return is_imposed || karl_kubevirt_imposes(cluster, pod, key);
}
