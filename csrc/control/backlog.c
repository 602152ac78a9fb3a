#include "control/backlog.h"

#include "sched/baseline.h"

static bool run(karl_call *call, karl_cluster *cluster) {
    karl_simulation *sim = karl_simulation_new(call, cluster);
    karl_ids pending = {0};
    if (!sim || !karl_enqueue_pending(sim, &pending) || !karl_run_queue(sim) ||
        !karl_progress_end(&sim->progress)) {
        return false;
    }
    karl_backlog backlog = {.victims = sim->victims, .doubts = sim->doubts};
    KARL_DETACH(cluster->store, &backlog.victims);
    KARL_EACH (const karl_id, pod, pending) {
        (void)(karl_pod_at(cluster, *pod)->node != KARL_NO_ID &&
               KARL_APPEND(cluster->store, &backlog.pods, *pod));
    }
    cluster->backlog = karl_array_copy(cluster->store, &backlog, sizeof backlog);
    return !karl_state_exhausted(sim->state);
}

karl_cluster *karl_schedule_backlog(karl_call *call, karl_cluster *copy) {
    if (!copy || copy->pending_count == 0) {
        return copy;
    }
    _Atomic(karl_handle *) *kept = &((karl_cluster *)copy->asked)->kept_after_backlog;
    karl_handle *after = atomic_load(kept);
    if (!after && run(call, copy)) {
        after = karl_handle_publish(kept, karl_handle_retain(&copy->handle));
    }
    return after ? karl_cluster_copy_to_ask(call, (const karl_cluster *)after) : NULL;
}

void karl_recall_backlog(karl_simulation *sim) {
    const karl_backlog *backlog = sim->cluster->backlog;
    if (!backlog) {
        return;
    }
    karl_doubts_merge(&sim->doubts, &backlog->doubts);
    KARL_EACH (const karl_victim, victim, backlog->victims) {
        (void)KARL_APPEND(sim->state->arena, &sim->victims, *victim);
    }
}
