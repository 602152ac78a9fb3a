// NodeResourcesBalancedAllocation: how evenly CPU and memory would be used.
#include "cluster/demand.h"
#include "sched/plugins.h"

#include <math.h>

static inline double used_share(double allocatable, double requested) {
    double share = requested / (allocatable > 1 ? allocatable : 1);
    return share < 1 ? share : 1;
}

KARL_WIDE static void score_nodes(const karl_fit *fit, size_t first, size_t end) {
    const karl_state *state = fit->state;
    const double *cpus = state->scorable[0];
    const double *memories = state->scorable[1];
    const double *cpus_used = state->stocks.items[KARL_STOCK_CPU]->requested;
    const double *memories_used = state->stocks.items[KARL_STOCK_MEMORY]->requested;
    double cpu = karl_amount_of(&fit->demand.requests, KARL_SYMBOL_CPU);
    double memory = karl_amount_of(&fit->demand.requests, KARL_SYMBOL_MEMORY);
    int32_t *restrict scores = fit->node_scores[KARL_SCORER_BALANCE];
    for (size_t node = first; node < end; node++) {
        double gap = used_share(cpus[node], cpus_used[node] + cpu) -
                     used_share(memories[node], memories_used[node] + memory);
        int32_t score = (int32_t)((1 - fabs(gap / 2)) * 100);
        // One resource alone is always in balance.
        scores[node] = ((cpus[node] > 0) & (memories[node] > 0)) ? score : 100;
    }
}

static karl_scoring score(karl_fit *fit) {
    int32_t **scores = &fit->node_scores[KARL_SCORER_BALANCE];
    const karl_amounts *requests = &fit->demand.requests;
    if (!*scores) {
        if ((karl_amount_of(requests, KARL_SYMBOL_CPU) == 0 &&
             karl_amount_of(requests, KARL_SYMBOL_MEMORY) == 0) ||
            !(*scores = KARL_NEW(fit->arena, int32_t, fit->state->node_count))) {
            return KARL_SCORES_SKIPPED;
        }
        score_nodes(fit, 0, fit->state->node_count);
    }
    return KARL_SCORES_BY_NODE;
}

static void refresh(karl_fit *fit, karl_id node) {
    score_nodes(fit, node, node + 1);
}

const karl_scorer KARL_BALANCE_SCORER = {"NodeResourcesBalancedAllocation", 1, score, refresh,
                                         .is_absolute = true};
