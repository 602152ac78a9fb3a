// The record of a Karpenter NodePool: the nodes that it may add for a Pending pod.
#ifndef KARL_CLUSTER_NODE_POOL_H
#define KARL_CLUSTER_NODE_POOL_H

#include "cluster/cluster.h"

typedef struct {
    karl_selector labels; // what holds for each of its nodes
    karl_taints taints;
    bool is_closed; // it adds none
} karl_node_pool;

#endif
