// InterPodAffinity, as a filter. It meets the terms that score too, and hands them on.
#include "sched/plugins.h"

// Counts a pod, and when its domain fills or empties, changes the verdict on that. Returns the
// change in the count.
static int count_in(const karl_fit *fit, karl_tally *tally, const karl_pod *pod, int sign,
                    bool rejects_occupied) {
    karl_id domain = tally->domains->of_node[pod->node];
    if (domain == tally->domains->count) {
        return 0;
    }
    tally->counts[domain] += sign;
    if (tally->counts[domain] == (sign > 0)) {
        karl_domain_mark(fit->state, tally->domains, domain, tally->rejected,
                         (sign > 0) == rejects_occupied);
    }
    return sign;
}

// Required terms are the first of `affinity_terms`.
static bool matches_all_required(const karl_fit *fit, karl_id identity) {
    for (uint32_t i = 0; i < fit->affinities.count; i++) {
        if (!karl_affinity_term_matches(fit->state->cluster, &fit->rules->affinity_terms.items[i],
                                        identity, true)) {
            return false;
        }
    }
    return fit->affinities.count > 0;
}

// The verdict while no pod counts. The first of a group that wants to be together may go anywhere.
static void reject_without_company(const karl_fit *fit, bool may_be_first) {
    KARL_EACH (const karl_tally, tally, fit->affinities) {
        if (may_be_first) {
            karl_bits_copy(tally->rejected, tally->domains->lacking, fit->state->words);
        } else {
            karl_bits_fill(tally->rejected, true, fit->state->words);
        }
    }
}

static void count_required(karl_fit *fit, const karl_pod *pod, int sign) {
    if (!matches_all_required(fit, pod->identity)) {
        return;
    }
    if (fit->affinity_count == 0) {
        reject_without_company(fit, false);
    }
    KARL_EACH (karl_tally, tally, fit->affinities) {
        fit->affinity_count += count_in(fit, tally, pod, sign, false);
    }
    if (fit->affinity_count == 0) {
        reject_without_company(fit, fit->matches_own_affinity);
    }
}

// For a term of the pod's own that matches a running one.
static void count_own(karl_fit *fit, const karl_affinity_term *term, const karl_pod *pod,
                      int sign) {
    if (term->verb == KARL_AVOID) {
        count_in(
            fit,
            &fit->avoided.items[term->words - fit->rules->placement.pod_terms[KARL_AVOID].items],
            pod, sign, true);
    } else if (term->verb != KARL_REQUIRE) {
        karl_attraction_add(fit, term, pod, sign);
    } else if (term == fit->rules->affinity_terms.items) {
        count_required(fit, pod, sign);
    }
}

static karl_tally *add_checked_tally(karl_fit *fit, karl_tallies *tallies, karl_id key,
                                     karl_check_kind kind, karl_id which) {
    karl_bits rejected = karl_fit_add_check(fit, kind, which);
    karl_tally *tally = rejected ? karl_fit_add_tally(fit, tallies, key) : NULL;
    if (tally) {
        tally->rejected = rejected;
    }
    return tally;
}

// For a term of a running pod that matches this one.
static void count_others(karl_fit *fit, const karl_affinity_term *term, const karl_pod *pod,
                         int sign) {
    if (term->verb != KARL_AVOID) {
        karl_attraction_add(fit, term, pod, sign);
        return;
    }
    karl_tally *tally = NULL;
    KARL_EACH (karl_tally, known, fit->avoiders) {
        tally = known->key == term->key ? known : tally;
    }
    if (tally || (tally = add_checked_tally(fit, &fit->avoiders, term->key,
                                            KARL_CHECK_OTHERS_ANTI_AFFINITY, term->key))) {
        count_in(fit, tally, pod, sign, true);
    }
}

typedef struct {
    karl_fit *fit;
    const karl_affinity_term *term;
} counting;

static void visit_match(void *context, karl_id id) {
    const counting *count = context;
    const karl_cluster *cluster = count->fit->state->cluster;
    const karl_pod *pod = &cluster->pods.items[id];
    if (karl_affinity_term_reaches(cluster, count->term, karl_namespace_of(cluster, pod), true)) {
        count_own(count->fit, count->term, pod, 1);
    }
}

static void visit_watcher(void *context, karl_id pod, const karl_affinity_term *term) {
    karl_fit *fit = context;
    count_others(fit, term, karl_state_pod(fit->state, pod), 1);
}

static bool prepare(karl_fit *fit) {
    for (karl_id i = 0; i < fit->rules->affinity_terms.count; i++) {
        const karl_affinity_term *term = &fit->rules->affinity_terms.items[i];
        if ((term->verb == KARL_REQUIRE &&
             !add_checked_tally(fit, &fit->affinities, term->key, KARL_CHECK_AFFINITY, i)) ||
            (term->verb == KARL_AVOID &&
             !add_checked_tally(fit, &fit->avoided, term->key, KARL_CHECK_ANTI_AFFINITY, i))) {
            return false;
        }
    }
    fit->matches_own_affinity = matches_all_required(fit, fit->pod.identity);
    reject_without_company(fit, fit->matches_own_affinity);
    KARL_EACH (const karl_affinity_term, term, fit->rules->affinity_terms) {
        karl_state_each_match(fit->state, &term->pods, visit_match, &(counting){fit, term});
    }
    karl_state_each_watcher(fit->state, fit->pod.identity, visit_watcher, fit);
    return true;
}

static void update(karl_fit *fit, karl_id id, int sign) {
    const karl_cluster *cluster = fit->state->cluster;
    const karl_pod *pod = &cluster->pods.items[id];
    KARL_EACH (const karl_affinity_term, term, fit->rules->affinity_terms) {
        if (karl_affinity_term_matches(cluster, term, pod->identity, true)) {
            count_own(fit, term, pod, sign);
        }
    }
    KARL_EACH (const karl_affinity_term, term, cluster->rules.items[pod->rules]->affinity_terms) {
        if (karl_affinity_term_matches(cluster, term, fit->pod.identity, false)) {
            count_others(fit, term, pod, sign);
        }
    }
}

const karl_filter KARL_POD_AFFINITY_FILTER = {prepare, update};
