// A state can't gain nodes, so each trial has a copy of the cluster.
#include "whatif/growth.h"

#include "cluster/node_copy.h"
#include "cluster/owners.h"
#include "control/pods.h"

static bool add_nodes(const karl_growth *growth, const uint32_t *counts, karl_cluster *cluster,
                      karl_growth_trial *trial, karl_ids *nodes) {
    karl_call *call = growth->base->call;
    for (karl_id pool = 0; pool < growth->pools.count; pool++) {
        for (uint32_t i = 0, number = 0; i < counts[pool]; i++) {
            karl_id name = KARL_NO_ID;
            if (!karl_cluster_copy_node(call, cluster, growth->pools.items[pool].model, &number,
                                        &name) ||
                !KARL_APPEND(&call->arena, nodes, name) ||
                !KARL_APPEND(&call->arena, &trial->nodes, ((karl_new_node){.pool = pool}))) {
                return false;
            }
        }
    }
    if (!karl_cluster_seal(cluster)) {
        return false;
    }
    for (uint32_t i = 0; i < nodes->count; i++) {
        nodes->items[i] = karl_directory_find(&cluster->node_directory, nodes->items[i]);
        trial->nodes.items[i].index = nodes->items[i];
    }
    return true;
}

// Those too that karl can't tell about: they need room like any other, and leave a doubt.
static bool enqueue_waiting(karl_simulation *sim) {
    karl_ids pods = {0};
    bool is_queued = karl_state_list_pending(sim->state, sim->state->arena, &pods) &&
                     karl_sort_oldest_first(sim->state, pods.items, 0, pods.count);
    KARL_EACH (const karl_id, pod, pods) {
        is_queued = is_queued && karl_enqueue(sim, *pod);
    }
    return is_queued;
}

// A controller makes no more pods while it waits for one.
static uint32_t count_unmade(const karl_applied *applied) {
    uint32_t unmade = 0;
    KARL_EACH (const karl_rollout, rollout, applied->rollouts) {
        uint32_t left =
            rollout->old.count < rollout->lasting ? rollout->old.count : rollout->lasting;
        uint32_t made = rollout->fresh.count + left;
        unmade += rollout->template.count > made && !rollout->template.refusal.data
                      ? rollout->template.count - made
                      : 0;
    }
    return unmade;
}

// Sets the bits of victims that are there to make way. Counts those that nothing makes again.
static void count_victims(karl_growth_trial *trial, karl_bits excused) {
    const karl_simulation *sim = trial->sim;
    KARL_EACH (const karl_victim, victim, sim->victims) {
        const karl_pod *pod = karl_state_pod(sim->state, victim->pod);
        bool is_filler = karl_is_filler(sim, victim);
        karl_bits_put(excused, victim->pod, is_filler);
        trial->shortfall.others += !is_filler && pod->is_deleted;
    }
}

static bool count_shortfall(karl_growth_trial *trial) {
    const karl_cluster *cluster = trial->sim->cluster;
    karl_arena *arena = trial->sim->state->arena;
    karl_bits excused = KARL_ZEROS(arena, uint64_t, karl_bits_chunks(cluster->pods.count));
    karl_directory places = {0}; // in the trial's `nodes`, by name
    for (karl_id i = 0; i < trial->nodes.count; i++) {
        karl_directory_put(&trial->sim->state->pager, &places,
                           cluster->nodes.items[trial->nodes.items[i].index].name, i);
    }
    if (arena->exhausted) {
        return false;
    }
    trial->shortfall.others = count_unmade(trial->applied);
    count_victims(trial, excused);
    for (karl_id id = 0; id < cluster->pods.count; id++) {
        const karl_pod *pod = karl_pod_at(cluster, id);
        karl_id host = karl_directory_find(&places, pod->node_name);
        karl_id owed = karl_directory_find(&places, pod->daemon_node);
        if (host != KARL_NO_ID) {
            trial->nodes.items[host].pod_count +=
                owed == KARL_NO_ID && !karl_pod_is_static(cluster, pod);
        } else if (!karl_pod_is_pending(pod) || karl_bits_has(excused, id)) {
            continue;
        } else if (owed != KARL_NO_ID) {
            trial->nodes.items[owed].strands_daemon = true;
            trial->shortfall.daemons++;
        } else {
            trial->shortfall.others++;
            (void)KARL_APPEND(arena, &trial->waiting, id);
        }
    }
    return !karl_state_exhausted(trial->sim->state);
}

bool karl_growth_try(const karl_growth *growth, const uint32_t *counts, karl_growth_trial *trial) {
    karl_simulation *base = growth->base;
    karl_call *call = base->call;
    karl_cluster *cluster = karl_cluster_copy(call, base->cluster);
    karl_ids nodes = {0};
    *trial = (karl_growth_trial){0};
    if (!cluster || !add_nodes(growth, counts, cluster, trial, &nodes) ||
        !(trial->sim = karl_simulation_new(call, cluster))) {
        return false;
    }
    karl_simulation *sim = trial->sim;
    sim->progress = base->progress;
    sim->doubts = base->doubts;
    sim->state->random = base->state->random;
    bool is_done = karl_daemons_start(sim, &growth->daemons, &nodes) && enqueue_waiting(sim) &&
                   (trial->applied = karl_apply_templates(sim, &growth->templates, false)) &&
                   count_shortfall(trial) && karl_progress_poll(&sim->progress);
    base->progress = sim->progress;
    base->progress.total = 0; // there is no telling how many trials it takes
    return is_done;
}

karl_id karl_growth_spare(const karl_growth_trial *trial, karl_id pool) {
    for (karl_id i = 0; i < trial->nodes.count; i++) {
        if (trial->nodes.items[i].pool == pool && trial->nodes.items[i].pod_count == 0) {
            return i;
        }
    }
    return KARL_NO_ID;
}
