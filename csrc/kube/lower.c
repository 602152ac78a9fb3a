#include "kube/lower.h"

#include "kube/node_terms.h"
#include "kube/validate.h"
#include "lang/program.h"

typedef struct {
    karl_call *call;
    const karl_selector *self; // NULL leaves `self` unresolved
    karl_placement *placement;
    karl_node_product required_nodes;
    size_t added_words; // by expansions other than that product
} lowering;

static bool add_words(lowering *lower, size_t count, karl_origin origin) {
    lower->added_words += count;
    return karl_check_word_count(lower->call, lower->added_words + lower->required_nodes.word_count,
                                 origin);
}

static bool add_self(lowering *lower, karl_origin origin, karl_selector *selector) {
    if (lower->self->requirements.count == 0) {
        karl_error_set(lower->call, KARL_UNRESOLVED_SELF, origin,
                       "\"self\" stands for the workload's labels, and none are known");
        return karl_hint(lower->call, "write the pod's labels out, as in pods(app=web), "
                                      "or give them with " KARL_ARGUMENT("labels"));
    }
    return add_words(lower, karl_selector_word_count(lower->self), origin) &&
           karl_selector_extend(&lower->call->arena, selector, lower->self);
}

static bool resolve_self(lowering *lower, const karl_selector *written, karl_selector *selector) {
    *selector = (karl_selector){.origin = written->origin};
    KARL_EACH (const karl_requirement, requirement, written->requirements) {
        if (!(requirement->op == KARL_SELF
                  ? add_self(lower, requirement->key.origin, selector)
                  : KARL_APPEND(&lower->call->arena, &selector->requirements, *requirement))) {
            return false;
        }
    }
    return true;
}

static inline bool lower_pod_selector(lowering *lower, const karl_rule *rule,
                                      karl_selector *selector) {
    const karl_selector *written = rule->alternatives.items;
    KARL_EACH (const karl_requirement, requirement, written->requirements) {
        if (requirement->op == KARL_SELF && lower->self) {
            return resolve_self(lower, written, selector);
        }
    }
    *selector = *written;
    return true;
}

static inline karl_words words_of(const karl_rule *rule, karl_option_id id) {
    const karl_option *option = karl_rule_option(rule, id);
    return option ? option->words : (karl_words){0};
}

static karl_name policy_of(const karl_rule *rule, karl_option_id id) {
    const karl_option *option = karl_rule_option(rule, id);
    return option ? option->policy : KARL_NO_NAME;
}

static bool lower_pod_rule(lowering *lower, const karl_rule *rule) {
    karl_pod_term *term = KARL_PUSH(&lower->call->arena, &lower->placement->pod_terms[rule->verb]);
    if (!term) {
        return false;
    }
    const karl_option *namespace_selector = karl_rule_option(rule, KARL_OPTION_NAMESPACE_SELECTOR);
    term->origin = rule->origin;
    term->topology = rule->topology;
    term->weight = karl_rule_number(rule, KARL_OPTION_WEIGHT, KARL_DEFAULT_WEIGHT);
    term->namespaces = words_of(rule, KARL_OPTION_NAMESPACES);
    term->namespace_selector = namespace_selector ? &namespace_selector->selector : NULL;
    term->match_label_keys = words_of(rule, KARL_OPTION_MATCH_LABEL_KEYS);
    term->mismatch_label_keys = words_of(rule, KARL_OPTION_MISMATCH_LABEL_KEYS);
    return lower_pod_selector(lower, rule, &term->selector) &&
           karl_validate_pod_term(lower->call, term);
}

static bool lower_spread_rule(lowering *lower, const karl_rule *rule) {
    karl_spread spread = {
        .origin = rule->origin,
        .topology = rule->topology,
        .max_skew = karl_rule_number(rule, KARL_OPTION_MAX_SKEW, KARL_DEFAULT_MAX_SKEW),
        .min_domains = karl_rule_number(rule, KARL_OPTION_MIN_DOMAINS, 1),
        .match_label_keys = words_of(rule, KARL_OPTION_MATCH_LABEL_KEYS),
        .node_affinity_policy = policy_of(rule, KARL_OPTION_NODE_AFFINITY_POLICY),
        .node_taints_policy = policy_of(rule, KARL_OPTION_NODE_TAINTS_POLICY),
        .is_hard = rule->verb == KARL_SPREAD,
    };
    return lower_pod_selector(lower, rule, &spread.selector) &&
           karl_validate_spread(lower->call, &spread) &&
           KARL_APPEND(&lower->call->arena, &lower->placement->spreads, spread);
}

static bool lower_tolerations(lowering *lower, const karl_rule *rule) {
    KARL_EACH (const karl_taint_pattern, taint, rule->taints) {
        karl_toleration toleration = {*taint, karl_rule_number(rule, KARL_OPTION_SECONDS, 0)};
        if (!karl_validate_toleration(lower->call, &toleration) ||
            !KARL_APPEND(&lower->call->arena, &lower->placement->tolerations, toleration)) {
            return false;
        }
    }
    return true;
}

static bool add_preferences(lowering *lower, const karl_rule *rule, const karl_node_terms *terms) {
    karl_number weight = karl_rule_number(rule, KARL_OPTION_WEIGHT, KARL_DEFAULT_WEIGHT);
    if (!karl_validate_weight(lower->call, weight) ||
        !add_words(lower, karl_node_terms_word_count(terms), rule->origin)) {
        return false;
    }
    KARL_EACH (const karl_node_term, term, *terms) {
        karl_node_term preference = {term->selector, weight};
        if (!KARL_APPEND(&lower->call->arena, &lower->placement->preferred_nodes, preference)) {
            return false;
        }
    }
    return true;
}

static bool lower_node_rule(lowering *lower, const karl_rule *rule) {
    karl_call *call = lower->call;
    // Before expansion, which may repeat a selector or, beside `none`, drop it.
    KARL_EACH (const karl_selector, selector, rule->alternatives) {
        if (!karl_validate_node_selector(call, selector)) {
            return false;
        }
    }
    if (rule->topology.key.origin && !karl_validate_topology(call, &rule->topology)) {
        return false;
    }
    if (rule->verb == KARL_SELECT) {
        return karl_selector_extend(&call->arena, &lower->placement->node_selector,
                                    rule->alternatives.items);
    }
    karl_node_terms terms;
    if (!karl_node_terms_of_rule(call, rule, &terms)) {
        return false;
    }
    if (karl_verb_has_weight(rule->verb)) {
        return add_preferences(lower, rule, &terms);
    }
    return karl_node_product_add(call, &lower->required_nodes, &terms, rule->origin) &&
           add_words(lower, 0, rule->origin);
}

// A nodeSelector is a map, so it is sorted and holds each key once.
static bool finish_node_selector(karl_call *call, karl_requirements *labels) {
    if (!karl_requirements_sort(&call->arena, labels)) {
        return false;
    }
    uint32_t kept = 1;
    for (uint32_t i = 1; i < labels->count; i++) {
        const karl_requirement *label = &labels->items[i];
        const karl_requirement *last = &labels->items[kept - 1];
        if (!karl_str_equal(label->key.text, last->key.text)) {
            labels->items[kept++] = *label;
        } else if (!karl_str_equal(label->values.items->text, last->values.items->text)) {
            karl_error_set(call, KARL_CONFLICT, label->values.items->origin,
                           "SELECT already gives %s the value %s",
                           karl_quote(call, label->key.text),
                           karl_quote(call, last->values.items->text));
            return karl_hint(call, "to allow either value, use REQUIRE nodes(%.*s in [a,b])",
                             KARL_STR_ARGS(label->key.text));
        }
    }
    labels->count = kept;
    return true;
}

static inline bool lower_rule(lowering *lower, const karl_rule *rule) {
    if (rule->target != KARL_PODS) {
        return rule->target == KARL_NODES ? lower_node_rule(lower, rule)
                                          : lower_tolerations(lower, rule);
    }
    return rule->verb == KARL_SPREAD || rule->verb == KARL_BALANCE ? lower_spread_rule(lower, rule)
                                                                   : lower_pod_rule(lower, rule);
}

bool karl_lower(karl_call *call, const karl_rules *rules, const karl_selector *self,
                karl_placement *placement) {
    *placement = (karl_placement){0};
    lowering lower = {.call = call, .self = self, .placement = placement};
    KARL_EACH (const karl_rule, rule, *rules) {
        if (!lower_rule(&lower, rule)) {
            return false;
        }
    }
    karl_requirements *labels = &placement->node_selector.requirements;
    return (labels->count < 2 || finish_node_selector(call, labels)) &&
           karl_validate_distinct_spreads(call, &placement->spreads) &&
           (lower.required_nodes.factors.count == 0 ||
            karl_node_product_expand(call, &lower.required_nodes, &placement->required_nodes));
}

bool karl_check_rules(karl_call *call, const karl_rules *rules) {
    karl_placement unused;
    for (karl_rules rest = *rules; rest.count > 0;) {
        karl_rules section = karl_rules_take_section(&rest);
        if (!karl_lower(call, &section, NULL, &unused)) {
            return false;
        }
    }
    return true;
}

karl_field karl_field_of_verb(karl_verb verb) {
    switch (verb) {
    case KARL_SELECT:
        return KARL_FIELD_NODE_SELECTOR;
    case KARL_TOLERATE:
        return KARL_FIELD_TOLERATIONS;
    case KARL_SPREAD:
    case KARL_BALANCE:
        return KARL_FIELD_SPREAD;
    default:
        return KARL_FIELD_AFFINITY;
    }
}

bool karl_check_only_affinity(karl_call *call, const karl_rules *rules) {
    KARL_EACH (const karl_rule, rule, *rules) {
        karl_field field = karl_field_of_verb(rule->verb);
        if (field != KARL_FIELD_AFFINITY) {
            karl_error_set(call, KARL_NOT_AFFINITY, rule->origin,
                           "%s sets %s, which is not in affinity", KARL_VERB_NAMES[rule->verb].data,
                           KARL_NAME_TEXTS[KARL_POD_SPEC_LAYOUT.fields[field]].data);
            return karl_hint(
                call, "%sfor every placement field, use compile without " KARL_ARGUMENT("bare"),
                rule->verb == KARL_SELECT ? "REQUIRE nodes(...) is in affinity; " : "");
        }
    }
    return true;
}
