// Tells which rules a workload has made a choice of its own about. Hard or soft, for or against,
// that choice wins over a default.
#include "kube/editor.h"

#include "kube/operator_rules.h"

#include "base/limits.h"
#include "kube/read.h"
#include "kube/selector_set.h"

// What the old placement has rules about.
typedef struct {
    karl_call *call;
    const karl_edit *edit;
    const karl_workload *workload;
    const karl_placement *old;
    karl_intern node_keys, taint_keys, spread_keys;
    karl_intern effects; // that are tolerated for every key; "" is all of them
    size_t effort;       // left for comparing selectors
} choices;

static void note_keys(choices *own, const karl_selector *selector) {
    KARL_EACH (const karl_requirement, test, selector->requirements) {
        karl_intern_add(&own->call->arena, &own->node_keys, test->key.text);
    }
}

static karl_str effect_of(const karl_taint_pattern *taint) {
    return taint->effect == KARL_NO_NAME ? KARL_STR("") : KARL_NAME_TEXTS[taint->effect];
}

static void note_choices(choices *own) {
    karl_arena *arena = &own->call->arena;
    const karl_placement *old = own->old;
    note_keys(own, &old->node_selector);
    KARL_EACH (const karl_node_term, term, old->required_nodes) {
        note_keys(own, &term->selector);
    }
    KARL_EACH (const karl_node_term, term, old->preferred_nodes) {
        note_keys(own, &term->selector);
    }
    KARL_EACH (const karl_toleration, toleration, old->tolerations) {
        const karl_taint_pattern *taint = &toleration->taint;
        karl_intern_add(arena, taint->any_key ? &own->effects : &own->taint_keys,
                        taint->any_key ? effect_of(taint) : taint->key.text);
    }
    KARL_EACH (const karl_spread, spread, old->spreads) {
        karl_intern_add(arena, &own->spread_keys, spread->topology.key.text);
    }
}

static bool has(const karl_intern *words, karl_str word) {
    return karl_intern_find(words, word) != KARL_NO_ID;
}

static bool has_node_rule_like(const choices *own, const karl_rule *rule) {
    KARL_EACH (const karl_selector, selector, rule->alternatives) {
        KARL_EACH (const karl_requirement, test, selector->requirements) {
            if (has(&own->node_keys, test->key.text)) {
                return true;
            }
        }
    }
    return false;
}

static bool has_toleration_like(const choices *own, const karl_taint_pattern *taint) {
    bool has_effect = taint->effect == KARL_NO_NAME ? own->effects.strings.count > 0
                                                    : has(&own->effects, effect_of(taint)) ||
                                                          has(&own->effects, KARL_STR(""));
    return has_effect || (!taint->any_key && has(&own->taint_keys, taint->key.text));
}

static bool matches_labels(const karl_selector_set *set, const karl_value *labels) {
    KARL_EACH (const karl_range, range, set->ranges) {
        const karl_value *label = karl_value_get(labels, range->key);
        if (label->kind == KARL_STRING ? !karl_range_admits(range, karl_value_str(label))
                                       : !range->may_be_absent) {
            return false;
        }
    }
    return !set->is_empty;
}

// Two terms are about the same pods if one selects all that the other does, or both select the
// workload's own.
static bool has_pod_term_like(choices *own, const karl_pod_term *wanted) {
    karl_arena *arena = &own->call->arena;
    const karl_value *labels = karl_workload_labels(own->workload);
    karl_selector_set pods = karl_set_of(arena, &wanted->selector);
    bool is_about_itself = matches_labels(&pods, labels);
    bool is_found = false;
    for (int verb = 0; verb < KARL_POD_VERB_COUNT; verb++) {
        KARL_EACH (const karl_pod_term, term, own->old->pod_terms[verb]) {
            if (is_found || !karl_effort_spend(&own->effort, 0) ||
                !karl_str_equal(term->topology.key.text, wanted->topology.key.text)) {
                continue;
            }
            karl_arena_mark mark = karl_arena_mark_here(arena);
            karl_selector_set others = karl_set_of(arena, &term->selector);
            is_found = karl_set_implies(&pods, &others) ||
                       (!others.is_empty && karl_set_implies(&others, &pods)) ||
                       (is_about_itself && matches_labels(&others, labels));
            karl_arena_rewind(arena, mark);
            karl_effort_spend(&own->effort, pods.size + others.size * (1 + labels->count));
        }
    }
    return is_found;
}

// Leaves `rule` with the taints that are missing, and says whether anything is.
static bool is_missing(choices *own, karl_rule *rule) {
    if (rule->target == KARL_NODES) {
        return !has_node_rule_like(own, rule);
    }
    if (rule->target == KARL_TAINTS) {
        KARL_DETACH(&own->call->arena, &rule->taints);
        uint32_t kept = 0;
        KARL_EACH (const karl_taint_pattern, taint, rule->taints) {
            if (!has_toleration_like(own, taint)) {
                rule->taints.items[kept++] = *taint;
            }
        }
        rule->taints.count = kept;
        return kept > 0;
    }
    if (rule->verb == KARL_SPREAD || rule->verb == KARL_BALANCE) {
        return !has(&own->spread_keys, rule->topology.key.text);
    }
    karl_program alone = *own->edit->program;
    alone.rules = (karl_rules){rule, 1, 1};
    karl_placement wanted;
    return karl_lower_for(own->call, &alone, &own->edit->labels, own->workload, &wanted) &&
           !has_pod_term_like(own, wanted.pod_terms[rule->verb].items);
}

bool karl_find_missing_rules(karl_call *call, const karl_edit *edit, const karl_workload *workload,
                             const karl_placement *old, karl_rules *missing) {
    karl_placement with_inherited = {0};
    if (workload->operand) {
        if (!karl_join_inherited(call, workload, KARL_ACCEPTED, old, &with_inherited)) {
            return false;
        }
        old = &with_inherited;
    }
    choices own = {.call = call,
                   .edit = edit,
                   .workload = workload,
                   .old = old,
                   .effort = KARL_MAX_COMPARISONS};
    note_choices(&own);
    *missing = (karl_rules){0};
    for (uint32_t i = 0; i < edit->program->rules.count && !karl_call_failed(call); i++) {
        karl_rule rule = edit->program->rules.items[i];
        (void)(!is_missing(&own, &rule) || KARL_APPEND(&call->arena, missing, rule));
        if (own.effort == 0) {
            karl_error_set(
                call, KARL_LIMIT_EXCEEDED, rule.origin,
                "looking for a rule like this is past the limit of 30,000,000 comparisons");
            karl_program_locate(call, edit->program, &call->error);
        }
    }
    return !karl_call_failed(call);
}
