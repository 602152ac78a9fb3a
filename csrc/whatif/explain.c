// The scheduler's decision on one pod, as plain data.
#include "whatif/report.h"

static karl_str node_name(const karl_fit *fit, karl_id node) {
    const karl_cluster *cluster = fit->state->cluster;
    return karl_symbol_text(cluster, cluster->nodes.items[node].name);
}

// The feasible nodes whose total is `least` or more, or all of them without totals.
static void emit_nodes(karl_sink *sink, karl_name key, const karl_fit *fit, const int32_t *totals,
                       int32_t least) {
    size_t count = 0;
    for (uint32_t i = 0; i < fit->feasible_count; i++) {
        count += (totals ? totals[i] : 0) >= least;
    }
    karl_sink_open_list(sink, key, count);
    for (uint32_t i = 0; i < fit->feasible_count; i++) {
        if ((totals ? totals[i] : 0) >= least) {
            karl_sink_string(sink, KARL_NO_NAME, node_name(fit, fit->feasible[i]));
        }
    }
    karl_sink_close(sink);
}

static void emit_node_scores(karl_sink *sink, const karl_fit *fit, int32_t *const *by_scorer,
                             uint32_t place) {
    karl_sink_key(sink, node_name(fit, fit->feasible[place]));
    karl_sink_open_map(sink, KARL_NO_NAME, KARL_SCORER_COUNT + 1);
    for (int scorer = 0; scorer < KARL_SCORER_COUNT; scorer++) {
        if (by_scorer[scorer]) {
            karl_sink_key(sink, karl_str_of(karl_scorer_name((karl_scorer_id)scorer)));
            karl_sink_integer(sink, KARL_NO_NAME, by_scorer[scorer][place]);
        }
    }
    karl_sink_integer(sink, KARL_NAME_TOTAL, fit->totals[place]);
    karl_sink_close(sink);
}

// The scheduler scores nothing when it has no choice.
static bool emit_ranking(karl_call *call, karl_sink *sink, karl_fit *fit) {
    int32_t *by_scorer[KARL_SCORER_COUNT] = {0};
    uint32_t scored =
        fit->feasible_count > 1 && !karl_fit_is_unscorable(fit) ? fit->feasible_count : 0;
    if (scored > 0 && !karl_fit_score(fit, &call->arena, by_scorer)) {
        return false;
    }
    int32_t best = karl_fit_is_unscorable(fit) ? INT32_MAX : 0;
    for (uint32_t i = 0; i < scored; i++) {
        best = fit->totals[i] > best ? fit->totals[i] : best;
    }
    emit_nodes(sink, KARL_NAME_FEASIBLE, fit, NULL, 0);
    emit_nodes(sink, KARL_NAME_BEST, fit, scored > 0 ? fit->totals : NULL, best);
    karl_sink_open_map(sink, KARL_NAME_SCORES, scored);
    for (uint32_t i = 0; i < scored; i++) {
        emit_node_scores(sink, fit, by_scorer, i);
    }
    karl_sink_close(sink);
    return true;
}

void karl_emit_objection_fields(karl_buffer *scratch, karl_sink *sink, const karl_cluster *cluster,
                                const karl_objection *objection) {
    karl_sink_string(sink, KARL_NAME_PLUGIN, karl_str_of(karl_check_plugin(objection->check)));
    scratch->size = 0;
    karl_check_add_reason(scratch, cluster, objection->check);
    karl_sink_string(sink, KARL_NAME_REASON, karl_buffer_str(scratch));
    karl_sink_string_or_null(sink, KARL_NAME_RULE, objection->rule);
    karl_sink_string_or_null(
        sink, KARL_NAME_POD,
        objection->pod == KARL_NO_ID ? (karl_str){0} : karl_pod_full_name(cluster, objection->pod));
    scratch->size = 0;
    if (objection->taint) {
        karl_taint_add_text(scratch, cluster, objection->taint);
    }
    karl_sink_string_or_null(sink, KARL_NAME_TAINT,
                             objection->taint ? karl_buffer_str(scratch) : (karl_str){0});
    karl_sink_string(sink, KARL_NAME_DETAIL, objection->detail);
}

void karl_emit_objections(karl_arena *arena, karl_sink *sink, karl_name key,
                          const karl_cluster *cluster, const karl_objections *objections) {
    karl_buffer text = karl_buffer_in(arena);
    karl_sink_open_list(sink, key, objections->count);
    KARL_EACH (const karl_objection, objection, *objections) {
        karl_sink_open_map(sink, KARL_NO_NAME, 6);
        karl_emit_objection_fields(&text, sink, cluster, objection);
        karl_sink_close(sink);
    }
    karl_sink_close(sink);
}

static bool emit_rejected(karl_call *call, karl_sink *sink, karl_fit *fit) {
    const karl_state *state = fit->state;
    const karl_objections *by_node = karl_fit_objections(call, fit);
    if (!by_node) {
        return false;
    }
    karl_sink_open_map(sink, KARL_NAME_REJECTED, state->present_count - fit->feasible_count);
    for (karl_id node = 0; node < state->node_count; node++) {
        if (by_node[node].count > 0 && karl_bits_has(state->present, node)) {
            karl_sink_key(sink, node_name(fit, node));
            karl_emit_objections(&call->arena, sink, KARL_NO_NAME, state->cluster, &by_node[node]);
        }
    }
    karl_sink_close(sink);
    return true;
}

bool karl_emit_explanation_fields(karl_call *call, karl_sink *sink, karl_state *state,
                                  karl_id pod) {
    karl_fit *fit = karl_fit_pod(state, karl_state_pod(state, pod));
    if (!fit) {
        return false;
    }
    karl_identity identity = karl_identity_at(state->cluster, karl_state_pod(state, pod)->identity);
    karl_sink_open_map(sink, KARL_NAME_POD, 4);
    karl_emit_pod_identity(sink, state->cluster, pod);
    karl_emit_label_set(sink, KARL_NAME_LABELS, state->cluster, &identity.labels);
    karl_sink_close(sink);
    karl_fit_filter(fit);
    karl_fit_list_feasible(fit);
    if (!emit_ranking(call, sink, fit) || !emit_rejected(call, sink, fit)) {
        return false;
    }
    karl_buffer message = karl_buffer_in(&call->arena);
    bool is_pending = karl_fit_add_message(&message, fit);
    karl_sink_string_or_null(sink, KARL_NAME_MESSAGE,
                             is_pending ? karl_buffer_str(&message) : (karl_str){0});
    return !karl_state_exhausted(state);
}
