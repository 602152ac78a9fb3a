// Another node like one that the cluster has, as an autoscaler would add to its pool.
#ifndef KARL_CLUSTER_NODE_COPY_H
#define KARL_CLUSTER_NODE_COPY_H

#include "cluster/cluster.h"

// Adds a copy of the node whose name is `model`, and of its CSINode. It has no cordon, no images,
// and only the taints that last. Its `*name` is MODEL-new-N, for the first N past `*number` that is
// free, which `*number` becomes. Seal the cluster afterwards; see control/daemons.h for its pods.
bool karl_cluster_copy_node(karl_call *call, karl_cluster *cluster, karl_id model, uint32_t *number,
                            karl_id *name);

// Whether a new node of the pool has its own name in this label.
bool karl_label_names_node(const karl_cluster *cluster, const karl_node *node, karl_label label);

// Whether a new node of the pool has the taint too.
bool karl_taint_lasts(const karl_cluster *cluster, const karl_taint *taint);

// The name of its pool, or else its instance type; or KARL_NO_ID if no label tells.
karl_id karl_node_pool(const karl_cluster *cluster, const karl_node *node);

bool karl_node_is_control_plane(const karl_cluster *cluster, const karl_node *node);

#endif
