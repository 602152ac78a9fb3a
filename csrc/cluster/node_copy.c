#include "cluster/node_copy.h"

#include "cluster/labels.h"
#include "cluster/storage.h"
#include "kube/taints.h"

bool karl_taint_lasts(const karl_cluster *cluster, const karl_taint *taint) {
    karl_str key = karl_symbol_text(cluster, taint->key);
    return !karl_taint_marks_unfit_node(key) &&
           !karl_str_equal(key, KARL_STR("DeletionCandidateOfClusterAutoscaler"));
}

static karl_id free_name(karl_arena *scratch, karl_cluster *cluster, karl_id model,
                         uint32_t *number) {
    karl_buffer name = karl_buffer_in(scratch);
    do {
        name.size = 0;
        karl_buffer_add(&name, karl_symbol_text(cluster, model));
        karl_buffer_printf(&name, "-new-%u", (unsigned)++*number);
    } while (!scratch->exhausted &&
             karl_cluster_find_node(cluster, karl_buffer_str(&name)) != KARL_NO_ID);
    return karl_symbol(cluster, karl_buffer_str(&name));
}

// Storage drivers put a node's name in labels of their own, to tie local volumes to it.
bool karl_label_names_node(const karl_cluster *cluster, const karl_node *node, karl_label label) {
    bool has_name = label.value == node->name ||
                    label.value == karl_label_value(&node->labels, KARL_SYMBOL_HOSTNAME);
    return label.key == KARL_SYMBOL_HOSTNAME || (has_name && label.key != KARL_SYMBOL_ZONE &&
                                                 label.value != karl_node_pool(cluster, node));
}

bool karl_cluster_copy_node(karl_call *call, karl_cluster *cluster, karl_id model, uint32_t *number,
                            karl_id *name) {
    const karl_node *original =
        &cluster->nodes.items[karl_directory_find(&cluster->node_directory, model)];
    *name = free_name(&call->arena, cluster, model, number);
    karl_node copy = {*name,
                      original->labels,
                      .allocatable = original->allocatable,
                      .features = original->features,
                      .kubelet = original->kubelet,
                      .origin = KARL_NODE_ADDED,
                      .model = model,
                      .has_unknown_capacity = original->has_unknown_capacity};
    KARL_DETACH(cluster->store, &copy.labels);
    KARL_EACH (karl_label, label, copy.labels) {
        label->value = karl_label_names_node(cluster, original, *label) ? *name : label->value;
    }
    KARL_EACH (const karl_taint, taint, original->taints) {
        (void)(karl_taint_lasts(cluster, taint) &&
               KARL_APPEND(cluster->store, &copy.taints, *taint));
    }
    const karl_csi_node *drivers =
        karl_cluster_get(cluster, KARL_CSI_NODE, KARL_SYMBOL_EMPTY, model);
    return !call->arena.exhausted && karl_cluster_put_node(call, cluster, &copy) &&
           (!drivers || karl_cluster_put(cluster, KARL_CSI_NODE, KARL_SYMBOL_EMPTY, *name, drivers,
                                         sizeof *drivers));
}

// The value of the first of these labels that the node has.
static karl_id first_label(const karl_cluster *cluster, const karl_node *node, const karl_str *keys,
                           size_t count) {
    karl_id value = KARL_NO_ID;
    for (size_t i = 0; value == KARL_NO_ID && i < count; i++) {
        value = karl_label_value(&node->labels, karl_find_symbol(cluster, keys[i]));
    }
    return value;
}

karl_id karl_node_pool(const karl_cluster *cluster, const karl_node *node) {
    static const karl_str KEYS[] = {
        KARL_STR_INIT("karpenter.sh/nodepool"),
        KARL_STR_INIT("eks.amazonaws.com/nodegroup"),
        KARL_STR_INIT("alpha.eksctl.io/nodegroup-name"),
        KARL_STR_INIT("cloud.google.com/gke-nodepool"),
        KARL_STR_INIT("kubernetes.azure.com/agentpool"),
        KARL_STR_INIT("agentpool"),
        KARL_STR_INIT("doks.digitalocean.com/node-pool"),
        KARL_STR_INIT("kops.k8s.io/instancegroup"),
        KARL_STR_INIT("worker.gardener.cloud/pool"),
        KARL_STR_INIT("pool"),
        KARL_STR_INIT("node.kubernetes.io/instance-type"),
    };
    return first_label(cluster, node, KEYS, KARL_COUNT(KEYS));
}

bool karl_node_is_control_plane(const karl_cluster *cluster, const karl_node *node) {
    static const karl_str KEYS[] = {KARL_STR_INIT("node-role.kubernetes.io/control-plane"),
                                    KARL_STR_INIT("node-role.kubernetes.io/master")};
    return first_label(cluster, node, KEYS, KARL_COUNT(KEYS)) != KARL_NO_ID;
}
