#include "sched/scaling.h"

void karl_scores_gather(const karl_cycle *cycle, const int32_t *restrict by_node) {
    int32_t *restrict out = cycle->scores;
    for (size_t at = 0, chunks = cycle->state->chunks; at < chunks; at++) {
        uint64_t chunk = cycle->feasible_set[at];
        if (chunk == UINT64_MAX) {
            memcpy(out, by_node + at * 64, 64 * sizeof *out);
            out += 64;
            continue;
        }
        for (; chunk; chunk &= chunk - 1) {
            *out++ = by_node[at * 64 + karl_lowest_bit(chunk)];
        }
    }
}

void karl_scores_add_by_domain(const karl_cycle *cycle, const karl_domains *domains) {
    karl_scores_gather(cycle, (const int32_t *)domains->of_node);
    const int32_t *domain_at = cycle->scores;
    const double *restrict terms = cycle->by_domain;
    double *restrict sums = cycle->raw;
    for (size_t i = 0, count = cycle->feasible_count; i < count; i++) {
        sums[i] += terms[domain_at[i]];
    }
}

KARL_WIDE static karl_scoring scale_to_most(const karl_cycle *cycle, bool is_reversed) {
    int32_t *scores = cycle->scores;
    size_t count = cycle->feasible_count;
    int32_t most = karl_highest_score(scores, count);
    if (most == 0) {
        return karl_scores_all(cycle, is_reversed ? 100 : 0);
    }
    for (size_t i = 0; i < count; i++) {
        int32_t scaled = (int32_t)(100.0 * scores[i] / most);
        scores[i] = is_reversed ? 100 - scaled : scaled;
    }
    return KARL_SCORES_SET;
}

karl_scoring karl_scores_scale(const karl_cycle *cycle, const int32_t *by_node, bool is_reversed) {
    karl_scores_gather(cycle, by_node);
    return scale_to_most(cycle, is_reversed);
}

int32_t karl_shape_score(const karl_shape *shape, double used, double capacity) {
    int32_t share = used >= capacity ? 100 : (int32_t)(used * 100 / capacity);
    const karl_shape_point *point = shape->items;
    while (share > point->utilization && point + 1 < shape->items + shape->count) {
        point++;
    }
    if (point == shape->items || share > point->utilization) {
        return point->score;
    }
    return point[-1].score + (point->score - point[-1].score) * (share - point[-1].utilization) /
                                 (point->utilization - point[-1].utilization);
}
