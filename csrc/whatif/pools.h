// The kinds of node that a cluster could get more of.
#ifndef KARL_WHATIF_POOLS_H
#define KARL_WHATIF_POOLS_H

#include "cluster/cluster.h"

// Nodes of one pool and zone, with about the same capacity, the same lasting taints, and the same
// values of the labels that any pod's rules look at.
typedef struct {
    karl_id model;      // the name of the smallest of them
    karl_id name, zone; // symbols, or KARL_NO_ID
    double size;        // of CPU and memory together; equal for nodes of about the same capacity
} karl_pool;

typedef KARL_ARRAY(karl_pool) karl_pools;

// Of the nodes with these indexes, smallest first. For NULL, of all but the control plane's, unless
// there are no others.
bool karl_find_pools(karl_arena *arena, const karl_cluster *cluster, const karl_ids *nodes,
                     karl_pools *pools);

#endif
