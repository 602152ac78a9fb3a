#include "sched/plugins.h"

static const karl_filter *const FILTERS[] = {
    &KARL_NAMED_NODES_FILTER, &KARL_CORDON_FILTER,        &KARL_NODE_NAME_FILTER,
    &KARL_TAINTS_FILTER,      &KARL_NODE_AFFINITY_FILTER, &KARL_PORTS_FILTER,
    &KARL_RESOURCES_FILTER,   &KARL_SPREAD_FILTER,        &KARL_POD_AFFINITY_FILTER,
};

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

karl_fit *karl_fit_new(karl_state *state) {
    enum { BYTES_A_NODE = 128, BYTES_BESIDES = 8192 }; // so that most pods need no more
    karl_arena *arena = state->arena;
    size_t count = state->node_count + 1;
    size_t size = count * BYTES_A_NODE + BYTES_BESIDES;
    void *space = karl_arena_alloc(arena, size);
    karl_fit fit = {
        .state = state,
        .arena = karl_arena_child(arena),
        .feasible_set = KARL_NEW(arena, uint64_t, state->words),
        .feasible = KARL_NEW(arena, karl_id, count),
        .totals = KARL_NEW(arena, int32_t, count),
        .scores = KARL_NEW(arena, int32_t, count),
        .raw = KARL_NEW(arena, double, count),
        .terms = KARL_NEW(arena, double, count),
        .spare = {KARL_NEW(arena, uint64_t, state->words), KARL_NEW(arena, uint64_t, state->words)},
    };
    if (arena->exhausted) {
        return NULL;
    }
    karl_arena_init(fit.arena, space, size);
    fit.start = karl_arena_mark_here(fit.arena);
    return karl_array_copy(arena, &fit, sizeof fit);
}

static bool has_tested_labels_of(const karl_cluster *cluster, const karl_label_set *a,
                                 const karl_label_set *b) {
    KARL_EACH (const karl_label, label, *b) {
        if (cluster->is_tested.items[label->key] &&
            karl_label_value(a, label->key) != label->value) {
            return false;
        }
    }
    return true;
}

// Pods that differ only in labels that no selector looks at, as a StatefulSet's do, are alike.
static bool serves(const karl_fit *fit, const karl_pod *pod) {
    const karl_pod *known = &fit->pod;
    if (!fit->is_current || pod->rules != known->rules || pod->demand != known->demand ||
        pod->owner != known->owner || pod->wanted_node != known->wanted_node) {
        return false;
    }
    if (pod->daemon_node != known->daemon_node &&
        (pod->daemon_node == KARL_NO_ID || known->daemon_node == KARL_NO_ID ||
         fit->spreads.count > 0)) {
        return false;
    }
    const karl_cluster *cluster = fit->state->cluster;
    karl_identity identity = karl_identity_at(cluster, pod->identity);
    return pod->identity == known->identity ||
           (identity.namespace_name == fit->identity.namespace_name &&
            has_tested_labels_of(cluster, &identity.labels, &fit->identity.labels) &&
            has_tested_labels_of(cluster, &fit->identity.labels, &identity.labels));
}

static bool prepare(karl_fit *fit, const karl_pod *pod) {
    const karl_cluster *cluster = fit->state->cluster;
    karl_index_catch_up(fit->state);
    karl_arena_rewind(fit->arena, fit->start);
    memset(&fit->pod, 0, sizeof *fit - offsetof(karl_fit, pod));
    fit->pod = *pod;
    fit->identity = karl_identity_at(cluster, pod->identity);
    fit->rules = cluster->rules.items[pod->rules];
    fit->demand = cluster->demands.items[pod->demand];
    fit->is_current = true;
    for (size_t i = 0; fit->is_current && i < KARL_COUNT(FILTERS); i++) {
        fit->is_current = FILTERS[i]->prepare(fit);
    }
    return fit->is_current;
}

karl_fit *karl_fit_pod(karl_state *state, const karl_pod *pod) {
    karl_fit *fit = state->fit;
    if (!karl_state_is_whole(state) || !(serves(fit, pod) || prepare(fit, pod))) {
        return NULL;
    }
    if (pod->daemon_node != fit->pod.daemon_node) {
        fit->pod.daemon_node = pod->daemon_node;
        karl_fit_name_daemon_node(fit);
    }
    return karl_state_is_whole(state) ? fit : NULL;
}

void karl_fit_update(karl_fit *fit, karl_id pod, int sign) {
    fit->is_current = fit->is_current && karl_state_is_whole(fit->state);
    for (size_t i = 0; fit->is_current && i < KARL_COUNT(FILTERS); i++) {
        if (FILTERS[i]->update) {
            FILTERS[i]->update(fit, pod, sign);
        }
    }
    for (size_t i = 0; fit->is_current && i < KARL_SCORER_COUNT; i++) {
        if (SCORERS[i]->refresh && fit->node_scores[i]) {
            SCORERS[i]->refresh(fit, karl_state_pod(fit->state, pod)->node);
        }
    }
}

karl_bits karl_fit_add_check(karl_fit *fit, karl_check_kind kind, karl_id which) {
    karl_check check = {kind, which, karl_fit_new_set(fit)};
    return check.rejected && KARL_APPEND(fit->arena, &fit->checks, check) ? check.rejected : NULL;
}

karl_tally *karl_fit_add_tally(karl_fit *fit, karl_tallies *tallies, karl_id key) {
    karl_tally tally = {key, .domains = karl_state_domains(fit->state, key)};
    tally.counts = tally.domains ? KARL_ZEROS(fit->arena, int64_t, tally.domains->count + 1) : NULL;
    return tally.counts && KARL_APPEND(fit->arena, tallies, tally)
               ? &tallies->items[tallies->count - 1]
               : NULL;
}

void karl_fit_filter(karl_fit *fit) {
    uint32_t words = fit->state->words;
    karl_bits_copy(fit->feasible_set, fit->state->present, words);
    KARL_EACH (const karl_check, check, fit->checks) {
        karl_bits_remove(fit->feasible_set, check->rejected, words);
    }
    fit->feasible_count = karl_bits_list(fit->feasible_set, words, fit->feasible);
}

karl_scoring karl_fit_gather_scaled(const karl_fit *fit, const int32_t *by_node, bool is_reversed) {
    karl_fit_gather(fit, by_node);
    int32_t *scores = fit->scores;
    size_t count = fit->feasible_count;
    int32_t most = 0;
    for (size_t i = 0; i < count; i++) {
        most = scores[i] > most ? scores[i] : most;
    }
    if (most == 0) {
        return karl_fit_score_all(fit, is_reversed ? 100 : 0);
    }
    for (size_t i = 0; i < count; i++) {
        int32_t scaled = (int32_t)(100.0 * scores[i] / most);
        scores[i] = is_reversed ? 100 - scaled : scaled;
    }
    return KARL_SCORES_SET;
}

KARL_WIDE static karl_range range_of(const double *numbers, size_t count) {
    enum { LANES = 32 }; // compilers don't vectorise one running minimum of doubles
    double least[LANES];
    double most[LANES];
    for (size_t lane = 0; lane < LANES; lane++) {
        least[lane] = most[lane] = numbers[0];
    }
    for (size_t at = 0; at < count; at += LANES) {
        for (size_t lane = 0, used = count - at < LANES ? count - at : LANES; lane < used; lane++) {
            double number = numbers[at + lane];
            least[lane] = least[lane] < number ? least[lane] : number;
            most[lane] = most[lane] > number ? most[lane] : number;
        }
    }
    karl_range range = {least[0], most[0]};
    for (size_t lane = 1; lane < LANES; lane++) {
        range.least = range.least < least[lane] ? range.least : least[lane];
        range.most = range.most > most[lane] ? range.most : most[lane];
    }
    return range;
}

karl_range karl_range_of(const double *numbers, size_t count) {
    return range_of(numbers, count);
}

KARL_WIDE static void add_weighted(int32_t *restrict sums, const int32_t *restrict scores,
                                   int32_t weight, size_t count) {
    for (size_t i = 0; i < count; i++) {
        sums[i] += weight * scores[i];
    }
}

static void add_to_all(int32_t *sums, int32_t score, size_t count) {
    for (size_t i = 0; i < count; i++) {
        sums[i] += score;
    }
}

static void add_scores(const karl_fit *fit, karl_scoring scoring, int32_t weight, int32_t *sums) {
    if (scoring == KARL_SCORES_SET) {
        add_weighted(sums, fit->scores, weight, fit->feasible_count);
    } else {
        add_to_all(sums, weight * fit->scores[0], fit->feasible_count);
    }
}

bool karl_fit_score(karl_fit *fit, karl_arena *arena, int32_t **by_scorer) {
    memset(fit->totals, 0, fit->feasible_count * sizeof *fit->totals);
    for (size_t i = 0; i < KARL_SCORER_COUNT; i++) {
        karl_scoring scoring = SCORERS[i]->score(fit);
        // What every node gets changes no ranking.
        if (scoring == KARL_SCORES_SET || (scoring == KARL_SCORES_EQUAL && by_scorer)) {
            add_scores(fit, scoring, SCORERS[i]->weight, fit->totals);
        }
        if (by_scorer && (by_scorer[i] = scoring == KARL_SCORES_SKIPPED
                                             ? NULL
                                             : KARL_ZEROS(arena, int32_t, fit->feasible_count))) {
            add_scores(fit, scoring, SCORERS[i]->weight, by_scorer[i]);
        }
    }
    return karl_state_is_whole(fit->state) && !(arena && arena->exhausted);
}

// SplitMix64, with an even step.
static uint32_t random_below(karl_state *state, uint32_t limit) {
    uint64_t bits = state->random += 0x9E3779B97F4A7C15U << 1;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return (uint32_t)(((bits ^ bits >> 31) >> 32) * limit >> 32);
}

KARL_WIDE static size_t best_place(const karl_fit *fit) {
    const int32_t *totals = fit->totals;
    size_t count = fit->feasible_count;
    int32_t best = 0;
    for (size_t i = 0; i < count; i++) {
        best = totals[i] > best ? totals[i] : best;
    }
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

bool karl_fit_choose(karl_fit *fit, karl_id *node) {
    karl_fit_filter(fit);
    *node = fit->feasible_count == 1 ? fit->feasible[0] : KARL_NO_ID;
    if (fit->feasible_count <= 1 || karl_fit_is_unscorable(fit)) {
        return true;
    }
    if (!karl_fit_score(fit, NULL, NULL)) {
        return false;
    }
    *node = fit->feasible[best_place(fit)];
    return true;
}
