// How many more replicas fit, and what stops the next.
#include "base/limits.h"
#include "cluster/notes.h"
#include "sched/place.h"
#include "whatif/pods.h"

// `*refused` is the first pod that found no node. A DaemonSet goes on to its other nodes.
static bool fill(karl_whatif *ask, karl_template *template, uint32_t limit, karl_ids *running,
                 karl_pod *refused) {
    karl_state *state = ask->state;
    while (running->count < limit &&
           (template->is_daemon_set ? template->made < template->count : refused->is_deleted)) {
        karl_id pod = KARL_NO_ID;
        if (!karl_template_add_pod(ask->call, state, template, &pod) ||
            !karl_schedule_pod(state, pod) || !karl_progress_step(&ask->progress)) {
            return false;
        }
        if (karl_state_pod(state, pod)->node == KARL_NO_ID) {
            *refused = refused->is_deleted ? *karl_state_pod(state, pod) : *refused;
            karl_state_remove_pod(state, pod);
        } else if (!KARL_APPEND(state->arena, running, pod)) {
            return false;
        }
        ask->progress.done = running->count;
    }
    return true;
}

bool karl_whatif_capacity(karl_whatif *ask, karl_template *template, uint32_t limit) {
    const karl_cluster *cluster = ask->state->cluster;
    uint32_t room = KARL_MAX_PODS - cluster->pod_count;
    limit = limit < room ? limit : room;
    karl_ids running = {0};
    karl_pod refused = {.is_deleted = true};
    template->keeps_name = false; // these are more pods, so none replaces its namesake
    if (!karl_template_count(ask->state, template) ||
        !fill(ask, template, limit, &running, &refused) || !karl_progress_end(&ask->progress)) {
        return false;
    }
    karl_emit_symbol(ask->sink, KARL_NAME_WORKLOAD, cluster, template->pod.workload);
    karl_sink_integer(ask->sink, KARL_NAME_REPLICAS, running.count);
    karl_sink_boolean(ask->sink, KARL_NAME_LIMITED, running.count == limit);
    if (!karl_emit_spread(ask, &running) ||
        !karl_emit_blockers(ask, refused.is_deleted ? NULL : &refused)) {
        return false;
    }
    karl_emit_notes(&ask->call->arena, cluster, karl_notes_of_pod(cluster, &template->pod),
                    ask->sink);
    return true;
}
