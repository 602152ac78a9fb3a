// Adds up the scores, and picks the best node.
#include "sched/plugins.h"

static const karl_scorer *const SCORERS[KARL_SCORER_COUNT] = {
    [KARL_SCORER_TAINTS] = &KARL_TAINTS_SCORER,
    [KARL_SCORER_NODE_AFFINITY] = &KARL_NODE_AFFINITY_SCORER,
    [KARL_SCORER_RESOURCES] = &KARL_RESOURCES_SCORER,
    [KARL_SCORER_SPREAD] = &KARL_SPREAD_SCORER,
    [KARL_SCORER_POD_AFFINITY] = &KARL_POD_AFFINITY_SCORER,
    [KARL_SCORER_BALANCE] = &KARL_BALANCE_SCORER,
    [KARL_SCORER_IMAGES] = &KARL_IMAGES_SCORER,
};

const char *karl_scorer_name(karl_scorer_id scorer) {
    return SCORERS[scorer]->name;
}

KARL_WIDE static void add_weighted(int32_t *restrict sums, const int32_t *restrict scores,
                                   int32_t weight, size_t count) {
    for (size_t i = 0; i < count; i++) {
        sums[i] += weight * scores[i];
    }
}

bool karl_fit_score(karl_fit *fit, karl_arena *arena, int32_t **by_scorer) {
    size_t count = fit->feasible_count;
    memset(fit->totals, 0, count * sizeof *fit->totals);
    for (size_t i = 0; i < KARL_SCORER_COUNT; i++) {
        karl_scoring scoring = SCORERS[i]->score(fit);
        if (scoring == KARL_SCORES_BY_NODE) {
            karl_fit_gather(fit, fit->node_scores[i]);
        }
        by_scorer[i] = scoring == KARL_SCORES_SKIPPED ? NULL : KARL_NEW(arena, int32_t, count);
        for (size_t place = 0; by_scorer[i] && place < count; place++) {
            int32_t score = fit->scores[scoring == KARL_SCORES_EQUAL ? 0 : place];
            by_scorer[i][place] = SCORERS[i]->weight * score;
            fit->totals[place] += by_scorer[i][place];
        }
    }
    return !karl_state_exhausted(fit->state) && !arena->exhausted;
}

// Absolute scores change only on the node that a pod comes to, so their sum is kept from pod to
// pod.
static bool add_up_standings(karl_fit *fit) {
    size_t words = fit->state->words;
    fit->standings = KARL_ZEROS(fit->arena, int32_t, words * 64);
    fit->ceilings = KARL_NEW(fit->arena, int32_t, words);
    if (fit->arena->exhausted) {
        return false;
    }
    for (size_t i = 0; i < KARL_SCORER_COUNT; i++) {
        if (SCORERS[i]->is_absolute && fit->node_scores[i]) {
            add_weighted(fit->standings, fit->node_scores[i], SCORERS[i]->weight,
                         fit->state->node_count);
        }
    }
    for (size_t word = 0; word < words; word++) {
        fit->ceilings[word] = karl_highest_score(fit->standings + word * 64, 64);
    }
    return true;
}

void karl_fit_rescore(karl_fit *fit, karl_id node) {
    int32_t standing = 0;
    for (size_t i = 0; i < KARL_SCORER_COUNT; i++) {
        if (SCORERS[i]->is_absolute && fit->node_scores[i]) {
            if (SCORERS[i]->refresh) {
                SCORERS[i]->refresh(fit, node);
            }
            standing += SCORERS[i]->weight * fit->node_scores[i][node];
        }
    }
    if (fit->standings) {
        size_t word = node / 64;
        fit->standings[node] = standing;
        fit->ceilings[word] = karl_highest_score(fit->standings + word * 64, 64);
    }
}

// The first feasible node of the highest standing. Most words of the set need no look.
static karl_id best_by_standing(const karl_fit *fit) {
    karl_id best = KARL_NO_ID;
    int32_t best_standing = -1;
    for (uint32_t at = 0; at < fit->state->words; at++) {
        for (uint64_t word = fit->feasible_set[at]; word && fit->ceilings[at] > best_standing;
             word &= word - 1) {
            karl_id node = at * 64 + karl_word_first_bit(word);
            if (fit->standings[node] > best_standing) {
                best = node;
                best_standing = fit->standings[node];
            }
        }
    }
    return best;
}

// SplitMix64, with an even step: the state stays odd, and so never becomes the 0 of no seed.
static uint32_t random_below(karl_state *state, uint32_t limit) {
    uint64_t bits = state->random += 0x9E3779B97F4A7C15U << 1;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return (uint32_t)(((bits ^ bits >> 31) >> 32) * limit >> 32);
}

// The place in `totals` of the highest: the first, or with a seed any of those that tie.
KARL_WIDE static size_t best_place(const karl_fit *fit) {
    const int32_t *totals = fit->totals;
    size_t count = fit->feasible_count;
    int32_t best = karl_highest_score(totals, count);
    uint32_t skipped = 0;
    if (fit->state->random) {
        uint32_t ties = 0;
        for (size_t i = 0; i < count; i++) {
            ties += totals[i] == best;
        }
        skipped = random_below(fit->state, ties);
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

static void add_scores(const karl_fit *fit, int32_t weight, bool *has_totals) {
    if (!*has_totals) {
        memset(fit->totals, 0, fit->feasible_count * sizeof *fit->totals);
    }
    add_weighted(fit->totals, fit->scores, weight, fit->feasible_count);
    *has_totals = true;
}

// Runs every scorer. If any that compares nodes tells them apart, `totals` holds what those gave.
static bool compare_nodes(karl_fit *fit) {
    bool has_totals = false;
    for (size_t i = 0; i < KARL_SCORER_COUNT; i++) {
        if (SCORERS[i]->score(fit) == KARL_SCORES_SET) {
            add_scores(fit, SCORERS[i]->weight, &has_totals);
        }
    }
    return has_totals;
}

bool karl_fit_choose(karl_fit *fit, karl_id *node) {
    karl_fit_filter(fit);
    *node = fit->feasible_count == 1 ? karl_bits_member(fit->feasible_set, 0) : KARL_NO_ID;
    if (fit->feasible_count <= 1 || karl_fit_is_unscorable(fit)) {
        return true;
    }
    bool has_totals = compare_nodes(fit);
    if (karl_state_exhausted(fit->state) || (!fit->standings && !add_up_standings(fit))) {
        return false;
    }
    if (!has_totals && !fit->state->random) {
        *node = best_by_standing(fit);
        return true;
    }
    karl_fit_gather(fit, fit->standings);
    add_scores(fit, 1, &has_totals);
    *node = karl_bits_member(fit->feasible_set, (uint32_t)best_place(fit));
    return true;
}
