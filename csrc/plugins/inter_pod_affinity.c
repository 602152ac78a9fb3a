// InterPodAffinity: the pod's rules about running pods, and theirs about it. The hard ones filter,
// and the others score.
#include "cluster/owners.h"
#include "kube/lift.h"
#include "sched/counts.h"
#include "sched/index.h"
#include "sched/remedy.h"
#include "sched/scaling.h"

#include <math.h>

// A number for each domain of a topology.
typedef struct {
    karl_id key;
    const karl_domains *domains;
    karl_domain_counts counts; // that of "no domain" stays 0
    karl_bits rejected;        // of its check, if it has one
} counter;

typedef KARL_ARRAY(counter) counters;

typedef struct {
    counters required;      // one for each REQUIRE, which are the first of `affinity_terms`
    int64_t required_count; // the sum of their counts
    bool matches_own_terms;
    counters avoided;         // one for each AVOID
    counters avoiders;        // running pods that avoid this one, by key
    counters attractions;     // weights for and against, by key
    int64_t attraction_count; // of the matches that added to those
} affinity;

static const karl_affinity_term *term_of(const karl_check *check) {
    return &check->slot->cycle->rules->affinity_terms.items[check->which];
}

static bool lift(karl_call *call, const karl_check *check, karl_rules *rules) {
    return karl_lift_pod_term(call, term_of(check)->verb, term_of(check)->spec, rules);
}

static void object_to_absence(karl_inquiry *ask, karl_id node) {
    const affinity *own = ask->check->slot->own;
    karl_id key = term_of(ask->check)->key;
    if (karl_label_value(&ask->cluster->nodes.items[node].labels, key) == KARL_NO_ID) {
        karl_object_to_lack(ask, node, key);
        return;
    }
    karl_object(ask, node, "no %s runs %s",
                own->required.count > 1 ? "pod that matches every REQUIRE" : "matching pod",
                karl_say_domain(ask, key, node));
}

// The search for the pods that are in the way.
typedef struct {
    karl_inquiry *ask;
    karl_intern blamed; // rules, and pairs of a rule and a domain, that have their objection
    const karl_affinity_term *term;
    karl_str rule; // that term, in KARL
} blaming;

// Objects to each node in the pod's domain, unless another pod has already done so under this rule.
static void blame_pod(blaming *search, karl_id pod, const char *remark) {
    karl_inquiry *ask = search->ask;
    karl_arena *arena = &ask->call->arena;
    const karl_domains *domains = karl_state_domains(ask->cycle->state, search->term->key);
    karl_id node = karl_pod_at(ask->cluster, pod)->node;
    karl_id domain = domains->of_node[node];
    if (domain == domains->count ||
        (ask->end - ask->first == 1 && domains->of_node[ask->first] != domain)) {
        return;
    }
    karl_id rule = karl_intern_add(arena, &search->blamed, search->rule);
    karl_id pair[] = {KARL_NO_ID, rule, domain}; // the first keeps it apart from the rules' texts
    karl_id next = search->blamed.strings.count;
    if (karl_intern_keep(arena, &search->blamed, arena,
                         (karl_str){(const char *)pair, sizeof pair}) != next) {
        return;
    }
    karl_objection objection =
        karl_objection_of(ask, "%s runs %s%s", karl_say_pod(ask, pod),
                          karl_say_domain(ask, search->term->key, node), remark);
    objection.pod = pod;
    objection.rule = search->rule;
    for (uint32_t i = domains->starts[domain]; i < domains->starts[domain + 1]; i++) {
        karl_object_to(ask, domains->members[i], objection);
    }
}

static void blame_avoided(void *context, karl_id pod) {
    blaming *search = context;
    const karl_inquiry *ask = search->ask;
    bool is_answered = ask->end - ask->first == 1 && search->blamed.strings.count > 0;
    if (!is_answered &&
        karl_affinity_term_matches(ask->cluster, search->term,
                                   karl_pod_at(ask->cluster, pod)->identity, true)) {
        blame_pod(search, pod, "");
    }
}

static void object_to_avoided(karl_inquiry *ask) {
    blaming search = {ask, .term = term_of(ask->check), .rule = ask->rule};
    karl_each_pod_matching(ask->cycle->state, &search.term->pods,
                           karl_namespaces_named_by(search.term), blame_avoided, &search);
}

static void blame_avoider(void *context, karl_id pod, const karl_affinity_term *term) {
    blaming *search = context;
    karl_rules rules = {0};
    if (term->verb != KARL_AVOID || term->key != search->ask->check->which) {
        return;
    }
    if (term != search->term) {
        if (!karl_lift_pod_term(search->ask->call, term->verb, term->spec, &rules)) {
            return;
        }
        search->term = term;
        search->rule = karl_say_rule(search->ask->call, &rules);
    }
    blame_pod(search, pod, ", and the rule is its own");
}

static void object_to_avoiders(karl_inquiry *ask) {
    karl_each_term_matching(ask->cycle->state, ask->cycle->pod.identity, blame_avoider,
                            &(blaming){.ask = ask});
}

static bool relax(karl_remedy *remedy, const karl_objection *objection) {
    return karl_remedy_add(remedy,
                           (karl_amendment){KARL_RELAX_POD_TERM, .which = objection->check->which});
}

static const karl_check_type REQUIRED = {
    KARL_FILTER,           KARL_CAUSE_POD_RULE, "node(s) didn't match pod affinity rules",
    .arrival_helps = true, .lift = lift,        .object = object_to_absence,
    .mend = relax,
};

static const karl_check_type AVOIDED = {
    KARL_FILTER,
    KARL_CAUSE_POD_RULE,
    "node(s) didn't match pod anti-affinity rules",
    .preemption_helps = true,
    .lift = lift,
    .object_to_all = object_to_avoided,
    .mend = relax,
};

// If the pod has the very rule that a running replica objects under, relaxing its own is the
// remedy: that replica will get the relaxed rule too.
static bool mend_avoider(karl_remedy *remedy, const karl_objection *objection) {
    const karl_cycle *cycle = objection->check->slot->cycle;
    KARL_EACH (const karl_objection, own, *remedy->objections) {
        if (own->check->type == &AVOIDED && karl_str_equal(own->rule, objection->rule) &&
            karl_pods_are_siblings(cycle->state->cluster,
                                   karl_state_pod(cycle->state, objection->pod), &cycle->pod)) {
            remedy->recreates = true;
            return true;
        }
    }
    return karl_mend_by_eviction(remedy, objection);
}

// A check of this type has the topology key for its `which`.
static const karl_check_type AVOIDERS = {
    KARL_FILTER,
    KARL_CAUSE_OTHERS_RULE,
    "node(s) didn't satisfy existing pods anti-affinity rules",
    .blame_varies = true,
    .preemption_helps = true,
    .object_to_all = object_to_avoiders,
    .mend = mend_avoider,
};

// Adds a check for the counter too, unless `type` is NULL. NULL when memory ran out.
static counter *add_counter(karl_slot *slot, counters *all, karl_id key,
                            const karl_check_type *type, karl_id which) {
    const karl_check *check = type ? karl_add_check(slot, type, which) : NULL;
    counter added = {key, karl_state_domains(slot->state, key),
                     .rejected = check ? check->rejected : NULL};
    return added.domains &&
                   karl_counts_init(&added.counts, slot->state, slot->arena, added.domains) &&
                   KARL_APPEND(slot->arena, all, added)
               ? &all->items[all->count - 1]
               : NULL;
}

static counter *counter_for(karl_slot *slot, counters *all, karl_id key,
                            const karl_check_type *type) {
    KARL_EACH (counter, known, *all) {
        if (known->key == key) {
            return known;
        }
    }
    return add_counter(slot, all, key, type, key);
}

// Counts a pod, and when its domain fills or empties, changes the verdict on that. Returns the
// change in the count.
static int count_in(const karl_slot *slot, counter *of, const karl_pod *pod, int sign,
                    bool rejects_occupied) {
    karl_id domain = of->domains->of_node[pod->node];
    if (domain == of->domains->count) {
        return 0;
    }
    karl_counts_add(&of->counts, domain, sign);
    if (of->counts.by_domain[domain] == (sign > 0)) {
        karl_domain_mark(slot->state, of->domains, domain, of->rejected,
                         (sign > 0) == rejects_occupied);
    }
    return sign;
}

static void attract(karl_slot *slot, karl_id key, int weight, const karl_pod *pod, int sign) {
    affinity *own = slot->own;
    counter *of = weight == 0 ? NULL : counter_for(slot, &own->attractions, key, NULL);
    if (of && of->domains->of_node[pod->node] != of->domains->count) {
        karl_counts_add(&of->counts, of->domains->of_node[pod->node], (int64_t)sign * weight);
        own->attraction_count += sign;
    }
}

static bool matches_all_required(const karl_slot *slot, karl_id identity) {
    const affinity *own = slot->own;
    for (uint32_t i = 0; i < own->required.count; i++) {
        if (!karl_affinity_term_matches(slot->state->cluster,
                                        &slot->cycle->rules->affinity_terms.items[i], identity,
                                        true)) {
            return false;
        }
    }
    return own->required.count > 0;
}

// While no running pod matches, REQUIRE rejects every node; but a pod that matches its own terms
// `may_be_first`, on any node that has the keys.
static void reject_without_match(const karl_slot *slot, bool may_be_first) {
    KARL_EACH (const counter, of, ((const affinity *)slot->own)->required) {
        if (may_be_first) {
            karl_bits_copy(of->rejected, of->domains->lacking, slot->state->chunks);
        } else {
            karl_bits_fill(of->rejected, true, slot->state->chunks);
        }
    }
}

static void count_required(const karl_slot *slot, const karl_pod *pod, int sign) {
    affinity *own = slot->own;
    if (!matches_all_required(slot, pod->identity)) {
        return;
    }
    if (own->required_count == 0) {
        reject_without_match(slot, false);
    }
    KARL_EACH (counter, of, own->required) {
        own->required_count += count_in(slot, of, pod, sign, false);
    }
    if (own->required_count == 0) {
        reject_without_match(slot, own->matches_own_terms);
    }
}

// For a term of the pod's own that matches a running one.
static void count_own(karl_slot *slot, const karl_affinity_term *term, const karl_pod *pod,
                      int sign) {
    affinity *own = slot->own;
    const karl_pod_rules *rules = slot->cycle->rules;
    if (term->verb == KARL_AVOID) {
        count_in(slot,
                 &own->avoided.items[term->spec - rules->placement.pod_terms[KARL_AVOID].items],
                 pod, sign, true);
    } else if (term->verb != KARL_REQUIRE) {
        attract(slot, term->key, term->weight, pod, sign);
    } else if (term == rules->affinity_terms.items) {
        count_required(slot, pod, sign);
    }
}

// For a term of a running pod that matches this one.
static void count_others(karl_slot *slot, const karl_affinity_term *term, const karl_pod *pod,
                         int sign) {
    affinity *own = slot->own;
    if (term->verb != KARL_AVOID) {
        attract(slot, term->key,
                term->verb == KARL_REQUIRE ? slot->settings->hard_affinity_weight : term->weight,
                pod, sign);
        return;
    }
    counter *of = counter_for(slot, &own->avoiders, term->key, &AVOIDERS);
    if (of) {
        count_in(slot, of, pod, sign, true);
    }
}

typedef struct {
    karl_slot *slot;
    const karl_affinity_term *term;
} counting;

static void count_match(void *context, karl_id id) {
    const counting *count = context;
    const karl_cluster *cluster = count->slot->state->cluster;
    const karl_pod *pod = karl_pod_at(cluster, id);
    if (karl_namespaces_named_by(count->term) ||
        karl_affinity_term_reaches(cluster, count->term, karl_namespace_of(cluster, pod), true)) {
        count_own(count->slot, count->term, pod, 1);
    }
}

static void count_term(void *context, karl_id pod, const karl_affinity_term *term) {
    karl_slot *slot = context;
    count_others(slot, term, karl_state_pod(slot->state, pod), 1);
}

static bool is_alike(const karl_slot *slot, const karl_pod *next) {
    return karl_has_same_rules(slot, next) && karl_cycle_is_selected_like(slot->cycle, next);
}

static bool prepare(karl_slot *slot) {
    const karl_cycle *cycle = slot->cycle;
    affinity *own = slot->own = KARL_ZEROS(slot->arena, affinity, 1);
    if (!own) {
        return false;
    }
    for (karl_id i = 0; i < cycle->rules->affinity_terms.count; i++) {
        const karl_affinity_term *term = &cycle->rules->affinity_terms.items[i];
        if ((term->verb == KARL_REQUIRE &&
             !add_counter(slot, &own->required, term->key, &REQUIRED, i)) ||
            (term->verb == KARL_AVOID &&
             !add_counter(slot, &own->avoided, term->key, &AVOIDED, i))) {
            return false;
        }
    }
    own->matches_own_terms = matches_all_required(slot, cycle->pod.identity);
    reject_without_match(slot, own->matches_own_terms);
    KARL_EACH (const karl_affinity_term, term, cycle->rules->affinity_terms) {
        karl_each_pod_matching(slot->state, &term->pods, karl_namespaces_named_by(term),
                               count_match, &(counting){slot, term});
    }
    karl_each_term_matching(slot->state, cycle->pod.identity, count_term, slot);
    return true;
}

static void update(karl_slot *slot, const karl_pod *pod, int sign) {
    const karl_cluster *cluster = slot->state->cluster;
    KARL_EACH (const karl_affinity_term, term, slot->cycle->rules->affinity_terms) {
        if (karl_affinity_term_matches(cluster, term, pod->identity, true)) {
            count_own(slot, term, pod, sign);
        }
    }
    KARL_EACH (const karl_affinity_term, term, karl_rules_at(cluster, pod->rules)->affinity_terms) {
        if (karl_affinity_term_matches(cluster, term, slot->cycle->pod.identity, false)) {
            count_others(slot, term, pod, sign);
        }
    }
}

static bool is_scored(const karl_slot *slot) {
    const affinity *own = slot->own;
    bool has_preferences =
        slot->cycle->rules->affinity_terms.count > own->required.count + own->avoided.count;
    return own->attraction_count > 0 &&
           (has_preferences || !slot->settings->ignores_others_preferences);
}

static void split(karl_slot *slot, karl_node_classes *classes) {
    const counters *attractions = &((const affinity *)slot->own)->attractions;
    for (uint32_t i = 0; is_scored(slot) && i < attractions->count; i++) {
        karl_counts_split(&attractions->items[i].counts, classes);
    }
}

static karl_scoring score(karl_slot *slot) {
    karl_cycle *cycle = slot->cycle;
    if (!is_scored(slot)) {
        return KARL_SCORES_SKIPPED;
    }
    double least = INFINITY;
    double most = -INFINITY;
    for (uint32_t i = 0; i < cycle->sample_count; i++) {
        int64_t sum = 0;
        KARL_EACH (const counter, of, ((const affinity *)slot->own)->attractions) {
            sum += of->counts.by_domain[of->domains->of_node[cycle->samples[i]]];
        }
        double raw = cycle->raw[i] = (double)sum;
        least = raw < least ? raw : least;
        most = raw > most ? raw : most;
    }
    if (least == most) {
        return karl_scores_all(cycle, 0);
    }
    for (uint32_t i = 0; i < cycle->sample_count; i++) {
        cycle->scores[i] = (int32_t)(100 * ((cycle->raw[i] - least) / (most - least)));
    }
    return KARL_SCORES_SET;
}

const karl_plugin KARL_INTER_POD_AFFINITY = {"InterPodAffinity", is_alike,      prepare, update,
                                             .split = split,     .score = score};
