// NodeResourcesFit, as a scorer: the share of CPU and memory that would stay free.
#include "sched/plugins.h"

// Dividing doubles truncates as dividing the integers would, up to 2^46 bytes on a node.
static inline int32_t free_share(double allocatable, double requested) {
    double free = allocatable - requested;
    return (int32_t)((free > 0 ? free : 0) * 100 / (allocatable > 1 ? allocatable : 1));
}

KARL_WIDE static void score_nodes(const karl_fit *fit, size_t first, size_t end) {
    const karl_state *state = fit->state;
    const double *cpus = state->scorable[0];
    const double *memories = state->scorable[1];
    const double *cpus_used = state->scored[0];
    const double *memories_used = state->scored[1];
    double cpu = fit->demand.scored_incoming[0];
    double memory = fit->demand.scored_incoming[1];
    int32_t *restrict scores = fit->node_scores[KARL_SCORER_RESOURCES];
    for (size_t node = first; node < end; node++) {
        int32_t sum = free_share(cpus[node], cpus_used[node] + cpu) +
                      free_share(memories[node], memories_used[node] + memory);
        // A resource that the node has none of is left out of the mean.
        scores[node] = ((cpus[node] > 0) & (memories[node] > 0)) ? sum >> 1 : sum;
    }
}

static karl_scoring score(karl_fit *fit) {
    int32_t **scores = &fit->node_scores[KARL_SCORER_RESOURCES];
    if (!*scores) {
        if (!(*scores = KARL_NEW(fit->arena, int32_t, fit->state->node_count))) {
            return KARL_SCORES_SKIPPED;
        }
        score_nodes(fit, 0, fit->state->node_count);
    }
    return KARL_SCORES_BY_NODE;
}

static void refresh(karl_fit *fit, karl_id node) {
    score_nodes(fit, node, node + 1);
}

const karl_scorer KARL_RESOURCES_SCORER = {"NodeResourcesFit", 1, score, refresh,
                                           .is_absolute = true};
