// TaintToleration, as a scorer: fewer untolerated PreferNoSchedule taints are better.
#include "sched/plugins.h"

static bool count_taints(karl_fit *fit, int32_t **counts) {
    const karl_state *state = fit->state;
    KARL_EACH (const karl_id, node, state->marked_nodes) {
        KARL_EACH (const karl_taint, taint, state->cluster->nodes.items[*node].taints) {
            if (taint->effect != KARL_NAME_PREFER_NO_SCHEDULE ||
                karl_find_toleration(fit->rules, taint) != KARL_NO_ID) {
                continue;
            }
            if (!*counts && !(*counts = KARL_ZEROS(fit->arena, int32_t, state->node_count))) {
                return false;
            }
            ++(*counts)[*node];
        }
    }
    return true;
}

static karl_scoring score(karl_fit *fit) {
    int32_t **counts = &fit->node_scores[KARL_SCORER_TAINTS];
    if (!fit->has_counted_taints && !count_taints(fit, counts)) {
        return KARL_SCORES_SKIPPED;
    }
    fit->has_counted_taints = true;
    return *counts ? karl_fit_gather_scaled(fit, *counts, true) : karl_fit_score_all(fit, 100);
}

const karl_scorer KARL_TAINTS_SCORER = {"TaintToleration", 3, score, .is_absolute = false};
