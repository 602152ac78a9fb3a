// Nodes that join a cluster get their DaemonSet pods.
#ifndef KARL_CONTROL_NEW_NODES_H
#define KARL_CONTROL_NEW_NODES_H

#include "cluster/cluster.h"

// For a copy of `parent`, which may be NULL, once sources are loaded into it. Generated nodes get
// the pods of every DaemonSet. Nodes of the sources get those of the parent's DaemonSets, unless
// their pods show that they run already. So a dump loads with the pods that it has.
bool karl_start_new_nodes(karl_call *call, karl_cluster *cluster, const karl_cluster *parent);

#endif
