// The record of a Karpenter NodePool: the nodes that it may add for a Pending pod. Which zones and
// machines are on offer is up to the cloud, so a node may be possible, but is never sure to come.
#ifndef KARL_CLUSTER_NODE_POOL_H
#define KARL_CLUSTER_NODE_POOL_H

#include "cluster/pod_rules.h"

typedef struct {
    karl_selector labels; // what holds for each of its nodes
    karl_taints taints;
    bool is_closed; // it adds none
} karl_node_pool;

typedef struct {
    karl_arena *arena;
    const karl_pod_rules *rules;
    size_t effort; // see karl_effort_spend()
} karl_pool_search;

// The name of a pool that could make a node for pods with these rules, which matches `also` too
// unless that is NULL. KARL_NO_ID if none was found.
karl_id karl_find_node_pool(karl_pool_search *search, const karl_cluster *cluster,
                            const karl_selector *also);

#endif
