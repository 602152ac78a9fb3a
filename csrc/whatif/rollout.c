// Whether a Deployment's update finishes.
#include "whatif/moves.h"

static void emit_reason(karl_whatif *ask, const karl_rollout *play) {
    karl_buffer text = karl_buffer_in(&ask->call->arena);
    unsigned pending = play->fresh.count - play->bound;
    unsigned replicas = play->template->count;
    if (pending == 0) {
        karl_buffer_printf(&text, "the next pod is never made (%.*s)",
                           KARL_STR_ARGS(play->template->refusal));
    } else {
        karl_buffer_printf(&text, "%u new %s no node", pending,
                           pending == 1 ? "pod finds" : "pods find");
    }
    if (play->old.count > 0) {
        karl_buffer_printf(&text, ", and no old pod may go: %u of %u must stay available",
                           replicas - play->strategy.max_unavailable, replicas);
    } else {
        karl_buffer_add_text(&text, ", though all old pods are gone");
    }
    karl_sink_string(ask->sink, KARL_NAME_REASON, karl_buffer_str(&text));
}

static void emit_steps(const karl_rollout *play, karl_sink *sink) {
    karl_sink_open_list(sink, KARL_NAME_STEPS, play->steps.count);
    KARL_EACH (const karl_rollout_step, each, play->steps) {
        karl_sink_open_map(sink, KARL_NO_NAME, 4);
        karl_sink_integer(sink, KARL_NAME_OLD, each->old);
        karl_sink_integer(sink, KARL_NAME_NEW, each->fresh);
        karl_sink_integer(sink, KARL_NAME_AVAILABLE, each->available);
        karl_sink_integer(sink, KARL_NAME_PENDING, each->pending);
        karl_sink_close(sink);
    }
    karl_sink_close(sink);
}

static void emit_revision(karl_whatif *ask, const karl_rollout *play, const karl_ids *pods,
                          karl_name revision) {
    karl_sink *sink = ask->sink;
    KARL_EACH (const karl_id, pod, *pods) {
        karl_sink_open_map(sink, KARL_NO_NAME, 5);
        karl_emit_pod_fields(sink, play->sim->state->cluster, *pod);
        karl_sink_name(sink, KARL_NAME_REVISION, revision);
        karl_sink_close(sink);
    }
}

static bool emit(karl_whatif *ask, const karl_rollout *play) {
    karl_sink *sink = ask->sink;
    const karl_cluster *cluster = play->sim->state->cluster;
    const karl_pod *model = &play->template->pod;
    bool has_finished = play->bound == play->template->count && play->old.count == 0;
    karl_emit_symbol(sink, KARL_NAME_WORKLOAD, cluster, model->workload);

    if (has_finished) {
        karl_sink_null(sink, KARL_NAME_REASON);
    } else {
        emit_reason(ask, play);
    }
    karl_sink_string(sink, KARL_NAME_STRATEGY,
                     karl_str_of(play->strategy.recreates ? "Recreate" : "RollingUpdate"));
    karl_sink_integer(sink, KARL_NAME_REPLICAS, play->template->count);
    karl_sink_integer(sink, KARL_NAME_MAX_SURGE, play->strategy.max_surge);
    karl_sink_integer(sink, KARL_NAME_MAX_UNAVAILABLE, play->strategy.max_unavailable);
    emit_steps(play, sink);
    karl_sink_open_list(sink, KARL_NAME_PODS, play->old.count + play->fresh.count);
    emit_revision(ask, play, &play->old, KARL_NAME_OLD);
    emit_revision(ask, play, &play->fresh, KARL_NAME_NEW);
    karl_sink_close(sink);
    if (!karl_emit_spread(ask, &play->fresh) ||
        !karl_emit_blockers(
            ask, play->bound == play->fresh.count
                     ? NULL
                     : karl_state_pod(ask->sim->state, play->fresh.items[play->bound])) ||
        !karl_emit_preempted(ask, &(bool){true})) {
        return false;
    }
    karl_sink_string_or_null(sink, KARL_NAME_REFUSED, play->template->refusal);
    if (play->template->refusal.data) {
        karl_doubt_refusal(ask->sim, play->template);
    }
    karl_sink_boolean(sink, KARL_NAME_FINISHED, has_finished && karl_is_certain(ask->sim));
    karl_emit_certainty(ask);
    return true;
}

bool karl_whatif_rollout(karl_whatif *ask, karl_template *first, karl_template *template,
                         karl_strategy strategy) {
    karl_rollout play = {ask->sim, template, .strategy = strategy};
    ask->sim->progress.total = template->count;
    return karl_rollout_play(&play, first) && karl_progress_end(&ask->sim->progress) &&
           emit(ask, &play);
}
