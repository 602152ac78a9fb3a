#include "lang/grammar.h"

static const char *verb_name(const karl_rule *rule) {
    return KARL_VERB_NAMES[rule->verb].data;
}

bool karl_rule_set_target(karl_call *call, karl_rule *rule, karl_target target,
                          karl_origin origin) {
    rule->target = target;
    const char *expected = "pods(...) or nodes(...)";
    bool fits = target != KARL_TAINTS;
    if (rule->verb == KARL_SELECT) {
        expected = "nodes(...)";
        fits = target == KARL_NODES;
    } else if (rule->verb == KARL_SPREAD || rule->verb == KARL_BALANCE) {
        expected = "pods(...)";
        fits = target == KARL_PODS;
    } else if (rule->verb == KARL_TOLERATE) {
        expected = "taints(...)";
        fits = target == KARL_TAINTS;
    }
    return fits || karl_fail(call, KARL_INVALID_TARGET, origin, "%s takes %s, not %s(...)",
                             verb_name(rule), expected, KARL_TARGET_NAMES[target].data);
}

KARL_COLD static void fail_alternative(karl_call *call, const karl_rule *rule, karl_origin origin) {
    karl_error_set(call, KARL_INVALID_TARGET, origin, "only REQUIRE nodes(...) takes alternatives");
    if (rule->target == KARL_PODS) {
        karl_error_set_hint(call, "to allow several values of one label, write key in [a,b]");
    } else if (rule->verb == KARL_SELECT) {
        karl_error_set_hint(call, "use REQUIRE");
    } else {
        karl_error_set_hint(call, "write one %s rule for each", verb_name(rule));
    }
}

karl_selector *karl_rule_add_alternative(karl_call *call, karl_rule *rule, karl_origin origin) {
    if (rule->alternatives.count > 0 &&
        (rule->verb != KARL_REQUIRE || rule->target != KARL_NODES)) {
        fail_alternative(call, rule, origin);
        return NULL;
    }
    karl_selector *selector = KARL_PUSH(&call->arena, &rule->alternatives);
    if (selector) {
        *selector = (karl_selector){.origin = origin};
    }
    return selector;
}

KARL_COLD static void fail_misplaced_option(karl_call *call, const karl_rule *rule,
                                            karl_option_id id, karl_origin origin) {
    const karl_option_info *info = &KARL_OPTIONS[id];
    karl_error_set(call, KARL_INVALID_OPTION, origin, "%s %s(...) takes no %s", verb_name(rule),
                   KARL_TARGET_NAMES[rule->target].data, info->name.data);
    karl_verb soft = karl_verb_relaxed(rule->verb);
    if (id == KARL_OPTION_WEIGHT && karl_verb_has_weight(soft)) {
        karl_error_set_hint(call, "%s always holds; for a weighted preference, use %s",
                            verb_name(rule), KARL_VERB_NAMES[soft].data);
    } else {
        karl_error_set_hint(call, "%s is for %s", info->name.data, info->where);
    }
}

karl_option *karl_rule_add_option(karl_call *call, karl_rule *rule, karl_option_id id,
                                  karl_origin origin) {
    const karl_option_info *info = &KARL_OPTIONS[id];
    if (!karl_rule_takes(rule, id)) {
        fail_misplaced_option(call, rule, id, origin);
        return NULL;
    }
    if (karl_rule_option(rule, id)) {
        karl_error_set(call, KARL_INVALID_OPTION, origin, "%s is given twice", info->name.data);
        return NULL;
    }
    karl_option *option = KARL_PUSH(&call->arena, &rule->options);
    if (option) {
        *option = (karl_option){.id = id, .origin = origin, .selector = {.origin = origin}};
    }
    return option;
}

bool karl_fail_not_alone(karl_call *call, karl_origin origin, bool is_none) {
    karl_error_set(call, KARL_INVALID_SELECTOR, origin, "%s must stand alone",
                   is_none ? "\"none\"" : "\"*\"");
    return karl_hint(call, is_none ? "it matches nothing, whatever stands beside it"
                                   : "leave it out; the other selectors already say what matches");
}

static bool check_selection(karl_call *call, const karl_selector *selector) {
    karl_origin other = selector->is_none ? selector->origin : NULL;
    KARL_EACH (const karl_requirement, requirement, selector->requirements) {
        if (!other && (requirement->op != KARL_EQUALS || requirement->on_name)) {
            other = requirement->key.origin;
        }
    }
    if (other) {
        karl_error_set(call, KARL_INVALID_SELECTOR, other,
                       "SELECT takes only labels, as key=value");
        return karl_hint(call, "use REQUIRE nodes(...) for any other test");
    }
    return true;
}

static bool check_negation(karl_call *call, const karl_rule *rule, const karl_selector *selector) {
    const char *positive = rule->verb == KARL_AVOID ? "REQUIRE" : "PREFER";
    if (selector->is_none) {
        karl_error_set(call, KARL_NO_NEGATION, selector->origin,
                       "%s can't take \"none\": Kubernetes has no term for every node",
                       verb_name(rule));
        return karl_hint(call, "leave the rule out");
    }
    KARL_EACH (const karl_requirement, requirement, selector->requirements) {
        if (karl_operator_compares(requirement->op)) {
            bool is_greater = requirement->op == KARL_GREATER;
            karl_error_set(call, KARL_NO_NEGATION, requirement->key.origin,
                           "%s can't take \"%s\": Kubernetes has no exact negation of it",
                           verb_name(rule), is_greater ? ">" : "<");
            return karl_hint(call, "say which nodes you want, with %s and \"%s\"", positive,
                             is_greater ? "<" : ">");
        }
    }
    return true;
}

static bool check_no_self(karl_call *call, const karl_selector *selector) {
    KARL_EACH (const karl_requirement, requirement, selector->requirements) {
        if (requirement->op == KARL_SELF) {
            return karl_fail(call, KARL_INVALID_SELECTOR, requirement->key.origin,
                             "\"self\" selects pods, so it belongs in pods(...)");
        }
    }
    return true;
}

static bool check_node_selector(karl_call *call, const karl_rule *rule,
                                const karl_selector *selector) {
    if (selector->requirements.count == 0 && !selector->is_none) {
        karl_error_set(
            call, KARL_INVALID_SELECTOR, selector->origin,
            "nodes(*) has no form in Kubernetes, where an empty node term matches nothing");
        return karl_hint(call, "a pod without node rules may run on every node");
    }
    if (!check_no_self(call, selector)) {
        return false;
    }
    if (rule->verb == KARL_SELECT) {
        return check_selection(call, selector);
    }
    bool is_negated = rule->verb == KARL_AVOID || rule->verb == KARL_REPEL;
    return !is_negated || check_negation(call, rule, selector);
}

static bool check_namespace_selector(karl_call *call, const karl_selector *selector) {
    if (selector->is_none) {
        karl_error_set(call, KARL_INVALID_SELECTOR, selector->origin,
                       "namespaceSelector can't be \"none\"");
        return karl_hint(call, "leave the option out to stay in the pod's own namespace");
    }
    return check_no_self(call, selector);
}

bool karl_rule_check(karl_call *call, const karl_rule *rule) {
    if (rule->target == KARL_NODES) {
        KARL_EACH (const karl_selector, selector, rule->alternatives) {
            if (!check_node_selector(call, rule, selector)) {
                return false;
            }
        }
    }
    if (rule->target == KARL_TAINTS && rule->topology.key.origin) {
        return karl_fail(call, KARL_INVALID_OPTION, rule->topology.key.origin,
                         "TOLERATE takes no topology");
    }
    if (rule->target == KARL_PODS && !rule->topology.key.origin) {
        karl_error_set(call, KARL_MISSING_TOPOLOGY, rule->origin,
                       "a rule about pods needs a topology");
        return karl_hint(call, "set \"on\" to node, zone, region or rack");
    }
    const karl_option *namespaces = karl_rule_option(rule, KARL_OPTION_NAMESPACE_SELECTOR);
    return !namespaces || check_namespace_selector(call, &namespaces->selector);
}
