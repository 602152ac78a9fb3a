// The arithmetic that plugins share as they score.
#ifndef KARL_SCHED_SCALING_H
#define KARL_SCHED_SCALING_H

#include "sched/cycle.h"

static inline karl_scoring karl_scores_all(const karl_cycle *cycle, int32_t score) {
    cycle->scores[0] = score;
    return KARL_SCORES_EQUAL;
}

// Scores the samples by their numbers, with 100 for the largest; or, reversed, with 0.
karl_scoring karl_scores_scale(const karl_cycle *cycle, const karl_node_numbers *numbers,
                               bool is_reversed);

// The score on a broken line for the share of `capacity` that is used. The line has a point.
int32_t karl_shape_score(const karl_shape *shape, double used, double capacity);

#endif
