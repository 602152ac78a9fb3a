// A copy of a cluster while a question changes it, and the indexes that make that quick.
//
// Every change goes through these functions, so that it reaches the indexes and the observers, and
// can be rolled back. The cluster is at all times a true picture, apart from nodes that are absent.
#ifndef KARL_SCHED_STATE_H
#define KARL_SCHED_STATE_H

#include "cluster/bits.h"
#include "cluster/pod_rules.h"
#include "sched/images.h"
#include "sched/indexing.h"
#include "sched/taints.h"
#include "sched/usage.h"

typedef struct {
    // Called with -1 before a pod changes and with 1 afterwards, unless it does not exist then.
    void (*count_pod)(void *context, karl_id pod, int sign);
    void (*change_node)(void *context); // may be NULL
    void *context;
    bool needs_node; // so it is not told of a pod that is on none
} karl_observer;

typedef struct {
    // Likewise, for one of the cluster's `objects`.
    void (*count_object)(void *context, karl_id object, int sign);
    void *context;
} karl_object_observer;

typedef struct karl_state {
    karl_cluster *cluster;
    karl_arena *arena;
    uint32_t node_count;
    uint32_t chunks;   // in a set of nodes
    karl_bits present; // the nodes that are not absent
    uint32_t present_count;
    size_t change_count; // only ever grows
    uint64_t random;     // 0 without a seed, when the first of equals is taken

    karl_pager pager; // in that arena
    karl_taint_index taints;
    karl_image_index images;
    karl_ids waiters;  // see karl_state_list_pending()
    karl_ids nominees; // pods that have had a nominated node
    karl_usages usages;
    karl_index index;

    KARL_ARRAY(struct karl_domains *) topologies; // see sched/domains.h
    karl_directory topology_directory;            // by key
    karl_bits matched, scratch;                   // for that file's use

    struct karl_volume_index *volumes; // see sched/volumes.h

    karl_id *first_pods;                    // by node; NULL until they are asked for
    KARL_ARRAY(struct karl_pod_link) links; // by pod
    KARL_ARRAY(karl_observer) observers;
    KARL_ARRAY(karl_object_observer) object_observers;
    KARL_ARRAY(struct karl_undo) journal; // kept only while there is a mark
    uint32_t mark_count;
} karl_state;

// On a sealed copy, which gains and loses no node afterwards. The call's arena frees it.
karl_state *karl_state_new(karl_call *call, karl_cluster *cluster);

// The functions that return nothing report a lack of memory through this.
static inline bool karl_state_exhausted(const karl_state *state) {
    return karl_cluster_exhausted(state->cluster) || state->arena->exhausted;
}

// The seed 0 is the same as none.
void karl_state_seed(karl_state *state, long long seed);
// Below `limit`; and 0 without a seed.
uint32_t karl_state_random(karl_state *state, uint32_t limit);

bool karl_state_observe(karl_state *state, karl_observer observer);
bool karl_state_observe_objects(karl_state *state, karl_object_observer observer);

// Adds a pod, in place of any with this "namespace/name", whose id it then takes.
bool karl_state_add_pod(karl_call *call, karl_state *state, karl_str name, const karl_pod *pod,
                        karl_id *id);
void karl_state_set_pod(karl_state *state, karl_id id, const karl_pod *pod);
// Checks no rule.
void karl_state_bind(karl_state *state, karl_id pod, karl_id node);
// Makes a pod Pending.
void karl_state_unbind(karl_state *state, karl_id pod);
void karl_state_remove_pod(karl_state *state, karl_id pod);

// An absent node is as if deleted: it is no domain, and pods left on it count for nothing.
void karl_state_set_present(karl_state *state, karl_id node, bool is_present);
// Gives a node the taints and the cordon of `model`.
void karl_state_set_taints(karl_state *state, karl_id node, const karl_node *model);

// As karl_cluster_put(). A NULL record deletes the object.
void karl_state_put(karl_state *state, karl_object_type type, karl_id namespace_name, karl_id name,
                    const void *record, size_t size);

// Each mark is rolled back once, the newest first. That undoes every change since.
typedef struct {
    uint32_t undo_count;
} karl_state_mark;

karl_state_mark karl_state_mark_here(karl_state *state);
void karl_state_roll_back(karl_state *state, karl_state_mark mark);

static inline const karl_pod *karl_state_pod(const karl_state *state, karl_id pod) {
    return karl_pod_at(state->cluster, pod);
}

static inline bool karl_state_runs(const karl_state *state, const karl_pod *pod) {
    return pod->node != KARL_NO_ID && karl_bits_has(state->present, pod->node);
}

// Adds the Pending pods, in order.
bool karl_state_list_pending(karl_state *state, karl_arena *arena, karl_ids *pods);

// Adds the pods that are bound to the node.
bool karl_state_pods_on(karl_state *state, karl_id node, karl_arena *arena, karl_ids *pods);

// Made when it is first asked for. NULL when memory ran out.
static inline const karl_usage *karl_state_usage(karl_state *state, karl_id resource) {
    return karl_usage_of(&state->usages, resource);
}

#endif
