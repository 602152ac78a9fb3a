// Changes a copy as kubectl's commands change a cluster.
#ifndef KARL_CLUSTER_CHANGE_H
#define KARL_CLUSTER_CHANGE_H

#include "cluster/labels.h"

typedef enum {
    KARL_CHANGE_LABEL, // each change is "key=value" or "key-"
    KARL_CHANGE_TAINT, // "key=value:Effect", "key:Effect", "key:Effect-" or "key-"
    KARL_CHANGE_CORDON,
    KARL_CHANGE_UNCORDON,
    KARL_CHANGE_REMOVE, // a node takes its pods with it
} karl_change;

// `targets` is a node's name, "node/NAME", "pod/NAME", "NAMESPACE/NAME", a mapping of labels that
// picks nodes, or a list of these. `changes` is a list of strings. Seals the copy.
bool karl_cluster_apply(karl_call *call, karl_cluster *cluster, karl_change change,
                        const karl_value *targets, const karl_value *changes);

// Each label or taint that a call gives is kept once for every node, so their number is limited.
bool karl_check_change_count(karl_call *call, size_t count);

// Adds the index of each node that `targets` picks, and the id of each pod unless `pods` is NULL.
bool karl_cluster_pick(karl_call *call, karl_cluster *cluster, const karl_value *targets,
                       karl_ids *nodes, karl_ids *pods);

// A node takes its pods with it. The copy must be sealed afterwards.
void karl_cluster_remove(karl_cluster *cluster, const karl_ids *nodes, const karl_ids *pods);

// A lack of memory shows in the cluster. A taint replaces one with its key and effect.
void karl_node_put_taint(karl_cluster *cluster, karl_node *node, karl_taint taint);
// Sets or clears the taint that Kubernetes keeps in step, too.
void karl_node_cordon(karl_cluster *cluster, karl_node *node, bool is_cordoned);
void karl_cluster_cordon(karl_cluster *cluster, karl_id id, bool is_cordoned);

#endif
