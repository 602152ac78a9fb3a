// Adds the objects of sources to a cluster.
#ifndef KARL_LOAD_LOAD_H
#define KARL_LOAD_LOAD_H

#include "load/kinds.h"

// `sources` is a list of dumps (load/dump.h), folders (load/folder.h) and such lists. Seals the
// cluster.
bool karl_cluster_load(karl_call *call, karl_cluster *cluster, const karl_value *sources,
                       const karl_value *progress);

#endif
