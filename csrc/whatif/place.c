// Where the pods of some workloads go.
#include "whatif/moves.h"
#include "whatif/workloads.h"

bool karl_whatif_place(karl_whatif *ask, const karl_templates *templates) {
    karl_applied *applied = karl_apply_templates(ask->sim, templates, false);
    const uint32_t *room = applied ? karl_try_autoscalers(applied) : NULL;
    if (!room || !karl_progress_end(&ask->sim->progress) || !karl_emit_applied_pods(ask, applied) ||
        !karl_emit_workloads(ask, applied, NULL, room) ||
        !karl_emit_preempted(ask, &(bool){true})) {
        return false;
    }
    karl_emit_refusals(ask, applied);
    karl_sink_boolean(ask->sink, KARL_NAME_OK,
                      karl_apply_has_worked(applied) && karl_is_certain(ask->sim));
    karl_emit_certainty(ask);
    return true;
}
