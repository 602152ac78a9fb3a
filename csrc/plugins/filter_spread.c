// PodTopologySpread, as a filter.
#include "sched/plugins.h"

static void find_domains(const karl_state *state, karl_spread_count *spread) {
    const karl_domains *domains = spread->domains;
    for (karl_id domain = 0; domain < domains->count; domain++) {
        spread->exists[domain] = karl_domain_meets(state, domains, domain, spread->eligible);
        spread->domain_count += spread->exists[domain];
    }
}

// Finds the emptiest domains, and judges every domain against them.
static void judge_all(const karl_fit *fit, karl_spread_count *spread) {
    const karl_domains *domains = spread->domains;
    int32_t least = INT32_MAX;
    for (size_t domain = 0; domain < domains->count; domain++) {
        int32_t count = spread->exists[domain] ? spread->counts[domain] : INT32_MAX;
        least = count < least ? count : least;
    }
    uint32_t at_least_count = 0;
    for (size_t domain = 0; domain < domains->count; domain++) {
        at_least_count += spread->exists[domain] & (spread->counts[domain] == least);
    }
    spread->least = least;
    spread->at_least_count = at_least_count;
    bool has_too_few =
        spread->domain_count == 0 || spread->domain_count < spread->words->min_domains.value;
    long long most = (has_too_few ? 0 : least) + spread->words->max_skew.value -
                     karl_matcher_matches(fit->state->cluster, spread->pods, &fit->identity.labels);
    spread->most_allowed = most < INT32_MAX ? (int32_t)most : INT32_MAX;
    karl_bits_fill(spread->rejected, false, fit->state->words);
    for (karl_id domain = 0; domain < domains->count; domain++) {
        if (spread->counts[domain] > most) {
            karl_domain_mark(fit->state, domains, domain, spread->rejected, true);
        }
    }
}

static bool prepare(karl_fit *fit) {
    if (!karl_spreads_prepare(fit)) {
        return false;
    }
    for (karl_id i = 0; i < fit->spreads.count; i++) {
        karl_spread_count *spread = &fit->spreads.items[i];
        if (!spread->words->is_hard) {
            continue;
        }
        karl_bits lacking = karl_fit_add_check(fit, KARL_CHECK_SPREAD_KEY, i);
        spread->rejected = karl_fit_add_check(fit, KARL_CHECK_SPREAD_SKEW, i);
        spread->exists = KARL_NEW(fit->arena, bool, spread->domains->count);
        if (fit->arena->exhausted) {
            return false;
        }
        karl_bits_copy(lacking, spread->domains->lacking, fit->state->words);
        find_domains(fit->state, spread);
        judge_all(fit, spread);
    }
    return true;
}

static void judge_change(const karl_fit *fit, karl_spread_count *spread, karl_id domain, int sign) {
    int32_t count = spread->counts[domain];
    spread->at_least_count += count == spread->least;
    spread->at_least_count -= count - sign == spread->least;
    if (count < spread->least || spread->at_least_count == 0) {
        judge_all(fit, spread);
    } else {
        karl_domain_mark(fit->state, spread->domains, domain, spread->rejected,
                         count > spread->most_allowed);
    }
}

static void update(karl_fit *fit, karl_id id, int sign) {
    const karl_cluster *cluster = fit->state->cluster;
    const karl_pod *pod = karl_state_pod(fit->state, id);
    karl_identity identity = karl_identity_at(cluster, pod->identity);
    KARL_EACH (karl_spread_count, spread, fit->spreads) {
        karl_id domain = karl_matcher_matches(cluster, spread->pods, &identity.labels)
                             ? karl_spread_add(fit, spread, pod, sign)
                             : KARL_NO_ID;
        if (domain != KARL_NO_ID && spread->words->is_hard) {
            judge_change(fit, spread, domain, sign);
        }
    }
}

const karl_filter KARL_SPREAD_FILTER = {prepare, update};
