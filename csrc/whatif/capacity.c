// How many more replicas fit, and what stops the next.
#include "base/limits.h"
#include "control/backlog.h"
#include "whatif/moves.h"

// `*stopped` is the first pod that found no node. A DaemonSet goes on to its other nodes.
static bool fill(karl_whatif *ask, karl_template *template, uint32_t limit, karl_ids *running,
                 karl_pod *stopped) {
    karl_state *state = ask->sim->state;
    while (running->count < limit &&
           (template->is_daemon_set ? template->made < template->count : stopped->is_deleted)) {
        karl_id pod = KARL_NO_ID;
        if (!karl_template_add_pod(ask->sim, template, &pod)) {
            return false;
        }
        if (pod == KARL_NO_ID) {
            return true;
        }
        if (!karl_schedule_pod(ask->sim, pod) || !karl_progress_step(&ask->sim->progress)) {
            return false;
        }
        if (karl_state_pod(state, pod)->node == KARL_NO_ID) {
            *stopped = stopped->is_deleted ? *karl_state_pod(state, pod) : *stopped;
            karl_state_remove_pod(state, pod);
        } else if (!KARL_APPEND(state->arena, running, pod)) {
            return false;
        }
        ask->sim->progress.done = running->count;
    }
    return true;
}

bool karl_whatif_capacity(karl_whatif *ask, karl_template *template, uint32_t limit) {
    const karl_cluster *cluster = ask->sim->cluster;
    uint32_t room = KARL_MAX_PODS - cluster->pod_count;
    limit = limit < room ? limit : room;
    karl_ids running = {0};
    karl_pod stopped = {.is_deleted = true};
    template->keeps_name = false; // these are more pods, so none replaces its namesake
    karl_recall_backlog(ask->sim);
    if (!karl_template_count(ask->sim, template) ||
        !fill(ask, template, limit, &running, &stopped) || !karl_run_queue(ask->sim) ||
        !karl_progress_end(&ask->sim->progress)) {
        return false;
    }
    karl_emit_symbol(ask->sink, KARL_NAME_WORKLOAD, cluster, template->pod.workload);
    karl_sink_integer(ask->sink, KARL_NAME_REPLICAS, running.count);
    karl_sink_boolean(ask->sink, KARL_NAME_LIMITED, running.count == limit);
    if (!karl_emit_spread(ask, &running) ||
        !karl_emit_blockers(ask, stopped.is_deleted ? NULL : &stopped)) {
        return false;
    }
    bool are_unharmed = true;
    karl_sink_string_or_null(ask->sink, KARL_NAME_REFUSED, template->refusal);
    if (!karl_emit_preempted(ask, &are_unharmed)) {
        return false;
    }
    // The answer is a count, which any doubt could change.
    karl_doubts *doubts = &ask->sim->doubts;
    doubts->notes |= karl_notes_of_pod(cluster, &template->pod);
    doubts->is_surely_no = false;
    KARL_EACH (const karl_id, pod, running) {
        doubts->against |=
            cluster->nodes.items[karl_pod_at(cluster, *pod)->node].has_unknown_capacity &&
                    running.count == limit
                ? KARL_NOTE_UNKNOWN_CAPACITY
                : 0;
    }
    karl_emit_certainty(ask);
    return true;
}
