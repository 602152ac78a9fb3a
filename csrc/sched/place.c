#include "sched/place.h"

#include "sched/reasons.h"

bool karl_schedule_pod(karl_state *state, karl_id pod) {
    karl_fit *fit = karl_fit_pod(state, karl_state_pod(state, pod));
    karl_id node = KARL_NO_ID;
    if (!fit || !karl_fit_choose(fit, &node)) {
        return false;
    }
    if (node != KARL_NO_ID) {
        karl_state_bind(state, pod, node);
    }
    return !karl_state_exhausted(state);
}

// Every other filter only gets harder to pass as pods arrive.
static bool may_be_freed(const karl_cluster *cluster, const karl_pod *pod) {
    const karl_pod_rules *rules = cluster->rules.items[pod->rules];
    const karl_pod_rules *spreading =
        rules->spreads.count == 0 && cluster->default_spreads ? cluster->default_spreads : rules;
    KARL_EACH (const karl_spread, spread, spreading->placement.spreads) {
        if (spread->is_hard) {
            return true;
        }
    }
    return rules->placement.pod_terms[KARL_REQUIRE].count > 0 || rules->cannot_be_scored;
}

bool karl_schedule_again(karl_state *state, const karl_ids *pods, karl_progress *progress) {
    for (size_t seen = SIZE_MAX; seen != state->change_count;) {
        seen = state->change_count;
        KARL_EACH (const karl_id, id, *pods) {
            const karl_pod *pod = karl_state_pod(state, *id);
            if (pod->node_name == KARL_NO_ID && !pod->is_deleted &&
                may_be_freed(state->cluster, pod) &&
                !(karl_schedule_pod(state, *id) && karl_progress_step(progress))) {
                return false;
            }
        }
    }
    return true;
}

bool karl_pending_message(karl_state *state, karl_id pod, karl_buffer *message, karl_str *text) {
    karl_fit *fit = karl_fit_pod(state, karl_state_pod(state, pod));
    if (!fit) {
        return false;
    }
    karl_fit_filter(fit);
    message->size = 0;
    *text = karl_fit_add_message(message, fit) ? karl_buffer_str(message) : (karl_str){0};
    return !karl_state_exhausted(state);
}
