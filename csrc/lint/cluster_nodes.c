// Rules that ask for nodes, or node labels, that the cluster does not have.
#include "base/spelling.h"
#include "cluster/text.h"
#include "kube/known_keys.h"
#include "kube/taints.h"
#include "lint/checks.h"
#include "lint/fix.h"
#include "lint/node_pools.h"
#include "lint/trial.h"
#include "sched/domains.h"

// For a key that no node has: one with the same name behind another prefix, or else spelt alike.
// Empty if there is none.
static karl_str nearest_key(karl_linter *linter, karl_str key) {
    const karl_cluster *cluster = linter->survey->given;
    karl_arena *arena = &linter->call->arena;
    karl_arena_mark mark = karl_arena_mark_here(arena);
    karl_bits seen = KARL_ZEROS(arena, uint64_t, karl_bits_chunks(cluster->symbols.strings.count));
    karl_spelling spelling = {.written = key};
    karl_str same_name = {0};
    KARL_EACH (const karl_node, node, cluster->nodes) {
        KARL_EACH (const karl_label, label, node->labels) {
            if (!seen || karl_bits_has(seen, label->key)) {
                continue;
            }
            karl_bits_put(seen, label->key, true);
            karl_str other = karl_symbol_text(cluster, label->key);
            if (!karl_str_equal(karl_key_split(other).name, karl_key_split(key).name)) {
                karl_spelling_consider(&spelling, other);
            } else if (same_name.size == 0 || other.size < same_name.size) {
                same_name = other; // the shortest is the least likely to be deprecated
            }
        }
    }
    karl_arena_rewind(arena, mark);
    // A long prefix in common makes the zone and the rack look alike.
    return same_name.size > 0 || spelling.distance > 2 ? same_name : spelling.best;
}

// The first few values that nodes have for the key.
static karl_str list_values(karl_linter *linter, karl_str key) {
    enum { MOST_LISTED = 8 };
    const karl_cluster *cluster = linter->survey->given;
    karl_id symbol = karl_survey_symbol(linter->survey, key);
    karl_intern seen = {0};
    karl_buffer list = karl_buffer_in(&linter->call->arena);
    KARL_EACH (const karl_node, node, cluster->nodes) {
        karl_id value = karl_str_equal(key, KARL_NODE_NAME_KEY)
                            ? node->name
                            : karl_label_value(&node->labels, symbol);
        karl_id new_id = seen.strings.count;
        karl_str text = value == KARL_NO_ID ? KARL_STR("") : karl_symbol_text(cluster, value);
        if (value == KARL_NO_ID || karl_intern_add(list.arena, &seen, text) != new_id) {
            continue;
        }
        karl_buffer_add_text(&list, new_id > 0 ? ", " : "");
        karl_buffer_add_text(&list, new_id < MOST_LISTED ? karl_quote(linter->call, text) : "...");
        if (new_id == MOST_LISTED) {
            break;
        }
    }
    return karl_buffer_str(&list);
}

static bool is_negated(const karl_lint_rule *rule) {
    return rule->rule->verb == KARL_AVOID || rule->rule->verb == KARL_REPEL;
}

// The nodes that match any of the selectors. NULL when memory ran out.
static karl_bits nodes_matching(karl_linter *linter, const karl_selectors *selectors) {
    karl_state *state = linter->survey->sim->state;
    karl_bits any = KARL_ZEROS(&linter->call->arena, uint64_t, state->chunks);
    karl_bits matching = KARL_NEW(&linter->call->arena, uint64_t, state->chunks);
    KARL_EACH (const karl_selector, selector, *selectors) {
        karl_matcher matcher;
        if (!any || !matching || !karl_matcher_make(state->cluster, selector, &matcher) ||
            !karl_select_nodes(state, &matcher, matching)) {
            return NULL;
        }
        karl_bits_add(any, matching, state->chunks);
    }
    return any;
}

// The nodes that a rule about nodes allows, or favours. NULL when memory ran out.
static karl_bits nodes_for(karl_linter *linter, const karl_lint_rule *rule) {
    karl_bits nodes = nodes_matching(linter, &rule->rule->alternatives);
    for (uint32_t i = 0; nodes && is_negated(rule) && i < linter->survey->sim->state->chunks; i++) {
        nodes[i] = ~nodes[i];
    }
    return nodes;
}

// The key of a test in the rule that no node passes, even on its own. Empty if there is none.
static karl_str key_that_no_node_passes(karl_linter *linter, const karl_lint_rule *rule) {
    if (is_negated(rule) || rule->rule->alternatives.count == 0) {
        return KARL_STR("");
    }
    KARL_EACH (karl_requirement, test, rule->rule->alternatives.items->requirements) {
        karl_selector alone = {.requirements = {test, 1, 1}};
        karl_bits passing = nodes_matching(linter, &(karl_selectors){&alone, 1, 1});
        if (passing && karl_survey_count(linter->survey, passing) == 0) {
            return test->on_name ? KARL_NODE_NAME_KEY : test->key.text;
        }
    }
    return KARL_STR("");
}

static void report_unmatched(karl_linter *linter, const karl_lint_rule *rule, karl_fault fault) {
    karl_str key = key_that_no_node_passes(linter, rule);
    karl_finding finding = {fault, .words = {key}};
    if (key.size > 0) {
        karl_str values = list_values(linter, key);
        finding.words[1] = values.size > 0 ? values : nearest_key(linter, key);
        finding.advice = values.size > 0             ? KARL_ADVICE_KNOWN_VALUES
                         : finding.words[1].size > 0 ? KARL_ADVICE_NEAREST_KEY
                                                     : KARL_ADVICE_UNKNOWN_KEY;
    }
    if (finding.advice == KARL_ADVICE_NEAREST_KEY && !rule->is_void) {
        finding.fix = karl_fix_rename(&linter->call->arena, rule->rule, key, finding.words[1]);
    }
    karl_lint_report(linter, rule, finding);
}

// The rule that tolerates every taint that keeps the pods off the node.
static const karl_rule *toleration_for(karl_linter *linter, const karl_node *node) {
    karl_arena *arena = &linter->call->arena;
    karl_rule *rule = KARL_NEW(arena, karl_rule, 1);
    if (!rule) {
        return NULL;
    }
    *rule = (karl_rule){.verb = KARL_TOLERATE, .target = KARL_TAINTS};
    KARL_EACH (const karl_taint, taint, node->taints) {
        if (karl_taint_repels(linter->trial->rules, taint) &&
            !KARL_APPEND(arena, &rule->taints,
                         karl_taint_as_pattern(linter->survey->given, taint))) {
            return NULL;
        }
    }
    return rule;
}

static karl_advice advice_for(const karl_cluster *cluster, const karl_node *node) {
    if (node->is_cordoned) {
        return KARL_ADVICE_UNCORDON;
    }
    KARL_EACH (const karl_taint, taint, node->taints) {
        if (karl_taint_marks_unfit_node(karl_symbol_text(cluster, taint->key))) {
            return KARL_ADVICE_MEND_NODE;
        }
    }
    return KARL_ADVICE_USUAL;
}

// For `wanted` nodes of which none is open: reports one that the node rules select, and so only a
// taint or a cordon closes. Returns whether there is one.
static bool report_tainted(karl_linter *linter, const karl_lint_rule *rule, const uint64_t *wanted,
                           karl_fault fault) {
    const karl_cluster *cluster = linter->survey->given;
    const karl_node *example = NULL;
    karl_advice advice = KARL_ADVICE_COUNT;
    // The best example is one that a toleration would open.
    for (karl_id id = 0; id < cluster->nodes.count && advice != KARL_ADVICE_USUAL; id++) {
        const karl_node *node = &cluster->nodes.items[id];
        if (karl_bits_has(wanted, id) && karl_bits_has(linter->trial->selected, id) &&
            (!example || advice_for(cluster, node) == KARL_ADVICE_USUAL)) {
            example = node;
            advice = advice_for(cluster, node);
        }
    }
    if (example) {
        const karl_rule *fix = advice == KARL_ADVICE_USUAL ? toleration_for(linter, example) : NULL;
        karl_lint_report(linter, rule,
                         (karl_finding){fault, .words = {karl_symbol_text(cluster, example->name)},
                                        .advice = advice, .fix = fix});
    }
    return example != NULL;
}

static void report_no_node(karl_linter *linter) {
    const karl_lint_rule *last = NULL;
    KARL_EACH (const karl_lint_rule, rule, linter->rules) {
        if (!karl_lint_is_hard_node_rule(rule)) {
            continue;
        }
        karl_bits allowed = nodes_for(linter, rule);
        if (allowed && karl_survey_count(linter->survey, allowed) == 0) {
            report_unmatched(linter, rule, KARL_FAULT_NO_NODE);
            return;
        }
        last = rule;
    }
    if (!report_tainted(linter, last, linter->trial->selected, KARL_FAULT_ALL_TAINTED) && last) {
        karl_lint_report(linter, last, (karl_finding){.fault = KARL_FAULT_NO_NODE_FOR_ALL});
    }
}

static bool may_get_favoured_node(karl_linter *linter, const karl_lint_rule *rule) {
    KARL_EACH (const karl_selector, favoured, rule->rule->alternatives) {
        if (linter->may_get_nodes &&
            (is_negated(rule) || karl_lint_find_pool(linter, favoured).size > 0)) {
            return true;
        }
    }
    return false;
}

static void check_preference(karl_linter *linter, const karl_lint_rule *rule) {
    karl_bits favoured = nodes_for(linter, rule);
    if (favoured &&
        karl_bits_count_common(favoured, linter->trial->open, linter->survey->sim->state->chunks) ==
            0 &&
        !may_get_favoured_node(linter, rule) &&
        !report_tainted(linter, rule, favoured, KARL_FAULT_PREFERRED_TAINTED)) {
        report_unmatched(linter, rule, KARL_FAULT_NO_PREFERRED_NODE);
    }
}

static bool rejects_unlabelled_nodes(const karl_lint_rule *rule) {
    return rule->rule->verb == KARL_REQUIRE || rule->rule->verb == KARL_SPREAD;
}

static void check_topology(karl_linter *linter, const karl_lint_rule *rule) {
    karl_state *state = linter->survey->sim->state;
    karl_bits open = linter->trial->open;
    karl_str key = rule->rule->topology.key.text;
    const karl_domains *domains = karl_state_domains(state, karl_trial_term(linter, rule).key);
    uint32_t lacking = domains ? karl_bits_count_common(open, domains->lacking, state->chunks) : 0;
    if (lacking == 0) {
        return;
    }
    uint32_t usable = karl_survey_count(linter->survey, open);
    karl_id example = karl_bits_next(open, domains->lacking, state->chunks, 0);
    karl_finding finding = {
        KARL_FAULT_UNPROTECTED_NODES, rule->rule->topology.key.origin,
        .words = {[0] = key,
                  [2] =
                      karl_symbol_text(state->cluster, state->cluster->nodes.items[example].name)},
        .numbers = {lacking, usable}};
    if (rejects_unlabelled_nodes(rule)) {
        karl_bits_remove(open, domains->lacking, state->chunks);
        bool leaves_none =
            lacking == usable && !karl_lint_pool_has_key(linter, rule->rule->topology.key);
        finding.fault = leaves_none ? KARL_FAULT_NO_LABELLED_NODE : KARL_FAULT_REJECTED_NODES;
    }
    finding.words[1] = domains->count > 0 ? KARL_STR("") : nearest_key(linter, key);
    if (finding.words[1].size > 0) {
        finding.advice = KARL_ADVICE_NEAREST_KEY;
        finding.fix = karl_fix_rename(&linter->call->arena, rule->rule, key, finding.words[1]);
    }
    karl_lint_report(linter, rule, finding);
}

static void check_topologies(karl_linter *linter, bool those_that_reject) {
    KARL_EACH (const karl_lint_rule, rule, linter->rules) {
        if (karl_lint_is_live(rule, KARL_PODS) &&
            rejects_unlabelled_nodes(rule) == those_that_reject) {
            check_topology(linter, rule);
        }
    }
}

void karl_lint_cluster_nodes(karl_linter *linter) {
    uint32_t open = karl_survey_count(linter->survey, linter->trial->open);
    karl_str pool = karl_lint_find_pool(linter, NULL);
    linter->may_get_nodes = pool.size > 0;
    linter->usable_nodes = linter->may_get_nodes ? 0 : open;
    if (open == 0) {
        if (linter->may_get_nodes) {
            karl_lint_report(linter, NULL, (karl_finding){KARL_FAULT_NO_NODE_YET, .words = {pool}});
        } else if (linter->live_terms.count > 0 && linter->survey->given->nodes.count > 0) {
            report_no_node(linter);
        }
        return;
    }
    KARL_EACH (const karl_lint_rule, rule, linter->rules) {
        if (karl_lint_is_live(rule, KARL_NODES) && !karl_lint_is_hard_node_rule(rule)) {
            check_preference(linter, rule);
        }
    }
    // The rules that close nodes go first: the others need not protect those.
    check_topologies(linter, true);
    check_topologies(linter, false);
}
