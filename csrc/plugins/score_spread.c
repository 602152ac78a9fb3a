// PodTopologySpread, as a scorer: domains with fewer matching pods are better.
#include "sched/plugins.h"

#include <math.h>

// How many domains the scored nodes are in. A missing label counts as an empty one.
static uint32_t count_domains(const karl_state *state, const karl_domains *domains,
                              const uint64_t *scored) {
    uint32_t count = 0;
    bool has_blank = false;
    for (karl_id domain = 0; domain <= domains->count; domain++) {
        bool is_met = karl_domain_meets(state, domains, domain, scored);
        bool is_blank = domain == domains->blank || domain == domains->count;
        has_blank = has_blank || (is_met && is_blank);
        count += is_met && !is_blank;
    }
    return count + has_blank;
}

KARL_WIDE static void add_weighted(const int32_t *restrict counts, size_t count, double weight,
                                   double base, double *restrict sums) {
    for (size_t i = 0; i < count; i++) {
        sums[i] += counts[i] * weight + base;
    }
}

static void add_constraint(karl_fit *fit, const karl_spread_count *spread, const uint64_t *scored) {
    const karl_state *state = fit->state;
    const karl_domains *domains = spread->domains;
    bool is_by_node = spread->key == KARL_SYMBOL_HOSTNAME;
    uint32_t size = is_by_node ? karl_bits_count_common(scored, scored, state->words)
                               : count_domains(state, domains, scored);
    double weight = log(size + 2);
    double base = (double)(spread->words->max_skew.value - 1);
    if (!is_by_node) {
        // The last term is for nodes without the label, which get nothing.
        memset(fit->terms, 0, (domains->count + 1) * sizeof *fit->terms);
        add_weighted(spread->counts, domains->count, weight, base, fit->terms);
        karl_fit_add_domain_terms(fit, domains);
        return;
    }
    karl_fit_gather(fit, spread->counts);
    if (domains->starts[domains->count] == state->node_count) {
        add_weighted(fit->scores, fit->feasible_count, weight, base, fit->raw);
        return;
    }
    const karl_id *feasible = karl_fit_list_feasible(fit);
    for (size_t i = 0; i < fit->feasible_count; i++) {
        if (!karl_bits_has(domains->lacking, feasible[i])) {
            add_weighted(&fit->scores[i], 1, weight, base, &fit->raw[i]);
        }
    }
}

// Halves go up, as in Go. Adding and taking away 2^52 rounds them to even without a call.
static inline double round_positive(double number) {
    double rounded = number + 0x1p52 - 0x1p52;
    return number - rounded == 0.5 ? rounded + 1 : rounded;
}

KARL_WIDE static karl_scoring scale(karl_fit *fit, const uint64_t *scored, uint32_t scored_count) {
    size_t count = fit->feasible_count;
    double *restrict sums = fit->raw;
    int32_t *scores = fit->scores;
    // Nodes that are left out take the sum of one that is not, so that the range stays true.
    const karl_id *feasible = scored_count < count ? karl_fit_list_feasible(fit) : NULL;
    size_t first = 0;
    while (feasible && !karl_bits_has(scored, feasible[first])) {
        first++;
    }
    for (size_t i = 0; feasible && i < count; i++) {
        sums[i] = karl_bits_has(scored, feasible[i]) ? sums[i] : sums[first];
    }
    karl_extent extent = karl_extent_of(sums, count);
    double least = round_positive(extent.least);
    double most = round_positive(extent.most);
    if (least == most && scored_count == count) {
        return karl_fit_score_all(fit, 100);
    }
    most = most == 0 ? 1 : most; // which gives all 100
    for (size_t i = 0; i < count; i++) {
        scores[i] = (int32_t)(100 * (most + least - round_positive(sums[i])) / most);
    }
    for (size_t i = 0; feasible && i < count; i++) {
        scores[i] = karl_bits_has(scored, feasible[i]) ? scores[i] : 0;
    }
    return KARL_SCORES_SET;
}

static karl_scoring score(karl_fit *fit) {
    uint32_t words = fit->state->words;
    karl_bits scored = fit->spare[0];
    bool has_soft = false;
    karl_bits_copy(scored, fit->feasible_set, words);
    KARL_EACH (const karl_spread_count, spread, fit->spreads) {
        has_soft = has_soft || !spread->words->is_hard;
        if (!spread->words->is_hard && fit->needs_every_key) {
            karl_bits_remove(scored, spread->domains->lacking, words);
        }
    }
    if (!has_soft) {
        return KARL_SCORES_SKIPPED;
    }
    uint32_t scored_count = karl_bits_count_common(scored, scored, words);
    if (scored_count == 0) {
        return karl_fit_score_all(fit, 0);
    }
    memset(fit->raw, 0, fit->feasible_count * sizeof *fit->raw);
    KARL_EACH (const karl_spread_count, spread, fit->spreads) {
        if (!spread->words->is_hard) {
            add_constraint(fit, spread, scored);
        }
    }
    return scale(fit, scored, scored_count);
}

const karl_scorer KARL_SPREAD_SCORER = {"PodTopologySpread", 2, score, .is_absolute = false};
