// A cluster's array of nodes, which its copies share until one of them changes a node.
#include "base/limits.h"
#include "cluster/cluster.h"

#include <stdlib.h>

typedef struct {
    karl_handle handle;
    karl_node items[];
} node_array;

static karl_handle *destroy(karl_handle *handle) {
    free(handle);
    return NULL;
}

// The nodes to write to, with room for `capacity` of them; or NULL.
static karl_node *claim(karl_cluster *cluster, uint32_t capacity) {
    node_array *known = (node_array *)cluster->node_array;
    bool is_own = known && atomic_load(&known->handle.references) == 1;
    if (is_own && capacity <= cluster->nodes.capacity) {
        return known->items;
    }
    node_array *own = realloc(is_own ? known : NULL, sizeof *own + capacity * sizeof(karl_node));
    if (!own) {
        return karl_arena_exhaust(&cluster->own);
    }
    if (!is_own) {
        own->handle = (karl_handle){.destroy = destroy};
        atomic_init(&own->handle.references, 1);
        if (known) {
            memcpy(own->items, known->items, cluster->nodes.count * sizeof(karl_node));
            karl_handle_release(&known->handle);
        }
    }
    cluster->node_array = &own->handle;
    cluster->nodes.items = own->items;
    cluster->nodes.capacity = capacity;
    return own->items;
}

karl_node *karl_cluster_edit_nodes(karl_cluster *cluster) {
    return claim(cluster, cluster->nodes.count);
}

void karl_cluster_set_node(karl_cluster *cluster, karl_id id, const karl_node *node) {
    karl_node *nodes = karl_cluster_edit_nodes(cluster);
    if (nodes) {
        nodes[id] = *node;
    }
}

static void share_amounts(karl_arena *scratch, karl_cluster *cluster, karl_amounts *amounts) {
    karl_amount *plain = KARL_ZEROS(scratch, karl_amount, amounts->count); // for the padding
    for (uint32_t i = 0; plain && i < amounts->count; i++) {
        plain[i].name = amounts->items[i].name;
        plain[i].amount = amounts->items[i].amount;
    }
    *amounts = (karl_amounts){plain, .count = plain ? amounts->count : 0};
    KARL_SHARE(cluster, amounts);
}

static bool append(karl_cluster *cluster, const karl_node *node) {
    uint32_t count = cluster->nodes.count;
    karl_node *nodes = claim(cluster, count < cluster->nodes.capacity ? cluster->nodes.capacity
                                                                      : count + count / 2 + 1);
    if (!nodes) {
        return false;
    }
    nodes[cluster->nodes.count++] = *node;
    return karl_directory_put(&cluster->tables, &cluster->node_directory, node->name, count);
}

bool karl_cluster_put_node(karl_call *call, karl_cluster *cluster, const karl_node *node) {
    karl_node kept = *node;
    karl_id known = karl_directory_find(&cluster->node_directory, node->name);
    if (known == KARL_NO_ID && cluster->nodes.count == KARL_MAX_NODES) {
        return karl_fail(call, KARL_LIMIT_EXCEEDED, NULL,
                         "the cluster is past the limit of 100,000 nodes");
    }
    KARL_SHARE(cluster, &kept.taints);
    share_amounts(&call->arena, cluster, &kept.allocatable);
    share_amounts(&call->arena, cluster, &kept.images);
    cluster->changed_types |= 1ULL << KARL_NODE;
    if (call->arena.exhausted || karl_cluster_exhausted(cluster)) {
        return false;
    }
    if (known == KARL_NO_ID) {
        return append(cluster, &kept);
    }
    karl_cluster_set_node(cluster, known, &kept);
    return !karl_cluster_exhausted(cluster);
}

bool karl_cluster_has_nodes_of(const karl_cluster *cluster, const karl_cluster *older) {
    bool are_same = cluster->nodes.count == older->nodes.count;
    for (karl_id i = 0;
         are_same && cluster->nodes.items != older->nodes.items && i < cluster->nodes.count; i++) {
        const karl_node *a = &cluster->nodes.items[i];
        const karl_node *b = &older->nodes.items[i];
        are_same = a->name == b->name && a->labels.items == b->labels.items &&
                   a->allocatable.items == b->allocatable.items &&
                   a->images.items == b->images.items &&
                   a->has_unknown_capacity == b->has_unknown_capacity;
    }
    return are_same;
}
