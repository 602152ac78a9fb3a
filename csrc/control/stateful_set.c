// The StatefulSet controller.
#include "control/apply.h"
#include "control/pods.h"

typedef struct {
    karl_id *slots;     // by ordinal, from the first; KARL_NO_ID where there is no pod
    uint32_t first;     // `ordinals.start`
    uint32_t made;      // the slots below this are filled
    uint32_t healthy;   // those below this were seen to be ready
    uint32_t unupdated; // those from this one up have been replaced
    uint32_t broken;    // old pods that were not ready, and were left so
    karl_ids condemned; // the pods with other ordinals
} stateful_set;

static bool lasts(const karl_rollout *rollout, uint32_t slot) {
    const karl_strategy *strategy = &rollout->template.strategy;
    return strategy->type == KARL_ON_DELETE || slot < (uint32_t)strategy->partition;
}

// The first try left a Parallel set stuck on any old pod that was not ready, and was withdrawn.
static bool limits_unavailable(const karl_cluster *cluster) {
    return karl_cluster_has(cluster, KARL_STATEFUL_SET_MAX_UNAVAILABLE) ||
           (karl_cluster_has(cluster, KARL_STATEFUL_SET_LIMIT_TRIED) &&
            !karl_cluster_has(cluster, KARL_STATEFUL_SET_LIMIT_WITHDRAWN));
}

static bool begin(karl_rollout *rollout) {
    karl_arena *arena = rollout->sim->state->arena;
    uint32_t count = rollout->template.count;
    stateful_set *set = rollout->own = KARL_NEW(arena, stateful_set, 1);
    karl_id *slots = KARL_NEW(arena, karl_id, count + 1);
    if (!set || !slots) {
        return false;
    }
    *set = (stateful_set){slots, rollout->template.ordinal, .unupdated = count};
    memset(slots, 0xFF, count * sizeof *slots);
    KARL_EACH (const karl_id, pod, rollout->pods) {
        long long slot = karl_pod_ordinal(rollout->sim->cluster, *pod, NULL) - set->first;
        if (slot >= 0 && slot < count) {
            slots[slot] = *pod;
            rollout->lasting +=
                lasts(rollout, (uint32_t)slot) && karl_rollout_is_old(rollout, *pod);
        } else {
            (void)KARL_APPEND(arena, &set->condemned, *pod);
        }
    }
    uint32_t most = karl_share_in_pods(rollout->template.strategy.max_unavailable, count, false);
    rollout->max_unavailable = limits_unavailable(rollout->sim->cluster) && most > 1 ? most : 1;
    return !arena->exhausted;
}

// A pod is made only once its namesake is gone, and on a dead node that never goes.
static bool clear_name(karl_rollout *rollout, bool *is_clear) {
    karl_simulation *sim = rollout->sim;
    karl_buffer name = karl_buffer_in(sim->state->arena);
    karl_buffer_printf(&name, "%.*s/%.*s-%u",
                       KARL_STR_ARGS(karl_symbol_text(
                           sim->cluster, karl_namespace_of(sim->cluster, &rollout->template.pod))),
                       KARL_STR_ARGS(rollout->template.name), (unsigned)rollout->template.ordinal);
    karl_id namesake = karl_cluster_find_pod(sim->cluster, karl_buffer_str(&name));
    *is_clear = namesake == KARL_NO_ID ||
                !karl_pod_is_unreachable(sim->cluster, karl_state_pod(sim->state, namesake));
    if (namesake != KARL_NO_ID && *is_clear) {
        karl_rollout_delete(rollout, namesake, false);
    }
    return !karl_state_exhausted(sim->state);
}

// Below the partition, a pod is made from the old template.
static bool fill(karl_rollout *rollout, stateful_set *set, uint32_t slot) {
    bool is_old = slot < (uint32_t)rollout->template.strategy.partition && rollout->old.count > 0;
    bool is_clear = false;
    rollout->template.ordinal = set->first + slot;
    if (!clear_name(rollout, &is_clear) ||
        (is_clear && !karl_rollout_add(rollout, !is_old, &set->slots[slot]))) {
        return false;
    }
    rollout->lasting += is_old && set->slots[slot] != KARL_NO_ID;
    return true;
}

// In order, it goes no further than the first pod that is not ready.
static bool create(karl_rollout *rollout, stateful_set *set) {
    bool is_ordered = rollout->template.strategy.is_ordered;
    for (uint32_t *at = is_ordered ? &set->healthy : &set->made; *at < rollout->template.count;
         ++*at) {
        if (set->slots[*at] == KARL_NO_ID && !fill(rollout, set, *at)) {
            return false;
        }
        if (is_ordered ? !karl_rollout_is_ready(rollout, set->slots[*at])
                       : rollout->template.refusal.data != NULL) {
            break;
        }
    }
    return true;
}

static void replace(karl_rollout *rollout, stateful_set *set, uint32_t slot) {
    karl_pod pod = *karl_state_pod(rollout->sim->state, set->slots[slot]);
    if (karl_pod_is_unreachable(rollout->sim->cluster, &pod)) {
        pod.is_terminating = true;
        karl_state_set_pod(rollout->sim->state, set->slots[slot], &pod);
    } else {
        karl_rollout_delete(rollout, set->slots[slot], false);
    }
    set->slots[slot] = KARL_NO_ID;
    set->made = slot < set->made ? slot : set->made;
    set->healthy = slot < set->healthy ? slot : set->healthy;
}

// From the highest ordinal down, each once the one above it is ready.
static void update_singly(karl_rollout *rollout, stateful_set *set) {
    for (; set->unupdated > 0 && !lasts(rollout, set->unupdated - 1); set->unupdated--) {
        karl_id pod = set->slots[set->unupdated - 1];
        if (karl_rollout_is_old(rollout, pod)) {
            replace(rollout, set, set->unupdated - 1);
        }
        if (!karl_rollout_is_ready(rollout, set->slots[set->unupdated - 1])) {
            break;
        }
    }
}

// Old pods that are not ready go all at once, since that makes no more of them unavailable.
static void replace_broken(karl_rollout *rollout, stateful_set *set) {
    if (rollout->old.count - rollout->old.ready != set->broken) {
        for (uint32_t end = set->unupdated; end > 0 && !lasts(rollout, end - 1); end--) {
            karl_id pod = set->slots[end - 1];
            if (karl_rollout_is_old(rollout, pod) && !karl_rollout_is_ready(rollout, pod)) {
                replace(rollout, set, end - 1);
            }
        }
        set->broken = rollout->old.count - rollout->old.ready;
    }
}

// As many as maxUnavailable leaves room for.
static void update_within_limit(karl_rollout *rollout, stateful_set *set) {
    if (karl_cluster_has(rollout->sim->cluster, KARL_STATEFUL_SET_MAX_UNAVAILABLE)) {
        replace_broken(rollout, set);
    }
    for (; set->unupdated > 0 && !lasts(rollout, set->unupdated - 1) &&
           rollout->template.count - rollout->old.ready - rollout->fresh.ready <
               rollout->max_unavailable;
         set->unupdated--) {
        if (karl_rollout_is_old(rollout, set->slots[set->unupdated - 1])) {
            replace(rollout, set, set->unupdated - 1);
        }
    }
}

static bool sync(karl_rollout *rollout) {
    stateful_set *set = rollout->own;
    bool is_ordered = rollout->template.strategy.is_ordered;
    uint32_t count = rollout->template.count;
    // Those above the last replaced pod were ready before, so they need no second look.
    if (set->healthy < count && rollout->old.ready + rollout->fresh.ready == count &&
        set->condemned.count == 0) {
        set->healthy = set->made = count;
    }
    if (!create(rollout, set)) {
        return false;
    }
    // Even in parallel, it deletes nothing while a pod is refused.
    if ((is_ordered ? set->healthy : set->made) < count) {
        return true;
    }
    while (set->condemned.count > 0) {
        karl_rollout_delete(rollout, set->condemned.items[--set->condemned.count], true);
    }
    (limits_unavailable(rollout->sim->cluster) ? update_within_limit : update_singly)(rollout, set);
    return true;
}

const karl_rollout_controller KARL_STATEFUL_SETS = {begin, sync};
