#include "lint/linter.h"

#include "base/intern.h"
#include "kube/lift.h"
#include "kube/operator_rules.h"
#include "lint/join_repels.h"

// Finding a place costs a pass over the workload, so their number is bounded too.
enum { MOST_OF_A_CODE = 100, BASE_EFFORT = 1 << 16, EFFORT_PER_WORD = 256 };

static void report(karl_linter *linter, karl_code_set ignored, const karl_finding *finding) {
    karl_lint_code code = karl_fault_code(finding->fault);
    if (!((ignored | linter->ignored) >> code & 1) && linter->counts[code] < MOST_OF_A_CODE &&
        KARL_APPEND(&linter->call->arena, &linter->findings, *finding)) {
        linter->counts[code]++;
    }
}

static bool is_operators(const karl_linter *linter, const karl_lint_rule *rule) {
    return rule && (rule->term || rule->spread) &&
           karl_is_operators_rule(&linter->subject->workload,
                                  rule->term ? rule->term->origin : rule->spread->origin);
}

void karl_lint_report_pair(karl_linter *linter, const karl_lint_rule *rule,
                           const karl_lint_rule *other, karl_finding finding) {
    if (is_operators(linter, rule) || is_operators(linter, other)) {
        // Nobody wrote that rule, so it matters only where it stops pods, and no text mends it.
        if (karl_fault_level(finding.fault) != KARL_LEVEL_ERROR) {
            return;
        }
        finding.fix = NULL;
        finding.advice = KARL_ADVICE_OPERATOR;
    }
    if (rule) {
        finding.rule = rule->rule;
        finding.origin = finding.origin ? finding.origin : rule->rule->origin;
    }
    const karl_path *holder = linter->subject->workload.holder;
    finding.origin = finding.origin || !holder ? finding.origin : holder->value;
    finding.other = other ? other->rule : finding.other;
    report(linter, (rule ? rule->ignored : 0) | (other ? other->ignored : 0), &finding);
}

void karl_lint_report(karl_linter *linter, const karl_lint_rule *rule, karl_finding finding) {
    karl_lint_report_pair(linter, rule, NULL, finding);
}

const karl_error *karl_lint_take_error(karl_linter *linter) {
    karl_error error;
    return karl_call_recover(linter->call, &error)
               ? karl_array_copy(&linter->call->arena, &error, sizeof error)
               : NULL;
}

karl_answer karl_lint_looks_at_home(const karl_linter *linter, const karl_pod_term *term) {
    const karl_selector *selector = term->namespace_selector;
    karl_str home = linter->own.namespace_name;
    if ((selector ? selector->requirements.count : term->namespaces.count) == 0 ||
        karl_words_have(&term->namespaces, home)) {
        return KARL_YES;
    }
    return selector || home.size == 0 ? KARL_PERHAPS : KARL_NO;
}

static karl_selector_set self_of(karl_linter *linter) {
    const karl_workload *workload = &linter->subject->workload;
    karl_selector self = {0};
    if (workload->object && !karl_workload_self(linter->call, workload, &self)) {
        karl_lint_take_error(linter);
    }
    return self.requirements.count > 0 ? karl_set_of(&linter->call->arena, &self)
                                       : linter->own.labels;
}

bool karl_lint_selects_only_own(karl_linter *linter, const karl_lint_rule *rule) {
    const karl_pod_term *term = rule->term;
    if (term && (term->namespace_selector || term->namespaces.count > 0)) {
        return false;
    }
    if (karl_set_range(&rule->pods, KARL_SELF_KEY)) {
        return true;
    }
    karl_selector_set self = self_of(linter);
    return self.ranges.count > 0 && karl_lint_may_compare(linter, &rule->pods, &self) &&
           karl_set_implies(&rule->pods, &self);
}

// Of the labels whose values are unknown, these are the ones that all replicas share.
static bool names_revision(karl_str key) {
    return karl_is_controller_label(key) && karl_str_ends_with(key, KARL_STR("-hash"));
}

// What the API server does with matchLabelKeys and mismatchLabelKeys when it stores a pod.
static void narrow(karl_linter *linter, karl_lint_rule *rule, const karl_words *keys,
                   karl_operator op) {
    karl_arena *arena = &linter->call->arena;
    KARL_EACH (const karl_word, key, *keys) {
        karl_requirement test = {.key = *key, .op = op};
        karl_word value = *key;
        karl_answer has = karl_own_label(&linter->own, key->text, &value.text);
        if (has == KARL_YES && !(KARL_APPEND(arena, &test.values, value) &&
                                 KARL_APPEND(arena, &rule->selector.requirements, test))) {
            return;
        }
        if (has == KARL_PERHAPS) {
            rule->may_be_narrower = true;
            bool is_shared = op == KARL_IN && names_revision(key->text);
            rule->matches_own_labels = is_shared ? rule->matches_own_labels : KARL_PERHAPS;
        }
    }
}

static void read_pod_rule(karl_linter *linter, karl_lint_rule *rule, const karl_selector *written,
                          const karl_words *match_keys) {
    karl_arena *arena = &linter->call->arena;
    const karl_pod_term *term = rule->term;

    rule->selector = *written;
    if (match_keys->count > 0 || (term && term->mismatch_label_keys.count > 0)) {
        KARL_DETACH(arena, &rule->selector.requirements);
    }
    rule->matches_own_labels = KARL_YES;
    // A chart, an operator or a patch's base may supply what a spread leaves out of its selector.
    if (!term && written->requirements.count == 0 &&
        linter->subject->workload.nature != KARL_WHOLE) {
        rule->selector.is_none = false;
        rule->may_be_narrower = true;
        rule->matches_own_labels = KARL_PERHAPS;
    }
    narrow(linter, rule, match_keys, KARL_IN);
    if (term) {
        narrow(linter, rule, &term->mismatch_label_keys, KARL_NOT_IN);
    }
    rule->pods = karl_set_of(arena, &rule->selector);
    rule->matches_own_labels =
        karl_both(rule->matches_own_labels, karl_own_matches(&linter->own, &rule->pods));
    rule->matches_own = karl_both(rule->matches_own_labels,
                                  term ? karl_lint_looks_at_home(linter, term) : KARL_YES);
    linter->effort += EFFORT_PER_WORD * rule->pods.size;
}

static bool add_set(karl_linter *linter, karl_selector_sets *sets, const karl_selector *selector) {
    karl_selector_set set = karl_set_of(&linter->call->arena, selector);
    linter->effort += EFFORT_PER_WORD * set.size;
    return KARL_APPEND(&linter->call->arena, sets, set);
}

// Each rule about pods stands for one entry of the placement, and they keep their order.
static bool read_rules(karl_linter *linter, const karl_rules *rules) {
    const karl_placement *placement = &linter->subject->placement;
    uint32_t terms[KARL_POD_VERB_COUNT] = {0};
    uint32_t spreads = 0;
    KARL_EACH (const karl_rule, written, *rules) {
        karl_lint_rule rule = {.rule = written};
        karl_verb verb = written->verb;
        if (verb == KARL_SPREAD || verb == KARL_BALANCE) {
            rule.spread = &placement->spreads.items[spreads++];
            read_pod_rule(linter, &rule, &rule.spread->selector, &rule.spread->match_label_keys);
        } else if (written->target == KARL_PODS) {
            rule.term = &placement->pod_terms[verb].items[terms[verb]++];
            read_pod_rule(linter, &rule, &rule.term->selector, &rule.term->match_label_keys);
        }
        for (uint32_t i = 0; written->target == KARL_NODES && i < written->alternatives.count;
             i++) {
            add_set(linter, &rule.alternatives, &written->alternatives.items[i]);
        }
        if (!KARL_APPEND(&linter->call->arena, &linter->rules, rule)) {
            return false;
        }
    }
    return true;
}

static void find_live_terms(karl_linter *linter) {
    static const karl_selector EVERY_NODE;
    const karl_placement *placement = &linter->subject->placement;
    karl_selector_sets *live = &linter->live_terms;
    linter->selected = karl_set_of(&linter->call->arena, &placement->node_selector);
    if (placement->required_nodes.count == 0) {
        add_set(linter, live, &EVERY_NODE);
    }
    KARL_EACH (const karl_node_term, term, placement->required_nodes) {
        if (add_set(linter, live, &term->selector)) {
            const karl_selector_set *set = &live->items[live->count - 1];
            live->count -= set->is_empty || karl_sets_clash(set, &linter->selected);
        }
    }
}

long long karl_lint_most_values(karl_linter *linter, karl_str key) {
    if (karl_set_range(&linter->selected, key)) {
        return 1;
    }
    karl_intern values = {0};
    KARL_EACH (const karl_selector_set, term, linter->live_terms) {
        const karl_range *range = karl_set_range(term, key);
        if (!range || !range->is_listed || range->may_be_absent ||
            !karl_effort_spend(&linter->effort, range->values.count)) {
            return KARL_UNKNOWN_COUNT;
        }
        KARL_EACH (const karl_str, value, range->values) {
            karl_intern_add(&linter->call->arena, &values, *value);
        }
    }
    return values.strings.count;
}

static long long lesser_bound(long long a, long long b) {
    return a == KARL_UNKNOWN_COUNT || (b != KARL_UNKNOWN_COUNT && b < a) ? b : a;
}

long long karl_lint_most_domains(karl_linter *linter, karl_str key) {
    return lesser_bound(karl_lint_most_values(linter, key), linter->most_nodes);
}

bool karl_linter_prepare(karl_linter *linter) {
    const karl_subject *subject = linter->subject;
    karl_rules lifted = {0};
    linter->effort = BASE_EFFORT;
    if (!subject->program && !karl_lift(linter->call, &subject->placement, &lifted)) {
        return false;
    }
    karl_join_repels(&lifted);
    if (!read_rules(linter, subject->program ? &subject->program->rules : &lifted)) {
        return false;
    }
    find_live_terms(linter);
    linter->most_nodes =
        lesser_bound(karl_lint_most_values(linter, KARL_NODE_NAME_KEY),
                     karl_lint_most_values(linter, KARL_NAME_TEXTS[KARL_NAME_HOSTNAME_LABEL]));
    return !linter->call->arena.exhausted;
}
