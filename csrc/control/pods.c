#include "control/pods.h"

#include "cluster/kubevirt.h"
#include "cluster/owners.h"
#include "sched/volumes.h"
#include "virt/launcher.h"

#include <stdlib.h>

// Binding gives a pod its node's zone and region as labels. That is left out unless a selector
// could tell.
static bool can_tell_topology(const karl_cluster *cluster) {
    return (karl_key_is_tested(cluster, KARL_SYMBOL_ZONE) ||
            karl_key_is_tested(cluster, KARL_SYMBOL_REGION)) &&
           karl_cluster_has(cluster, KARL_POD_TOPOLOGY_LABELS);
}

// KARL_NO_ID takes away those of the node that the pod is on.
static void copy_topology(karl_state *state, karl_pod *pod, karl_id node) {
    static const karl_id KEYS[] = {KARL_SYMBOL_ZONE, KARL_SYMBOL_REGION};
    karl_cluster *cluster = state->cluster;
    if (!can_tell_topology(cluster)) {
        return;
    }
    karl_identity identity = karl_identity_at(cluster, pod->identity);
    KARL_DETACH(state->arena, &identity.labels);
    for (size_t i = 0; i < KARL_COUNT(KEYS); i++) {
        karl_id on = node == KARL_NO_ID ? pod->node : node;
        karl_id value = on == KARL_NO_ID
                            ? KARL_NO_ID
                            : karl_label_value(&cluster->nodes.items[on].labels, KEYS[i]);
        (void)(value != KARL_NO_ID &&
               KARL_APPEND(state->arena, &identity.labels,
                           ((karl_label){KEYS[i], node == KARL_NO_ID ? KARL_NO_ID : value})));
    }
    karl_id id = 0;
    pod->identity = karl_identity_keep(cluster, state->arena, identity, &id) ? id : pod->identity;
}

void karl_start_pod(karl_state *state, karl_id pod, karl_id node) {
    karl_pod started = *karl_state_pod(state, pod);
    copy_topology(state, &started, node);
    started.node = node;
    started.node_name = state->cluster->nodes.items[node].name;
    started.since = KARL_NOW;
    started.status = 0;
    started.is_simulated = true;
    karl_state_set_pod(state, pod, &started);
}

void karl_label_started_pods(karl_state *state) {
    for (karl_id id = 0; can_tell_topology(state->cluster) && id < state->cluster->pods.count;
         id++) {
        karl_pod pod = *karl_state_pod(state, id);
        if (pod.node != KARL_NO_ID && pod.is_simulated) {
            copy_topology(state, &pod, pod.node);
            karl_state_set_pod(state, id, &pod);
        }
    }
}

void karl_finish_convertors(karl_state *state) {
    const karl_cluster *cluster = state->cluster;
    if (!karl_may_have_convertors(cluster)) {
        return;
    }
    for (karl_id id = 0; id < cluster->pods.count; id++) {
        const karl_pod *pod = karl_state_pod(state, id);
        if (!pod->is_deleted && karl_pod_is_of_kind(cluster, pod, KARL_STR("Plan/")) &&
            karl_pod_is_convertor(cluster, pod)) {
            karl_state_remove_pod(state, id);
        }
    }
}

void karl_reset_pod(karl_state *state, karl_id pod) {
    karl_pod fresh = *karl_state_pod(state, pod);
    karl_release_claims(state, &fresh);
    copy_topology(state, &fresh, KARL_NO_ID);
    fresh.node = fresh.node_name = KARL_NO_ID;
    fresh.since = KARL_NOW;
    fresh.status = 0;
    karl_state_set_pod(state, pod, &fresh);
}

bool karl_delete_pod(karl_state *state, karl_id pod) {
    const karl_pod *deleted = karl_state_pod(state, pod);
    if (deleted->is_terminating || !karl_pod_is_replaced(state->cluster, deleted) ||
        (karl_pod_is_vm(state->cluster, deleted) &&
         !karl_vm_restarts(karl_instance_of(state->cluster, pod)))) {
        karl_release_claims(state, deleted);
        karl_state_remove_pod(state, pod);
        return false;
    }
    karl_reset_pod(state, pod);
    return true;
}

static void add_if_of(karl_arena *arena, const karl_cluster *cluster, const karl_ids *workloads,
                      karl_id id, karl_ids *pods) {
    const karl_pod *pod = karl_pod_at(cluster, id);
    (void)(!pod->is_deleted && !pod->is_terminating && karl_ids_have(workloads, pod->workload) &&
           KARL_APPEND(arena, pods, id));
}

// The baseline lists them, but for those that are new or may have changed since.
bool karl_find_pods_of(karl_arena *arena, const karl_cluster *cluster, const karl_ids *workloads,
                       karl_ids *pods) {
    const karl_state *base = cluster->baseline;
    const karl_paged *older = base ? &base->cluster->pods : &(karl_paged){0};
    for (uint32_t i = 0; base && i < workloads->count; i++) {
        KARL_EACH_LISTED (at, &base->index, KARL_BY_WORKLOAD, workloads->items[i]) {
            add_if_of(arena, cluster, workloads, at.pod, pods);
        }
    }
    for (karl_id id = karl_paged_next_change(&cluster->pods, older, 0); id < cluster->pods.count;
         id = karl_paged_next_change(&cluster->pods, older, id + 1)) {
        add_if_of(arena, cluster, workloads, id, pods);
    }
    pods->count = karl_ids_sort_distinct(pods->items, pods->count);
    return !arena->exhausted;
}

bool karl_workload_pods(karl_arena *arena, const karl_cluster *cluster, const karl_pod *model,
                        karl_ids *pods) {
    karl_id workload = model->workload;
    karl_ids namesakes = {0};
    if (!karl_find_pods_of(arena, cluster, &(karl_ids){&workload, 1, 1}, &namesakes)) {
        return false;
    }
    KARL_EACH (const karl_id, id, namesakes) {
        (void)(karl_pods_are_siblings(cluster, karl_pod_at(cluster, *id), model) &&
               KARL_APPEND(arena, pods, *id));
    }
    return !arena->exhausted;
}

long long karl_pod_ordinal(const karl_cluster *cluster, karl_id pod, karl_str *stem) {
    karl_str name = karl_pod_full_name(cluster, pod);
    const char *digits = karl_str_end(name);
    while (digits > name.data && digits[-1] != '-') {
        digits--;
    }
    long long ordinal = -1;
    if (stem) {
        *stem = karl_str_between(name.data, digits);
    }
    return karl_str_to_integer(karl_str_between(digits, karl_str_end(name)), &ordinal) ? ordinal
                                                                                       : -1;
}

bool karl_pod_is_unreachable(const karl_cluster *cluster, const karl_pod *pod) {
    bool is_unreachable = false;
    for (uint32_t i = 0;
         pod->node != KARL_NO_ID && i < cluster->nodes.items[pod->node].taints.count; i++) {
        is_unreachable |=
            cluster->nodes.items[pod->node].taints.items[i].key == KARL_SYMBOL_UNREACHABLE;
    }
    return is_unreachable;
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
    bool is_in_order = true; // as a dump's pods mostly are
    for (uint32_t i = 0; i < end - first; i++) {
        keys[i] = key_of(karl_state_pod(state, pods[first + i]));
        keys[i].pod = pods[first + i];
        is_in_order = is_in_order && (i == 0 || compare_keys(&keys[i - 1], &keys[i]) < 0);
    }
    if (!is_in_order) {
        qsort(keys, end - first, sizeof *keys, compare_keys);
    }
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
