// The second pod of a live migration.
#ifndef KARL_VIRT_TARGET_H
#define KARL_VIRT_TARGET_H

#include "cluster/cluster.h"

// The rules of `source`, which runs on a node, and those that keep its target off that node and on
// CPUs like that node's. A lack of memory shows in the arena.
karl_placement karl_target_placement(karl_arena *arena, const karl_cluster *cluster,
                                     const karl_pod *source, bool has_host_model);

#endif
