// Works out what depends on all of a cluster's objects, so that their order of loading has no say.
#include "cluster/notes.h"
#include "cluster/policies.h"

#include <stdlib.h>

static const karl_release NEWEST = {KARL_NEWEST_MINOR, KARL_LATEST_PATCH};

typedef struct {
    karl_str name; // first, for karl_compare_strs()
    karl_node node;
} named_node;

static bool nodes_are_in_order(const karl_cluster *cluster) {
    karl_str last = KARL_STR("");
    KARL_EACH (const karl_node, node, cluster->nodes) {
        karl_str name = karl_symbol_text(cluster, node->name);
        if (node->is_deleted || karl_str_compare(last, name) > 0) {
            return false;
        }
        last = name;
    }
    return true;
}

static bool order_nodes(karl_cluster *cluster) {
    named_node *sorted = malloc(cluster->nodes.count * sizeof *sorted);
    if (!sorted) {
        return false;
    }
    karl_id *places = cluster->node_directory.places.items;
    uint32_t count = 0;
    KARL_EACH (const karl_node, node, cluster->nodes) {
        places[node->name] = KARL_NO_ID;
        sorted[count] = (named_node){karl_symbol_text(cluster, node->name), *node};
        count += !node->is_deleted;
    }
    qsort(sorted, count, sizeof *sorted, karl_compare_strs);
    for (uint32_t i = 0; i < count; i++) {
        cluster->nodes.items[i] = sorted[i].node;
        places[sorted[i].node.name] = i;
    }
    cluster->nodes.count = count;
    free(sorted);
    return true;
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

static void complete_demands(karl_cluster *cluster) {
    KARL_EACH (const karl_varying_demand, each, cluster->varying_demands) {
        cluster->demands.items[each->id] =
            each->by_release[cluster->release.minor - KARL_OLDEST_MINOR];
    }
    KARL_EACH (karl_demand, demand, cluster->demands) {
        const karl_priority_class *class =
            demand->traits & KARL_HAS_NO_PRIORITY
                ? karl_find_priority_class(cluster, demand->priority_class)
                : NULL;
        if (class) {
            demand->priority = class->value;
            demand->traits |= class->never_preempts ? KARL_NEVER_PREEMPTS : 0;
        }
    }
}

bool karl_cluster_seal(karl_cluster *cluster) {
    if (karl_cluster_exhausted(cluster) ||
        (!nodes_are_in_order(cluster) && !order_nodes(cluster))) {
        return false;
    }
    cluster->notes &=
        ~(unsigned)(KARL_NOTE_UNKNOWN_NODE | KARL_NOTE_UNKNOWN_CAPACITY | KARL_NOTE_OTHER_RELEASE);
    choose_release(cluster);
    complete_demands(cluster);
    KARL_EACH (const karl_node, node, cluster->nodes) {
        cluster->notes |= node->has_unknown_capacity ? KARL_NOTE_UNKNOWN_CAPACITY : 0;
    }
    KARL_EACH (karl_pod, pod, cluster->pods) {
        pod->node = karl_directory_find(&cluster->node_directory, pod->node_name);
        if (pod->node == KARL_NO_ID && pod->node_name != KARL_NO_ID) {
            cluster->notes |= KARL_NOTE_UNKNOWN_NODE;
        }
    }
    return true;
}
