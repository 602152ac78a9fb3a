// What `kubectl apply` of a release does to what runs.
#include "whatif/moves.h"
#include "whatif/workloads.h"

bool karl_whatif_deploy(karl_whatif *ask, const karl_templates *templates, karl_race *race) {
    karl_raced raced;
    if (!karl_race_apply(ask->sim, templates, false, race, &raced)) {
        return false;
    }
    ask->sim = raced.shown->sim;
    const uint32_t *room = karl_try_autoscalers(raced.shown);
    if (!room || !karl_progress_end(&ask->sim->progress) ||
        !karl_emit_workloads(ask, raced.shown, &raced, room) ||
        !karl_emit_applied_pods(ask, raced.shown) || !karl_emit_preempted(ask, &(bool){true})) {
        return false;
    }
    karl_emit_race(ask->sink, race);
    karl_sink_boolean(ask->sink, KARL_NAME_OK, race->failed_runs == 0 && karl_is_certain(ask->sim));
    karl_emit_certainty(ask);
    return true;
}
