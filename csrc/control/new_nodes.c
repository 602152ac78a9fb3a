#include "control/new_nodes.h"

#include "cluster/owners.h"
#include "control/daemons.h"

static bool is_in_parent(const karl_cluster *parent, const karl_node *node) {
    return karl_directory_find(&parent->node_directory, node->name) != KARL_NO_ID;
}

// A node runs already if it comes with a DaemonSet's pod, or if the parent had pods of it.
static bool find_added(karl_arena *arena, karl_cluster *cluster, const karl_cluster *parent,
                       karl_ids *added) {
    karl_bits running = KARL_ZEROS(arena, uint64_t, karl_bits_chunks(cluster->nodes.count));
    for (karl_id id = 0; running && id < cluster->pods.count; id++) {
        const karl_pod *pod = karl_pod_at(cluster, id);
        if (pod->node != KARL_NO_ID &&
            (karl_pod_is_daemon(cluster, pod) ||
             (id < parent->pods.count && karl_pod_at(parent, id)->node_name == pod->node_name))) {
            karl_bits_put(running, pod->node, true);
        }
    }
    for (karl_id id = 0; running && id < cluster->nodes.count; id++) {
        karl_node node = cluster->nodes.items[id];
        if (node.origin == KARL_NODE_DUMPED && !is_in_parent(parent, &node) &&
            !karl_bits_has(running, id)) {
            node.origin = KARL_NODE_ADDED;
            karl_cluster_set_node(cluster, id, &node);
            (void)KARL_APPEND(arena, added, id);
        }
    }
    return !arena->exhausted;
}

// Leaves out the DaemonSets that came with the sources.
static bool keep_known_sets(karl_call *call, const karl_cluster *parent, karl_daemons *daemons) {
    karl_cluster *before = karl_cluster_copy(call, parent);
    karl_daemons known;
    if (!before || !karl_daemons_find(call, before, &known)) {
        return false;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < daemons->sets.count; i++) {
        if (karl_intern_find(&known.keys, daemons->keys.strings.items[i]) != KARL_NO_ID) {
            daemons->sets.items[kept++] = daemons->sets.items[i];
        }
    }
    daemons->sets.count = kept;
    daemons->keys = (karl_intern){0};
    return true;
}

bool karl_start_new_nodes(karl_call *call, karl_cluster *cluster, const karl_cluster *parent) {
    karl_ids generated = {0};
    karl_ids added = {0};
    if (!(cluster->changed_types & (1ULL << KARL_NODE | 1ULL << KARL_DAEMON_SET))) {
        return true;
    }
    for (karl_id node = 0; node < cluster->nodes.count; node++) {
        (void)(cluster->nodes.items[node].origin == KARL_NODE_GENERATED &&
               KARL_APPEND(&call->arena, &generated, node));
    }
    // Where there was no node, the sources are the dump itself.
    if (parent && parent->nodes.count > 0 && !find_added(&call->arena, cluster, parent, &added)) {
        return false;
    }
    karl_daemons daemons = {0};
    if (generated.count + added.count > 0 && !karl_daemons_find(call, cluster, &daemons)) {
        return false;
    }
    if (daemons.sets.count == 0) {
        return !call->arena.exhausted;
    }
    karl_simulation *sim = karl_simulation_new(call, cluster);
    return sim && karl_daemons_start(sim, &daemons, &generated) &&
           (added.count == 0 || (keep_known_sets(call, parent, &daemons) &&
                                 karl_daemons_start(sim, &daemons, &added))) &&
           karl_progress_end(&sim->progress) && !karl_state_exhausted(sim->state);
}
