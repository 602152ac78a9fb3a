// A pod's placement, as a cluster keeps it: as written, to show, and in symbols to evaluate.
#ifndef KARL_CLUSTER_POD_RULES_H
#define KARL_CLUSTER_POD_RULES_H

#include "cluster/labels.h"

// A term of pod affinity or anti-affinity.
typedef struct {
    karl_matcher pods;
    karl_ids namespaces;
    karl_matcher namespace_selector; // `is_none` when absent
    karl_id key;
    karl_verb verb;
    int weight;                // what it adds to a score: negative for REPEL, and 1 for REQUIRE
    const karl_pod_term *spec; // in the placement
} karl_affinity_term;

typedef struct {
    karl_matcher pods;
    karl_id key;
} karl_spread_term;

typedef struct {
    karl_id key, value; // KARL_NO_ID for any
    karl_name effect;
} karl_taint_test;

// Each list is in the order of the placement's.
struct karl_pod_rules {
    // With matchLabelKeys and mismatchLabelKeys merged into the selectors, and without origins.
    karl_placement placement;
    karl_matcher node_selector;
    KARL_ARRAY(karl_matcher) required_nodes, preferred_nodes;
    KARL_ARRAY(karl_affinity_term) affinity_terms; // by verb
    KARL_ARRAY(karl_spread_term) spreads;
    KARL_ARRAY(karl_taint_test) tolerations;
    bool cannot_be_scored; // a preferred node term makes the scheduler give up
};

// The rules of a pod with this identity, in the store; or NULL. The API server has already merged
// the label keys of a pod that `is_stored`.
const karl_pod_rules *karl_pod_rules_make(karl_cluster *cluster, const karl_placement *placement,
                                          karl_identity identity, bool is_stored);

// The same, added to the cluster's table.
bool karl_pod_rules_keep(karl_call *call, karl_cluster *cluster, const karl_placement *placement,
                         karl_id identity, bool is_stored, karl_id *id);

// The index of the first toleration that covers the taint, or KARL_NO_ID.
karl_id karl_find_toleration(const karl_pod_rules *rules, const karl_taint *taint);

// Whether the taint keeps a pod with these rules from being scheduled.
static inline bool karl_taint_repels(const karl_pod_rules *rules, const karl_taint *taint) {
    return taint->effect != KARL_NAME_PREFER_NO_SCHEDULE &&
           karl_find_toleration(rules, taint) == KARL_NO_ID;
}

// All that the term reaches; or NULL if a selector adds more.
static inline const karl_ids *karl_namespaces_named_by(const karl_affinity_term *term) {
    return term->namespace_selector.is_none ? &term->namespaces : NULL;
}

// Whether a term reaches into a namespace. For the pod that is being placed, kube-scheduler 1.34
// to 1.36 also tries the selector on no labels at all, so `team not in [a]` takes in every
// namespace.
bool karl_affinity_term_reaches(const karl_cluster *cluster, const karl_affinity_term *term,
                                karl_id home, bool is_incoming);
bool karl_affinity_term_matches(const karl_cluster *cluster, const karl_affinity_term *term,
                                karl_id identity, bool is_incoming);

#endif
