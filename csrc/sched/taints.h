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
    karl_paged_intern keys; // a chunk and a taint, by place in `all`
    karl_id latest;         // the place that was last looked up
    karl_bits cordoned;
} karl_taint_index;

// In both, a lack of memory shows in the pager's arena.

// Adds a node's taints and cordon, or takes them out.
void karl_index_taints(karl_pager *pager, karl_taint_index *index, karl_id id,
                       const karl_node *node, bool are_there);
// Makes an index that has only its empty `cordoned` a copy of another.
void karl_fork_taints(karl_pager *pager, karl_taint_index *index, const karl_taint_index *older,
                      uint32_t chunks);

#endif
