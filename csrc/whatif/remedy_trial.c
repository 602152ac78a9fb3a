#include "whatif/remedy_trial.h"

#include "cluster/change.h"
#include "cluster/owners.h"
#include "sched/ranking.h"
#include "whatif/amendment.h"
#include "whatif/remedy_room.h"

static bool make_changes(const karl_simulation *sim, karl_id id, const karl_remedy *remedy) {
    karl_state *state = sim->state;
    karl_cluster *cluster = sim->cluster;
    karl_pod pod = *karl_state_pod(state, id);
    karl_placement placement = karl_rules_at(cluster, pod.rules)->placement;
    karl_placement_amend(&sim->call->arena, cluster, &remedy->changes, &placement);
    if (!karl_pod_rules_keep(sim->call, cluster, &placement, pod.identity, true, &pod.rules) ||
        !karl_demand_amend(sim->call, cluster, &remedy->changes, &pod.demand)) {
        return false;
    }
    KARL_EACH (const karl_amendment, change, remedy->changes) {
        if (change->kind == KARL_UNCORDON_NODE) {
            karl_node node = cluster->nodes.items[change->which];
            karl_node_cordon(cluster, &node, false);
            karl_state_set_taints(state, change->which, &node);
        } else if (change->kind == KARL_EVICT_POD && change->which != KARL_NO_ID) {
            karl_state_remove_pod(state, change->which);
        }
    }
    karl_state_set_pod(state, id, &pod);
    for (karl_id other = 0; remedy->recreates && other < cluster->pods.count; other++) {
        karl_pod sibling = *karl_state_pod(state, other);
        if (karl_pods_are_siblings(cluster, &sibling, &pod)) {
            sibling.rules = pod.rules;
            karl_state_set_pod(state, other, &sibling);
        }
    }
    return true;
}

// A DaemonSet's pod or a static one comes straight back, and one of the workload's own would be
// Pending in this one's place.
static bool stays_away(const karl_simulation *sim, const karl_pod *other) {
    return !karl_pod_is_daemon(sim->cluster, other) && !karl_pod_is_static(sim->cluster, other) &&
           !karl_pods_are_siblings(sim->cluster, other, &sim->cycle->pod);
}

// Replaces a last change that names no pod with one for each pod that keeps this one off the
// target. An objection names only one pod of a domain, so this asks until none is left.
static bool evict(const karl_simulation *sim, karl_remedy *remedy) {
    karl_state *state = sim->state;
    karl_amendments *changes = &remedy->changes;
    karl_amendment last = changes->items[changes->count - 1];
    if (last.kind != KARL_EVICT_POD || last.which != KARL_NO_ID) {
        return true;
    }
    changes->count--;
    for (size_t seen = SIZE_MAX; seen != state->change_count;) {
        seen = state->change_count;
        const karl_objections *left =
            karl_cycle_objections_to(sim->call, sim->cycle, remedy->target, KARL_EVERY_CAUSE);
        if (!left) {
            return false;
        }
        KARL_EACH (const karl_objection, objection, *left) {
            last.which = objection->pod;
            if (last.which != KARL_NO_ID && !karl_state_pod(state, last.which)->is_deleted &&
                stays_away(sim, karl_state_pod(state, last.which))) {
                karl_state_remove_pod(state, last.which);
                (void)KARL_APPEND(remedy->arena, changes, last);
            }
        }
    }
    return true;
}

static bool try_changes(karl_simulation *sim, karl_id pod, karl_remedy_trial *trial) {
    switch (trial->remedy.changes.items->kind) {
    case KARL_ADD_NODE:
        return karl_try_new_node(sim, pod, trial);
    case KARL_MOVE_POD:
        return karl_try_moves(sim, pod, trial);
    case KARL_RAISE_PRIORITY:
        return karl_try_priority(sim, pod, trial);
    default:
        break;
    }
    bool is_done = make_changes(sim, pod, &trial->remedy) && karl_cycle_begin(sim->cycle, pod) &&
                   evict(sim, &trial->remedy) && karl_cycle_choose(sim->cycle, &trial->node);
    trial->feasible_count = sim->cycle->feasible_count;
    return is_done;
}

bool karl_remedy_try(karl_simulation *sim, karl_id pod, karl_remedy_trial *trial) {
    karl_arena_mark scratch = karl_arena_mark_here(&sim->call->arena);
    karl_state_mark mark = karl_state_mark_here(sim->state);
    trial->node = KARL_NO_ID;
    if (!try_changes(sim, pod, trial) || karl_call_failed(sim->call)) {
        return false;
    }
    karl_state_roll_back(sim->state, mark);
    karl_arena_rewind(&sim->call->arena, scratch);
    return karl_progress_poll(&sim->progress);
}
