// PodTopologySpread: hard constraints keep the domains' counts close, and soft ones favour domains
// with fewer matching pods.
#include "kube/lift.h"
#include "plugins/default_spread.h"
#include "sched/counts.h"
#include "sched/index.h"
#include "sched/remedy.h"
#include "sched/scaling.h"

#include <math.h>

#define MISMATCH "node(s) didn't match pod topology spread constraints"

typedef struct {
    const karl_spread *spec; // a default one has no selector here
    const karl_matcher *pods;
    karl_id key;
    const karl_domains *domains;
    karl_bits eligible;        // the nodes whose pods count
    karl_domain_counts counts; // a soft one on hostname counts by node

    // Of a hard one:
    bool *exists; // by domain: it has an eligible node
    uint32_t domain_count, at_least_count;
    int32_t least;        // the smallest count, which `at_least_count` domains have
    int32_t most_allowed; // a domain with more than this is rejected
    karl_bits rejected;
} constraint;

typedef struct {
    KARL_ARRAY(constraint) all;
    bool needs_every_key; // false only for the system's default constraints
} constraints;

static int32_t count_in(const constraint *spread, karl_id domain) {
    return (int32_t)spread->counts.by_domain[domain];
}

static const constraint *constraint_of(const karl_check *check) {
    return &((const constraints *)check->slot->own)->all.items[check->which];
}

static bool lift(karl_call *call, const karl_check *check, karl_rules *rules) {
    const karl_cycle *cycle = check->slot->cycle;
    karl_spread spec = *constraint_of(check)->spec;
    return (cycle->rules->spreads.count > 0 ||
            karl_matcher_to_selector(&call->arena, cycle->state->cluster,
                                     constraint_of(check)->pods, &spec.selector)) &&
           karl_lift_spread(call, &spec, rules);
}

static void object_to_key(karl_inquiry *ask, karl_id node) {
    karl_object_to_lack(ask, node, constraint_of(ask->check)->key);
}

static karl_objection word_skew(const karl_inquiry *ask, karl_id node) {
    const constraint *spread = constraint_of(ask->check);
    int count = count_in(spread, spread->domains->of_node[node]);
    const char *pods = count == 1 ? "pod runs" : "pods run";
    const char *where = karl_say_domain(ask, spread->key, node);
    if (spread->domain_count < spread->spec->min_domains.value) {
        return karl_objection_of(
            ask,
            "%d matching %s %s, and there are only %u of the %lld domains that minDomains asks for",
            count, pods, where, (unsigned)spread->domain_count, spread->spec->min_domains.value);
    }
    return karl_objection_of(ask, "%d matching %s %s, and %d in the emptiest domain", count, pods,
                             where, (int)spread->least);
}

static void object_to_skew(karl_inquiry *ask, karl_id node) {
    karl_id domain = constraint_of(ask->check)->domains->of_node[node];
    karl_objection *known = karl_recall_objection(ask, &domain, sizeof domain);
    if (known) {
        *known = known->check ? *known : word_skew(ask, node);
        karl_object_to(ask, node, *known);
    }
}

// The cluster's default constraints are not the pod's to change.
static bool relax(karl_remedy *remedy, const karl_objection *objection) {
    return objection->check->slot->cycle->rules->spreads.count > 0 &&
           karl_remedy_add(remedy,
                           (karl_amendment){KARL_RELAX_SPREAD, .which = objection->check->which});
}

static bool mend_skew(karl_remedy *remedy, const karl_objection *objection) {
    const karl_check *check = objection->check;
    if (!remedy->keeps_rules_hard || check->slot->cycle->rules->spreads.count == 0) {
        return relax(remedy, objection);
    }
    const constraint *spread = constraint_of(check);
    int32_t excess =
        count_in(spread, spread->domains->of_node[objection->node]) - spread->most_allowed;
    return karl_remedy_add(
        remedy, (karl_amendment){KARL_RAISE_SKEW, check->which,
                                 .amount = (double)(spread->spec->max_skew.value + excess)});
}

static const karl_check_type MISSING_KEY = {
    KARL_FILTER,  KARL_CAUSE_POD_RULE,     MISMATCH " (missing required label)",
    .lift = lift, .object = object_to_key, .mend = relax,
};

static const karl_check_type SKEW = {
    KARL_FILTER,
    KARL_CAUSE_POD_RULE,
    MISMATCH,
    .preemption_helps = true,
    .arrival_helps = true,
    .lift = lift,
    .object = object_to_skew,
    .mend = mend_skew,
};

static bool list_constraints(karl_slot *slot) {
    karl_state *state = slot->state;
    bool has_own = slot->cycle->rules->spreads.count > 0;
    const karl_pod_rules *given = has_own ? slot->cycle->rules : karl_default_spreads(slot);
    const karl_matcher *shared = has_own ? NULL : karl_default_spread_selector(slot);
    if (!has_own && (!shared || shared->tests.count == 0)) {
        return shared != NULL;
    }
    constraints *own = slot->own = KARL_ZEROS(slot->arena, constraints, 1);
    for (size_t i = 0; own && i < given->spreads.count; i++) {
        const karl_spread_term *term = &given->spreads.items[i];
        constraint added = {&given->placement.spreads.items[i], shared ? shared : &term->pods,
                            term->key, karl_state_domains(state, term->key),
                            .eligible = karl_new_node_set(slot)};
        bool is_by_node = term->key == KARL_SYMBOL_HOSTNAME && !added.spec->is_hard;
        if (!added.domains || !karl_counts_init(&added.counts, state, slot->arena,
                                                is_by_node ? NULL : added.domains)) {
            return false;
        }
        own->needs_every_key = given != &KARL_SYSTEM_SPREADS;
        (void)KARL_APPEND(slot->arena, &own->all, added);
    }
    return !slot->arena->exhausted;
}

// A node must have the keys of all the constraints that are as hard as this one.
static void find_eligible(const karl_slot *slot, constraint *spread, const uint64_t *unselected,
                          karl_bits const *lacking) {
    karl_state *state = slot->state;
    karl_bits left_out = spread->eligible;
    if (spread->spec->node_affinity_policy != KARL_NAME_IGNORE) {
        karl_bits_copy(left_out, unselected, state->chunks);
    }
    if (spread->spec->node_taints_policy == KARL_NAME_HONOR) {
        karl_reject_tainted(state, slot->cycle->rules, left_out);
    }
    for (uint32_t at = 0; at < state->chunks; at++) {
        spread->eligible[at] =
            state->present[at] & ~left_out[at] & ~lacking[spread->spec->is_hard][at];
    }
}

// Counts a pod whose namespace and labels match. Returns its domain, or KARL_NO_ID if it does not
// count.
static karl_id count_pod(constraint *spread, const karl_pod *pod, int sign) {
    if (pod->is_terminating || spread->pods->tests.count == 0 ||
        !karl_bits_has(spread->eligible, pod->node)) {
        return KARL_NO_ID;
    }
    karl_id domain = spread->domains->of_node[pod->node];
    if (!spread->counts.domains) {
        domain = pod->node;
    } else if (domain == spread->domains->count) {
        domain = spread->domains->blank;
    }
    karl_counts_add(&spread->counts, domain, sign);
    return domain;
}

typedef struct {
    const karl_cycle *cycle;
    constraint *spread;
} counting;

static void count_running(void *context, karl_id pod) {
    const counting *count = context;
    count_pod(count->spread, karl_state_pod(count->cycle->state, pod), 1);
}

// Finds the emptiest domains, and judges every domain against them.
static void judge_all(const karl_cycle *cycle, constraint *spread) {
    const karl_domains *domains = spread->domains;
    int32_t least = INT32_MAX;
    for (size_t domain = 0; domain < domains->count; domain++) {
        int32_t count = spread->exists[domain] ? count_in(spread, domain) : INT32_MAX;
        least = count < least ? count : least;
    }
    uint32_t at_least_count = 0;
    for (size_t domain = 0; domain < domains->count; domain++) {
        at_least_count += spread->exists[domain] & (count_in(spread, domain) == least);
    }
    spread->least = least;
    spread->at_least_count = at_least_count;
    bool has_too_few =
        spread->domain_count == 0 || spread->domain_count < spread->spec->min_domains.value;
    long long most =
        (has_too_few ? 0 : least) + spread->spec->max_skew.value -
        karl_matcher_matches(cycle->state->cluster, spread->pods, &cycle->identity.labels);
    spread->most_allowed = most < INT32_MAX ? (int32_t)most : INT32_MAX;
    karl_bits_fill(spread->rejected, false, cycle->state->chunks);
    for (karl_id domain = 0; domain < domains->count; domain++) {
        if (count_in(spread, domain) > most) {
            karl_domain_mark(cycle->state, domains, domain, spread->rejected, true);
        }
    }
}

static bool add_checks(karl_slot *slot, constraint *spread, karl_id index) {
    const karl_domains *domains = spread->domains;
    const karl_check *lacking = karl_add_check(slot, &MISSING_KEY, index);
    const karl_check *skew = karl_add_check(slot, &SKEW, index);
    spread->exists = KARL_NEW(slot->arena, bool, domains->count);
    if (!lacking || !skew || !spread->exists) {
        return false;
    }
    karl_bits_copy(lacking->rejected, domains->lacking, slot->state->chunks);
    spread->rejected = skew->rejected;
    for (karl_id domain = 0; domain < domains->count; domain++) {
        spread->exists[domain] = karl_domain_meets(slot->state, domains, domain, spread->eligible);
        spread->domain_count += spread->exists[domain];
    }
    judge_all(slot->cycle, spread);
    return true;
}

static bool is_alike(const karl_slot *slot, const karl_pod *next) {
    const karl_pod *known = &slot->cycle->pod;
    return next->rules == known->rules && next->owner == known->owner &&
           (next->daemon_node == known->daemon_node || !slot->own) &&
           karl_cycle_is_selected_like(slot->cycle, next);
}

static bool prepare(karl_slot *slot) {
    if (!list_constraints(slot) || !slot->own) {
        return !karl_state_exhausted(slot->state);
    }
    constraints *own = slot->own;
    uint32_t chunks = slot->state->chunks;
    karl_bits unselected = karl_new_node_set(slot);
    if (!unselected || !karl_reject_unselected(slot->state, &slot->cycle->pod, unselected)) {
        return false;
    }
    karl_bits *lacking = slot->cycle->spare; // for soft ones, and for hard ones
    karl_bits_fill(lacking[0], false, chunks);
    karl_bits_fill(lacking[1], false, chunks);
    KARL_EACH (const constraint, spread, own->all) {
        if (own->needs_every_key) {
            karl_bits_add(lacking[spread->spec->is_hard], spread->domains->lacking, chunks);
        }
    }
    for (karl_id i = 0; i < own->all.count; i++) {
        constraint *spread = &own->all.items[i];
        find_eligible(slot, spread, unselected, lacking);
        if (spread->pods->tests.count > 0) {
            karl_each_pod_matching(slot->state, spread->pods,
                                   &(karl_ids){&slot->cycle->identity.namespace_name, 1, 1},
                                   count_running, &(counting){slot->cycle, spread});
        }
        if (spread->spec->is_hard && !add_checks(slot, spread, i)) {
            return false;
        }
    }
    return true;
}

static void judge_change(const karl_cycle *cycle, constraint *spread, karl_id domain, int sign) {
    int32_t count = count_in(spread, domain);
    spread->at_least_count += count == spread->least;
    spread->at_least_count -= count - sign == spread->least;
    if (count < spread->least || spread->at_least_count == 0) {
        judge_all(cycle, spread);
    } else {
        karl_domain_mark(cycle->state, spread->domains, domain, spread->rejected,
                         count > spread->most_allowed);
    }
}

static void update(karl_slot *slot, const karl_pod *pod, int sign) {
    const karl_cycle *cycle = slot->cycle;
    constraints *own = slot->own;
    const karl_cluster *cluster = cycle->state->cluster;
    karl_identity identity = karl_identity_at(cluster, pod->identity);
    if (identity.namespace_name != cycle->identity.namespace_name) {
        return;
    }
    KARL_EACH (constraint, spread, own->all) {
        karl_id domain = karl_matcher_matches(cluster, spread->pods, &identity.labels)
                             ? count_pod(spread, pod, sign)
                             : KARL_NO_ID;
        if (domain != KARL_NO_ID && spread->spec->is_hard) {
            judge_change(cycle, spread, domain, sign);
        }
    }
}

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

static bool has_unlabelled_nodes(const karl_state *state, const karl_domains *domains) {
    return domains->starts[domains->count] < state->node_count;
}

static void split(karl_slot *slot, karl_node_classes *classes) {
    const constraints *own = slot->own;
    KARL_EACH (constraint, spread, own->all) {
        if (spread->spec->is_hard) {
            continue;
        }
        karl_counts_split(&spread->counts, classes);
        if (has_unlabelled_nodes(slot->state, spread->domains)) {
            karl_classes_split(classes, spread->domains->lacking);
        }
    }
}

// A node without the label gets nothing.
static void add_constraint(karl_cycle *cycle, const constraint *spread, const uint64_t *scored,
                           uint32_t scored_count) {
    const karl_domains *domains = spread->domains;
    bool is_by_node = !spread->counts.domains;
    double weight =
        log((is_by_node ? scored_count : count_domains(cycle->state, domains, scored)) + 2);
    double base = (double)(spread->spec->max_skew.value - 1);
    for (uint32_t i = 0; i < cycle->sample_count; i++) {
        karl_id node = cycle->samples[i];
        karl_id domain = domains->of_node[node];
        if (domain != domains->count) {
            cycle->raw[i] += count_in(spread, is_by_node ? node : domain) * weight + base;
        }
    }
}

// The nodes that are not scored get 0, and widen no range.
static karl_scoring scale(karl_cycle *cycle, const uint64_t *scored) {
    double least = INFINITY;
    double most = 0;
    for (uint32_t i = 0; i < cycle->sample_count; i++) {
        double sum = cycle->raw[i] = round(cycle->raw[i]);
        if (karl_bits_has(scored, cycle->samples[i])) {
            least = sum < least ? sum : least;
            most = sum > most ? sum : most;
        }
    }
    most = most == 0 ? 1 : most; // which gives all 100
    for (uint32_t i = 0; i < cycle->sample_count; i++) {
        cycle->scores[i] = karl_bits_has(scored, cycle->samples[i])
                               ? (int32_t)(100 * (most + least - cycle->raw[i]) / most)
                               : 0;
    }
    return KARL_SCORES_SET;
}

static karl_scoring score(karl_slot *slot) {
    karl_cycle *cycle = slot->cycle;
    const constraints *own = slot->own;
    uint32_t chunks = cycle->state->chunks;
    karl_bits scored = cycle->spare[0];
    uint32_t scored_count = cycle->feasible_count;
    bool has_soft = false;
    karl_bits_copy(scored, cycle->feasible_set, chunks);
    for (uint32_t i = 0; own && i < own->all.count; i++) {
        const constraint *spread = &own->all.items[i];
        has_soft = has_soft || !spread->spec->is_hard;
        if (!spread->spec->is_hard && own->needs_every_key &&
            has_unlabelled_nodes(cycle->state, spread->domains)) {
            karl_bits_remove(scored, spread->domains->lacking, chunks);
            scored_count = karl_bits_count(scored, chunks);
        }
    }
    if (!has_soft) {
        return KARL_SCORES_SKIPPED;
    }
    memset(cycle->raw, 0, cycle->sample_count * sizeof *cycle->raw);
    KARL_EACH (const constraint, spread, own->all) {
        if (!spread->spec->is_hard) {
            add_constraint(cycle, spread, scored, scored_count);
        }
    }
    return scale(cycle, scored);
}

const karl_plugin KARL_POD_TOPOLOGY_SPREAD = {"PodTopologySpread", is_alike,      prepare, update,
                                              .split = split,      .score = score};
