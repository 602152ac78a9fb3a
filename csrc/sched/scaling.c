// What the scorers that compare nodes with each other have in common.
#include "sched/plugins.h"

void karl_fit_gather(const karl_fit *fit, const int32_t *restrict by_node) {
    int32_t *restrict out = fit->scores;
    for (size_t at = 0, words = fit->state->words; at < words; at++) {
        uint64_t word = fit->feasible_set[at];
        if (word == UINT64_MAX) {
            memcpy(out, by_node + at * 64, 64 * sizeof *out);
            out += 64;
            continue;
        }
        for (; word; word &= word - 1) {
            *out++ = by_node[at * 64 + karl_word_first_bit(word)];
        }
    }
}

void karl_fit_add_domain_terms(const karl_fit *fit, const karl_domains *domains) {
    karl_fit_gather(fit, (const int32_t *)domains->of_node);
    const int32_t *domain_at = fit->scores;
    const double *restrict terms = fit->terms;
    double *restrict sums = fit->raw;
    for (size_t i = 0, count = fit->feasible_count; i < count; i++) {
        sums[i] += terms[domain_at[i]];
    }
}

KARL_WIDE static int32_t highest(const int32_t *scores, size_t count) {
    int32_t best = 0;
    for (size_t i = 0; i < count; i++) {
        best = scores[i] > best ? scores[i] : best;
    }
    return best;
}

int32_t karl_highest_score(const int32_t *scores, size_t count) {
    return highest(scores, count);
}

KARL_WIDE static karl_scoring scale_to_most(const karl_fit *fit, bool is_reversed) {
    int32_t *scores = fit->scores;
    size_t count = fit->feasible_count;
    int32_t most = highest(scores, count);
    if (most == 0) {
        return karl_fit_score_all(fit, is_reversed ? 100 : 0);
    }
    for (size_t i = 0; i < count; i++) {
        int32_t scaled = (int32_t)(100.0 * scores[i] / most);
        scores[i] = is_reversed ? 100 - scaled : scaled;
    }
    return KARL_SCORES_SET;
}

karl_scoring karl_fit_gather_scaled(const karl_fit *fit, const int32_t *by_node, bool is_reversed) {
    karl_fit_gather(fit, by_node);
    return scale_to_most(fit, is_reversed);
}

KARL_WIDE static karl_extent extent_of(const double *numbers, size_t count) {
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
    karl_extent extent = {least[0], most[0]};
    for (size_t lane = 1; lane < LANES; lane++) {
        extent.least = extent.least < least[lane] ? extent.least : least[lane];
        extent.most = extent.most > most[lane] ? extent.most : most[lane];
    }
    return extent;
}

karl_extent karl_extent_of(const double *numbers, size_t count) {
    return extent_of(numbers, count);
}
