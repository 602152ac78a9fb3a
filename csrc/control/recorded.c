#include "control/recorded.h"

#include "control/simulation.h"

bool karl_check_recorded_verdicts(karl_call *call, karl_cluster *cluster) {
    karl_simulation *sim = NULL;
    for (karl_id pod = 0;
         cluster->nodes.count > 0 && cluster->statuses.count > 1 && pod < cluster->pods.count;
         pod++) {
        karl_pod_status *status = &cluster->statuses.items[cluster->pods.items[pod].status];
        if (status->verdict != KARL_VERDICT_UNCHECKED || cluster->pods.items[pod].is_deleted) {
            continue;
        }
        karl_preemption preemption;
        if ((!sim && !(sim = karl_simulation_new(call, cluster))) ||
            !karl_cycle_begin(sim->cycle, pod)) {
            return false;
        }
        karl_cycle_filter(sim->cycle);
        if (!karl_cycle_post_filter(sim->cycle, &preemption) ||
            !karl_progress_step(&sim->progress)) {
            return false;
        }
        bool runs = (sim->cycle->feasible_count > 0 && !karl_cycle_fault(sim->cycle)) ||
                    preemption.node != KARL_NO_ID;
        status->verdict = runs ? KARL_VERDICT_UNEXPLAINED : KARL_VERDICT_EXPLAINED;
    }
    return !sim || karl_progress_end(&sim->progress);
}
