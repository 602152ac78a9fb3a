// NodeAffinity: the node selector and the required terms filter, and the preferred terms score.
#include "cluster/owners.h"
#include "cluster/policies.h"
#include "doc/json_sink.h"
#include "kube/lift.h"
#include "sched/domains.h"
#include "sched/remedy.h"
#include "sched/scaling.h"

#define MISMATCH "node(s) didn't match Pod's node affinity/selector"

typedef struct {
    karl_bits unnamed;          // NULL unless the pod names its nodes
    karl_node_numbers *weights; // once it has scored
} affinity;

static bool lift_selector(karl_call *call, const karl_check *check, karl_rules *rules) {
    const karl_placement *own = &check->slot->cycle->rules->placement;
    return karl_lift(call, &(karl_placement){.node_selector = own->node_selector}, rules);
}

static bool lift_terms(karl_call *call, const karl_check *check, karl_rules *rules) {
    const karl_cycle *cycle = check->slot->cycle;
    return cycle->pod.daemon_node != KARL_NO_ID ||
           karl_lift(call,
                     &(karl_placement){.required_nodes = cycle->rules->placement.required_nodes},
                     rules);
}

static void object_to_name(karl_inquiry *ask, karl_id node) {
    karl_object(ask, node,
                ask->cycle->pod.daemon_node == KARL_NO_ID
                    ? "the rule does not name this node"
                    : "the pod is a DaemonSet's for another node");
}

static void object_to_labels(karl_inquiry *ask, karl_id node) {
    karl_object_to_mismatch(ask, node, &ask->cycle->rules->node_selector, 1);
}

static void object_to_terms(karl_inquiry *ask, karl_id node) {
    const affinity *own = ask->check->slot->own;
    const karl_pod_rules *rules = ask->cycle->rules;
    if (!own->unnamed || !karl_bits_has(own->unnamed, node)) {
        karl_object_to_mismatch(ask, node, rules->required_nodes.items,
                                rules->required_nodes.count);
    }
}

static void object_for_profile(karl_inquiry *ask, karl_id node) {
    karl_object(ask, node, "the node does not match the addedAffinity of the scheduler's profile");
}

static bool relax_tests(karl_remedy *remedy, const karl_cycle *cycle, karl_amendment_kind kind,
                        const karl_matcher *matcher) {
    const karl_cluster *cluster = cycle->state->cluster;
    const karl_node *node = &cluster->nodes.items[remedy->target];
    bool is_added = true;
    for (karl_id i = 0; is_added && i < matcher->tests.count; i++) {
        const karl_label_test *test = &matcher->tests.items[i];
        karl_id value =
            test->key == KARL_NO_ID ? node->name : karl_label_value(&node->labels, test->key);
        is_added = karl_label_test_passes(cluster, test, value) ||
                   (!(kind == KARL_RELAX_LABEL &&
                      karl_node_label_is_imposed(cluster, &cycle->pod, test->key)) &&
                    karl_remedy_add(remedy, (karl_amendment){kind, .which = i}));
    }
    return is_added;
}

static bool mend_labels(karl_remedy *remedy, const karl_objection *objection) {
    const karl_cycle *cycle = objection->check->slot->cycle;
    return relax_tests(remedy, cycle, KARL_RELAX_LABEL, &cycle->rules->node_selector);
}

static bool mend_terms(karl_remedy *remedy, const karl_objection *objection) {
    const karl_slot *slot = objection->check->slot;
    const karl_cycle *cycle = slot->cycle;
    const affinity *own = slot->own;
    const karl_matcher *first = cycle->rules->required_nodes.items;
    if (own->unnamed && karl_pod_is_daemon(slot->state->cluster, &cycle->pod)) {
        return false; // it was made for one node
    }
    return cycle->rules->required_nodes.count == 1 && !first->is_none
               ? relax_tests(remedy, cycle, KARL_RELAX_NODE_TEST, first)
               : karl_remedy_add(remedy, (karl_amendment){.kind = KARL_RELAX_NODES});
}

static const karl_check_type NAMES_CONFLICT = {
    KARL_PREFILTER,     KARL_CAUSE_NODE_RULE,     "pod affinity terms conflict",
    .lift = lift_terms, .object = object_to_name, .mend = mend_terms,
};

static const karl_check_type UNNAMED = {
    KARL_PREFILTER_NAMES,
    KARL_CAUSE_NODE_RULE,
    "node(s) didn't satisfy plugin(s) [NodeAffinity]",
    .lift = lift_terms,
    .object = object_to_name,
    .mend = mend_terms,
};

static const karl_check_type ADDED_TERMS = {
    KARL_FILTER,
    KARL_CAUSE_OTHER,
    "node(s) didn't match scheduler-enforced node affinity",
    .object = object_for_profile,
};

static const karl_check_type SELECTOR = {
    KARL_FILTER,           KARL_CAUSE_NODE_RULE,       MISMATCH,
    .lift = lift_selector, .object = object_to_labels, .mend = mend_labels,
};

static const karl_check_type TERMS = {
    KARL_FILTER,        KARL_CAUSE_NODE_RULE,      MISMATCH,
    .lift = lift_terms, .object = object_to_terms, .mend = mend_terms,
};

// Whether the term lists names. `*name` is the one that all of its lists have, or KARL_NO_ID.
static bool find_name(const karl_matcher *term, karl_id *name) {
    bool has_name = false;
    KARL_EACH (const karl_label_test, test, term->tests) {
        if (test->key == KARL_NO_ID && test->op == KARL_IN) {
            *name = !has_name || *name == *test->values.items ? *test->values.items : KARL_NO_ID;
            has_name = true;
        }
    }
    return has_name;
}

// If every required term names nodes, the others are left out before any filter runs.
static bool check_names(karl_slot *slot, affinity *own) {
    const karl_cycle *cycle = slot->cycle;
    bool is_daemon = cycle->pod.daemon_node != KARL_NO_ID;
    bool all_have_names = cycle->rules->required_nodes.count > 0;
    bool names_any = false;
    karl_id name = KARL_NO_ID;
    KARL_EACH (const karl_matcher, term, cycle->rules->required_nodes) {
        all_have_names = all_have_names && find_name(term, &name);
        names_any = names_any || name != KARL_NO_ID;
    }
    if (!is_daemon && !all_have_names) {
        return true;
    }
    const karl_check *check =
        karl_add_check(slot, is_daemon || names_any ? &UNNAMED : &NAMES_CONFLICT, KARL_NO_ID);
    if (!check) {
        return false;
    }
    own->unnamed = check->rejected;
    karl_reject_all_but(slot->state, cycle->pod.daemon_node, own->unnamed);
    for (uint32_t i = 0; !is_daemon && i < cycle->rules->required_nodes.count; i++) {
        find_name(&cycle->rules->required_nodes.items[i], &name);
        karl_id node = karl_directory_find(&slot->state->cluster->node_directory, name);
        if (node != KARL_NO_ID) {
            karl_bits_put(own->unnamed, node, false);
        }
    }
    return true;
}

static bool check_terms(karl_slot *slot, const karl_check_type *type, const karl_matcher *terms,
                        uint32_t count) {
    if (count == 0) {
        return true;
    }
    const karl_check *check = karl_add_check(slot, type, KARL_NO_ID);
    return check && karl_reject_unmatched(slot->state, terms, count, check->rejected);
}

static bool has_bad_bound(const karl_requirement *test) {
    long long bound = 0;
    return karl_operator_compares(test->op) &&
           !karl_str_to_integer(test->values.items->text, &bound);
}

// The scheduler's words for the first bound that is no integer; ours for any other fault.
static void add_fault(karl_buffer *out, const karl_node_terms *terms) {
    for (unsigned term = 0; term < terms->count; term++) {
        unsigned index = 0;
        KARL_EACH (const karl_requirement, test, terms->items[term].selector.requirements) {
            if (has_bad_bound(test)) {
                karl_buffer_printf(
                    out, "[%u].matchExpressions[%u].values[0]: Invalid value: ", term, index);
                karl_json_add_string(out, test->values.items->text);
                karl_buffer_add_text(out,
                                     ": for 'Gt', 'Lt' operators, the value must be an integer");
                return;
            }
            index += !test->on_name;
        }
    }
    karl_buffer_add_text(out, "a preferred term has a value that no label can have");
}

static bool is_alike(const karl_slot *slot, const karl_pod *next) {
    return karl_has_same_rules(slot, next) && next->daemon_node == slot->cycle->pod.daemon_node;
}

static bool prepare(karl_slot *slot) {
    const karl_pod_rules *rules = slot->cycle->rules;
    const karl_pod_rules *added = slot->settings->added_affinity;
    if (rules->cannot_be_scored) {
        karl_buffer fault = karl_buffer_in(slot->arena);
        karl_buffer_add_text(&fault, "running PreScore plugin \"NodeAffinity\": ");
        add_fault(&fault, &rules->placement.preferred_nodes);
        slot->fault = karl_buffer_text(&fault);
    }
    // A DaemonSet puts its node's name in place of the required terms.
    uint32_t term_count =
        slot->cycle->pod.daemon_node == KARL_NO_ID ? rules->required_nodes.count : 0;
    return (slot->own = KARL_ZEROS(slot->arena, affinity, 1)) && check_names(slot, slot->own) &&
           (!added || check_terms(slot, &ADDED_TERMS, added->required_nodes.items,
                                  added->required_nodes.count)) &&
           check_terms(slot, &SELECTOR, &rules->node_selector,
                       rules->node_selector.tests.count > 0) &&
           check_terms(slot, &TERMS, rules->required_nodes.items, term_count);
}

static bool add_weights(const karl_slot *slot, const karl_pod_rules *rules,
                        karl_node_numbers *sums) {
    karl_bits matched = slot->cycle->spare[0];
    for (uint32_t i = 0; rules && i < rules->preferred_nodes.count; i++) {
        uint64_t weight = (uint64_t)rules->placement.preferred_nodes.items[i].weight.value;
        if (!karl_select_nodes(slot->state, &rules->preferred_nodes.items[i], matched)) {
            return false;
        }
        for (uint32_t chunk = 0; chunk < slot->state->chunks; chunk++) {
            karl_numbers_add(sums, chunk, matched[chunk], weight);
        }
    }
    return true;
}

// NULL if there is no preferred term, or memory ran out.
static const karl_node_numbers *weights_of(const karl_slot *slot) {
    affinity *own = slot->own;
    const karl_pod_rules *rules = slot->cycle->rules;
    const karl_pod_rules *added = slot->settings->added_affinity;
    if (own->weights ||
        (rules->preferred_nodes.count == 0 && !(added && added->preferred_nodes.count > 0))) {
        return own->weights;
    }
    karl_node_numbers *sums = karl_numbers_new(slot->arena, slot->state->chunks);
    return own->weights = sums && add_weights(slot, rules, sums) && add_weights(slot, added, sums)
                              ? sums
                              : NULL;
}

static void split(karl_slot *slot, karl_node_classes *classes) {
    karl_classes_split_by(classes, weights_of(slot));
}

static karl_scoring score(karl_slot *slot) {
    const karl_node_numbers *weights = weights_of(slot);
    return weights ? karl_scores_scale(slot->cycle, weights, false) : KARL_SCORES_SKIPPED;
}

const karl_plugin KARL_NODE_AFFINITY = {"NodeAffinity", is_alike, prepare, .split = split,
                                        .score = score};
