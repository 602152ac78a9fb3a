// Rules that ask for nodes, or node labels, that the cluster does not have.
#include "base/spelling.h"
#include "kube/taints.h"
#include "lint/checks.h"
#include "lint/fix.h"
#include "lint/known_keys.h"
#include "lint/survey.h"
#include "sched/reasons.h"

// For a key that no node has: one with the same name behind another prefix, or else spelt alike.
// Empty if there is none.
static karl_str nearest_key(const karl_survey *survey, karl_str key) {
    const karl_cluster *cluster = survey->cluster;
    karl_spelling spelling = {.written = key};
    karl_str namesake = {0};
    for (int is_clearing = 0; is_clearing < 2; is_clearing++) {
        KARL_EACH (const karl_node, node, cluster->nodes) {
            KARL_EACH (const karl_label, label, node->labels) {
                bool is_new = !is_clearing && !survey->marks[label->key];
                survey->marks[label->key] = !is_clearing;
                karl_str other = karl_symbol_text(cluster, label->key);
                if (is_new &&
                    karl_str_equal(karl_key_split(other).name, karl_key_split(key).name)) {
                    // Of several, the shortest is the least likely to be deprecated.
                    namesake = namesake.size == 0 || other.size < namesake.size ? other : namesake;
                } else if (is_new) {
                    karl_spelling_consider(&spelling, other);
                }
            }
        }
    }
    // A long prefix in common makes the zone and the rack look alike.
    return namesake.size > 0 || spelling.distance > 2 ? namesake : spelling.best;
}

// The first few values that nodes have for the key.
static karl_str list_values(karl_linter *linter, karl_str key) {
    enum { MOST_LISTED = 8 };
    const karl_survey *survey = linter->survey;
    karl_id symbol = karl_survey_symbol(survey, key);
    karl_intern seen = {0};
    karl_buffer list = karl_buffer_in(&linter->call->arena);
    for (karl_id node = 0; node < survey->cluster->nodes.count; node++) {
        karl_id value = karl_str_equal(key, KARL_NODE_NAME_KEY)
                            ? survey->cluster->nodes.items[node].name
                            : karl_survey_domain(survey, node, symbol);
        karl_id new_id = seen.strings.count;
        karl_str text =
            value == KARL_NO_ID ? KARL_STR("") : karl_symbol_text(survey->cluster, value);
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

static bool is_in_any(const karl_survey *survey, const karl_node *node,
                      const karl_selector_sets *sets) {
    KARL_EACH (const karl_selector_set, set, *sets) {
        if (karl_node_is_in(survey, node, set)) {
            return true;
        }
    }
    return false;
}

static karl_advice advice_for(const karl_cluster *cluster, const karl_node *node);

// Of the nodes that the rule is content with, one that stands at least at `least`. Or NULL.
static const karl_node *find_node(const karl_survey *survey, const karl_lint_rule *rule,
                                  karl_standing least) {
    const karl_node *found = NULL;
    for (karl_id id = 0; id < survey->cluster->nodes.count; id++) {
        const karl_node *node = &survey->cluster->nodes.items[id];
        if (survey->standings[id] >= least &&
            (!rule || is_in_any(survey, node, &rule->alternatives) != is_negated(rule))) {
            if (advice_for(survey->cluster, node) == KARL_ADVICE_USUAL) {
                return node;
            }
            found = found ? found : node;
        }
    }
    return found;
}

// A test of the rule that no node passes, even on its own. Or NULL.
static const karl_range *hopeless_test(const karl_survey *survey, const karl_lint_rule *rule) {
    if (is_negated(rule) || rule->alternatives.count == 0) {
        return NULL;
    }
    KARL_EACH (const karl_range, range, rule->alternatives.items->ranges) {
        bool is_passed = false;
        KARL_EACH (const karl_node, node, survey->cluster->nodes) {
            is_passed = is_passed || karl_node_passes(survey, node, range);
        }
        if (!is_passed) {
            return range;
        }
    }
    return NULL;
}

static void report_unmatched(karl_linter *linter, const karl_lint_rule *rule, karl_fault fault) {
    const karl_range *test = hopeless_test(linter->survey, rule);
    karl_finding finding = {.fault = fault};
    if (test) {
        karl_str values = list_values(linter, test->key);
        karl_str meant = values.size > 0 ? values : nearest_key(linter->survey, test->key);
        finding.words[0] = test->key;
        finding.words[1] = meant;
        finding.advice = values.size > 0  ? KARL_ADVICE_KNOWN_VALUES
                         : meant.size > 0 ? KARL_ADVICE_NEAREST_KEY
                                          : KARL_ADVICE_UNKNOWN_KEY;
    }
    if (finding.advice == KARL_ADVICE_NEAREST_KEY && !rule->is_void) {
        finding.fix =
            karl_fix_rename(&linter->call->arena, rule->rule, test->key, finding.words[1]);
    }
    karl_lint_report(linter, rule, finding);
}

// The rule that tolerates every taint that keeps the pods off the node.
static const karl_rule *toleration_for(karl_linter *linter, const karl_node *node) {
    const karl_cluster *cluster = linter->survey->cluster;
    karl_arena *arena = &linter->call->arena;
    karl_rule *rule = KARL_NEW(arena, karl_rule, 1);
    if (!rule) {
        return NULL;
    }
    *rule = (karl_rule){.verb = KARL_TOLERATE, .target = KARL_TAINTS};
    karl_node rest = *node;
    for (const karl_taint *taint; (taint = karl_untolerated_taint(linter, &rest));) {
        if (!KARL_APPEND(arena, &rule->taints, karl_taint_as_pattern(cluster, taint))) {
            return NULL;
        }
        uint32_t passed = (uint32_t)(taint - rest.taints.items) + 1;
        rest.taints.items += passed;
        rest.taints.count -= passed;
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

static void report_tainted(karl_linter *linter, const karl_lint_rule *rule, const karl_node *node,
                           karl_fault fault) {
    const karl_cluster *cluster = linter->survey->cluster;
    karl_advice advice = advice_for(cluster, node);
    karl_lint_report(
        linter, rule,
        (karl_finding){fault, .words = {karl_symbol_text(cluster, node->name)}, .advice = advice,
                       .fix = advice == KARL_ADVICE_USUAL ? toleration_for(linter, node) : NULL});
}

static void rank_nodes(karl_linter *linter) {
    karl_survey *survey = linter->survey;
    bool minds_cordon = !karl_tolerates_cordon(linter);
    survey->open_count = survey->cluster->nodes.count;
    for (karl_id id = 0; id < survey->cluster->nodes.count; id++) {
        const karl_node *node = &survey->cluster->nodes.items[id];
        survey->standings[id] = KARL_NODE_OPEN;
        if (!karl_node_is_in(survey, node, &linter->selected) ||
            !is_in_any(survey, node, &linter->live_terms)) {
            karl_survey_close(survey, id, KARL_NODE_UNSELECTED);
        } else if ((node->is_cordoned && minds_cordon) || karl_untolerated_taint(linter, node)) {
            karl_survey_close(survey, id, KARL_NODE_TAINTED);
        }
    }
}

static void report_no_node(karl_linter *linter) {
    const karl_survey *survey = linter->survey;
    const karl_lint_rule *last = NULL;
    KARL_EACH (const karl_lint_rule, rule, linter->rules) {
        if (!karl_lint_is_hard_node_rule(rule)) {
            continue;
        }
        if (!find_node(survey, rule, KARL_NODE_UNSELECTED)) {
            report_unmatched(linter, rule, KARL_FAULT_NO_NODE);
            return;
        }
        last = rule;
    }
    const karl_node *tainted = find_node(survey, NULL, KARL_NODE_TAINTED);
    if (tainted) {
        report_tainted(linter, last, tainted, KARL_FAULT_ALL_TAINTED);
    } else if (last) {
        karl_lint_report(linter, last, (karl_finding){.fault = KARL_FAULT_NO_NODE_FOR_ALL});
    }
}

static void check_preference(karl_linter *linter, const karl_lint_rule *rule) {
    const karl_survey *survey = linter->survey;
    if (find_node(survey, rule, KARL_NODE_OPEN)) {
        return;
    }
    const karl_node *tainted = find_node(survey, rule, KARL_NODE_TAINTED);
    if (tainted) {
        report_tainted(linter, rule, tainted, KARL_FAULT_PREFERRED_TAINTED);
    } else {
        report_unmatched(linter, rule, KARL_FAULT_NO_PREFERRED_NODE);
    }
}

// REQUIRE and SPREAD close the nodes that lack their label.
static void check_topology(karl_linter *linter, const karl_lint_rule *rule) {
    karl_survey *survey = linter->survey;
    karl_str key = rule->rule->topology.key.text;
    karl_id symbol = karl_survey_symbol(survey, key);
    bool rejects = rule->rule->verb == KARL_REQUIRE || rule->rule->verb == KARL_SPREAD;
    karl_finding finding = {.words = {key}, .numbers = {0, survey->open_count}};
    for (karl_id id = 0; id < survey->cluster->nodes.count; id++) {
        if (survey->standings[id] == KARL_NODE_OPEN &&
            karl_survey_domain(survey, id, symbol) == KARL_NO_ID) {
            finding.numbers[0]++;
            finding.words[2] =
                karl_symbol_text(survey->cluster, survey->cluster->nodes.items[id].name);
            if (rejects) {
                karl_survey_close(survey, id, KARL_NODE_UNLABELLED);
            }
        }
    }
    if (finding.numbers[0] == 0) {
        return;
    }
    finding.fault = !rejects                  ? KARL_FAULT_UNPROTECTED_NODES
                    : survey->open_count == 0 ? KARL_FAULT_NO_LABELLED_NODE
                                              : KARL_FAULT_REJECTED_NODES;
    finding.origin = rule->rule->topology.key.origin;
    finding.words[1] =
        karl_survey_has_node_label(survey, key) ? KARL_STR("") : nearest_key(survey, key);
    if (finding.words[1].size > 0) {
        finding.advice = KARL_ADVICE_NEAREST_KEY;
        finding.fix = karl_fix_rename(&linter->call->arena, rule->rule, key, finding.words[1]);
    }
    karl_lint_report(linter, rule, finding);
}

void karl_lint_cluster_nodes(karl_linter *linter) {
    rank_nodes(linter);
    if (linter->survey->open_count == 0) {
        if (linter->live_terms.count > 0 && linter->survey->cluster->nodes.count > 0) {
            report_no_node(linter);
        }
        return;
    }
    linter->usable_nodes = linter->survey->open_count;
    KARL_EACH (const karl_lint_rule, rule, linter->rules) {
        if (karl_lint_is_live(rule, KARL_NODES) && !karl_lint_is_hard_node_rule(rule)) {
            check_preference(linter, rule);
        }
    }
    // The rules that close nodes go first: the others need not protect those.
    for (int pass = 0; pass < 2; pass++) {
        KARL_EACH (const karl_lint_rule, rule, linter->rules) {
            bool rejects = rule->rule->verb == KARL_REQUIRE || rule->rule->verb == KARL_SPREAD;
            if (karl_lint_is_live(rule, KARL_PODS) && rejects == (pass == 0)) {
                check_topology(linter, rule);
            }
        }
    }
}
