#include "whatif/remedy_room.h"

#include "cluster/node_copy.h"
#include "cluster/owners.h"
#include "cluster/policies.h"
#include "control/daemons.h"
#include "control/pods.h"
#include "control/quota.h"
#include "sched/budgets.h"
#include "sched/ranking.h"
#include "whatif/amendment.h"

// A state can't gain nodes, so this works on a copy, which goes with the call's scratch memory.
bool karl_try_new_node(karl_simulation *sim, karl_id pod, karl_remedy_trial *trial) {
    karl_call *call = sim->call;
    karl_id model = trial->remedy.target;
    karl_cluster *copy = karl_cluster_copy(call, sim->cluster);
    karl_daemons daemons;
    uint32_t number = 0;
    karl_id name = KARL_NO_ID;
    if (!copy || !karl_daemons_find(call, copy, &daemons) ||
        !karl_cluster_copy_node(call, copy, copy->nodes.items[model].name, &number, &name) ||
        !karl_cluster_seal(copy)) {
        return false;
    }
    karl_simulation *grown = karl_simulation_new(call, copy);
    karl_id added = karl_directory_find(&copy->node_directory, name);
    karl_id chosen = KARL_NO_ID;
    if (!grown || !karl_daemons_start(grown, &daemons, &(karl_ids){&added, 1, 1}) ||
        !karl_cycle_begin(grown->cycle, pod) || !karl_cycle_choose(grown->cycle, &chosen)) {
        return false;
    }
    if (chosen == added) {
        trial->node = model;
        trial->new_node = karl_arena_copy(trial->remedy.arena, karl_symbol_text(copy, name));
        trial->feasible_count = grown->cycle->feasible_count;
    }
    return !karl_state_exhausted(grown->state);
}

// A Job would lose its work, and what other controllers do with an evicted pod is unknown.
static bool is_replica(const karl_cluster *cluster, const karl_pod *pod) {
    static const karl_str KINDS[] = {KARL_STR_INIT("Deployment/"), KARL_STR_INIT("ReplicaSet/"),
                                     KARL_STR_INIT("StatefulSet/"),
                                     KARL_STR_INIT("ReplicationController/")};
    bool is_of_kind = false;
    for (size_t i = 0; i < KARL_COUNT(KINDS); i++) {
        is_of_kind |= karl_pod_is_of_kind(cluster, pod, KINDS[i]);
    }
    return is_of_kind && !pod->is_terminating;
}

// The API server evicts no pod that has two budgets.
static bool budgets_allow(karl_state *state, karl_budget_index *index, const karl_pod *pod) {
    karl_ids budgets = {0};
    karl_find_budgets(state, index, karl_identity_at(state->cluster, pod->identity), &budgets);
    if (budgets.count != 1) {
        return budgets.count == 0;
    }
    const karl_budget *budget = karl_object_at(state->cluster, *budgets.items)->record;
    return budget->disruptions_allowed > 0;
}

static bool surely_fits_elsewhere(karl_simulation *sim, karl_id pod, bool *fits) {
    karl_id node = karl_state_pod(sim->state, pod)->node;
    karl_state_mark mark = karl_state_mark_here(sim->state);
    karl_reset_pod(sim->state, pod);
    if (!karl_cycle_begin(sim->cycle, pod)) {
        return false;
    }
    karl_cycle_filter(sim->cycle);
    *fits = sim->cycle->feasible_count > (karl_bits_has(sim->cycle->feasible_set, node) ? 1 : 0) &&
            !(karl_simulation_notes(sim) & KARL_NOTES_THAT_HOLD_BACK);
    karl_state_roll_back(sim->state, mark);
    return true;
}

static bool list_movable(karl_simulation *sim, karl_id node, karl_ids *pods) {
    karl_budget_index budgets = {0};
    if (!karl_state_pods_on(sim->state, node, &sim->call->arena, pods)) {
        return false;
    }
    uint32_t kept = 0;
    KARL_EACH (const karl_id, id, *pods) {
        const karl_pod *pod = karl_state_pod(sim->state, *id);
        bool is_movable = is_replica(sim->cluster, pod) && budgets_allow(sim->state, &budgets, pod);
        if (is_movable && !surely_fits_elsewhere(sim, *id, &is_movable)) {
            return false;
        }
        pods->items[kept] = *id;
        kept += is_movable;
    }
    pods->count = kept;
    return true;
}

static bool fits_without(karl_simulation *sim, karl_id node, const karl_id *pods, uint32_t count) {
    karl_state_mark mark = karl_state_mark_here(sim->state);
    for (uint32_t i = 0; i < count; i++) {
        karl_state_unbind(sim->state, pods[i]);
    }
    bool fits = !karl_cycle_first_failure(sim->cycle, node);
    karl_state_roll_back(sim->state, mark);
    return fits;
}

// Keeps one pod if one is enough, and else only those that are needed. None if all are too few.
static void keep_needed(karl_simulation *sim, karl_id node, karl_ids *pods) {
    if (!fits_without(sim, node, pods->items, pods->count)) {
        pods->count = 0;
    }
    KARL_EACH (karl_id, pod, *pods) {
        if (fits_without(sim, node, pod, 1)) {
            *pods = (karl_ids){pod, 1, 1};
            return;
        }
    }
    for (uint32_t i = pods->count; i-- > 0;) {
        karl_id spared = pods->items[i];
        pods->items[i] = pods->items[pods->count - 1];
        pods->items[pods->count - 1] = spared;
        pods->count -= fits_without(sim, node, pods->items, pods->count - 1);
    }
}

// The replacements compete with the pod for the room, and with each other.
static bool play_moves(karl_simulation *sim, karl_id pod, const karl_ids *movers,
                       uint32_t *feasible_count) {
    bool is_queued = karl_enqueue_again(sim, pod);
    KARL_EACH (const karl_id, mover, *movers) {
        karl_reset_pod(sim->state, *mover);
        is_queued = is_queued && karl_enqueue_again(sim, *mover);
    }
    if (!is_queued || !karl_cycle_begin(sim->cycle, pod)) {
        return false;
    }
    karl_cycle_filter(sim->cycle);
    *feasible_count = sim->cycle->feasible_count;
    return karl_run_queue(sim);
}

bool karl_try_moves(karl_simulation *sim, karl_id pod, karl_remedy_trial *trial) {
    karl_remedy *remedy = &trial->remedy;
    karl_ids movers = {0};
    if (!list_movable(sim, remedy->target, &movers) || !karl_cycle_begin(sim->cycle, pod)) {
        return false;
    }
    karl_cycle_filter(sim->cycle);
    keep_needed(sim, remedy->target, &movers);
    uint32_t victim_count = sim->victims.count;
    if (movers.count > 0 && !play_moves(sim, pod, &movers, &trial->feasible_count)) {
        return false;
    }
    bool all_run = sim->victims.count == victim_count;
    sim->victims.count = victim_count;
    remedy->changes.count = 0;
    KARL_EACH (const karl_id, mover, movers) {
        karl_amendment move = {KARL_MOVE_POD, *mover,
                               .to = karl_state_pod(sim->state, *mover)->node};
        all_run = all_run && move.to != KARL_NO_ID && move.to != remedy->target &&
                  KARL_APPEND(remedy->arena, &remedy->changes, move);
    }
    trial->node = all_run ? karl_state_pod(sim->state, pod)->node : KARL_NO_ID;
    return true;
}

bool karl_try_priority(karl_simulation *sim, karl_id pod, karl_remedy_trial *trial) {
    karl_amendment *change = trial->remedy.changes.items;
    karl_pod raised = *karl_state_pod(sim->state, pod);
    karl_buffer refusal = karl_buffer_in(&sim->call->arena);
    karl_preemption preemption = {.node = KARL_NO_ID};
    karl_state_remove_pod(sim->state, pod); // so that a quota counts it once
    if (!karl_demand_amend(sim->call, sim->cluster, &trial->remedy.changes, &raised.demand) ||
        !karl_check_pod_quotas(sim, &raised, &refusal)) {
        return false;
    }
    karl_state_set_pod(sim->state, pod, &raised);
    if (!karl_cycle_begin(sim->cycle, pod)) {
        return false;
    }
    karl_cycle_filter(sim->cycle);
    if (refusal.size == 0 && !karl_cycle_post_filter(sim->cycle, &preemption)) {
        return false;
    }
    change->victims = preemption.victims;
    KARL_DETACH(trial->remedy.arena, &change->victims);
    trial->node = preemption.node;
    trial->feasible_count = 1;
    return true;
}
