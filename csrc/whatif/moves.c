#include "whatif/moves.h"

#include "whatif/blockers.h"

// Workloads of one loss; and nodes that a question may look at for all of them.
enum { MOST_EXPLAINED = 10, EXPLAINING_BUDGET = 250000 };

static bool judge(karl_simulation *sim, karl_move *move, karl_buffer *scratch, karl_str *last) {
    const karl_pod *pod = karl_state_pod(sim->state, move->pod);
    if (move->outcome != KARL_MOVED) {
        move->node = move->outcome == KARL_BLOCKED ? move->former_node : KARL_NO_ID;
        return true;
    }
    move->node = pod->node;
    move->outcome = pod->is_deleted           ? KARL_LOST
                    : pod->node == KARL_NO_ID ? KARL_PENDING
                                              : KARL_MOVED;
    if (move->outcome == KARL_LOST) {
        move->message = KARL_STR("no controller makes this pod again");
    } else if (move->outcome == KARL_PENDING) {
        karl_str text = {0};
        if (!karl_pending_message(sim, NULL, move->pod, scratch, &text)) {
            return false;
        }
        *last = karl_str_equal(text, *last) ? *last : karl_arena_copy(sim->state->arena, text);
        move->message = *last;
    }
    return !karl_state_exhausted(sim->state) && karl_progress_step(&sim->progress);
}

bool karl_judge_moves(karl_simulation *sim, karl_moves *moves) {
    karl_buffer scratch = karl_buffer_in(&sim->call->arena);
    karl_str last = KARL_STR("");
    bool has_pending = false; // a budget may wait for such a pod, which may be in doubt
    bool has_blocked = false;
    KARL_EACH (karl_move, move, *moves) {
        bool is_open = move->outcome == KARL_MOVED;
        if (!judge(sim, move, &scratch, &last)) {
            return false;
        }
        has_pending |= is_open && move->outcome == KARL_PENDING;
        has_blocked |= move->budget != KARL_NO_ID; // the drain has judged the VMs
        sim->doubts.is_surely_no |=
            move->outcome == KARL_LOST || (!is_open && move->outcome == KARL_PENDING);
    }
    sim->doubts.is_surely_no |= has_blocked && !has_pending;
    return true;
}

bool karl_judge_victims(karl_simulation *sim, karl_moves *victims, bool *are_unharmed) {
    karl_buffer scratch = karl_buffer_in(&sim->call->arena);
    karl_str last = KARL_STR("");
    *are_unharmed = true;
    KARL_EACH (const karl_victim, victim, sim->victims) {
        karl_move move = {victim->pod, victim->node, victim->preemptor, .budget = KARL_NO_ID};
        karl_doubts before = sim->doubts;
        if (!judge(sim, &move, &scratch, &last) || !KARL_APPEND(sim->state->arena, victims, move)) {
            return false;
        }
        if (karl_is_filler(sim, victim)) {
            sim->doubts = before;
        } else {
            *are_unharmed = *are_unharmed && move.outcome == KARL_MOVED;
        }
    }
    return true;
}

static bool is_among(const karl_id *ids, uint32_t count, karl_id id) {
    for (uint32_t i = 0; i < count; i++) {
        if (ids[i] == id) {
            return true;
        }
    }
    return false;
}

bool karl_explain_moves(const karl_drainer *drainer, karl_moves *moves, uint32_t losses) {
    karl_simulation *sim = drainer->sim;
    karl_buffer scratch = karl_buffer_in(&sim->call->arena);
    uint32_t most = EXPLAINING_BUDGET / losses / sim->state->node_count;
    karl_id owners[MOST_EXPLAINED];
    uint32_t count = 0;
    KARL_EACH (karl_move, move, *moves) {
        if (count == most || count == MOST_EXPLAINED) {
            break;
        }
        const karl_pod *pod = karl_state_pod(sim->state, move->pod);
        // A VM that can't migrate, for one, has an outcome but is not in the queue.
        if (move->outcome != KARL_PENDING || pod->is_deleted || pod->node != KARL_NO_ID ||
            (pod->owner != KARL_NO_ID && is_among(owners, count, pod->owner))) {
            continue;
        }
        owners[count++] = pod->owner;
        karl_doubts doubts = sim->doubts;
        karl_str message;
        if (!karl_pending_message(sim, NULL, move->pod, &scratch, &message) ||
            (message.data && !(move->blockers = karl_find_blockers(sim, drainer->down)))) {
            return false;
        }
        sim->doubts = doubts;
    }
    return true;
}

void karl_emit_moves(karl_sink *sink, karl_name key, const karl_cluster *cluster,
                     const karl_moves *moves) {
    static const karl_name OUTCOMES[] = {KARL_NAME_MOVED, KARL_NAME_PENDING, KARL_NAME_LOST,
                                         KARL_NAME_BLOCKED};
    const karl_node *nodes = cluster->nodes.items;
    karl_sink_open_list(sink, key, moves->count);
    KARL_EACH (const karl_move, move, *moves) {
        karl_sink_open_row(sink, 8);
        karl_emit_pod_identity(sink, cluster, move->pod);
        karl_emit_symbol(sink, KARL_NAME_NODE, cluster,
                         move->node == KARL_NO_ID ? KARL_NO_ID : nodes[move->node].name);
        karl_emit_symbol(sink, KARL_NAME_FORMER_NODE, cluster, nodes[move->former_node].name);
        karl_sink_name(sink, KARL_NAME_OUTCOME, OUTCOMES[move->outcome]);
        karl_sink_string_or_null(sink, KARL_NAME_MESSAGE, move->message);
        if (move->preemptor != KARL_NO_ID) {
            karl_sink_string(sink, KARL_NAME_BY, karl_pod_full_name(cluster, move->preemptor));
        } else {
            karl_emit_symbol(sink, KARL_NAME_BUDGET, cluster, move->budget);
            if (move->outcome == KARL_PENDING) {
                karl_emit_blocker_list(sink, cluster, move->blockers);
            }
        }
        karl_sink_close(sink);
    }
    karl_sink_close(sink);
}

bool karl_emit_preempted(const karl_whatif *ask, bool *are_unharmed) {
    karl_moves victims = {0};
    if (!karl_judge_victims(ask->sim, &victims, are_unharmed) ||
        !karl_progress_end(&ask->sim->progress)) {
        return false;
    }
    karl_emit_moves(ask->sink, KARL_NAME_PREEMPTED, ask->sim->cluster, &victims);
    return true;
}
