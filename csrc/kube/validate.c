#include "kube/validate.h"

#include "base/intern.h"
#include "base/label.h"
#include "base/limits.h"

static inline bool validate_label_test(karl_call *call, const karl_requirement *requirement) {
    if (!karl_check_key(call, &requirement->key, "label key")) {
        return false;
    }
    KARL_EACH (const karl_word, value, requirement->values) {
        if (!karl_check_value(call, value, "label value")) {
            return false;
        }
    }
    return true;
}

bool karl_validate_label_selector(karl_call *call, const karl_selector *selector) {
    KARL_EACH (const karl_requirement, requirement, selector->requirements) {
        if (requirement->on_name || karl_operator_compares(requirement->op)) {
            karl_error_set(call, KARL_INVALID_SELECTOR, requirement->key.origin,
                           "%s works only on nodes",
                           requirement->on_name ? "@name" : "a comparison");
            return karl_hint(call, "pods and namespaces are selected by the labels that they have");
        }
        if (!validate_label_test(call, requirement)) {
            return false;
        }
    }
    return true;
}

static bool validate_name_test(karl_call *call, const karl_requirement *requirement) {
    if (requirement->op != KARL_EQUALS && requirement->op != KARL_IN &&
        requirement->op != KARL_NOT_IN) {
        return karl_fail(call, KARL_INVALID_SELECTOR, requirement->key.origin,
                         "a node's name can be tested only with \"=\", \"in\" and \"not in\"");
    }
    KARL_EACH (const karl_word, name, requirement->values) {
        if (!karl_check_node_name(call, name)) {
            return false;
        }
    }
    return true;
}

// The scheduler parses a bound as a 64-bit integer, and as a label value, which has no sign.
static bool validate_bound(karl_call *call, const karl_word *bound) {
    long long integer = 0;
    if (karl_str_to_integer(bound->text, &integer) && bound->text.data[0] != '-') {
        return true;
    }
    if (karl_starts_template(bound->text)) {
        return karl_fail_template(call, bound->origin);
    }
    return karl_fail(call, KARL_INVALID_NUMBER, bound->origin,
                     "the scheduler compares only whole numbers from 0 to 2^63-1, not %s",
                     karl_quote(call, bound->text));
}

bool karl_validate_node_selector(karl_call *call, const karl_selector *selector) {
    KARL_EACH (const karl_requirement, requirement, selector->requirements) {
        bool is_valid = requirement->on_name ? validate_name_test(call, requirement)
                                             : (!karl_operator_compares(requirement->op) ||
                                                validate_bound(call, requirement->values.items)) &&
                                                   validate_label_test(call, requirement);
        if (!is_valid) {
            return false;
        }
    }
    return true;
}

static inline bool validate_range(karl_call *call, karl_number number, const char *name,
                                  long long most) {
    return !number.origin || (number.value >= 1 && number.value <= most) ||
           karl_fail(call, KARL_INVALID_NUMBER, number.origin,
                     "%s must be from 1 to %lld, not %lld", name, most, number.value);
}

bool karl_validate_weight(karl_call *call, karl_number weight) {
    return validate_range(call, weight, "weight", 100);
}

bool karl_validate_topology(karl_call *call, const karl_topology *topology) {
    return topology->well_known != KARL_NO_NAME ||
           karl_check_key(call, &topology->key, "topology key");
}

static bool validate_keys(karl_call *call, const karl_words *keys, const char *name,
                          const karl_selector *selector) {
    if (keys->count > 0 && selector->is_none) {
        karl_error_set(call, KARL_CONFLICT, keys->items->origin,
                       "%s narrows a selector, and this rule has none", name);
        return karl_hint(call, "select every pod with pods(*), which is labelSelector: {}");
    }
    KARL_EACH (const karl_word, key, *keys) {
        if (!karl_check_key(call, key, "label key")) {
            return false;
        }
    }
    return true;
}

// The API server adds a test of each of matchLabelKeys to a new pod's selector, and refuses the pod
// if the selector then tests that key twice. It has no such rule for mismatchLabelKeys.
static bool validate_key_lists(karl_call *call, const karl_selector *selector,
                               const karl_words *match, const karl_words *mismatch) {
    if (!validate_keys(call, match, "matchLabelKeys", selector) ||
        !validate_keys(call, mismatch, "mismatchLabelKeys", selector)) {
        return false;
    }
    karl_intern matched = {0};
    KARL_EACH (const karl_word, key, *match) {
        karl_id id = karl_intern_add(&call->arena, &matched, key->text);
        if (id != (karl_id)(key - match->items)) {
            return id != KARL_NO_ID &&
                   karl_fail(call, KARL_CONFLICT, key->origin, "%s is in matchLabelKeys twice",
                             karl_quote(call, key->text));
        }
    }
    KARL_EACH (const karl_requirement, requirement, selector->requirements) {
        karl_id id = karl_intern_find(&matched, requirement->key.text);
        if (id != KARL_NO_ID && requirement->op != KARL_SELF) {
            karl_error_set(call, KARL_CONFLICT, match->items[id].origin,
                           "%s is in both matchLabelKeys and the selector",
                           karl_quote(call, requirement->key.text));
            return karl_hint(call, "keep one: Kubernetes would accept the workload, then refuse "
                                   "its pods");
        }
    }
    KARL_EACH (const karl_word, key, *mismatch) {
        if (karl_intern_find(&matched, key->text) != KARL_NO_ID) {
            return karl_fail(call, KARL_CONFLICT, key->origin,
                             "%s is in both matchLabelKeys and mismatchLabelKeys",
                             karl_quote(call, key->text));
        }
    }
    return true;
}

bool karl_validate_pod_term(karl_call *call, const karl_pod_term *term) {
    if (!karl_validate_label_selector(call, &term->selector) ||
        !karl_validate_topology(call, &term->topology) ||
        !karl_validate_weight(call, term->weight)) {
        return false;
    }
    KARL_EACH (const karl_word, name, term->namespaces) {
        if (!karl_check_namespace(call, name)) {
            return false;
        }
    }
    if (term->namespace_selector && !karl_validate_label_selector(call, term->namespace_selector)) {
        return false;
    }
    return term->match_label_keys.count + term->mismatch_label_keys.count == 0 ||
           validate_key_lists(call, &term->selector, &term->match_label_keys,
                              &term->mismatch_label_keys);
}

bool karl_validate_toleration(karl_call *call, const karl_toleration *toleration) {
    const karl_taint_pattern *taint = &toleration->taint;
    if (taint->any_key && !taint->any_value) {
        karl_error_set(call, KARL_INVALID_TAINT, taint->key.origin,
                       "a toleration of every key must tolerate every value too");
        return karl_hint(call, "name the key, or leave out the value (operator: Exists)");
    }
    if ((!taint->any_key && !karl_check_key(call, &taint->key, "taint key")) ||
        (!taint->any_value && !karl_check_value(call, &taint->value, "taint value"))) {
        return false;
    }
    if (toleration->seconds.origin && taint->effect != KARL_NAME_NO_EXECUTE) {
        karl_error_set(call, KARL_INVALID_TAINT, toleration->seconds.origin,
                       "a toleration can expire only when its effect is NoExecute");
        return karl_hint(call, "give each taint the effect NoExecute, or leave out the seconds");
    }
    return true;
}

bool karl_validate_spread(karl_call *call, const karl_spread *spread) {
    static const karl_words NO_KEYS;
    if (spread->min_domains.origin && !spread->is_hard) {
        return karl_fail(call, KARL_INVALID_OPTION, spread->min_domains.origin,
                         "minDomains needs whenUnsatisfiable: DoNotSchedule");
    }
    return karl_validate_label_selector(call, &spread->selector) &&
           karl_validate_topology(call, &spread->topology) &&
           validate_range(call, spread->max_skew, "maxSkew", INT32_MAX) &&
           validate_range(call, spread->min_domains, "minDomains", INT32_MAX) &&
           (spread->match_label_keys.count == 0 ||
            validate_key_lists(call, &spread->selector, &spread->match_label_keys, &NO_KEYS));
}

bool karl_validate_distinct_spreads(karl_call *call, const karl_spreads *spreads) {
    if (spreads->count < 2) {
        return true;
    }
    karl_intern keys_by_hardness[2] = {0};
    KARL_EACH (const karl_spread, spread, *spreads) {
        karl_intern *keys = &keys_by_hardness[spread->is_hard];
        karl_id new_id = keys->strings.count;
        karl_id id = karl_intern_add(&call->arena, keys, spread->topology.key.text);
        if (id == KARL_NO_ID) {
            return false;
        }
        if (id != new_id) {
            karl_error_set(call, KARL_CONFLICT, spread->topology.key.origin,
                           "there is already a %s on %s", spread->is_hard ? "SPREAD" : "BALANCE",
                           karl_quote(call, spread->topology.key.text));
            return karl_hint(call, "Kubernetes allows one SPREAD (DoNotSchedule) and one BALANCE "
                                   "(ScheduleAnyway) on each topology");
        }
    }
    return true;
}

static bool validate_node_term(karl_call *call, const karl_node_term *term, karl_rigour rigour) {
    if (!karl_validate_weight(call, term->weight)) {
        return false;
    }
    if (rigour == KARL_SOUND) {
        return karl_validate_node_selector(call, &term->selector);
    }
    KARL_EACH (const karl_requirement, requirement, term->selector.requirements) {
        bool takes_any_value = term->weight.origin || rigour == KARL_ONCE_ACCEPTED;
        if (!(requirement->on_name ? validate_name_test(call, requirement)
              : takes_any_value    ? karl_check_key(call, &requirement->key, "label key")
                                   : validate_label_test(call, requirement))) {
            return false;
        }
    }
    return true;
}

static bool validate_stored_spread(karl_call *call, karl_spread spread, karl_rigour rigour) {
    if (rigour != KARL_SOUND && spread.topology.key.text.size > 0) {
        spread.topology.well_known = KARL_NAME_ZONE_LABEL; // any key will do
    }
    return karl_validate_spread(call, &spread);
}

bool karl_validate_placement(karl_call *call, const karl_placement *placement, karl_rigour rigour) {
    const karl_node_terms *required = &placement->required_nodes;
    if (required->count > KARL_MAX_NODE_TERMS) {
        return karl_fail(call, KARL_LIMIT_EXCEEDED,
                         required->items[KARL_MAX_NODE_TERMS].selector.origin,
                         "this term is past the limit of 1,024 node terms");
    }
    bool is_valid = karl_validate_label_selector(call, &placement->node_selector);
    KARL_EACH (const karl_node_term, term, *required) {
        is_valid = is_valid && validate_node_term(call, term, rigour);
    }
    KARL_EACH (const karl_node_term, term, placement->preferred_nodes) {
        is_valid = is_valid && validate_node_term(call, term, rigour);
    }
    for (int verb = 0; verb < KARL_POD_VERB_COUNT; verb++) {
        KARL_EACH (const karl_pod_term, term, placement->pod_terms[verb]) {
            is_valid = is_valid && karl_validate_pod_term(call, term);
        }
    }
    KARL_EACH (const karl_toleration, toleration, placement->tolerations) {
        is_valid = is_valid && karl_validate_toleration(call, toleration);
    }
    KARL_EACH (const karl_spread, spread, placement->spreads) {
        is_valid = is_valid && validate_stored_spread(call, *spread, rigour);
    }
    return is_valid && karl_validate_distinct_spreads(call, &placement->spreads);
}
