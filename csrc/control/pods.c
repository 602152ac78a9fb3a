#include "control/pods.h"

#include "cluster/owners.h"

#include <stdlib.h>

void karl_start_pod(karl_state *state, karl_id pod, karl_id node) {
    karl_state_bind(state, pod, node);
}

void karl_reset_pod(karl_state *state, karl_id pod) {
    karl_state_unbind(state, pod);
}

bool karl_delete_pod(karl_state *state, karl_id pod) {
    const karl_pod *deleted = karl_state_pod(state, pod);
    if (deleted->is_terminating || !karl_pod_is_replaced(state->cluster, deleted)) {
        karl_state_remove_pod(state, pod);
        return false;
    }
    karl_reset_pod(state, pod);
    return true;
}

bool karl_workload_pods(karl_arena *arena, const karl_cluster *cluster, const karl_pod *model,
                        karl_ids *pods) {
    for (karl_id id = 0; id < cluster->pods.count; id++) {
        const karl_pod *pod = &cluster->pods.items[id];
        if (!pod->is_deleted && !pod->is_terminating &&
            karl_pods_are_siblings(cluster, pod, model) && !KARL_APPEND(arena, pods, id)) {
            return false;
        }
    }
    return true;
}

typedef struct {
    uint64_t major, minor;
    karl_id pod;
} sort_key;

static int compare_keys(const void *first, const void *second) {
    const sort_key *a = first;
    const sort_key *b = second;
    if (a->major != b->major) {
        return a->major < b->major ? -1 : 1;
    }
    if (a->minor != b->minor) {
        return a->minor < b->minor ? -1 : 1;
    }
    return (a->pod > b->pod) - (a->pod < b->pod);
}

static bool sort(karl_state *state, karl_id *pods, uint32_t first, uint32_t end,
                 sort_key (*key_of)(const karl_pod *pod)) {
    karl_arena_mark mark = karl_arena_mark_here(state->arena);
    sort_key *keys = KARL_NEW(state->arena, sort_key, end - first);
    if (!keys) {
        return false;
    }
    for (uint32_t i = first; i < end; i++) {
        keys[i - first] = key_of(karl_state_pod(state, pods[i]));
        keys[i - first].pod = pods[i];
    }
    qsort(keys, end - first, sizeof *keys, compare_keys);
    for (uint32_t i = first; i < end; i++) {
        pods[i] = keys[i - first].pod;
    }
    karl_arena_rewind(state->arena, mark);
    return true;
}

static sort_key by_likeness(const karl_pod *pod) {
    return (sort_key){(uint64_t)pod->workload << 32 | pod->owner,
                      .minor = (uint64_t)pod->rules << 32 | pod->demand};
}

static sort_key by_age(const karl_pod *pod) {
    return (sort_key){.major = pod->since};
}

bool karl_pods_group(karl_state *state, karl_ids *pods) {
    return sort(state, pods->items, 0, pods->count, by_likeness);
}

bool karl_sort_oldest_first(karl_state *state, karl_id *pods, uint32_t first, uint32_t end) {
    return sort(state, pods, first, end, by_age);
}
