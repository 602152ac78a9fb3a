// Affinity and anti-affinity that can't hold together.
#include "kube/cover.h"
#include "kube/known_keys.h"
#include "lint/checks.h"

#define NAMESPACE_KEY KARL_STR("(namespace)")

// The namespaces that a term lists, or else the workload's own, as a test of a made-up label.
static karl_requirement namespace_test(karl_linter *linter, const karl_pod_term *term) {
    karl_requirement test = {.key.text = NAMESPACE_KEY, .values = term->namespaces, .op = KARL_IN};
    karl_word home = {.text = linter->own.namespace_name};
    if (test.values.count == 0 && !term->namespace_selector) {
        test.values = (karl_words){0};
        (void)KARL_APPEND(&linter->call->arena, &test.values, home);
    }
    return test;
}

static karl_selector_set listed_namespaces(karl_linter *linter, const karl_pod_term *term) {
    karl_requirement test = namespace_test(linter, term);
    return karl_set_of(&linter->call->arena, &(karl_selector){.requirements = {&test, 1, 1}});
}

// Whether `wide` looks in every namespace that `narrow` does.
static bool looks_wider(karl_linter *linter, const karl_pod_term *wide,
                        const karl_pod_term *narrow) {
    karl_arena *arena = &linter->call->arena;
    const karl_selector *selector = wide->namespace_selector;
    if (selector && selector->requirements.count == 0) {
        return true;
    }
    karl_arena_mark mark = karl_arena_mark_here(arena);
    karl_selector_set inner = listed_namespaces(linter, narrow);
    karl_selector_set outer = listed_namespaces(linter, wide);
    bool is_wider = karl_lint_may_compare(linter, &inner, &outer) &&
                    karl_set_implies(&inner, &outer) && (selector || !narrow->namespace_selector);
    if (is_wider && narrow->namespace_selector) {
        inner = karl_set_of(arena, narrow->namespace_selector);
        outer = karl_set_of(arena, selector);
        is_wider =
            karl_lint_may_compare(linter, &inner, &outer) && karl_set_implies(&inner, &outer);
    }
    karl_arena_rewind(arena, mark);
    return is_wider;
}

// Label keys of unknown value narrow two terms alike only if they are the same keys.
static bool is_narrowed_alike(const karl_lint_rule *avoid, const karl_lint_rule *require) {
    return !avoid->may_be_narrower ||
           (karl_words_equal(&avoid->term->match_label_keys, &require->term->match_label_keys) &&
            karl_words_equal(&avoid->term->mismatch_label_keys,
                             &require->term->mismatch_label_keys));
}

// The REQUIRE rules. The scheduler counts only pods that match all of them.
typedef struct {
    KARL_ARRAY(const karl_lint_rule *) rules;
    karl_selector selector;
    karl_selector_set pods;
    bool may_match_own; // so the first pod may start without a match
} required_pods;

static required_pods gather_required(karl_linter *linter) {
    karl_arena *arena = &linter->call->arena;
    required_pods required = {.may_match_own = true};
    karl_selector *all = &required.selector;
    KARL_EACH (const karl_lint_rule, rule, linter->rules) {
        if (!karl_lint_is_pod_rule(rule, KARL_REQUIRE) ||
            !KARL_APPEND(arena, &required.rules, rule)) {
            continue;
        }
        const karl_pod_term *term = rule->term;
        karl_selector_extend(arena, all, &rule->selector);
        required.may_match_own &= rule->matches_own != KARL_NO;
        if (!term->namespace_selector &&
            (term->namespaces.count > 0 || linter->own.namespace_name.size > 0)) {
            karl_requirement test = namespace_test(linter, term);
            (void)KARL_APPEND(arena, &all->requirements, test);
        }
    }
    required.pods = karl_set_of(arena, all);
    return required;
}

static void report_disjoint(karl_linter *linter, const required_pods *required) {
    karl_str key = required->pods.clash;
    bool is_namespace = karl_str_equal(key, NAMESPACE_KEY);
    const karl_lint_rule *first = NULL;
    const karl_lint_rule *last = NULL;
    for (uint32_t i = 0; i < required->rules.count; i++) {
        const karl_lint_rule *rule = required->rules.items[i];
        if (is_namespace ? !rule->term->namespace_selector : !!karl_set_range(&rule->pods, key)) {
            last = rule;
            first = first ? first : rule;
            if (karl_lint_may_compare(linter, &first->pods, &rule->pods) &&
                karl_sets_clash(&first->pods, &rule->pods)) {
                break;
            }
        }
    }
    if (last) {
        karl_fault fault = is_namespace ? KARL_FAULT_DISJOINT_NAMESPACES : KARL_FAULT_DISJOINT_PODS;
        karl_lint_report_pair(linter, last, first, (karl_finding){fault, .words = {key}});
    }
}

// Where an AVOID keeps the pods from those that a REQUIRE wants, given that its selector matches.
typedef enum { NOWHERE, ON_LABELLED_NODES, EVERYWHERE } reach;

static reach reach_of(karl_linter *linter, const karl_lint_rule *avoid,
                      const karl_lint_rule *require) {
    const karl_topology *avoided = &avoid->term->topology;
    const karl_topology *near = &require->term->topology;
    bool is_same = karl_str_equal(near->key.text, avoided->key.text);
    if (!karl_lint_may_compare(linter, &avoid->pods, &require->pods) ||
        (!is_same && !karl_topology_lies_within(near, avoided)) ||
        !is_narrowed_alike(avoid, require) || !looks_wider(linter, avoid->term, require->term)) {
        return NOWHERE;
    }
    return is_same ? EVERYWHERE : ON_LABELLED_NODES;
}

static void report_avoided(karl_linter *linter, karl_fault fault, const karl_lint_rule *avoid,
                           const karl_lint_rule *require, const required_pods *required) {
    karl_str outcome = required->may_match_own ? KARL_STR("at most one pod runs")
                                               : KARL_STR("every pod stays Pending");
    karl_lint_report_pair(linter, avoid, require, (karl_finding){fault, .words = {outcome}});
}

// Returns the reach of what it reported.
static reach check_alone(karl_linter *linter, const karl_lint_rule *avoid,
                         const required_pods *required) {
    if (!karl_set_implies(&required->pods, &avoid->pods)) {
        return NOWHERE;
    }
    const karl_lint_rule *within = NULL;
    for (uint32_t i = 0; i < required->rules.count && linter->effort > 0; i++) {
        const karl_lint_rule *require = required->rules.items[i];
        reach found = reach_of(linter, avoid, require);
        if (found == EVERYWHERE) {
            report_avoided(linter, KARL_FAULT_REQUIRED_IS_AVOIDED, avoid, require, required);
            return found;
        }
        within = found == NOWHERE ? within : require;
    }
    if (within) {
        report_avoided(linter, KARL_FAULT_WIDER_IS_AVOIDED, avoid, within, required);
    }
    return within ? ON_LABELLED_NODES : NOWHERE;
}

// Different pods may satisfy two REQUIRE rules, so the AVOID rules must all reach the same one.
static bool check_together(karl_linter *linter, const required_pods *required, reach least) {
    karl_arena *arena = &linter->call->arena;
    karl_selectors avoided = {0};
    for (uint32_t i = 0; i < required->rules.count && linter->effort > 0; i++) {
        const karl_lint_rule *require = required->rules.items[i];
        const karl_lint_rule *last = NULL;
        avoided.count = 0;
        KARL_EACH (const karl_lint_rule, rule, linter->rules) {
            if (karl_effort_spend(&linter->effort, 0) && karl_lint_is_pod_rule(rule, KARL_AVOID) &&
                reach_of(linter, rule, require) >= least &&
                !karl_sets_clash(&rule->pods, &required->pods) &&
                KARL_APPEND(arena, &avoided, rule->selector)) {
                last = rule;
            }
        }
        if (avoided.count > 1 &&
            karl_selectors_cover(arena, avoided, &required->selector, &linter->effort)) {
            report_avoided(linter,
                           least == EVERYWHERE ? KARL_FAULT_JOINTLY_AVOIDED
                                               : KARL_FAULT_JOINTLY_AVOIDED_WIDER,
                           last, require, required);
            return true;
        }
    }
    return false;
}

static void check_against_required(karl_linter *linter, const required_pods *required) {
    reach reported = NOWHERE;
    KARL_EACH (const karl_lint_rule, rule, linter->rules) {
        if (karl_lint_is_pod_rule(rule, KARL_AVOID)) {
            reach found = check_alone(linter, rule, required);
            reported = found > reported ? found : reported;
        }
    }
    // This search may be long, and must leave the later checks their effort.
    size_t effort = linter->effort;
    if (reported != EVERYWHERE && !check_together(linter, required, EVERYWHERE) &&
        reported == NOWHERE) {
        check_together(linter, required, ON_LABELLED_NODES);
    }
    linter->effort = effort;
}

void karl_lint_pod_rules(karl_linter *linter) {
    required_pods required = gather_required(linter);
    linter->requires_the_impossible = required.pods.is_empty;
    if (required.pods.is_empty) {
        report_disjoint(linter, &required);
    } else {
        check_against_required(linter, &required);
    }
}
