// The scheduler's decision on one pod.
#include "sched/ranking.h"
#include "whatif/report.h"

static karl_str node_name(const karl_cycle *cycle, karl_id node) {
    const karl_cluster *cluster = cycle->state->cluster;
    return karl_symbol_text(cluster, cluster->nodes.items[node].name);
}

// The feasible nodes whose total is `least` or more, or all of them without totals.
static void emit_nodes(karl_sink *sink, karl_name key, const karl_cycle *cycle,
                       const int32_t *totals, int32_t least) {
    size_t count = 0;
    for (uint32_t i = 0; i < cycle->feasible_count; i++) {
        count += (totals ? totals[i] : 0) >= least;
    }
    karl_sink_open_list(sink, key, count);
    for (uint32_t i = 0; i < cycle->feasible_count; i++) {
        if ((totals ? totals[i] : 0) >= least) {
            karl_sink_string(sink, KARL_NO_NAME, node_name(cycle, cycle->feasible[i]));
        }
    }
    karl_sink_close(sink);
}

static void emit_node_scores(karl_sink *sink, const karl_cycle *cycle,
                             const karl_plugin_scores *all, uint32_t place) {
    karl_sink_key(sink, node_name(cycle, cycle->feasible[place]));
    karl_sink_open_map(sink, KARL_NO_NAME, all->count + 1);
    KARL_EACH (const karl_plugin_score, each, *all) {
        karl_sink_key(sink, karl_str_of(each->plugin->name));
        karl_sink_integer(sink, KARL_NO_NAME, each->scores[place]);
    }
    karl_sink_integer(sink, KARL_NAME_TOTAL, cycle->totals[place]);
    karl_sink_close(sink);
}

// The scheduler scores nothing when it has no choice.
static bool emit_ranking(karl_call *call, karl_sink *sink, karl_cycle *cycle) {
    karl_plugin_scores all = {0};
    uint32_t scored =
        cycle->feasible_count > 1 && !karl_cycle_fault(cycle) ? cycle->feasible_count : 0;
    if (scored > 0 && !karl_cycle_score(cycle, &call->arena, &all)) {
        return false;
    }
    int32_t best = karl_cycle_fault(cycle) ? INT32_MAX : 0;
    for (uint32_t i = 0; i < scored; i++) {
        best = cycle->totals[i] > best ? cycle->totals[i] : best;
    }
    emit_nodes(sink, KARL_NAME_FEASIBLE, cycle, NULL, 0);
    emit_nodes(sink, KARL_NAME_BEST, cycle, scored > 0 ? cycle->totals : NULL, best);
    karl_sink_open_map(sink, KARL_NAME_SCORES, scored);
    for (uint32_t i = 0; i < scored; i++) {
        emit_node_scores(sink, cycle, &all, i);
    }
    karl_sink_close(sink);
    return true;
}

static bool emit_rejected(karl_call *call, karl_sink *sink, karl_cycle *cycle) {
    const karl_state *state = cycle->state;
    const karl_objections *by_node = karl_cycle_objections(call, cycle, state->present);
    if (!by_node) {
        return false;
    }
    karl_sink_open_map(sink, KARL_NAME_REJECTED, state->present_count - cycle->feasible_count);
    for (karl_id node = 0; node < state->node_count; node++) {
        if (by_node[node].count > 0) {
            karl_sink_key(sink, node_name(cycle, node));
            karl_emit_objections(&call->arena, sink, KARL_NO_NAME, state->cluster, &by_node[node]);
        }
    }
    karl_sink_close(sink);
    return true;
}

static bool emit_decision(karl_whatif *ask, karl_id pod) {
    karl_cycle *cycle = ask->sim->cycle;
    karl_buffer scratch = karl_buffer_in(&ask->call->arena);
    karl_str message = {0};
    bool preempts = false;
    if (!karl_pending_message(ask->sim, NULL, pod, &scratch, &message)) {
        return false;
    }
    karl_cycle_list_feasible(cycle);
    if (!emit_ranking(ask->call, ask->sink, cycle) || !emit_rejected(ask->call, ask->sink, cycle)) {
        return false;
    }
    karl_sink_string_or_null(ask->sink, KARL_NAME_MESSAGE, message);
    return karl_emit_preemption(ask, &preempts);
}

// The scheduler never sees a pod that is refused.
static void emit_no_decision(karl_sink *sink) {
    static const karl_name KEYS[] = {KARL_NAME_FEASIBLE, KARL_NAME_BEST, KARL_NAME_SCORES,
                                     KARL_NAME_REJECTED};
    for (size_t i = 0; i < KARL_COUNT(KEYS); i++) {
        (i < 2 ? karl_sink_open_list : karl_sink_open_map)(sink, KEYS[i], 0);
        karl_sink_close(sink);
    }
    karl_sink_null(sink, KARL_NAME_MESSAGE);
    karl_sink_null(sink, KARL_NAME_PREEMPTION);
}

bool karl_whatif_explain(karl_whatif *ask, karl_asked_pod asked) {
    if (!karl_make_pending(ask->sim, &asked)) {
        return false;
    }
    karl_emit_asked_pod(ask, asked, true);
    if (asked.pod == KARL_NO_ID) {
        emit_no_decision(ask->sink);
    } else if (!emit_decision(ask, asked.pod)) {
        return false;
    }
    if (!karl_doubt_asked_pod(ask->sim, asked)) {
        return false;
    }
    karl_emit_certainty(ask);
    return true;
}
