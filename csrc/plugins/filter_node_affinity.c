// NodeAffinity, as a filter; and its first step, which keeps only the nodes that the terms name.
#include "sched/plugins.h"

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

static void allow_name(const karl_fit *fit, karl_id name) {
    karl_id node = karl_directory_find(&fit->state->cluster->node_directory, name);
    if (node != KARL_NO_ID) {
        karl_bits_put(fit->unnamed, node, false);
    }
}

void karl_fit_name_daemon_node(karl_fit *fit) {
    karl_bits_fill(fit->unnamed, true, fit->state->words);
    allow_name(fit, fit->pod.daemon_node);
}

static bool prepare_names(karl_fit *fit) {
    bool is_daemon = fit->pod.daemon_node != KARL_NO_ID;
    bool all_have_names = fit->rules->required_nodes.count > 0;
    karl_id name = KARL_NO_ID;
    KARL_EACH (const karl_matcher, term, fit->rules->required_nodes) {
        all_have_names = all_have_names && find_name(term, &name);
    }
    if (!is_daemon && !all_have_names) {
        return true;
    }
    if (!(fit->unnamed = karl_fit_add_check(fit, KARL_CHECK_NAMED_NODES, KARL_NO_ID))) {
        return false;
    }
    karl_fit_name_daemon_node(fit);
    if (is_daemon) {
        return true;
    }
    fit->names_conflict = true;
    KARL_EACH (const karl_matcher, term, fit->rules->required_nodes) {
        find_name(term, &name);
        allow_name(fit, name);
        fit->names_conflict = fit->names_conflict && name == KARL_NO_ID;
    }
    return true;
}

static bool add_check(karl_fit *fit, karl_check_kind kind, const karl_matcher *terms,
                      uint32_t count) {
    karl_state *state = fit->state;
    karl_bits rejected = karl_fit_add_check(fit, kind, KARL_NO_ID);
    if (!rejected) {
        return false;
    }
    karl_bits_fill(rejected, true, state->words);
    for (uint32_t i = 0; i < count; i++) {
        if (!karl_state_select_nodes(state, &terms[i], fit->spare[0], fit->spare[1])) {
            return false;
        }
        karl_bits_remove(rejected, fit->spare[0], state->words);
    }
    karl_bits_add(fit->unselected, rejected, state->words);
    return true;
}

static bool prepare(karl_fit *fit) {
    const karl_pod_rules *rules = fit->rules;
    if (!(fit->unselected = karl_fit_new_set(fit)) ||
        (rules->node_selector.tests.count > 0 &&
         !add_check(fit, KARL_CHECK_NODE_SELECTOR, &rules->node_selector, 1))) {
        return false;
    }
    // A DaemonSet puts its node's name in place of the required terms.
    if (fit->pod.daemon_node != KARL_NO_ID) {
        karl_bits_add(fit->unselected, fit->unnamed, fit->state->words);
        return true;
    }
    return rules->required_nodes.count == 0 ||
           add_check(fit, KARL_CHECK_NODE_AFFINITY, rules->required_nodes.items,
                     rules->required_nodes.count);
}

const karl_filter KARL_NAMED_NODES_FILTER = {prepare_names, NULL};
const karl_filter KARL_NODE_AFFINITY_FILTER = {prepare, NULL};
