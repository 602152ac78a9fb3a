// One placement under examination: its rules as sets, and what the checks have found so far.
//
// A check returns nothing. A lack of memory shows in the arena, and leaves every part usable.
#ifndef KARL_LINT_LINTER_H
#define KARL_LINT_LINTER_H

#include "base/intern.h"
#include "lint/finding.h"
#include "lint/own_pods.h"

typedef KARL_ARRAY(karl_selector_set) karl_selector_sets;

// A rule as it was written, or as a manifest's entry reads in KARL, with what it means.
typedef struct {
    const karl_rule *rule;
    karl_code_set ignored; // by a comment beside it
    bool is_void;          // it has been reported as matching nothing, so other checks pass it by

    karl_selector_sets alternatives; // of a rule about nodes

    // A rule about pods has a term or a spread.
    const karl_pod_term *term;
    const karl_spread *spread;
    karl_selector selector;  // with `self` resolved, and narrowed by the pods' own label values
    karl_selector_set pods;  // that selector
    bool may_be_narrower;    // by label keys whose values are unknown
    karl_answer matches_own; // whether the replicas match each other
    karl_answer matches_own_labels; // the same, whichever namespaces it looks in
    bool has_no_spare_domain;       // for an update, under an AVOID of its own pods

    // What the cluster has shown.
    bool matches_nobody;
    long long room; // for its own pods under an AVOID, up to one past the replicas; 0 if unknown
    bool is_capped; // a spread rule leaves pods Pending, as has been reported
    bool lacks_domains; // and that is for its minDomains
} karl_lint_rule;

typedef struct karl_linter {
    karl_call *call;
    const karl_subject *subject;
    karl_own_pods own;
    const struct karl_inventory *inventory; // or NULL
    const karl_intern *pool_keys;           // or NULL
    struct karl_survey *survey;             // NULL without a cluster
    struct karl_trial *trial;               // set while the checks with a cluster run
    KARL_ARRAY(karl_lint_rule) rules;
    karl_selector_set selected; // the nodeSelector
    karl_selector_sets
        live_terms;       // the required node terms that a node can pass; none means no node
    long long most_nodes; // that those allow by name, or KARL_UNKNOWN_COUNT

    long long usable_nodes; // of the cluster; 0 without one, or if it may get more
    bool may_get_nodes;     // a NodePool could make more for the pods
    bool has_room_to_spare; // for its pods twice over beside those that run, so for any update
    bool requires_the_impossible; // no pod could match all its REQUIRE rules

    karl_code_set ignored;
    size_t effort; // what is left for comparing rules in pairs
    uint32_t counts[KARL_LINT_CODE_COUNT];
    KARL_ARRAY(karl_finding) findings;
} karl_linter;

// Sets up a linter, whose `call`, `subject` and `own` are given, for the subject's placement.
bool karl_linter_prepare(karl_linter *linter);

// Keeps the finding unless it is silenced. `rule` may be NULL; else it is the finding's rule, and
// the default of its origin.
void karl_lint_report(karl_linter *linter, const karl_lint_rule *rule, karl_finding finding);
// The same, for a fault of two rules.
void karl_lint_report_pair(karl_linter *linter, const karl_lint_rule *rule,
                           const karl_lint_rule *other, karl_finding finding);

// Takes the error out of the call, to be the cause of a finding. NULL when memory ran out.
const karl_error *karl_lint_take_error(karl_linter *linter);

// Whether there is effort left to compare two sets; takes their cost off it. Once it is spent,
// pairs go unchecked, which keeps the time linear in the input.
static inline bool karl_lint_may_compare(karl_linter *linter, const karl_selector_set *a,
                                         const karl_selector_set *b) {
    return karl_effort_spend(&linter->effort, a->size + b->size);
}

static inline bool karl_lint_is_live(const karl_lint_rule *rule, karl_target target) {
    return rule->rule->target == target && !rule->is_void;
}

static inline bool karl_lint_is_pod_rule(const karl_lint_rule *rule, karl_verb verb) {
    return rule->rule->verb == verb && karl_lint_is_live(rule, KARL_PODS);
}

static inline bool karl_lint_is_hard_node_rule(const karl_lint_rule *rule) {
    return rule->rule->target == KARL_NODES && !karl_verb_has_weight(rule->rule->verb);
}

// Whether the term looks in the workload's own namespace.
karl_answer karl_lint_looks_at_home(const karl_linter *linter, const karl_pod_term *term);
// Whether the rule selects no pod beyond pods(self), in no namespace but the workload's.
bool karl_lint_selects_only_own(karl_linter *linter, const karl_lint_rule *rule);
// How many values the hard node rules list for a label that they demand, or KARL_UNKNOWN_COUNT.
long long karl_lint_most_values(karl_linter *linter, karl_str key);
// The same, or the number of nodes that they name, if that is less.
long long karl_lint_most_domains(karl_linter *linter, karl_str key);

#endif
