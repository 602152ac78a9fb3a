// Where the pods of some workloads go.
#include "whatif/moves.h"
#include "whatif/workloads.h"

static karl_str refusal_of(const karl_rollout *rollout) {
    return rollout->template.change.refusal.data ? rollout->template.change.refusal
                                                 : rollout->template.refusal;
}

static void emit_refusals(const karl_whatif *ask, const karl_applied *applied) {
    const karl_cluster *cluster = ask->sim->cluster;
    size_t count = 0;
    KARL_EACH (const karl_rollout, rollout, applied->rollouts) {
        count += refusal_of(rollout).data != NULL;
    }
    karl_sink_open_list(ask->sink, KARL_NAME_REFUSED, count);
    KARL_EACH (const karl_rollout, rollout, applied->rollouts) {
        const karl_template *template = &rollout->template;
        if (refusal_of(rollout).data) {
            karl_sink_open_map(ask->sink, KARL_NO_NAME, 4);
            karl_emit_symbol(ask->sink, KARL_NAME_WORKLOAD, cluster, template->pod.workload);
            karl_emit_symbol(ask->sink, KARL_NAME_NAMESPACE, cluster,
                             karl_namespace_of(cluster, &template->pod));
            karl_sink_integer(ask->sink, KARL_NAME_COUNT_OF,
                              template->count > rollout->fresh.count
                                  ? template->count - rollout->fresh.count
                                  : 0);
            karl_sink_string(ask->sink, KARL_NAME_MESSAGE, refusal_of(rollout));
            karl_sink_close(ask->sink);
        }
    }
    karl_sink_close(ask->sink);
}

bool karl_whatif_place(karl_whatif *ask, const karl_templates *templates) {
    karl_applied *applied = karl_apply_templates(ask->sim, templates, false);
    const uint32_t *room = applied ? karl_try_autoscalers(applied) : NULL;
    if (!room || !karl_progress_end(&ask->sim->progress) || !karl_emit_applied_pods(ask, applied) ||
        !karl_emit_workloads(ask, applied, NULL, room) ||
        !karl_emit_preempted(ask, &(bool){true})) {
        return false;
    }
    emit_refusals(ask, applied);
    karl_sink_boolean(ask->sink, KARL_NAME_OK,
                      karl_apply_has_worked(applied) && karl_is_certain(ask->sim));
    karl_emit_certainty(ask);
    return true;
}
