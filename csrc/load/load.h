// Adds the objects of sources to a cluster.
#ifndef KARL_LOAD_LOAD_H
#define KARL_LOAD_LOAD_H

#include "load/kinds.h"

// `sources` is a list of dumps (load/dump.h), folders (load/folder.h) and such lists. Seals the
// cluster.
bool karl_cluster_load(karl_call *call, karl_cluster *cluster, const karl_value *sources,
                       const karl_value *progress);

// Fails for a cluster that was loaded from dumps without a node. Nodes may come in a later load, so
// this is checked only when a question is asked.
bool karl_check_has_nodes(karl_call *call, const karl_cluster *cluster);

#endif
