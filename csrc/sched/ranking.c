#include "sched/ranking.h"

#include "sched/standings.h"

static void sample_every_node(karl_cycle *cycle) {
    cycle->samples = karl_cycle_list_feasible(cycle);
    cycle->sample_count = cycle->feasible_count;
}

static karl_scoring score_samples(karl_slot *slot) {
    karl_cycle *cycle = slot->cycle;
    if (!slot->plugin->score_requests) {
        return slot->plugin->score(slot);
    }
    if (!slot->plugin->score_requests(slot, 0, slot->state->node_count, cycle->scores)) {
        return KARL_SCORES_SKIPPED;
    }
    for (uint32_t place = 0; place < cycle->sample_count; place++) {
        cycle->scores[place] = cycle->scores[cycle->samples[place]];
    }
    return KARL_SCORES_SET;
}

bool karl_cycle_score(karl_cycle *cycle, karl_arena *arena, karl_plugin_scores *all) {
    size_t count = cycle->feasible_count;
    sample_every_node(cycle);
    memset(cycle->totals, 0, count * sizeof *cycle->totals);
    KARL_EACH (karl_slot, slot, cycle->slots) {
        karl_scoring scoring = slot->weight > 0 ? score_samples(slot) : KARL_SCORES_SKIPPED;
        if (scoring == KARL_SCORES_SKIPPED) {
            continue;
        }
        karl_plugin_score own = {slot->plugin, KARL_NEW(arena, int32_t, count)};
        if (!own.scores || !KARL_APPEND(arena, all, own)) {
            return false;
        }
        for (size_t place = 0; place < count; place++) {
            own.scores[place] =
                slot->weight * cycle->scores[scoring == KARL_SCORES_EQUAL ? 0 : place];
            cycle->totals[place] += own.scores[place];
        }
    }
    return !karl_state_exhausted(cycle->state);
}

static bool sample_classes(karl_cycle *cycle) {
    karl_node_classes *classes = &cycle->classes;
    if (!karl_classes_start(classes, cycle->feasible_set)) {
        return false;
    }
    KARL_EACH_SLOT (slot, cycle, KARL_COMPARES_NODES) {
        if (slot->plugin->split) {
            slot->plugin->split(slot, classes);
        } else {
            karl_classes_split_all(classes);
        }
    }
    for (uint32_t i = 0; i < classes->count; i++) {
        cycle->class_samples[i] =
            karl_bits_next(classes->sets[i], classes->sets[i], classes->chunks, 0);
    }
    cycle->samples = cycle->class_samples;
    cycle->sample_count = classes->count;
    if (classes->count == 0) {
        sample_every_node(cycle);
    }
    return !karl_state_exhausted(cycle->state);
}

// Sets `totals` to all but the standings. Scores that are equal everywhere are left out.
static void compare_samples(karl_cycle *cycle) {
    size_t count = cycle->sample_count;
    memset(cycle->totals, 0, count * sizeof *cycle->totals);
    KARL_EACH_SLOT (slot, cycle, KARL_COMPARES_NODES) {
        if (count > 1 && slot->plugin->score(slot) == KARL_SCORES_SET) {
            for (size_t place = 0; place < count; place++) {
                cycle->totals[place] += slot->weight * cycle->scores[place];
            }
        }
    }
}

static void find_best_of_nodes(const karl_cycle *cycle, const karl_node_numbers *standings) {
    int64_t best = -1;
    for (uint32_t place = 0; place < cycle->sample_count; place++) {
        cycle->totals[place] += (int32_t)karl_number_at(standings, cycle->samples[place]);
        best = cycle->totals[place] > best ? cycle->totals[place] : best;
    }
    karl_bits_fill(cycle->best_set, false, cycle->state->chunks);
    for (uint32_t place = 0; place < cycle->sample_count; place++) {
        karl_bits_put(cycle->best_set, cycle->samples[place], cycle->totals[place] == best);
    }
}

// The class that leads goes first, so that most others are given up after a digit or two.
static void find_best_of_classes(const karl_cycle *cycle, const karl_node_numbers *standings) {
    uint32_t count = cycle->classes.count;
    uint32_t leader = 0;
    for (uint32_t i = 1; i < count; i++) {
        leader = cycle->totals[i] > cycle->totals[leader] ? i : leader;
    }
    int64_t best = -1;
    for (uint32_t turn = 0; turn < count; turn++) {
        uint32_t i = turn == 0 ? leader : turn == leader ? 0 : turn;
        const uint64_t *highest = NULL;
        int64_t standing = karl_numbers_find_highest(
            standings, cycle->classes.sets[i], best - cycle->totals[i], cycle->spare, &highest);
        if (standing >= 0) {
            bool is_tie = cycle->totals[i] + standing == best;
            (is_tie ? karl_bits_add : karl_bits_copy)(cycle->best_set, highest,
                                                      cycle->state->chunks);
            best = cycle->totals[i] + standing;
        }
    }
}

bool karl_cycle_choose(karl_cycle *cycle, karl_id *node) {
    karl_state *state = cycle->state;
    karl_cycle_filter(cycle);
    *node = cycle->feasible_count == 1 ? karl_bits_member(cycle->feasible_set, 0) : KARL_NO_ID;
    if (cycle->feasible_count <= 1 || karl_cycle_fault(cycle)) {
        return !karl_state_exhausted(state);
    }
    cycle->standings = cycle->standings ? cycle->standings : karl_standings_new(state);
    const karl_node_numbers *standings =
        cycle->standings ? karl_standings_for(cycle->standings, cycle) : NULL;
    if (!standings || !sample_classes(cycle)) {
        return false;
    }
    compare_samples(cycle);
    (cycle->classes.count > 0 ? find_best_of_classes : find_best_of_nodes)(cycle, standings);
    karl_bits best = cycle->best_set;
    *node =
        state->random
            ? karl_bits_member(best, karl_state_random(state, karl_bits_count(best, state->chunks)))
            : karl_bits_next(best, best, state->chunks, 0);
    return !karl_state_exhausted(state);
}
