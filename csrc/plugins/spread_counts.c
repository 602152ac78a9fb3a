// Which spread constraints a pod has, and how many pods each counts. The filter and the scorer
// share this.
#include "sched/plugins.h"

#define SYSTEM_DEFAULT(label, name, skew)                                            \
    {                                                                                \
        .topology = {{KARL_STR_INIT(label), NULL}, name}, .max_skew = { skew, NULL } \
    }

static const karl_spread SYSTEM_DEFAULTS[] = {
    SYSTEM_DEFAULT("kubernetes.io/hostname", KARL_NAME_HOSTNAME_LABEL, 3),
    SYSTEM_DEFAULT("topology.kubernetes.io/zone", KARL_NAME_ZONE_LABEL, 5),
};
static const karl_id SYSTEM_DEFAULT_KEYS[] = {KARL_SYMBOL_HOSTNAME, KARL_SYMBOL_ZONE};

static void add_tests(karl_fit *fit, karl_matcher *matcher, const karl_matcher *more) {
    KARL_EACH (const karl_label_test, test, more->tests) {
        (void)KARL_APPEND(fit->arena, &matcher->tests, *test);
    }
}

// What the pod's Services and its controller all select. NULL when memory ran out.
static const karl_matcher *default_selector(karl_fit *fit) {
    const karl_cluster *cluster = fit->state->cluster;
    karl_matcher matcher = {0};
    KARL_EACH (const karl_label, label, fit->identity.labels) {
        KARL_EACH_POSTING(entry, &fit->state->services, label->value) {
            const karl_pod_group *service = &cluster->groups.items[entry->item];
            if (entry->key == label->key &&
                service->namespace_name == fit->identity.namespace_name &&
                karl_matcher_matches(cluster, &service->selector, &fit->identity.labels)) {
                add_tests(fit, &matcher, &service->selector);
            }
        }
    }
    karl_id owner = karl_directory_find(&cluster->group_directory, fit->pod.owner);
    if (owner != KARL_NO_ID) {
        add_tests(fit, &matcher, &cluster->groups.items[owner].selector);
    }
    return karl_array_copy(fit->arena, &matcher, sizeof matcher);
}

static bool add_spread(karl_fit *fit, const karl_spread *words, karl_id key,
                       const karl_matcher *pods) {
    karl_spread_count spread = {words, pods, key, karl_state_domains(fit->state, key),
                                .eligible = karl_fit_new_set(fit)};
    spread.counts =
        KARL_ZEROS(fit->arena, int32_t,
                   (key == KARL_SYMBOL_HOSTNAME || !spread.domains ? fit->state->node_count
                                                                   : spread.domains->count) +
                       1);
    return spread.domains && spread.eligible && spread.counts &&
           KARL_APPEND(fit->arena, &fit->spreads, spread);
}

static bool list_spreads(karl_fit *fit) {
    bool has_own = fit->rules->spreads.count > 0;
    const karl_pod_rules *given = has_own ? fit->rules : fit->state->cluster->default_spreads;
    const karl_matcher *shared = has_own ? NULL : default_selector(fit);
    if (!has_own && (!shared || shared->tests.count == 0)) {
        return shared != NULL;
    }
    fit->needs_every_key = given != NULL;
    bool is_added = true;
    for (size_t i = 0; !given && i < KARL_COUNT(SYSTEM_DEFAULTS); i++) {
        is_added = is_added && add_spread(fit, &SYSTEM_DEFAULTS[i], SYSTEM_DEFAULT_KEYS[i], shared);
    }
    for (size_t i = 0; given && i < given->spreads.count; i++) {
        const karl_spread_term *term = &given->spreads.items[i];
        is_added = is_added && add_spread(fit, &given->placement.spreads.items[i], term->key,
                                          shared ? shared : &term->pods);
    }
    return is_added;
}

// A node must have the keys of all the constraints that are as hard as this one.
static void find_eligible(const karl_fit *fit, karl_spread_count *spread,
                          karl_bits const *lacking) {
    uint32_t words = fit->state->words;
    karl_bits_copy(spread->eligible, fit->state->present, words);
    karl_bits_remove(spread->eligible, lacking[spread->words->is_hard], words);
    if (spread->words->node_affinity_policy != KARL_NAME_IGNORE) {
        karl_bits_remove(spread->eligible, fit->unselected, words);
    }
    if (spread->words->node_taints_policy == KARL_NAME_HONOR) {
        karl_bits_remove(spread->eligible, fit->tainted, words);
    }
}

karl_id karl_spread_add(const karl_fit *fit, karl_spread_count *spread, const karl_pod *pod,
                        int sign) {
    if (pod->is_terminating || spread->pods->tests.count == 0 ||
        !karl_bits_has(spread->eligible, pod->node) ||
        karl_namespace_of(fit->state->cluster, pod) != fit->identity.namespace_name) {
        return KARL_NO_ID;
    }
    karl_id domain = spread->domains->of_node[pod->node];
    if (spread->key == KARL_SYMBOL_HOSTNAME && !spread->words->is_hard) {
        domain = pod->node;
    } else if (domain == spread->domains->count) {
        domain = spread->domains->blank;
    }
    spread->counts[domain] += sign;
    return domain;
}

typedef struct {
    const karl_fit *fit;
    karl_spread_count *spread;
} counting;

static void count_running(void *context, karl_id pod) {
    const counting *count = context;
    karl_spread_add(count->fit, count->spread, karl_state_pod(count->fit->state, pod), 1);
}

bool karl_spreads_prepare(karl_fit *fit) {
    if (!list_spreads(fit)) {
        return false;
    }
    karl_bits *lacking = fit->spare; // for soft ones, and for hard ones
    karl_bits_fill(lacking[0], false, fit->state->words);
    karl_bits_fill(lacking[1], false, fit->state->words);
    KARL_EACH (const karl_spread_count, spread, fit->spreads) {
        if (fit->needs_every_key) {
            karl_bits_add(lacking[spread->words->is_hard], spread->domains->lacking,
                          fit->state->words);
        }
    }
    KARL_EACH (karl_spread_count, spread, fit->spreads) {
        find_eligible(fit, spread, lacking);
        if (spread->pods->tests.count > 0) {
            karl_state_each_match(fit->state, spread->pods, count_running,
                                  &(counting){fit, spread});
        }
    }
    return true;
}
