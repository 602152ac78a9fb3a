// The placement fields of a pod spec, as Kubernetes stores them.
#ifndef KARL_KUBE_PLACEMENT_H
#define KARL_KUBE_PLACEMENT_H

#include "lang/rule.h"

// Each requirement on the node's name has one value. An empty term `is_none`.
typedef struct {
    karl_selector selector;
    karl_number weight; // counts in a preference only
} karl_node_term;

typedef struct {
    karl_origin origin;
    karl_selector selector;
    karl_topology topology;
    karl_number weight; // counts in a preference only
    karl_words namespaces;
    const karl_selector *namespace_selector; // NULL when absent
    karl_words match_label_keys;
    karl_words mismatch_label_keys;
} karl_pod_term;

typedef struct {
    karl_taint_pattern taint;
    karl_number seconds;
} karl_toleration;

typedef struct {
    karl_origin origin;
    karl_selector selector;
    karl_topology topology;
    karl_number max_skew;
    karl_number min_domains;
    karl_words match_label_keys;
    karl_name node_affinity_policy; // KARL_NO_NAME when absent
    karl_name node_taints_policy;
    bool is_hard;
} karl_spread;

typedef KARL_ARRAY(karl_node_term) karl_node_terms;
typedef KARL_ARRAY(karl_pod_term) karl_pod_terms;
typedef KARL_ARRAY(karl_toleration) karl_tolerations;
typedef KARL_ARRAY(karl_spread) karl_spreads;

enum { KARL_POD_VERB_COUNT = KARL_REPEL + 1 };

typedef struct {
    karl_selector node_selector;    // equalities, one a key, in order of key
    karl_node_terms required_nodes; // one must match
    karl_node_terms preferred_nodes;
    karl_pod_terms pod_terms[KARL_POD_VERB_COUNT]; // by verb
    karl_tolerations tolerations;
    karl_spreads spreads;
} karl_placement;

static inline bool karl_placement_has_affinity(const karl_placement *placement) {
    uint32_t count = placement->required_nodes.count + placement->preferred_nodes.count;
    for (int verb = 0; verb < KARL_POD_VERB_COUNT; verb++) {
        count += placement->pod_terms[verb].count;
    }
    return count > 0;
}

#endif
