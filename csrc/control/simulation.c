#include "control/simulation.h"

#include "cluster/node_pool.h"
#include "cluster/owners.h"
#include "control/pods.h"
#include "plugins/profiles.h"
#include "sched/message.h"
#include "sched/ranking.h"

karl_simulation *karl_simulation_new(karl_call *call, karl_cluster *cluster) {
    karl_state *state = karl_state_new(call, cluster);
    if (!state) {
        return NULL;
    }
    karl_finish_convertors(state);
    karl_label_started_pods(state);
    const karl_profiles *profiles = karl_profiles_of(state->arena, cluster);
    karl_simulation sim = {call, cluster, state,
                           .cycle = profiles ? karl_cycle_new(state, profiles) : NULL};
    return sim.cycle && karl_progress_begin(call, &KARL_ABSENT, "", &sim.progress)
               ? karl_array_copy(state->arena, &sim, sizeof sim)
               : NULL;
}

static bool push(karl_simulation *sim, karl_id pod, karl_turn turn) {
    int64_t priority = karl_demand_of(sim->cluster, karl_state_pod(sim->state, pod))->priority;
    karl_queued added = {(uint64_t)(INT32_MAX - priority) << 32 | sim->queued_count++, pod, turn};
    return karl_queue_push(sim->state->arena, &sim->queue, added);
}

bool karl_enqueue(karl_simulation *sim, karl_id pod) {
    return push(sim, pod, KARL_FIRST_TURN);
}

bool karl_enqueue_again(karl_simulation *sim, karl_id pod) {
    return push(sim, pod, KARL_RETRY);
}

void karl_race_shuffle(karl_simulation *sim, karl_ids *ids) {
    for (uint32_t left = ids->count; sim->is_racing && left > 1; left--) {
        karl_id *picked = &ids->items[karl_state_random(sim->state, left)];
        karl_id last = ids->items[left - 1];
        ids->items[left - 1] = *picked;
        *picked = last;
    }
}

unsigned karl_simulation_notes(const karl_simulation *sim) {
    return karl_notes_of_pod(sim->cluster, &sim->cycle->pod) | karl_cycle_notes(sim->cycle);
}

// A pod that its kubelet rejects has failed for good, and only a controller makes another.
static bool has_one_chance(const karl_cluster *cluster, const karl_pod *pod) {
    return pod->wanted_node != KARL_NO_ID && !karl_pod_is_replaced(cluster, pod);
}

bool karl_enqueue_pending(karl_simulation *sim, karl_ids *pods) {
    karl_ids pending = {0};
    if (!karl_state_list_pending(sim->state, sim->state->arena, &pending) ||
        !karl_sort_oldest_first(sim->state, pending.items, 0, pending.count)) {
        return false;
    }
    KARL_EACH (const karl_id, pod, pending) {
        if (!has_one_chance(sim->cluster, karl_state_pod(sim->state, *pod)) &&
            !(push(sim, *pod, KARL_BYSTANDER) && KARL_APPEND(sim->state->arena, pods, *pod))) {
            return false;
        }
    }
    return true;
}

// Lower pods lose their nomination to the node.
static bool preempt(karl_simulation *sim, karl_id pod, const karl_preemption *preemption) {
    karl_state *state = sim->state;
    KARL_EACH (const karl_id, nominee, state->nominees) {
        karl_pod lower = *karl_state_pod(state, *nominee);
        if (karl_status_of(sim->cluster, &lower)->nominated_node ==
                sim->cluster->nodes.items[preemption->node].name &&
            karl_demand_of(sim->cluster, &lower)->priority < sim->cycle->demand.priority) {
            lower.status = 0;
            karl_state_set_pod(state, *nominee, &lower);
        }
    }
    KARL_EACH (const karl_id, victim, preemption->victims) {
        bool is_news = !karl_state_pod(state, *victim)->is_terminating;
        if ((is_news && !KARL_APPEND(state->arena, &sim->victims,
                                     ((karl_victim){*victim, preemption->node, pod}))) ||
            (karl_delete_pod(state, *victim) && !push(sim, *victim, KARL_RETRY))) {
            return false;
        }
    }
    karl_cycle_filter(sim->cycle);
    return true;
}

bool karl_schedule_pod(karl_simulation *sim, karl_id pod) {
    karl_cycle *cycle = sim->cycle;
    karl_preemption preemption = {.node = KARL_NO_ID};
    karl_id node = KARL_NO_ID;
    if (!karl_cycle_begin(cycle, pod) || !karl_cycle_choose(cycle, &node) ||
        (node == KARL_NO_ID && !karl_cycle_post_filter(cycle, &preemption)) ||
        (preemption.node != KARL_NO_ID && !preempt(sim, pod, &preemption))) {
        return false;
    }
    node = node == KARL_NO_ID ? preemption.node : node;
    if (node != KARL_NO_ID) {
        if (!karl_cycle_reserve(cycle, node)) {
            return false;
        }
        karl_doubt_running(&sim->doubts, sim->cluster, karl_simulation_notes(sim), &cycle->demand,
                           node);
        karl_start_pod(sim->state, pod, node);
        sim->bind_count++;
    }
    return !karl_state_exhausted(sim->state);
}

// A pod that found no node, and what had happened by then.
typedef struct karl_setback {
    karl_id pod;
    bool arrival_helps, evacuation_helps;
    size_t bind_count, departure_count, evacuated_count;
} setback;

static size_t count_departures(const karl_simulation *sim) {
    return sim->victims.count + sim->freed_count;
}

static bool is_curable(const karl_check *check) {
    return check->type->preemption_helps || check->type->arrival_helps ||
           check->type->deletion_helps;
}

// Only a node that fails for nothing incurable can come to fit. Room on one node is no help on
// another, but rules about pods and volumes reach further.
static setback setback_of(const karl_simulation *sim, karl_id pod) {
    karl_cycle *cycle = sim->cycle;
    karl_checks checks = karl_cycle_checks(cycle);
    uint32_t chunks = sim->state->chunks;
    karl_bits hopeful = cycle->spare[0];
    bool is_unclear = karl_cycle_fault(cycle) || cycle->rivals.count > 0;
    setback made = {
        pod, is_unclear, is_unclear, sim->bind_count, count_departures(sim), sim->evacuated_count};
    karl_bits_copy(hopeful, sim->state->present, chunks);
    for (uint32_t i = 0; i < checks.count; i++) {
        if (!is_curable(checks.items[i])) {
            karl_bits_remove(hopeful, checks.items[i]->rejected, chunks);
        }
    }
    for (uint32_t i = 0; i < checks.count; i++) {
        const karl_check *check = checks.items[i];
        if (karl_bits_next(hopeful, check->rejected, chunks, 0) != KARL_NO_ID) {
            made.arrival_helps |= check->type->arrival_helps;
            made.evacuation_helps |= check->type->cause != KARL_CAUSE_ROOM;
        }
    }
    made.evacuation_helps |=
        sim->evacuating && karl_bits_next(hopeful, sim->evacuating, chunks, 0) != KARL_NO_ID;
    return made;
}

static bool still_holds(const karl_simulation *sim, const setback *past) {
    return past->departure_count == count_departures(sim) &&
           (!past->arrival_helps || past->bind_count == sim->bind_count) &&
           (!past->evacuation_helps || past->evacuated_count == sim->evacuated_count);
}

static bool would_fare_alike(const karl_pod *a, const karl_pod *b) {
    return a->identity == b->identity && a->rules == b->rules && a->demand == b->demand &&
           a->mounts == b->mounts && a->status == b->status && a->wanted_node == b->wanted_node &&
           a->daemon_node == b->daemon_node && a->owner == b->owner;
}

static bool take_turn(karl_simulation *sim, karl_id pod, karl_setbacks *failed) {
    const karl_pod *own = karl_state_pod(sim->state, pod);
    if (!karl_pod_is_pending(own)) {
        return true;
    }
    if (has_one_chance(sim->cluster, own)) {
        return karl_schedule_pod(sim, pod);
    }
    setback last =
        failed->count > 0 ? failed->items[failed->count - 1] : (setback){.pod = KARL_NO_ID};
    if (last.pod != KARL_NO_ID && last.pod != pod && still_holds(sim, &last) &&
        karl_pod_is_pending(karl_state_pod(sim->state, last.pod)) &&
        would_fare_alike(karl_state_pod(sim->state, last.pod), own)) {
        last.pod = pod;
        return KARL_APPEND(sim->state->arena, failed, last);
    }
    return karl_schedule_pod(sim, pod) &&
           (!karl_pod_is_pending(karl_state_pod(sim->state, pod)) ||
            KARL_APPEND(sim->state->arena, failed, setback_of(sim, pod)));
}

static bool requeue(karl_simulation *sim, karl_setbacks *failed) {
    uint32_t kept = 0;
    KARL_EACH (const setback, each, *failed) {
        if (still_holds(sim, each)) {
            failed->items[kept++] = *each;
        } else if (!push(sim, each->pod, KARL_RETRY)) {
            return false;
        }
    }
    failed->count = kept;
    return true;
}

bool karl_run_queue_again(karl_simulation *sim, karl_setbacks *failed) {
    while (requeue(sim, failed)) {
        if (karl_queue_is_empty(&sim->queue)) {
            return true;
        }
        while (!karl_queue_is_empty(&sim->queue)) {
            karl_queued next = karl_queue_pop(&sim->queue);
            sim->progress.done += next.turn == KARL_FIRST_TURN;
            if (next.turn == KARL_BYSTANDER && !karl_cycle_begin(sim->cycle, next.pod)) {
                return false;
            }
            bool is_passed_over = next.turn == KARL_BYSTANDER && karl_is_held_back(sim);
            if ((!is_passed_over && !take_turn(sim, next.pod, failed)) ||
                !karl_progress_step(&sim->progress)) {
                return false;
            }
        }
    }
    return false;
}

bool karl_run_queue(karl_simulation *sim) {
    return karl_run_queue_again(sim, &(karl_setbacks){0});
}

// Of the cycle's pod, which has found no node.
static unsigned doubt_of_pools(const karl_simulation *sim) {
    enum { EFFORT = 20000 };
    const karl_pod *pod = &sim->cycle->pod;
    karl_pool_search search = {&sim->call->arena, sim->cycle->rules, EFFORT};
    bool may_get_node =
        pod->wanted_node == KARL_NO_ID && pod->daemon_node == KARL_NO_ID &&
        (karl_find_node_pool(&search, sim->cluster, NULL) != KARL_NO_ID || search.effort == 0);
    return may_get_node ? KARL_NOTE_NODE_POOL : 0;
}

bool karl_pending_message(karl_simulation *sim, const karl_pod *pod, karl_id id,
                          karl_buffer *scratch, karl_str *message) {
    karl_cycle *cycle = sim->cycle;
    if (!(id == KARL_NO_ID ? karl_cycle_begin_with(cycle, pod) : karl_cycle_begin(cycle, id))) {
        return false;
    }
    karl_cycle_filter(cycle);
    scratch->size = 0;
    *message = karl_cycle_add_message(scratch, cycle) ? karl_buffer_str(scratch) : (karl_str){0};
    if (message->data) {
        karl_doubt_pending(&sim->doubts, karl_simulation_notes(sim),
                           karl_cycle_doubts(cycle) | doubt_of_pools(sim));
    }
    return !karl_state_exhausted(sim->state);
}

bool karl_why_without_node(karl_simulation *sim, karl_id pod, karl_buffer *scratch,
                           karl_str *message) {
    bool is_told = karl_pending_message(sim, NULL, pod, scratch, message);
    if (is_told && !message->data &&
        has_one_chance(sim->cluster, karl_state_pod(sim->state, pod))) {
        *message = KARL_STR("the pod fails, as the kubelet rejects it before there is room");
        karl_doubt_pending(&sim->doubts, karl_simulation_notes(sim), 0);
    }
    return is_told;
}
