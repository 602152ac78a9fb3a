// The arithmetic that plugins share as they score.
#ifndef KARL_SCHED_SCALING_H
#define KARL_SCHED_SCALING_H

#include "sched/cycle.h"
#include "sched/domains.h"
#include "sched/extremes.h"

static inline karl_scoring karl_scores_all(const karl_cycle *cycle, int32_t score) {
    cycle->scores[0] = score;
    return KARL_SCORES_EQUAL;
}

// Copies the numbers of the feasible nodes to `scores`.
void karl_scores_gather(const karl_cycle *cycle, const int32_t *by_node);

// The same, and scales the largest to 100; or, reversed, to 0.
karl_scoring karl_scores_scale(const karl_cycle *cycle, const int32_t *by_node, bool is_reversed);

// Adds to each of `raw` the one of `by_domain` for that feasible node. Overwrites `scores`.
void karl_scores_add_by_domain(const karl_cycle *cycle, const karl_domains *domains);

// The score on a broken line for the share of `capacity` that is used. The line has a point.
int32_t karl_shape_score(const karl_shape *shape, double used, double capacity);

#endif
