// Works out what depends on all of a cluster's objects, so that their order of loading has no say.
#include "cluster/notes.h"
#include "cluster/policies.h"

#include <stdlib.h>

static const karl_release NEWEST = {KARL_NEWEST_MINOR, KARL_LATEST_PATCH};

typedef struct {
    karl_str name; // first, for karl_compare_strs()
    karl_id place;
} named_node;

static bool nodes_are_in_order(const karl_cluster *cluster) {
    const karl_node *nodes = cluster->nodes.items;
    for (karl_id i = 0; i < cluster->nodes.count; i++) {
        if (nodes[i].is_deleted ||
            (i > 0 && i >= cluster->sealed_nodes &&
             karl_str_compare(karl_symbol_text(cluster, nodes[i - 1].name),
                              karl_symbol_text(cluster, nodes[i].name)) > 0)) {
            return false;
        }
    }
    return true;
}

// Follows each cycle of the permutation, so that the nodes need no second array.
static void permute(karl_node *nodes, named_node *order, uint32_t count) {
    for (karl_id start = 0; start < count; start++) {
        karl_node first = nodes[start];
        for (karl_id at = start; order[at].place != KARL_NO_ID;) {
            karl_id from = order[at].place;
            nodes[at] = from == start ? first : nodes[from];
            order[at].place = KARL_NO_ID;
            at = from;
        }
    }
}

static bool order_nodes(karl_cluster *cluster) {
    karl_node *nodes = karl_cluster_edit_nodes(cluster);
    named_node *order = nodes ? malloc(cluster->nodes.count * sizeof *order) : NULL;
    if (!order) {
        return false;
    }
    uint32_t count = 0;
    KARL_EACH (const karl_node, node, cluster->nodes) {
        karl_directory_put(&cluster->tables, &cluster->node_directory, node->name, KARL_NO_ID);
        if (!node->is_deleted) {
            order[count] = (named_node){karl_symbol_text(cluster, node->name), count};
            nodes[count++] = *node;
        }
    }
    qsort(order, count, sizeof *order, karl_compare_strs);
    permute(nodes, order, count);
    free(order);
    cluster->nodes.count = count;
    for (karl_id i = 0; i < count; i++) {
        karl_directory_put(&cluster->tables, &cluster->node_directory, nodes[i].name, i);
    }
    return !karl_cluster_exhausted(cluster);
}

// The caller's, else the server's, else the newest kubelet's, else the newest that karl knows.
static void choose_release(karl_cluster *cluster) {
    karl_release release =
        cluster->given_release.minor > 0 ? cluster->given_release : cluster->server_release;
    bool is_known = release.minor > 0;
    KARL_EACH (const karl_node, node, cluster->nodes) {
        release =
            !is_known && karl_release_is_before(release, node->kubelet) ? node->kubelet : release;
    }
    cluster->release = release.minor == 0 || release.minor > KARL_NEWEST_MINOR ? NEWEST
                       : release.minor < KARL_OLDEST_MINOR ? (karl_release){KARL_OLDEST_MINOR, 0}
                                                           : release;
    cluster->notes |=
        release.minor > 0 && release.minor != cluster->release.minor ? KARL_NOTE_OTHER_RELEASE : 0;
}

// For the demands from `first` on.
static void complete_demands(karl_cluster *cluster, karl_id first) {
    for (uint32_t i = cluster->varying_demands.count; i-- > 0;) {
        const karl_varying_demand *each = karl_paged_at(&cluster->varying_demands, i, sizeof *each);
        if (each->id < first) {
            break;
        }
        KARL_PAGED_PUT(&cluster->tables, &cluster->demands, each->id,
                       each->by_release[cluster->release.minor - KARL_OLDEST_MINOR]);
    }
    for (karl_id id = first; id < cluster->demands.count; id++) {
        karl_demand demand = *karl_demand_at(cluster, id);
        const karl_priority_class *class =
            demand.traits & KARL_HAS_NO_PRIORITY
                ? karl_find_priority_class(cluster, demand.priority_class)
                : NULL;
        if (class) {
            demand.priority = class->value;
            demand.traits |= class->never_preempts ? KARL_NEVER_PREEMPTS : 0;
            KARL_PAGED_PUT(&cluster->tables, &cluster->demands, id, demand);
        }
    }
    cluster->sealed_demands = cluster->demands.count;
}

static void put_pods_on_nodes(karl_cluster *cluster) {
    for (karl_id id = 0; id < cluster->pods.count; id++) {
        karl_pod pod = *karl_pod_at(cluster, id);
        karl_id node = karl_directory_find(&cluster->node_directory, pod.node_name);
        if (node != pod.node) {
            pod.node = node;
            karl_cluster_set_pod(cluster, id, &pod);
        }
    }
}

bool karl_cluster_seal(karl_cluster *cluster) {
    bool was_in_order = nodes_are_in_order(cluster);
    uint16_t former_minor = cluster->release.minor;
    if (karl_cluster_exhausted(cluster) || (!was_in_order && !order_nodes(cluster))) {
        return false;
    }
    if (!was_in_order ||
        (cluster->nodes.count > cluster->sealed_nodes && cluster->stray_count > 0)) {
        put_pods_on_nodes(cluster);
    }
    cluster->sealed_nodes = cluster->nodes.count;
    cluster->notes &=
        ~(unsigned)(KARL_NOTE_UNKNOWN_NODE | KARL_NOTE_UNKNOWN_CAPACITY | KARL_NOTE_OTHER_RELEASE);
    cluster->notes |= cluster->stray_count > 0 ? KARL_NOTE_UNKNOWN_NODE : 0;
    KARL_EACH (const karl_node, node, cluster->nodes) {
        cluster->notes |= node->has_unknown_capacity ? KARL_NOTE_UNKNOWN_CAPACITY : 0;
    }
    choose_release(cluster);
    bool are_outdated =
        cluster->release.minor != former_minor || cluster->changed_types >> KARL_PRIORITY_CLASS & 1;
    complete_demands(cluster, are_outdated ? 0 : cluster->sealed_demands);
    return !karl_cluster_exhausted(cluster);
}
