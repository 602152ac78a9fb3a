// NodeAffinity, as a scorer: the weights of the preferred terms that match.
#include "sched/plugins.h"

static int32_t *sum_weights(karl_fit *fit) {
    karl_state *state = fit->state;
    int32_t *sums = KARL_ZEROS(fit->arena, int32_t, (size_t)state->words * 64);
    for (uint32_t i = 0; sums && i < fit->rules->preferred_nodes.count; i++) {
        int32_t weight = (int32_t)fit->rules->placement.preferred_nodes.items[i].weight.value;
        if (!karl_state_select_nodes(state, &fit->rules->preferred_nodes.items[i], fit->spare[0],
                                     fit->spare[1])) {
            return NULL;
        }
        for (size_t at = 0; at < state->words; at++) {
            for (uint64_t word = fit->spare[0][at]; word; word &= word - 1) {
                sums[at * 64 + karl_word_first_bit(word)] += weight;
            }
        }
    }
    return sums;
}

static karl_scoring score(karl_fit *fit) {
    int32_t **sums = &fit->node_scores[KARL_SCORER_NODE_AFFINITY];
    if (fit->rules->preferred_nodes.count == 0 || (!*sums && !(*sums = sum_weights(fit)))) {
        return KARL_SCORES_SKIPPED;
    }
    return karl_fit_gather_scaled(fit, *sums, false);
}

const karl_scorer KARL_NODE_AFFINITY_SCORER = {"NodeAffinity", 2, score, .is_absolute = false};
