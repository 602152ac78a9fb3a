// The Deployment and ReplicaSet controllers.
#include "control/apply.h"

#include <stdlib.h>

typedef struct {
    karl_ids pods; // for the moment
    KARL_ARRAY(struct ranked_pod {
        uint64_t urgency;
        uint32_t place;
        karl_id pod;
    }) ranked;
} deployment;

static long long smaller(long long a, long long b) {
    return a < b ? a : b;
}

static bool add_pods(karl_rollout *rollout, bool are_fresh, long long count) {
    for (karl_id pod = 0; count > 0 && pod != KARL_NO_ID; count--) {
        if (!karl_rollout_add(rollout, are_fresh, &pod)) {
            return false;
        }
    }
    return true;
}

static int most_urgent_first(const void *first, const void *second) {
    const struct ranked_pod *a = first;
    const struct ranked_pod *b = second;
    if (a->urgency != b->urgency) {
        return a->urgency > b->urgency ? -1 : 1;
    }
    return (a->place < b->place) - (a->place > b->place);
}

static void count_crowds(const karl_rollout *rollout, int sign) {
    KARL_EACH (const karl_id, pod, rollout->pods) {
        karl_id node = karl_state_pod(rollout->sim->state, *pod)->node;
        if (node != KARL_NO_ID && karl_rollout_member(rollout, *pod)) {
            rollout->applied->crowds[node] += (uint32_t)sign;
        }
    }
}

// Pending pods go first, then unready ones, then those of the oldest pod's ReplicaSet, and of those
// the most crowded.
static uint64_t urgency(const karl_rollout *rollout, karl_id id, karl_id oldest_owner) {
    const karl_pod *pod = karl_state_pod(rollout->sim->state, id);
    uint64_t rank = (uint64_t)(pod->node_name == KARL_NO_ID) << 2 |
                    (uint64_t)!karl_rollout_is_ready(rollout, id) << 1 |
                    (pod->owner == oldest_owner);
    return rank << 32 | (pod->node == KARL_NO_ID ? 0 : rollout->applied->crowds[pod->node]);
}

// A ReplicaSet ranks its pods once for all that it deletes together. Of equals, the newest goes.
static bool rank(const karl_rollout *rollout, deployment *own, long long wanted) {
    karl_state *state = rollout->sim->state;
    const karl_pod *oldest = karl_state_pod(state, *own->pods.items);
    KARL_EACH (const karl_id, pod, own->pods) {
        oldest = karl_state_pod(state, *pod)->since < oldest->since ? karl_state_pod(state, *pod)
                                                                    : oldest;
    }
    karl_race_shuffle(rollout->sim, &own->pods);
    count_crowds(rollout, 1);
    own->ranked.count = 0;
    for (uint32_t i = 0; i < own->pods.count; i++) {
        struct ranked_pod next = {urgency(rollout, own->pods.items[i], oldest->owner), i,
                                  own->pods.items[i]};
        if (wanted > 1 || i == 0) {
            (void)KARL_APPEND(state->arena, &own->ranked, next);
        } else if (own->ranked.count > 0 && most_urgent_first(&next, own->ranked.items) < 0) {
            *own->ranked.items = next;
        }
    }
    count_crowds(rollout, -1);
    if (karl_state_exhausted(state)) {
        return false;
    }
    qsort(own->ranked.items, own->ranked.count, sizeof *own->ranked.items, most_urgent_first);
    return true;
}

static bool delete_pods(karl_rollout *rollout, bool are_fresh, long long count) {
    deployment *own = rollout->own;
    if (count <= 0) {
        return true;
    }
    if (!karl_rollout_list(rollout, are_fresh, &own->pods) || !rank(rollout, own, count)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        karl_rollout_delete(rollout, own->ranked.items[i].pod,
                            rollout->template.strategy.type == KARL_ROLLING_UPDATE);
    }
    return true;
}

static void set_limits(karl_rollout *rollout) {
    const karl_strategy *strategy = &rollout->template.strategy;
    uint32_t replicas = rollout->template.count;
    if (strategy->type == KARL_RECREATE) {
        rollout->max_unavailable = replicas;
        return;
    }
    rollout->max_surge = karl_share_in_pods(strategy->max_surge, replicas, true);
    uint32_t missing = karl_share_in_pods(strategy->max_unavailable, replicas, false);
    missing += rollout->max_surge == 0 && missing == 0; // or nothing could ever move
    rollout->max_unavailable = missing < replicas ? missing : replicas;
}

// The controller gives a lone ReplicaSet the new count before it looks at the new template.
static bool begin(karl_rollout *rollout) {
    long long replicas = rollout->template.count;
    set_limits(rollout);
    // New pods are numbered after the old ones, even once those have gone.
    rollout->template.ordinal += rollout->old.count;
    bool is_lone = rollout->fresh.count == 0 && rollout->old.count > 0 &&
                   rollout->template.strategy.type == KARL_ROLLING_UPDATE;
    KARL_EACH (const karl_id, pod, rollout->pods) {
        is_lone =
            is_lone && karl_state_pod(rollout->sim->state, *pod)->owner == rollout->old_model.owner;
    }
    return (rollout->own = KARL_ZEROS(rollout->sim->state->arena, deployment, 1)) &&
           delete_pods(rollout, true, rollout->fresh.count - replicas) &&
           (!is_lone || (delete_pods(rollout, false, rollout->old.count - replicas) &&
                         add_pods(rollout, false, replicas - rollout->old.count)));
}

static long long pods_to_add(const karl_rollout *rollout) {
    long long replicas = rollout->template.count;
    if (rollout->template.strategy.type == KARL_RECREATE && rollout->old.count > 0) {
        return 0;
    }
    return smaller(replicas + rollout->max_surge - rollout->old.count, replicas) -
           rollout->fresh.count;
}

static long long pods_to_delete(const karl_rollout *rollout) {
    long long needed = rollout->template.count - rollout->max_unavailable;
    long long most = (long long)rollout->old.count + rollout->fresh.ready - needed;
    long long spare = (long long)rollout->old.ready + rollout->fresh.ready - needed;
    long long unready = smaller(rollout->old.count - rollout->old.ready, most);
    return most <= 0 ? 0 : smaller(rollout->old.count, unready + (spare > 0 ? spare : 0));
}

static bool sync(karl_rollout *rollout) {
    uint32_t before = rollout->fresh.count;
    return add_pods(rollout, true, pods_to_add(rollout)) &&
           (rollout->fresh.count > before || delete_pods(rollout, false, pods_to_delete(rollout)));
}

const karl_rollout_controller KARL_DEPLOYMENTS = {begin, sync};
