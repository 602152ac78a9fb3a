// Rules that match nothing, whatever the cluster holds.
#include "base/intern.h"
#include "lint/checks.h"
#include "lint/fix.h"

static karl_str consequence(const karl_rule *rule) {
    return rule->verb == KARL_REQUIRE ? KARL_STR("every pod stays Pending")
                                      : KARL_STR("the rule does nothing");
}

// Reports the error that a validator has just left in the call.
static void report_unevaluable(karl_linter *linter, const karl_lint_rule *rule, karl_fault fault) {
    const karl_error *cause = karl_lint_take_error(linter);
    if (cause) {
        karl_lint_report(linter, rule, (karl_finding){fault, cause->origin, .cause = cause});
    }
}

static void report_empty(karl_linter *linter, const karl_lint_rule *rule,
                         const karl_selector_set *set, karl_origin origin) {
    karl_fault fault = set->clash.size > 0 ? KARL_FAULT_EMPTY_SELECTOR : KARL_FAULT_NO_SELECTOR;
    if (rule->rule->verb == KARL_AVOID && rule->rule->target == KARL_NODES) {
        fault = KARL_FAULT_AVOIDS_NO_NODE; // as the terms that it compiles to are called
    }
    karl_lint_report(linter, rule,
                     (karl_finding){fault, origin, .words = {set->clash, consequence(rule->rule)}});
}

static bool fails_alone(const karl_linter *linter, const karl_selector_set *set) {
    return set->is_empty || karl_sets_clash(set, &linter->selected);
}

// Whether no node that the hard rules allow is in the set.
static bool is_dead(karl_linter *linter, const karl_selector_set *set) {
    if (fails_alone(linter, set)) {
        return true;
    }
    KARL_EACH (const karl_selector_set, term, linter->live_terms) {
        if (!karl_lint_may_compare(linter, set, term) || !karl_sets_clash(set, term)) {
            return false;
        }
    }
    return true;
}

static karl_selector_set set_of_test(karl_arena *arena, karl_requirement test) {
    return karl_set_of(arena, &(karl_selector){.requirements = {&test, 1, 1}});
}

static karl_str identity_of(karl_arena *arena, const karl_requirement *test) {
    karl_selector_set set = set_of_test(arena, *test);
    karl_buffer identity = karl_buffer_in(arena);
    karl_set_add_identity(&identity, &set);
    return karl_buffer_str(&identity);
}

// The tests of a manifest's live terms, gathered when the first dead one turns up.
typedef struct {
    karl_intern identities;
    bool is_gathered;
} live_tests;

static void gather(karl_linter *linter, const karl_lint_rule *rule, live_tests *live) {
    karl_arena *arena = &linter->call->arena;
    for (uint32_t i = 0; !live->is_gathered && i < rule->alternatives.count; i++) {
        if (!fails_alone(linter, &rule->alternatives.items[i])) {
            KARL_EACH (const karl_requirement, test,
                       rule->rule->alternatives.items[i].requirements) {
                karl_intern_add(arena, &live->identities, identity_of(arena, test));
            }
        }
    }
    live->is_gathered = true;
}

// A manifest's terms may be the product of sound rules, and some of those die: beside
// REQUIRE nodes(a=1), AVOID nodes(a=1, b=2) leaves "a=1 and a!=1". So a dead term counts only if
// it asks for a label that no live term asks for.
static bool loses_a_test(karl_linter *linter, const karl_lint_rule *rule, const karl_selector *term,
                         live_tests *live) {
    gather(linter, rule, live);
    KARL_EACH (const karl_requirement, test, term->requirements) {
        if (!karl_requirement_excludes(test) && !test->on_name &&
            karl_intern_find(&live->identities, identity_of(&linter->call->arena, test)) ==
                KARL_NO_ID) {
            return true;
        }
    }
    return term->is_none;
}

// AVOID nodes(a!=1, b=2) has the alternative a=1, which must not be dead in the manifest either.
static void check_exclusions(karl_linter *linter, const karl_lint_rule *avoid) {
    KARL_EACH (const karl_requirement, test, avoid->rule->alternatives.items->requirements) {
        if (karl_requirement_excludes(test) && !test->on_name) {
            karl_selector_set opposite =
                set_of_test(&linter->call->arena, karl_requirement_negate(test));
            if (is_dead(linter, &opposite)) {
                karl_lint_report(linter, avoid,
                                 (karl_finding){KARL_FAULT_IDLE_EXCLUSION, test->key.origin,
                                                .words = {test->key.text}});
            }
        }
    }
}

static void check_node_rule(karl_linter *linter, karl_lint_rule *rule) {
    const karl_selectors *selectors = &rule->rule->alternatives;
    bool is_written = linter->subject->program != NULL;
    bool another_lives = selectors->count > 1 && linter->live_terms.count > 0;
    live_tests live = {0};
    uint32_t void_count = 0;
    for (uint32_t i = 0; i < selectors->count; i++) {
        const karl_selector *selector = &selectors->items[i];
        const karl_selector_set *set = &rule->alternatives.items[i];
        if (!karl_validate_node_selector(linter->call, selector)) {
            report_unevaluable(
                linter, rule, another_lives ? KARL_FAULT_UNEVALUABLE_TERM : KARL_FAULT_UNEVALUABLE);
            // A fix would repeat the bad value, so the other checks leave the whole rule alone.
            rule->is_void = true;
        } else if (another_lives &&
                   (is_written ? is_dead(linter, set) : fails_alone(linter, set))) {
            if (is_written || loses_a_test(linter, rule, selector, &live)) {
                const karl_rule *term = karl_fix_select(&linter->call->arena, rule->rule, selector);
                karl_lint_report(
                    linter, rule,
                    (karl_finding){KARL_FAULT_DEAD_TERM, selector->origin, .other = term});
            }
        } else if (set->is_empty) {
            report_empty(linter, rule, set, selector->origin);
        } else {
            continue;
        }
        void_count++;
    }
    rule->is_void |= void_count == selectors->count;
    if (rule->rule->verb == KARL_AVOID && !rule->is_void && linter->live_terms.count > 0) {
        check_exclusions(linter, rule);
    }
}

// With unknown keys in matchLabelKeys, the empty selector may yet be narrowed.
static bool counts_nothing(const karl_lint_rule *rule) {
    return rule->selector.requirements.count == 0 && !rule->may_be_narrower;
}

static bool has_no_namespace(karl_linter *linter, const karl_pod_term *term) {
    return term->namespace_selector && term->namespaces.count == 0 &&
           karl_set_of(&linter->call->arena, term->namespace_selector).is_empty;
}

// Returns whether the rule is void.
static bool check_pod_rule(karl_linter *linter, const karl_lint_rule *rule) {
    if (!karl_validate_topology(linter->call, &rule->rule->topology)) {
        report_unevaluable(linter, rule, KARL_FAULT_UNEVALUABLE);
    } else if (rule->spread && counts_nothing(rule)) {
        const karl_rule *fix = karl_fix_select_self(&linter->call->arena, rule->rule);
        karl_lint_report(linter, rule, (karl_finding){KARL_FAULT_SPREAD_OF_NOTHING, .fix = fix});
    } else if (rule->pods.is_empty) {
        report_empty(linter, rule, &rule->pods, NULL);
    } else if (rule->term && has_no_namespace(linter, rule->term)) {
        karl_lint_report(
            linter, rule,
            (karl_finding){KARL_FAULT_EMPTY_NAMESPACES, .words[1] = consequence(rule->rule)});
    } else {
        return false;
    }
    return true;
}

void karl_lint_void_rules(karl_linter *linter) {
    KARL_EACH (karl_lint_rule, rule, linter->rules) {
        if (rule->rule->target == KARL_NODES) {
            check_node_rule(linter, rule);
        } else if (rule->rule->target == KARL_PODS) {
            rule->is_void = check_pod_rule(linter, rule);
        }
    }
}
