#include "kube/lift.h"

// `key in [a]` reads better as `key=a`.
static bool lift_selector(karl_arena *arena, const karl_selector *selector, karl_selector *lifted) {
    *lifted = (karl_selector){.origin = selector->origin, .is_none = selector->is_none};
    if (!karl_selector_extend(arena, lifted, selector)) {
        return false;
    }
    KARL_EACH (karl_requirement, requirement, lifted->requirements) {
        if (requirement->op == KARL_IN && requirement->values.count == 1) {
            requirement->op = KARL_EQUALS;
        }
    }
    return true;
}

static bool add_alternative(karl_call *call, karl_rule *rule, const karl_selector *selector) {
    karl_selector *alternative = KARL_PUSH(&call->arena, &rule->alternatives);
    return alternative && lift_selector(&call->arena, selector, alternative);
}

static karl_rule *add_rule(karl_call *call, karl_rules *rules, karl_verb verb, karl_target target,
                           karl_origin origin, const karl_selector *selector) {
    karl_rule *rule = karl_rules_add(call, rules, verb, origin);
    if (!rule) {
        return NULL;
    }
    rule->target = target;
    return !selector || add_alternative(call, rule, selector) ? rule : NULL;
}

static bool add_number(karl_call *call, karl_rule *rule, karl_option_id id, karl_number number) {
    karl_option option = {id, number.origin, .number = number};
    return !number.origin || KARL_APPEND(&call->arena, &rule->options, option);
}

static bool add_words(karl_call *call, karl_rule *rule, karl_option_id id, karl_words words) {
    karl_option option = {id, rule->origin, .words = words};
    return words.count == 0 || KARL_APPEND(&call->arena, &rule->options, option);
}

static bool add_policy(karl_call *call, karl_rule *rule, karl_option_id id, karl_name policy) {
    karl_option option = {id, rule->origin, .policy = policy};
    return policy == KARL_NO_NAME || KARL_APPEND(&call->arena, &rule->options, option);
}

static bool lift_node_rules(karl_call *call, const karl_placement *placement, karl_rules *rules) {
    const karl_selector *labels = &placement->node_selector;
    if (labels->requirements.count > 0 &&
        !add_rule(call, rules, KARL_SELECT, KARL_NODES, labels->requirements.items->key.origin,
                  labels)) {
        return false;
    }
    karl_rule *required = NULL;
    KARL_EACH (const karl_node_term, term, placement->required_nodes) {
        if (!required) {
            required = add_rule(call, rules, KARL_REQUIRE, KARL_NODES, term->selector.origin, NULL);
        }
        if (!required || !add_alternative(call, required, &term->selector)) {
            return false;
        }
    }
    KARL_EACH (const karl_node_term, term, placement->preferred_nodes) {
        karl_rule *rule =
            add_rule(call, rules, KARL_PREFER, KARL_NODES, term->selector.origin, &term->selector);
        if (!rule || !add_number(call, rule, KARL_OPTION_WEIGHT, term->weight)) {
            return false;
        }
    }
    return true;
}

bool karl_lift_pod_term(karl_call *call, karl_verb verb, const karl_pod_term *term,
                        karl_rules *rules) {
    karl_rule *rule = add_rule(call, rules, verb, KARL_PODS, term->origin, &term->selector);
    if (!rule) {
        return false;
    }
    rule->topology = term->topology;
    karl_option namespaces = {.id = KARL_OPTION_NAMESPACE_SELECTOR, .origin = term->origin};
    if (term->namespace_selector &&
        !(lift_selector(&call->arena, term->namespace_selector, &namespaces.selector) &&
          KARL_APPEND(&call->arena, &rule->options, namespaces))) {
        return false;
    }
    return add_number(call, rule, KARL_OPTION_WEIGHT, term->weight) &&
           add_words(call, rule, KARL_OPTION_NAMESPACES, term->namespaces) &&
           add_words(call, rule, KARL_OPTION_MATCH_LABEL_KEYS, term->match_label_keys) &&
           add_words(call, rule, KARL_OPTION_MISMATCH_LABEL_KEYS, term->mismatch_label_keys);
}

bool karl_lift_spread(karl_call *call, const karl_spread *spread, karl_rules *rules) {
    karl_rule *rule = add_rule(call, rules, spread->is_hard ? KARL_SPREAD : KARL_BALANCE, KARL_PODS,
                               spread->origin, &spread->selector);
    if (!rule) {
        return false;
    }
    rule->topology = spread->topology;
    return (spread->max_skew.value == KARL_DEFAULT_MAX_SKEW ||
            add_number(call, rule, KARL_OPTION_MAX_SKEW, spread->max_skew)) &&
           add_number(call, rule, KARL_OPTION_MIN_DOMAINS, spread->min_domains) &&
           add_words(call, rule, KARL_OPTION_MATCH_LABEL_KEYS, spread->match_label_keys) &&
           add_policy(call, rule, KARL_OPTION_NODE_AFFINITY_POLICY, spread->node_affinity_policy) &&
           add_policy(call, rule, KARL_OPTION_NODE_TAINTS_POLICY, spread->node_taints_policy);
}

static bool lift_toleration(karl_call *call, const karl_toleration *toleration, karl_rules *rules) {
    karl_rule *rule =
        add_rule(call, rules, KARL_TOLERATE, KARL_TAINTS, toleration->taint.key.origin, NULL);
    return rule && KARL_APPEND(&call->arena, &rule->taints, toleration->taint) &&
           add_number(call, rule, KARL_OPTION_SECONDS, toleration->seconds);
}

bool karl_lift(karl_call *call, const karl_placement *placement, karl_rules *rules) {
    bool is_lifted = lift_node_rules(call, placement, rules);
    for (int verb = 0; verb < KARL_POD_VERB_COUNT; verb++) {
        KARL_EACH (const karl_pod_term, term, placement->pod_terms[verb]) {
            is_lifted = is_lifted && karl_lift_pod_term(call, (karl_verb)verb, term, rules);
        }
    }
    KARL_EACH (const karl_toleration, toleration, placement->tolerations) {
        is_lifted = is_lifted && lift_toleration(call, toleration, rules);
    }
    KARL_EACH (const karl_spread, spread, placement->spreads) {
        is_lifted = is_lifted && karl_lift_spread(call, spread, rules);
    }
    return is_lifted;
}
