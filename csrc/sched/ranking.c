#include "sched/ranking.h"

#include "sched/scaling.h"

KARL_WIDE static void add_weighted(int32_t *restrict sums, const int32_t *restrict scores,
                                   int32_t weight, size_t count) {
    for (size_t i = 0; i < count; i++) {
        sums[i] += weight * scores[i];
    }
}

bool karl_cycle_score(karl_cycle *cycle, karl_arena *arena, karl_plugin_scores *all) {
    size_t count = cycle->feasible_count;
    memset(cycle->totals, 0, count * sizeof *cycle->totals);
    cycle->has_standings = false; // a plugin may begin to score by node
    KARL_EACH (karl_slot, slot, cycle->slots) {
        karl_scoring scoring = slot->weight > 0 ? slot->plugin->score(slot) : KARL_SCORES_SKIPPED;
        if (scoring == KARL_SCORES_SKIPPED) {
            continue;
        }
        if (scoring == KARL_SCORES_BY_NODE) {
            karl_scores_gather(cycle, slot->node_scores);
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

static void add_up_standings(karl_cycle *cycle) {
    size_t chunks = cycle->state->chunks;
    memset(cycle->standings, 0, chunks * 64 * sizeof *cycle->standings);
    KARL_EACH (const karl_slot, slot, cycle->slots) {
        if (slot->node_scores) {
            add_weighted(cycle->standings, slot->node_scores, slot->weight,
                         cycle->state->node_count);
        }
    }
    for (size_t chunk = 0; chunk < chunks; chunk++) {
        cycle->ceilings[chunk] = karl_highest_score(cycle->standings + chunk * 64, 64);
    }
    cycle->has_standings = true;
}

// The first feasible node of the highest standing. Most chunks of the set need no look.
static karl_id best_by_standing(const karl_cycle *cycle) {
    karl_id best = KARL_NO_ID;
    int32_t best_standing = -1;
    for (uint32_t at = 0; at < cycle->state->chunks; at++) {
        for (uint64_t chunk = cycle->feasible_set[at]; chunk && cycle->ceilings[at] > best_standing;
             chunk &= chunk - 1) {
            karl_id node = at * 64 + karl_lowest_bit(chunk);
            if (cycle->standings[node] > best_standing) {
                best = node;
                best_standing = cycle->standings[node];
            }
        }
    }
    return best;
}

// The place in `totals` of the highest: the first, or with a seed any of those that tie.
KARL_WIDE static size_t best_place(const karl_cycle *cycle) {
    const int32_t *totals = cycle->totals;
    size_t count = cycle->feasible_count;
    int32_t best = karl_highest_score(totals, count);
    uint32_t skipped = 0;
    if (cycle->state->random) {
        uint32_t ties = 0;
        for (size_t i = 0; i < count; i++) {
            ties += totals[i] == best;
        }
        skipped = karl_state_random(cycle->state, ties);
    }
    enum { RUN = 32 }; // whole runs are passed by counting, which needs no branch
    size_t place = 0;
    for (; place + RUN <= count; place += RUN) {
        uint32_t ties = 0;
        for (size_t i = 0; i < RUN; i++) {
            ties += totals[place + i] == best;
        }
        if (ties > skipped) {
            break;
        }
        skipped -= ties;
    }
    while (totals[place] != best || skipped-- > 0) {
        place++;
    }
    return place;
}

static void add_scores(const karl_cycle *cycle, int32_t weight, bool *has_totals) {
    if (!*has_totals) {
        memset(cycle->totals, 0, cycle->feasible_count * sizeof *cycle->totals);
    }
    add_weighted(cycle->totals, cycle->scores, weight, cycle->feasible_count);
    *has_totals = true;
}

// Runs the plugins whose scores are not in the standings. If any of them tells the nodes apart,
// `totals` holds what those gave.
static bool compare_nodes(karl_cycle *cycle) {
    bool has_totals = false;
    KARL_EACH (karl_slot, slot, cycle->slots) {
        if (slot->weight == 0 || slot->node_scores) {
            continue;
        }
        karl_scoring scoring = slot->plugin->score(slot);
        if (scoring == KARL_SCORES_SET) {
            add_scores(cycle, slot->weight, &has_totals);
        } else if (scoring == KARL_SCORES_BY_NODE) {
            cycle->has_standings = false;
        }
    }
    return has_totals;
}

bool karl_cycle_choose(karl_cycle *cycle, karl_id *node) {
    karl_cycle_filter(cycle);
    *node = cycle->feasible_count == 1 ? karl_bits_member(cycle->feasible_set, 0) : KARL_NO_ID;
    if (cycle->feasible_count <= 1 || karl_cycle_fault(cycle)) {
        return !karl_state_exhausted(cycle->state);
    }
    bool has_totals = compare_nodes(cycle);
    if (karl_state_exhausted(cycle->state)) {
        return false;
    }
    if (!cycle->has_standings) {
        add_up_standings(cycle);
    }
    if (!has_totals && !cycle->state->random) {
        *node = best_by_standing(cycle);
        return true;
    }
    karl_scores_gather(cycle, cycle->standings);
    add_scores(cycle, 1, &has_totals);
    *node = karl_bits_member(cycle->feasible_set, (uint32_t)best_place(cycle));
    return true;
}
