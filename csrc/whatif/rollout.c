// Whether a workload's update finishes.
#include "whatif/moves.h"
#include "whatif/rollout_fix.h"
#include "whatif/workloads.h"

static void emit_steps(const karl_rollout *rollout, karl_sink *sink) {
    karl_sink_open_list(sink, KARL_NAME_STEPS, rollout->steps.count);
    KARL_EACH (const karl_rollout_step, each, rollout->steps) {
        karl_sink_open_map(sink, KARL_NO_NAME, 4);
        karl_sink_integer(sink, KARL_NAME_OLD, each->old);
        karl_sink_integer(sink, KARL_NAME_NEW, each->fresh);
        karl_sink_integer(sink, KARL_NAME_AVAILABLE, each->available);
        karl_sink_integer(sink, KARL_NAME_PENDING, each->pending);
        karl_sink_close(sink);
    }
    karl_sink_close(sink);
}

static void emit_revision(const karl_whatif *ask, const karl_ids *pods, karl_name revision) {
    KARL_EACH (const karl_id, pod, *pods) {
        karl_sink_open_map(ask->sink, KARL_NO_NAME, 5);
        karl_emit_pod_fields(ask->sink, ask->sim->cluster, *pod);
        karl_sink_name(ask->sink, KARL_NAME_REVISION, revision);
        karl_sink_close(ask->sink);
    }
}

static bool emit(karl_whatif *ask, const karl_rollout *rollout) {
    karl_sink *sink = ask->sink;
    const karl_template *template = &rollout->template;
    karl_ids old = {0};
    karl_ids fresh = {0};
    if (!karl_rollout_list(rollout, false, &old) || !karl_rollout_list(rollout, true, &fresh)) {
        return false;
    }
    karl_emit_symbol(sink, KARL_NAME_WORKLOAD, ask->sim->cluster, template->pod.workload);
    karl_sink_string(sink, KARL_NAME_STRATEGY,
                     karl_str_of(KARL_STRATEGY_TYPES[template->strategy.type]));
    karl_sink_integer(sink, KARL_NAME_REPLICAS, template->count);
    karl_sink_integer(sink, KARL_NAME_MAX_SURGE, rollout->max_surge);
    karl_sink_integer(sink, KARL_NAME_MAX_UNAVAILABLE, rollout->max_unavailable);
    karl_sink_boolean(sink, KARL_NAME_RESTARTED, template->change.is_restart);
    emit_steps(rollout, sink);
    karl_sink_open_list(sink, KARL_NAME_PODS, old.count + fresh.count);
    emit_revision(ask, &old, KARL_NAME_OLD);
    emit_revision(ask, &fresh, KARL_NAME_NEW);
    karl_sink_close(sink);
    return karl_emit_spread(ask, &fresh) && karl_emit_hindrance(ask, rollout, true) &&
           karl_emit_preempted(ask, &(bool){true});
}

bool karl_whatif_rollout(karl_whatif *ask, const karl_templates *one, bool assumes_old,
                         karl_race *race) {
    karl_raced raced;
    if (!karl_race_apply(ask->sim, one, true, race, &raced)) {
        return false;
    }
    ask->sim = raced.shown->sim;
    if (!karl_progress_end(&ask->sim->progress) || !emit(ask, raced.shown->rollouts.items) ||
        !karl_emit_fix_for(ask, &raced, raced.shown->rollouts.items)) {
        return false;
    }
    karl_emit_race(ask->sink, race);
    karl_sink_boolean(ask->sink, KARL_NAME_ASSUMED, assumes_old);
    karl_sink_boolean(ask->sink, KARL_NAME_FINISHED,
                      race->failed_runs == 0 && karl_is_certain(ask->sim));
    karl_emit_certainty(ask);
    return true;
}
