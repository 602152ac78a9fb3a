#include "control/drain.h"

#include "cluster/change.h"
#include "cluster/owners.h"
#include "cluster/workloads.h"
#include "control/claims.h"
#include "control/eviction.h"
#include "control/migration.h"
#include "control/pods.h"
#include "control/quota.h"

bool karl_is_displaced(const karl_cluster *cluster, const karl_pod *pod) {
    return !pod->is_terminating && !karl_pod_is_daemon(cluster, pod) &&
           !karl_pod_is_static(cluster, pod);
}

// A loss can free a pod only where nothing but rules about pods keeps it off a node.
static bool may_be_freed(karl_cycle *cycle) {
    karl_checks checks = karl_cycle_checks(cycle);
    uint32_t chunks = cycle->state->chunks;
    karl_bits open = cycle->spare[0];
    karl_bits_copy(open, cycle->state->present, chunks);
    for (uint32_t i = 0; i < checks.count; i++) {
        karl_cause cause = checks.items[i]->type->cause;
        if (cause != KARL_CAUSE_POD_RULE && cause != KARL_CAUSE_OTHERS_RULE) {
            karl_bits_remove(open, checks.items[i]->rejected, chunks);
        }
    }
    return karl_bits_next(open, open, chunks, 0) != KARL_NO_ID;
}

// The scheduler takes moments, so Pending pods that can get a node have one before any is lost.
bool karl_drainer_begin(karl_drainer *drainer) {
    karl_simulation *sim = drainer->sim;
    karl_state *state = sim->state;
    karl_simulation before = *sim;
    karl_ids pending = {0};
    drainer->down = KARL_NEW(state->arena, uint64_t, state->chunks);
    if (!drainer->down || (!drainer->crashes && !karl_budgets_begin(sim)) ||
        !karl_enqueue_pending(sim, &pending) || !karl_run_queue(sim)) {
        return false;
    }
    KARL_EACH (const karl_id, id, pending) {
        if (karl_state_pod(state, *id)->node != KARL_NO_ID) {
            (void)KARL_APPEND(state->arena, &drainer->newcomers, *id);
        } else if (karl_cycle_begin(sim->cycle, *id) && !karl_is_held_back(sim) &&
                   (drainer->returns_nodes || may_be_freed(sim->cycle))) {
            (void)KARL_APPEND(state->arena, &drainer->contenders, *id);
        }
    }
    drainer->newcomers.count =
        karl_ids_sort_distinct(drainer->newcomers.items, drainer->newcomers.count);
    sim->doubts = before.doubts;
    sim->victims.count = before.victims.count;
    return !karl_state_exhausted(state);
}

static void take_down(karl_drainer *drainer, karl_id id) {
    karl_state *state = drainer->sim->state;
    karl_node node = state->cluster->nodes.items[id];
    if (drainer->crashes) {
        karl_node_put_taint(
            state->cluster, &node,
            (karl_taint){KARL_SYMBOL_UNREACHABLE, KARL_SYMBOL_EMPTY, KARL_NAME_NO_SCHEDULE});
        karl_node_put_taint(
            state->cluster, &node,
            (karl_taint){KARL_SYMBOL_UNREACHABLE, KARL_SYMBOL_EMPTY, KARL_NAME_NO_EXECUTE});
    } else {
        karl_node_cordon(state->cluster, &node, true);
    }
    karl_state_set_taints(state, id, &node);
}

static bool list_moves(karl_drainer *drainer, const karl_ids *nodes, karl_moves *moves) {
    karl_state *state = drainer->sim->state;
    karl_ids *pods = &drainer->pods;
    pods->count = drainer->waiting.count = drainer->held.count = drainer->ghosts.count = 0;
    drainer->former_nodes.count = drainer->setbacks.count = drainer->failures.count = 0;
    drainer->unsettled.count = 0;
    drainer->jobs = (karl_intern){0};
    karl_bits_fill(drainer->down, false, state->chunks);
    drainer->sim->evacuating = drainer->down;
    KARL_EACH (const karl_id, node, *nodes) {
        karl_bits_put(drainer->down, *node, true);
        (void)KARL_APPEND(state->arena, &drainer->former_nodes, state->cluster->nodes.items[*node]);
        karl_state_pods_on(state, *node, state->arena, pods);
    }
    if (karl_state_exhausted(state) || !karl_pods_group(state, pods)) {
        return false;
    }
    KARL_EACH (const karl_id, id, *pods) {
        const karl_pod *pod = karl_state_pod(state, *id);
        karl_move move = {*id,        pod->node,  KARL_NO_ID,
                          KARL_NO_ID, KARL_NO_ID, .outcome = KARL_MOVED};
        if (karl_is_displaced(state->cluster, pod) && karl_ids_have(&drainer->newcomers, *id)) {
            karl_reset_pod(state, *id); // it did not run, so the loss is not judged by it
            (void)(KARL_APPEND(state->arena, &drainer->unsettled, move) &&
                   karl_enqueue_again(drainer->sim, *id));
        } else if (karl_is_displaced(state->cluster, pod) &&
                   !(KARL_APPEND(state->arena, &drainer->waiting, moves->count) &&
                     KARL_APPEND(state->arena, moves, move))) {
            return false;
        }
    }
    return true;
}

// Whether the loss of the pod makes its Job give up.
static bool spends_last_retry(karl_drainer *drainer, const karl_pod *pod) {
    const karl_cluster *cluster = drainer->sim->cluster;
    karl_arena *arena = drainer->sim->state->arena;
    if (!karl_pod_is_of_kind(cluster, pod, KARL_STR("Job/"))) {
        return false;
    }
    const karl_stored_workload *stored = karl_workload_of(cluster, pod);
    karl_id key[] = {karl_namespace_of(cluster, pod), pod->workload};
    karl_id job =
        karl_intern_keep(arena, &drainer->jobs, arena, (karl_str){(const char *)key, sizeof key});
    return job != KARL_NO_ID &&
           (job < drainer->failures.count || KARL_APPEND(arena, &drainer->failures, 0)) &&
           (long long)++drainer->failures.items[job] >
               (stored ? stored->retries : KARL_DEFAULT_BACKOFF_LIMIT);
}

static void end_move(karl_move *move, karl_outcome outcome, karl_str message) {
    move->outcome = outcome;
    move->message = message;
}

// A quota that is overdrawn refuses even a pod that replaces one.
static bool admit_replacement(karl_simulation *sim, karl_move *move) {
    karl_pod pod = *karl_state_pod(sim->state, move->pod);
    if (karl_first_object(sim->cluster, KARL_RESOURCE_QUOTA,
                          karl_namespace_of(sim->cluster, &pod)) == KARL_NO_ID) {
        return true;
    }
    karl_buffer refusal = karl_buffer_in(sim->state->arena);
    karl_state_remove_pod(sim->state, move->pod);
    if (!karl_check_pod_quotas(sim, &pod, &refusal)) {
        return false;
    }
    if (refusal.size > 0) {
        end_move(move, KARL_PENDING, karl_buffer_str(&refusal));
    } else {
        karl_state_set_pod(sim->state, move->pod, &pod);
    }
    return true;
}

// The one place where a pod leaves its node. Its replacement is queued, or held for its turn.
static bool leave(karl_drainer *drainer, karl_moves *moves, uint32_t place) {
    karl_simulation *sim = drainer->sim;
    karl_move *move = &moves->items[place];
    karl_pod pod = *karl_state_pod(sim->state, move->pod);
    const karl_stored_workload *stored = karl_workload_of(sim->cluster, &pod);
    sim->evacuated_count++;
    if (spends_last_retry(drainer, &pod)) {
        end_move(
            move, KARL_LOST,
            KARL_STR("its Job runs out of retries (backoffLimit or podFailurePolicy), and fails"));
        karl_release_claims(sim->state, &pod);
        karl_state_remove_pod(sim->state, move->pod);
        return true;
    }
    bool is_vm = karl_pod_is_vm(sim->cluster, &pod);
    if (is_vm) {
        karl_doubt_restart(sim, move->pod, drainer->crashes);
    }
    if (!karl_delete_pod(sim->state, move->pod)) {
        if (is_vm) {
            end_move(move, KARL_LOST, KARL_STR("the VM has no run strategy that starts it again"));
        }
        return true;
    }
    if (stored && stored->node_name != KARL_NO_ID) {
        pod = *karl_state_pod(sim->state, move->pod);
        pod.wanted_node = stored->node_name;
        karl_state_set_pod(sim->state, move->pod, &pod);
    }
    if (!admit_replacement(sim, move)) {
        return false;
    }
    return move->outcome != KARL_MOVED ||
           (stored && stored->is_ordered ? KARL_APPEND(sim->state->arena, &drainer->held, place)
                                         : karl_enqueue_again(sim, move->pod));
}

// The pod of a lower ordinal that an ordered StatefulSet is waiting for, or KARL_NO_ID.
static karl_id find_laggard(const karl_drainer *drainer, karl_id pod) {
    karl_state *state = drainer->sim->state;
    karl_arena_mark mark = karl_arena_mark_here(state->arena);
    karl_buffer name = karl_buffer_in(state->arena);
    karl_str stem;
    karl_id lower = pod;
    for (long long ordinal = karl_pod_ordinal(state->cluster, pod, &stem); lower != KARL_NO_ID;) {
        name.size = 0;
        karl_buffer_printf(&name, "%.*s%lld", KARL_STR_ARGS(stem), --ordinal);
        lower = karl_cluster_find_pod(state->cluster, karl_buffer_str(&name));
        const karl_pod *other = lower == KARL_NO_ID ? NULL : karl_state_pod(state, lower);
        if (other &&
            (other->node_name == KARL_NO_ID || other->is_unready || other->is_terminating)) {
            break;
        }
    }
    karl_arena_rewind(state->arena, mark);
    return lower;
}

// Schedules, and lets each StatefulSet make its next pod, until nothing moves.
static bool settle(karl_drainer *drainer, const karl_moves *moves) {
    for (uint32_t before = UINT32_MAX; before != drainer->held.count;) {
        if (!karl_run_queue_again(drainer->sim, &drainer->setbacks)) {
            return false;
        }
        before = drainer->held.count;
        drainer->held.count = 0;
        for (uint32_t i = 0; i < before; i++) {
            karl_id pod = moves->items[drainer->held.items[i]].pod;
            if (find_laggard(drainer, pod) != KARL_NO_ID) {
                drainer->held.items[drainer->held.count++] = drainer->held.items[i];
            } else if (!karl_enqueue_again(drainer->sim, pod)) {
                return false;
            }
        }
    }
    return true;
}

// KubeVirt answers for a VM before any budget is asked. Sets `*stays` if the eviction is refused.
static bool evict_one(karl_drainer *drainer, karl_moves *moves, uint32_t place, karl_doubts *of_vms,
                      bool *stays) {
    karl_simulation *sim = drainer->sim;
    karl_move *move = &moves->items[place];
    karl_vm_eviction vm = {.outcome = KARL_VM_SHUT_DOWN};
    if (karl_pod_is_vm(sim->cluster, karl_state_pod(sim->state, move->pod)) &&
        !karl_evict_vm(sim, move->pod, &vm)) {
        return false;
    }
    move->message = vm.message;
    karl_doubts_merge(of_vms, &vm.doubts);
    if (vm.outcome != KARL_VM_SHUT_DOWN) {
        *stays = vm.outcome == KARL_VM_BLOCKED;
        return true;
    }
    *stays =
        karl_ask_budgets(sim, karl_state_pod(sim->state, move->pod), false).budget != KARL_NO_ID;
    return *stays || leave(drainer, moves, place);
}

// Whether the scheduler comes round between two evictions. A round tries all the pods that wait, so
// it takes longer the more there are.
static bool is_scheduler_due(const karl_drainer *drainer) {
    enum { BEST_ODDS = 4 };
    uint32_t waiting = drainer->setbacks.count + drainer->held.count;
    return karl_race_chance(drainer->sim, waiting < BEST_ODDS ? BEST_ODDS : waiting);
}

// kubectl asks for all evictions at once, and again for those that are refused.
static bool evict(karl_drainer *drainer, karl_moves *moves) {
    karl_simulation *sim = drainer->sim;
    karl_ids *waiting = &drainer->waiting;
    karl_doubts of_vms = {0}; // that were blocked in the last round
    for (uint32_t before = UINT32_MAX; waiting->count > 0 && before != waiting->count;) {
        karl_race_shuffle(sim, waiting);
        before = waiting->count;
        waiting->count = 0;
        of_vms = (karl_doubts){0};
        for (uint32_t i = 0; i < before; i++) {
            uint32_t place = waiting->items[i];
            bool stays = false;
            if (!evict_one(drainer, moves, place, &of_vms, &stays) ||
                (!stays && is_scheduler_due(drainer) && !settle(drainer, moves))) {
                return false;
            }
            if (stays) {
                waiting->items[waiting->count++] = place;
            }
        }
        if (!settle(drainer, moves)) {
            return false;
        }
    }
    karl_doubts_merge(&sim->doubts, &of_vms);
    KARL_EACH (const karl_id, place, *waiting) {
        karl_move *move = &moves->items[*place];
        karl_eviction_refusal refusal =
            move->message.data ? (karl_eviction_refusal){KARL_NO_ID, move->message}
                               : karl_ask_budgets(sim, karl_state_pod(sim->state, move->pod), true);
        end_move(move, KARL_BLOCKED, refusal.message);
        move->budget = refusal.budget;
    }
    return true;
}

static bool outlasts_its_node(const karl_cluster *cluster, const karl_pod *pod) {
    static const karl_taint DEATH = {KARL_SYMBOL_UNREACHABLE, KARL_SYMBOL_EMPTY,
                                     KARL_NAME_NO_EXECUTE};
    const karl_pod_rules *rules = karl_rules_at(cluster, pod->rules);
    karl_id toleration = karl_find_toleration(rules, &DEATH);
    return toleration != KARL_NO_ID &&
           !rules->placement.tolerations.items[toleration].seconds.origin;
}

// With no kubelet to finish it off, the old pod stays, terminating, and its rules still count.
static bool add_ghost(karl_drainer *drainer, karl_id id) {
    karl_simulation *sim = drainer->sim;
    karl_pod ghost = *karl_state_pod(sim->state, id);
    karl_buffer name = karl_buffer_in(sim->state->arena);
    karl_buffer_printf(&name, "%.*s~old", KARL_STR_ARGS(karl_pod_full_name(sim->cluster, id)));
    ghost.is_terminating = true;
    ghost.mounts = 0; // volumes are detached by force
    return karl_state_add_pod(sim->call, sim->state, karl_buffer_str(&name), &ghost, &id) &&
           KARL_APPEND(sim->state->arena, &drainer->ghosts, id);
}

static bool crash(karl_drainer *drainer, karl_moves *moves) {
    karl_state *state = drainer->sim->state;
    karl_race_shuffle(drainer->sim, &drainer->waiting);
    KARL_EACH (const karl_id, place, drainer->waiting) {
        karl_move *move = &moves->items[*place];
        karl_pod pod = *karl_state_pod(state, move->pod);
        bool is_vm = karl_pod_is_vm(state->cluster, &pod);
        bool stays = !drainer->deletes && karl_pod_is_replaced(state->cluster, &pod) &&
                     (!is_vm || karl_vm_restarts(karl_instance_of(state->cluster, move->pod)));
        if (stays && outlasts_its_node(state->cluster, &pod)) {
            end_move(move, KARL_PENDING,
                     KARL_STR("it tolerates a dead node for ever, so nothing replaces it"));
        } else if (stays &&
                   (is_vm || karl_pod_is_of_kind(state->cluster, &pod, KARL_STR("StatefulSet/")))) {
            end_move(
                move, KARL_PENDING,
                is_vm ? KARL_STR(
                            "the VM does not start again until the dead node is fenced or deleted")
                      : KARL_STR(
                            "its StatefulSet does not replace it until the dead node is deleted"));
            pod.is_terminating = true;
            karl_state_set_pod(state, move->pod, &pod);
        } else if ((stays && !add_ghost(drainer, move->pod)) || !leave(drainer, moves, *place)) {
            return false;
        }
    }
    drainer->waiting.count = 0;
    return settle(drainer, moves);
}

static void set_present(karl_drainer *drainer, const karl_ids *nodes, bool are_present) {
    KARL_EACH (const karl_id, node, *nodes) {
        karl_state_set_present(drainer->sim->state, *node, are_present);
    }
    drainer->sim->freed_count++;
}

// The scheduler has no say in these outcomes.
static void end_other_moves(const karl_drainer *drainer, karl_moves *moves) {
    karl_state *state = drainer->sim->state;
    KARL_EACH (const karl_id, place, drainer->held) {
        karl_move *move = &moves->items[*place];
        karl_id laggard = find_laggard(drainer, move->pod);
        karl_buffer text = karl_buffer_in(state->arena);
        karl_buffer_printf(&text, "its StatefulSet does not make it again until %.*s is ready",
                           KARL_STR_ARGS(karl_pod_name(
                               state->cluster, laggard == KARL_NO_ID ? move->pod : laggard)));
        end_move(move, KARL_PENDING, karl_buffer_str(&text));
    }
    KARL_EACH (karl_move, move, *moves) {
        const karl_pod *pod = karl_state_pod(state, move->pod);
        if (move->outcome == KARL_MOVED && pod->node != KARL_NO_ID &&
            karl_bits_has(drainer->down, pod->node)) {
            end_move(
                move, KARL_PENDING,
                pod->wanted_node != KARL_NO_ID
                    ? KARL_STR("its template has a nodeName, so it comes back to the lost node")
                : drainer->crashes
                    ? KARL_STR("it tolerates a dead node, so it is sent to one")
                    : KARL_STR("it tolerates a cordon, so it is sent to a lost node"));
        }
    }
}

// Nodes are deleted once they are drained. Where no budget or VM could stop that, they may as well
// go first.
bool karl_drain_nodes(karl_drainer *drainer, const karl_ids *nodes, karl_moves *moves) {
    karl_simulation *sim = drainer->sim;
    if (!list_moves(drainer, nodes, moves)) {
        return false;
    }
    if (!drainer->crashes && moves->count > 0 &&
        sim->cluster->unlisted_types >> KARL_POD_DISRUPTION_BUDGET & 1) {
        sim->doubts.against |= KARL_NOTE_UNLISTED_KIND;
    }
    bool go_first = drainer->deletes;
    for (uint32_t i = 0; go_first && i < moves->count; i++) {
        const karl_pod *pod = karl_state_pod(sim->state, moves->items[i].pod);
        go_first = karl_budgets_of(sim, pod).count == 0 &&
                   (drainer->crashes || !karl_pod_is_vm(sim->cluster, pod));
    }
    if (go_first) {
        set_present(drainer, nodes, false);
    }
    for (uint32_t i = 0; !go_first && i < nodes->count; i++) {
        take_down(drainer, nodes->items[i]);
    }
    KARL_EACH (const karl_id, pod, drainer->contenders) {
        (void)karl_enqueue_again(sim, *pod);
    }
    if (!(drainer->crashes ? crash(drainer, moves) : evict(drainer, moves))) {
        return false;
    }
    if (drainer->deletes && !go_first && drainer->waiting.count == 0) {
        set_present(drainer, nodes, false);
    }
    bool is_settled = settle(drainer, moves);
    end_other_moves(drainer, moves);
    sim->progress.done += moves->count;
    return is_settled && !karl_state_exhausted(sim->state) && karl_progress_step(&sim->progress);
}

bool karl_return_nodes(karl_drainer *drainer, const karl_ids *nodes, const karl_moves *moves) {
    karl_simulation *sim = drainer->sim;
    set_present(drainer, nodes, true);
    for (uint32_t i = 0; i < nodes->count; i++) {
        karl_state_set_taints(sim->state, nodes->items[i], &drainer->former_nodes.items[i]);
    }
    KARL_EACH (const karl_id, ghost, drainer->ghosts) {
        karl_state_remove_pod(sim->state, *ghost);
    }
    KARL_EACH (const karl_move, move, *moves) {
        karl_pod pod = *karl_state_pod(sim->state, move->pod);
        if (pod.is_terminating) {
            pod.is_terminating = false;
            karl_state_set_pod(sim->state, move->pod, &pod);
            karl_reset_pod(sim->state, move->pod);
            (void)karl_enqueue_again(sim, move->pod);
        }
    }
    return settle(drainer, moves);
}
