#include "control/deployment.h"

#include "control/pods.h"

static const karl_pod *pod_of(const karl_rollout *play, karl_id pod) {
    return karl_state_pod(play->sim->state, pod);
}

static bool is_pending(const karl_rollout *play, karl_id pod) {
    return pod_of(play, pod)->node_name == KARL_NO_ID;
}

static void count_crowd(const karl_rollout *play, karl_id pod, int sign) {
    if (pod_of(play, pod)->node != KARL_NO_ID) {
        play->crowds[pod_of(play, pod)->node] += (uint32_t)sign;
    }
}

static bool add_pods(const karl_rollout *play, karl_template *template, karl_ids *pods,
                     uint32_t total) {
    while (pods->count < total) {
        karl_id pod = KARL_NO_ID;
        if (!karl_template_add_pod(play->sim, template, &pod) ||
            (pod != KARL_NO_ID && !KARL_APPEND(play->sim->state->arena, pods, pod))) {
            return false;
        }
        if (pod == KARL_NO_ID) {
            break;
        }
    }
    return true;
}

static bool try_pod(const karl_rollout *play, karl_id pod) {
    if (!karl_schedule_pod(play->sim, pod)) {
        return false;
    }
    count_crowd(play, pod, 1);
    return karl_progress_step(&play->sim->progress);
}

// The pods of a ReplicaSet are alike, so once one finds no node the next need not try.
static bool schedule_once(karl_rollout *play) {
    karl_id refused = KARL_SYMBOL_EMPTY; // no pod's owner, which KARL_NO_ID may be
    for (uint32_t i = 0; play->old_pending > 0 && i < play->old.count; i++) {
        karl_id pod = play->old.items[i];
        if (is_pending(play, pod) && pod_of(play, pod)->owner != refused) {
            if (!try_pod(play, pod)) {
                return false;
            }
            play->old_pending -= !is_pending(play, pod);
            refused = is_pending(play, pod) ? pod_of(play, pod)->owner : refused;
        }
    }
    for (; play->bound < play->fresh.count; play->bound++) {
        if (!try_pod(play, play->fresh.items[play->bound])) {
            return false;
        }
        if (is_pending(play, play->fresh.items[play->bound])) {
            break;
        }
    }
    return true;
}

static bool schedule(karl_rollout *play) {
    size_t seen = 0;
    do {
        seen = play->sim->bind_count;
        uint32_t victim_count = play->sim->victims.count;
        if (!schedule_once(play) || !karl_run_queue(play->sim)) {
            return false;
        }
        for (uint32_t i = 0; victim_count < play->sim->victims.count && i < play->old.count; i++) {
            play->old_pending =
                (i == 0 ? 0 : play->old_pending) + is_pending(play, play->old.items[i]);
        }
    } while (play->old_pending > 0 && seen != play->sim->bind_count);
    return true;
}

// Pending pods go first, then those of the oldest ReplicaSet, and of those the most crowded.
static uint64_t urgency(const karl_rollout *play, karl_id id) {
    const karl_pod *pod = pod_of(play, id);
    if (pod->node_name == KARL_NO_ID) {
        return UINT64_MAX;
    }
    karl_id age = karl_directory_find(&play->ages, pod->owner);
    return (uint64_t)(KARL_NO_ID - 1 - (age == KARL_NO_ID ? 0 : age)) << 32 |
           (pod->node == KARL_NO_ID ? 0 : play->crowds[pod->node]);
}

// Moves up to `wanted` of the most urgent of the first `count` pods behind the others, newest
// first. Returns how many are left before them.
static uint32_t pick_victims(const karl_rollout *play, karl_id *pods, uint32_t count,
                             uint32_t wanted) {
    uint64_t most = 0;
    uint32_t ties = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t own = urgency(play, pods[i]);
        ties = own > most ? 1 : ties + (own == most);
        most = own > most ? own : most;
    }
    uint32_t spared = ties > wanted ? ties - wanted : 0;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        karl_id pod = pods[i];
        bool is_tied = urgency(play, pod) == most;
        if (!is_tied || spared > 0) {
            spared -= is_tied;
            pods[i] = pods[kept];
            pods[kept++] = pod;
        }
    }
    return kept;
}

// A ReplicaSet ranks its pods once for all that it deletes together.
static void delete_pods(karl_rollout *play, karl_ids *pods, uint32_t left) {
    for (uint32_t count = pods->count; count > left;) {
        count = left == 0 ? 0 : pick_victims(play, pods->items, count, count - left);
    }
    while (pods->count > left) {
        karl_id pod = pods->items[--pods->count];
        play->old_pending -= pods == &play->old && is_pending(play, pod);
        count_crowd(play, pod, -1);
        karl_state_remove_pod(play->sim->state, pod);
        play->template->refusal = (karl_str){0};
    }
}

static long long smaller(long long a, long long b) {
    return a < b ? a : b;
}

static uint32_t available(const karl_rollout *play) {
    return play->old.count - play->old_pending + play->ready;
}

static long long pods_to_add(const karl_rollout *play) {
    long long replicas = play->template->count;
    if ((play->strategy.recreates && play->old.count > 0) || play->template->refusal.data) {
        return 0;
    }
    return smaller(replicas + play->strategy.max_surge - play->old.count, replicas) -
           play->fresh.count;
}

static long long pods_to_delete(const karl_rollout *play) {
    long long needed = play->template->count - play->strategy.max_unavailable;
    long long most = (long long)play->old.count + play->ready - needed;
    long long spare = available(play) > needed ? available(play) - needed : 0;
    return most <= 0 ? 0 : smaller(play->old.count, smaller(play->old_pending, most) + spare);
}

static bool record(karl_rollout *play) {
    play->sim->progress.done = play->bound;
    karl_rollout_step now = {play->old.count, play->fresh.count, available(play),
                             play->old_pending + play->fresh.count - play->bound};
    return KARL_APPEND(play->sim->state->arena, &play->steps, now);
}

static bool run(karl_rollout *play) {
    for (;;) {
        if (!schedule(play) || !record(play)) {
            return false;
        }
        if (pods_to_add(play) <= 0 && pods_to_delete(play) == 0) {
            bool has_started = play->ready < play->bound;
            play->ready = play->bound;
            if (pods_to_delete(play) == 0) {
                return !has_started || record(play);
            }
        }
        long long more = pods_to_add(play);
        if (more <= 0) {
            delete_pods(play, &play->old, play->old.count - (uint32_t)pods_to_delete(play));
        } else if (!add_pods(play, play->template, &play->fresh,
                             play->fresh.count + (uint32_t)more)) {
            return false;
        }
    }
}

static bool adopt(karl_rollout *play, karl_id pod) {
    karl_arena *arena = play->sim->state->arena;
    karl_id owner = pod_of(play, pod)->owner;
    count_crowd(play, pod, 1);
    if (owner != play->template->pod.owner) {
        play->old_pending += is_pending(play, pod);
        return KARL_APPEND(arena, &play->old, pod) &&
               (owner == KARL_NO_ID || karl_directory_find(&play->ages, owner) != KARL_NO_ID ||
                karl_directory_put(arena, &play->ages, owner, pod));
    }
    if (!KARL_APPEND(arena, &play->fresh, pod)) {
        return false;
    }
    if (!is_pending(play, pod)) {
        play->fresh.items[play->fresh.count - 1] = play->fresh.items[play->bound];
        play->fresh.items[play->bound++] = pod;
    }
    return true;
}

// The controller gives a lone ReplicaSet the new count before it looks at the new template.
static bool rescale(karl_rollout *play) {
    uint32_t replicas = play->template->count;
    delete_pods(play, &play->fresh, (uint32_t)smaller(play->fresh.count, replicas));
    play->ready = play->bound = (uint32_t)smaller(play->bound, replicas);
    bool is_lone = play->fresh.count == 0 && play->old.count > 0;
    KARL_EACH (const karl_id, pod, play->old) {
        is_lone = is_lone && pod_of(play, *pod)->owner == pod_of(play, *play->old.items)->owner;
    }
    if (!is_lone) {
        return true;
    }
    karl_template former = *play->template;
    former.pod = *pod_of(play, *play->old.items);
    former.pod.node = former.pod.node_name = KARL_NO_ID;
    delete_pods(play, &play->old, (uint32_t)smaller(play->old.count, replicas));
    uint32_t before = play->old.count;
    bool is_added = add_pods(play, &former, &play->old, replicas);
    play->old_pending += play->old.count - before;
    return is_added;
}

static bool begin(karl_rollout *play, karl_template *first) {
    karl_state *state = play->sim->state;
    karl_ids pods = {0};
    if (!(play->crowds = KARL_ZEROS(state->arena, uint32_t, state->node_count)) ||
        !karl_workload_pods(state->arena, state->cluster, &play->template->pod, &pods)) {
        return false;
    }
    while (first && pods.count > 0) {
        karl_state_remove_pod(state, pods.items[--pods.count]);
    }
    if (first && !add_pods(play, first, &pods, first->count)) {
        return false;
    }
    KARL_EACH (const karl_id, pod, pods) {
        if (!adopt(play, *pod)) {
            return false;
        }
    }
    bool is_begun = schedule(play) && rescale(play);
    // New pods are numbered after the old ones, even once those have gone.
    play->template->ordinal =
        (uint32_t)(pods.count > play->old.count ? pods.count : play->old.count);
    return is_begun;
}

bool karl_rollout_play(karl_rollout *play, karl_template *first) {
    return begin(play, first) && run(play);
}
