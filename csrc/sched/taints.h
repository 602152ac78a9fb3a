// The nodes' taints, so that a pod is judged against each once for up to 64 nodes.
#ifndef KARL_SCHED_TAINTS_H
#define KARL_SCHED_TAINTS_H

#include "cluster/bits.h"
#include "cluster/cluster.h"

// The nodes of one chunk that have a taint. There may be none left.
typedef struct {
    karl_taint taint;
    uint32_t chunk;
    uint64_t nodes;
} karl_tainted_nodes;

typedef struct {
    KARL_ARRAY(karl_tainted_nodes) all;
    karl_intern keys; // a chunk and a taint, by place in `all`
    karl_bits cordoned;
} karl_taint_index;

// Adds a node's taints and cordon, or takes them out. A lack of memory shows in the arena.
void karl_index_taints(karl_arena *arena, karl_taint_index *index, karl_id id,
                       const karl_node *node, bool are_there);

#endif
