// A finding is data: which fault, where, and the rules, words and numbers involved. Only wording.c
// turns that into a code, a level and sentences.
#ifndef KARL_LINT_FINDING_H
#define KARL_LINT_FINDING_H

#include "lang/rule.h"

// The spellings are public, and never change.
#define KARL_LINT_CODES(X)                                                  \
    X(KARL_LINT_CONTRADICTORY_SELECTOR, "contradictory-selector")           \
    X(KARL_LINT_CONTRADICTORY_RULES, "contradictory-rules")                 \
    X(KARL_LINT_REQUIRE_NEEDS_SAME_POD, "require-needs-same-pod")           \
    X(KARL_LINT_SPREAD_COUNTS_NOTHING, "spread-counts-nothing")             \
    X(KARL_LINT_UNEVALUABLE_RULE, "unevaluable-rule")                       \
    X(KARL_LINT_SELF_SELECTOR_MISMATCH, "self-selector-mismatch")           \
    X(KARL_LINT_ORED_NODE_TERMS, "ored-node-terms")                         \
    X(KARL_LINT_ROLLOUT_DEADLOCK, "rollout-deadlock")                       \
    X(KARL_LINT_SPREAD_SINGLE_DOMAIN, "spread-single-domain")               \
    X(KARL_LINT_MIN_DOMAINS_UNREACHABLE, "min-domains-unreachable")         \
    X(KARL_LINT_SPREAD_COUNTS_OLD_REVISION, "spread-counts-old-revision")   \
    X(KARL_LINT_DEPRECATED_LABEL, "deprecated-label")                       \
    X(KARL_LINT_MISSPELT_LABEL, "misspelt-label")                           \
    X(KARL_LINT_TOPOLOGY_HAS_NO_EFFECT, "topology-has-no-effect")           \
    X(KARL_LINT_DUPLICATE_RULE, "duplicate-rule")                           \
    X(KARL_LINT_ANTI_AFFINITY_AS_SPREAD, "anti-affinity-as-spread")         \
    X(KARL_LINT_INVALID_PLACEMENT, "invalid-placement")                     \
    X(KARL_LINT_FORKLIFT_RESERVED_LABEL, "forklift-reserved-label")         \
    X(KARL_LINT_FORKLIFT_RENAMED_VM, "forklift-renamed-vm")                 \
    X(KARL_LINT_VM_CANNOT_MIGRATE, "vm-cannot-migrate")                     \
    X(KARL_LINT_NO_MATCHING_NODE, "no-matching-node")                       \
    X(KARL_LINT_NO_MATCHING_POD, "no-matching-pod")                         \
    X(KARL_LINT_NAMESPACE_SCOPE, "namespace-scope")                         \
    X(KARL_LINT_TOPOLOGY_KEY_MISSING, "topology-key-missing")               \
    X(KARL_LINT_REPLICAS_EXCEED_DOMAINS, "replicas-exceed-domains")         \
    X(KARL_LINT_SPREAD_COUNTS_TAINTED_NODES, "spread-counts-tainted-nodes") \
    X(KARL_LINT_BLOCKED_BY_EXISTING_POD, "blocked-by-existing-pod")         \
    X(KARL_LINT_SELECTOR_TOO_BROAD, "selector-too-broad")                   \
    X(KARL_LINT_DEAD_LABEL_KEY, "dead-label-key")                           \
    X(KARL_LINT_IMPOSSIBLE_LABEL_VALUE, "impossible-label-value")

typedef enum { KARL_LINT_CODES(KARL_ENUMERATOR) KARL_LINT_CODE_COUNT } karl_lint_code;
// A bit for each code.
typedef uint64_t karl_code_set;

extern const karl_str KARL_LINT_CODE_NAMES[KARL_LINT_CODE_COUNT];

typedef enum { KARL_LEVEL_ERROR, KARL_LEVEL_WARNING, KARL_LEVEL_NOTE } karl_level;

// The ways in which a code comes about. Each has one level, and one wording.
typedef enum {
    KARL_FAULT_REFUSED,
    KARL_FAULT_REFUSED_IF_VALUES,
    KARL_FAULT_UNRENDERED,
    KARL_FAULT_UNEVALUABLE,
    KARL_FAULT_UNEVALUABLE_TERM,
    KARL_FAULT_NO_SELECTOR,
    KARL_FAULT_EMPTY_SELECTOR,
    KARL_FAULT_EMPTY_NAMESPACES,
    KARL_FAULT_NODE_RULES_CLASH,
    KARL_FAULT_DEAD_TERM,
    KARL_FAULT_IDLE_EXCLUSION,
    KARL_FAULT_ORED_EXCLUSIONS,
    KARL_FAULT_AVOIDS_NO_NODE,
    KARL_FAULT_IDLE_TOPOLOGY,
    KARL_FAULT_REQUIRED_IS_AVOIDED,
    KARL_FAULT_WIDER_IS_AVOIDED,
    KARL_FAULT_JOINTLY_AVOIDED,
    KARL_FAULT_JOINTLY_AVOIDED_WIDER,
    KARL_FAULT_DISJOINT_PODS,
    KARL_FAULT_DISJOINT_NAMESPACES,
    KARL_FAULT_NEAR_MISS,
    KARL_FAULT_MISSES_OWN_NAMESPACE,
    KARL_FAULT_DEAD_LABEL_KEY,
    KARL_FAULT_CAPPED_BY_DOMAINS,
    KARL_FAULT_SPREAD_OF_NOTHING,
    KARL_FAULT_SPREAD_OF_OTHERS,
    KARL_FAULT_ONE_DOMAIN,
    KARL_FAULT_ONE_DOMAIN_OF_MANY,
    KARL_FAULT_TOO_FEW_DOMAINS,
    KARL_FAULT_OLD_REVISION,
    KARL_FAULT_NEEDS_SPARE_DOMAIN,
    KARL_FAULT_NO_SPARE_DOMAIN,
    KARL_FAULT_TOO_MANY_REPLICAS,
    KARL_FAULT_DEPRECATED_KEY,
    KARL_FAULT_MISSPELT_KEY,
    KARL_FAULT_IMPOSSIBLE_VALUE,
    KARL_FAULT_REPEATED,
    KARL_FAULT_REPEATED_WEIGHT,
    KARL_FAULT_REPEATED_TERM,
    KARL_FAULT_OPPOSED,
    KARL_FAULT_RESERVED_LABEL,
    KARL_FAULT_VM_ONLY_LABEL,
    KARL_FAULT_RENAMED_VM,
    KARL_FAULT_PINNED_VM,
    KARL_FAULT_TIED_VM,
    // With a cluster.
    KARL_FAULT_STUCK_VM,
    KARL_FAULT_STRANDED_VM,
    KARL_FAULT_UNMOVABLE_VM,
    KARL_FAULT_NO_NODE,
    KARL_FAULT_NO_NODE_FOR_ALL,
    KARL_FAULT_NO_NODE_YET,
    KARL_FAULT_ALL_TAINTED,
    KARL_FAULT_NO_PREFERRED_NODE,
    KARL_FAULT_PREFERRED_TAINTED,
    KARL_FAULT_NO_LABELLED_NODE,
    KARL_FAULT_REJECTED_NODES,
    KARL_FAULT_UNPROTECTED_NODES,
    KARL_FAULT_NO_REQUIRED_POD,
    KARL_FAULT_NO_POD_FOR_ALL,
    KARL_FAULT_NO_POD,
    KARL_FAULT_NEAR_MISS_OF_NOBODY,
    KARL_FAULT_OTHER_NAMESPACE,
    KARL_FAULT_TOO_BROAD,
    KARL_FAULT_FAR_TOO_BROAD,
    KARL_FAULT_AVOIDED_ON_EVERY_NODE,
    KARL_FAULT_AVOIDS_EVERY_NODE,
    KARL_FAULT_TAINTED_DOMAIN,
    KARL_FAULT_UPDATE_IS_STUCK,
    KARL_FAULT_CLUSTER_HAS_ONE_DOMAIN,
    KARL_FAULT_COUNT,
} karl_fault;

// A hint that fits better than the fault's own.
typedef enum {
    KARL_ADVICE_USUAL,
    KARL_ADVICE_NEAREST_KEY,
    KARL_ADVICE_UNKNOWN_KEY,
    KARL_ADVICE_KNOWN_VALUES,
    KARL_ADVICE_UNCORDON,
    KARL_ADVICE_REPEL,
    KARL_ADVICE_SPREAD_ONLY_OWN,
    KARL_ADVICE_REVISION_OF_OWN,
    KARL_ADVICE_MEND_NODE,
    KARL_ADVICE_LABEL_FIRST,
    KARL_ADVICE_OWN_REVISION_KEY,
    KARL_ADVICE_WAY_OUT,
    KARL_ADVICE_OPERATOR,
    KARL_ADVICE_COUNT,
} karl_advice;

typedef struct {
    karl_fault fault;
    karl_origin origin;
    const karl_rule *rule;  // the one at fault, if one is
    const karl_rule *other; // the one that it clashes with
    const karl_rule *fix;
    karl_str words[3];
    long long numbers[3];
    karl_advice advice;
    const karl_error *cause; // what the validator said
} karl_finding;

karl_lint_code karl_fault_code(karl_fault fault);
karl_level karl_fault_level(karl_fault fault);

// Safe to print. What a finding lacks is NULL.
typedef struct {
    const char *message, *hint, *fix;
} karl_sentences;

karl_sentences karl_finding_word(karl_call *call, const karl_finding *finding);

#endif
