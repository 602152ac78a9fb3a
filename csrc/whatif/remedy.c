// Tries a remedy in a cluster of its own.
#include "whatif/remedy.h"

#include "cluster/change.h"

static bool reduce_request(karl_cluster *copy, const karl_amendment *change, karl_pod *pod) {
    karl_demand demand = copy->demands.items[pod->demand];
    KARL_DETACH(copy->store, &demand.requests);
    KARL_EACH (karl_amount, request, demand.requests) {
        request->amount = request->name == change->which ? change->amount : request->amount;
    }
    if (change->which == KARL_SYMBOL_CPU || change->which == KARL_SYMBOL_MEMORY) {
        demand.scored_incoming[change->which == KARL_SYMBOL_MEMORY] = change->amount;
    }
    pod->demand = copy->demands.count;
    return KARL_APPEND(&copy->tables, &copy->demands, demand);
}

static bool make_changes(karl_call *call, karl_cluster *copy, karl_pod *pod,
                         const karl_remedy *remedy) {
    karl_placement placement = copy->rules.items[pod->rules]->placement;
    karl_placement_amend(&call->arena, copy, &remedy->changes, &placement);
    if (!karl_pod_rules_keep(call, copy, &placement, pod->identity, true, &pod->rules)) {
        return false;
    }
    KARL_EACH (const karl_amendment, change, remedy->changes) {
        if (change->kind == KARL_UNCORDON_NODE) {
            karl_node_cordon(copy, &copy->nodes.items[change->which], false);
        } else if (change->kind == KARL_EVICT_POD && change->which != KARL_NO_ID) {
            karl_cluster_remove_pod(copy, change->which);
        } else if (change->kind == KARL_REDUCE_REQUEST && !reduce_request(copy, change, pod)) {
            return false;
        }
    }
    for (uint32_t i = 0; remedy->recreates && i < copy->pods.count; i++) {
        if (karl_pods_are_siblings(copy, &copy->pods.items[i], pod)) {
            copy->pods.items[i].rules = pod->rules;
        }
    }
    return karl_cluster_seal(copy);
}

// Replaces a last change that names no pod with one for each pod that keeps this one off the
// target. An objection names only one pod of a domain, so this asks until none is left.
static bool evict(karl_whatif *ask, karl_state *trial, karl_id pod, karl_remedy *remedy) {
    karl_amendments *changes = &remedy->changes;
    karl_amendment last = changes->items[changes->count - 1];
    if (last.kind != KARL_EVICT_POD || last.which != KARL_NO_ID) {
        return true;
    }
    changes->count--;
    for (size_t seen = SIZE_MAX; seen != trial->change_count;) {
        seen = trial->change_count;
        karl_fit *fit = karl_fit_pod(trial, karl_state_pod(trial, pod));
        const karl_objections *left =
            fit ? karl_fit_objections_to(ask->call, fit, remedy->target, NULL) : NULL;
        if (!left) {
            return false;
        }
        KARL_EACH (const karl_objection, objection, *left) {
            last.which = objection->pod;
            if (last.which != KARL_NO_ID && !karl_state_pod(trial, last.which)->is_deleted) {
                karl_state_remove_pod(trial, last.which);
                (void)KARL_APPEND(ask->state->arena, changes, last);
            }
        }
    }
    return !karl_state_exhausted(ask->state);
}

bool karl_remedy_try(karl_whatif *ask, karl_id pod, karl_remedy *remedy) {
    karl_call *call = ask->call;
    karl_arena_mark mark = karl_arena_mark_here(&call->arena);
    karl_cluster *copy = karl_cluster_copy(call, ask->state->cluster);
    if (!copy || !make_changes(call, copy, &copy->pods.items[pod], remedy)) {
        return false;
    }
    karl_state *trial = karl_state_new(call, copy);
    if (!trial || !evict(ask, trial, pod, remedy)) {
        return false;
    }
    karl_fit *fit = karl_fit_pod(trial, karl_state_pod(trial, pod));
    if (!fit || !karl_fit_choose(fit, &remedy->node) || karl_call_failed(call)) {
        return false;
    }
    remedy->feasible_count = fit->feasible_count;
    karl_arena_rewind(&call->arena, mark);
    return karl_progress_poll(&ask->progress);
}
