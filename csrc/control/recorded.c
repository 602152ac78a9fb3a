#include "control/recorded.h"

#include "control/simulation.h"

// The cluster's scheduler knew nothing of the nodes that were added since.
static karl_simulation *simulate_as_dumped(karl_call *call, karl_cluster *cluster) {
    karl_simulation *sim = karl_simulation_new(call, cluster);
    for (karl_id node = 0; sim && node < cluster->nodes.count; node++) {
        if (cluster->nodes.items[node].origin != KARL_NODE_DUMPED) {
            karl_state_set_present(sim->state, node, false);
        }
    }
    return sim;
}

bool karl_check_recorded_verdicts(karl_call *call, karl_cluster *cluster) {
    karl_simulation *sim = NULL;
    if (cluster->nodes.count == 0 || !cluster->has_unchecked_verdicts) {
        return true;
    }
    cluster->has_unchecked_verdicts = false;
    for (karl_id pod = 0; pod < cluster->pods.count; pod++) {
        karl_id id = karl_pod_at(cluster, pod)->status;
        karl_pod_status status = *karl_status_at(cluster, id);
        if (status.verdict != KARL_VERDICT_UNCHECKED || karl_pod_at(cluster, pod)->is_deleted) {
            continue;
        }
        karl_preemption preemption;
        if ((!sim && !(sim = simulate_as_dumped(call, cluster))) ||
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
        status.verdict = runs ? KARL_VERDICT_UNEXPLAINED : KARL_VERDICT_EXPLAINED;
        if (!KARL_PAGED_PUT(&cluster->tables, &cluster->statuses, id, status)) {
            return false;
        }
    }
    return !sim || karl_progress_end(&sim->progress);
}
