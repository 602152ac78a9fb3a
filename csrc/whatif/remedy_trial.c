#include "whatif/remedy_trial.h"

#include "cluster/change.h"
#include "cluster/demand.h"
#include "cluster/owners.h"
#include "sched/ranking.h"
#include "whatif/amendment.h"

static bool reduce_request(const karl_simulation *sim, const karl_amendment *change,
                           karl_pod *pod) {
    karl_demand demand = *karl_demand_of(sim->cluster, pod);
    KARL_DETACH(&sim->call->arena, &demand.requests);
    KARL_EACH (karl_amount, request, demand.requests) {
        request->amount = request->name == change->which ? change->amount : request->amount;
    }
    if (change->which == KARL_SYMBOL_CPU || change->which == KARL_SYMBOL_MEMORY) {
        demand.scored_incoming[change->which == KARL_SYMBOL_MEMORY] = change->amount;
    }
    return karl_demand_keep(sim->call, sim->cluster, &demand, &pod->demand);
}

static bool make_changes(const karl_simulation *sim, karl_id id, const karl_remedy *remedy) {
    karl_state *state = sim->state;
    karl_cluster *cluster = sim->cluster;
    karl_pod pod = *karl_state_pod(state, id);
    karl_placement placement = cluster->rules.items[pod.rules]->placement;
    karl_placement_amend(&sim->call->arena, cluster, &remedy->changes, &placement);
    if (!karl_pod_rules_keep(sim->call, cluster, &placement, pod.identity, true, &pod.rules)) {
        return false;
    }
    KARL_EACH (const karl_amendment, change, remedy->changes) {
        if (change->kind == KARL_UNCORDON_NODE) {
            karl_node node = cluster->nodes.items[change->which];
            karl_node_cordon(cluster, &node, false);
            karl_state_set_taints(state, change->which, &node);
        } else if (change->kind == KARL_EVICT_POD && change->which != KARL_NO_ID) {
            karl_state_remove_pod(state, change->which);
        } else if (change->kind == KARL_REDUCE_REQUEST && !reduce_request(sim, change, &pod)) {
            return false;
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
            if (last.which != KARL_NO_ID && !karl_state_pod(state, last.which)->is_deleted) {
                karl_state_remove_pod(state, last.which);
                (void)KARL_APPEND(remedy->arena, changes, last);
            }
        }
    }
    return true;
}

bool karl_remedy_try(karl_simulation *sim, karl_id pod, karl_remedy_trial *trial) {
    karl_arena_mark scratch = karl_arena_mark_here(&sim->call->arena);
    karl_state_mark mark = karl_state_mark_here(sim->state);
    if (!make_changes(sim, pod, &trial->remedy) || !karl_cycle_begin(sim->cycle, pod) ||
        !evict(sim, &trial->remedy) || !karl_cycle_choose(sim->cycle, &trial->node) ||
        karl_call_failed(sim->call)) {
        return false;
    }
    trial->feasible_count = sim->cycle->feasible_count;
    karl_state_roll_back(sim->state, mark);
    karl_arena_rewind(&sim->call->arena, scratch);
    return karl_progress_poll(&sim->progress);
}
