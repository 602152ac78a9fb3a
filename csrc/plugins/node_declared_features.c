// NodeDeclaredFeatures: a node's kubelet must declare what the pod needs of it.
#include "sched/objections.h"

#define RESTART_ALL "RestartAllContainersOnContainerExits"

static void object(karl_inquiry *ask, karl_id node) {
    karl_object(ask, node, "the node does not declare the feature " RESTART_ALL);
}

static const karl_check_type UNDECLARED = {
    KARL_FILTER,
    KARL_CAUSE_OTHER,
    "node(s) didn't match Pod's required features",
    .object = object,
};

static bool prepare(karl_slot *slot) {
    const karl_cluster *cluster = slot->state->cluster;
    if (!(slot->cycle->demand.traits & KARL_RESTARTS_ALL_CONTAINERS) ||
        !karl_cluster_has(cluster, KARL_DECLARED_FEATURES)) {
        return true;
    }
    karl_id feature = karl_find_symbol(cluster, KARL_STR(RESTART_ALL));
    const karl_check *check = karl_add_check(slot, &UNDECLARED, KARL_NO_ID);
    for (karl_id node = 0; check && node < slot->state->node_count; node++) {
        karl_bits_put(check->rejected, node,
                      !karl_ids_have(&cluster->nodes.items[node].features, feature));
    }
    return check != NULL;
}

const karl_plugin KARL_NODE_DECLARED_FEATURES = {"NodeDeclaredFeatures", karl_has_same_demand,
                                                 .prepare = prepare};
