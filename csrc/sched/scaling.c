#include "sched/scaling.h"

karl_scoring karl_scores_scale(const karl_cycle *cycle, const karl_node_numbers *numbers,
                               bool is_reversed) {
    double most = 0;
    for (uint32_t i = 0; i < cycle->sample_count; i++) {
        cycle->raw[i] = (double)karl_number_at(numbers, cycle->samples[i]);
        most = cycle->raw[i] > most ? cycle->raw[i] : most;
    }
    if (most == 0) {
        return karl_scores_all(cycle, is_reversed ? 100 : 0);
    }
    for (uint32_t i = 0; i < cycle->sample_count; i++) {
        int32_t scaled = (int32_t)(100 * cycle->raw[i] / most);
        cycle->scores[i] = is_reversed ? 100 - scaled : scaled;
    }
    return KARL_SCORES_SET;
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
