// InterPodAffinity, as a scorer: the pod's preferences for running pods, and theirs for it.
#include "sched/plugins.h"

void karl_attraction_add(karl_fit *fit, const karl_affinity_term *term, const karl_pod *pod,
                         int sign) {
    karl_tally *tally = NULL;
    KARL_EACH (karl_tally, known, fit->attractions) {
        tally = known->key == term->key ? known : tally;
    }
    if (!tally && !(tally = karl_fit_add_tally(fit, &fit->attractions, term->key))) {
        return;
    }
    karl_id domain = tally->domains->of_node[pod->node];
    if (domain != tally->domains->count) {
        tally->counts[domain] += (int64_t)sign * term->weight;
        fit->attraction_count += sign;
    }
}

KARL_WIDE static void scale(const double *sums, karl_extent extent, size_t count, int32_t *scores) {
    for (size_t i = 0; i < count; i++) {
        scores[i] = (int32_t)(100 * ((sums[i] - extent.least) / (extent.most - extent.least)));
    }
}

static karl_scoring score(karl_fit *fit) {
    if (fit->attraction_count == 0) {
        return KARL_SCORES_SKIPPED;
    }
    size_t count = fit->feasible_count;
    double *sums = memset(fit->raw, 0, count * sizeof *sums);
    KARL_EACH (const karl_tally, tally, fit->attractions) {
        for (size_t domain = 0; domain <= tally->domains->count; domain++) {
            fit->terms[domain] = (double)tally->counts[domain];
        }
        karl_fit_add_domain_terms(fit, tally->domains);
    }
    karl_extent extent = karl_extent_of(sums, count);
    if (extent.least == extent.most) {
        return karl_fit_score_all(fit, 0);
    }
    scale(sums, extent, count, fit->scores);
    return KARL_SCORES_SET;
}

const karl_scorer KARL_POD_AFFINITY_SCORER = {"InterPodAffinity", 2, score, .is_absolute = false};
