// The filter and score plugins of kube-scheduler's default profile, one a file.
#ifndef KARL_SCHED_PLUGINS_H
#define KARL_SCHED_PLUGINS_H

#include "sched/fit.h"

typedef struct {
    // Adds the plugin's checks, and counts what runs already. False when memory ran out.
    bool (*prepare)(karl_fit *fit);
    // A pod has come to its node (1) or is leaving it (-1). NULL if that makes no difference.
    void (*update)(karl_fit *fit, karl_id pod, int sign);
} karl_filter;

extern const karl_filter KARL_NAMED_NODES_FILTER, KARL_CORDON_FILTER, KARL_NODE_NAME_FILTER,
    KARL_TAINTS_FILTER, KARL_NODE_AFFINITY_FILTER, KARL_PORTS_FILTER, KARL_RESOURCES_FILTER,
    KARL_SPREAD_FILTER, KARL_POD_AFFINITY_FILTER;

typedef enum {
    KARL_SCORES_SKIPPED, // or memory ran out
    KARL_SCORES_EQUAL,   // only the first is set
    KARL_SCORES_SET,
    KARL_SCORES_BY_NODE, // they are the scorer's `node_scores`
} karl_scoring;

typedef struct {
    const char *name;
    int32_t weight;
    // Sets the fit's `scores`, from 0 to 100, for its feasible nodes.
    karl_scoring (*score)(karl_fit *fit);
    // The requests on a node have changed, and the scorer has `node_scores`. May be NULL.
    void (*refresh)(karl_fit *fit, karl_id node);
    bool is_absolute; // a node's score does not depend on which others are feasible
} karl_scorer;

extern const karl_scorer KARL_TAINTS_SCORER, KARL_NODE_AFFINITY_SCORER, KARL_RESOURCES_SCORER,
    KARL_SPREAD_SCORER, KARL_POD_AFFINITY_SCORER, KARL_BALANCE_SCORER, KARL_IMAGES_SCORER;

// An empty set of nodes, or NULL.
static inline karl_bits karl_fit_new_set(const karl_fit *fit) {
    return KARL_ZEROS(fit->arena, uint64_t, fit->state->words);
}

// Adds a check that rejects no node yet, and returns its set. Or NULL.
karl_bits karl_fit_add_check(karl_fit *fit, karl_check_kind kind, karl_id which);
// Adds a tally of zeros. Or NULL.
karl_tally *karl_fit_add_tally(karl_fit *fit, karl_tallies *tallies, karl_id key);

// The requests on a node have changed.
void karl_fit_rescore(karl_fit *fit, karl_id node);

// Copies a scorer's numbers for the feasible nodes to `scores`.
void karl_fit_gather(const karl_fit *fit, const int32_t *by_node);
// Adds to each of `raw` the one of `terms` for that feasible node's domain. Overwrites `scores`.
void karl_fit_add_domain_terms(const karl_fit *fit, const karl_domains *domains);

static inline karl_scoring karl_fit_score_all(const karl_fit *fit, int32_t score) {
    fit->scores[0] = score;
    return KARL_SCORES_EQUAL;
}

// No score is below 0.
int32_t karl_highest_score(const int32_t *scores, size_t count);
// Gathers, and scales the largest to 100; or, reversed, to 0.
karl_scoring karl_fit_gather_scaled(const karl_fit *fit, const int32_t *by_node, bool is_reversed);

typedef struct {
    double least, most;
} karl_extent;

// Of at least one number.
karl_extent karl_extent_of(const double *numbers, size_t count);

// What plugins share with each other, and with explanations.

// Makes the fit reject all but the node that a DaemonSet made its pod for.
void karl_fit_name_daemon_node(karl_fit *fit);
bool karl_taint_repels(const karl_pod_rules *rules, const karl_taint *taint);
bool karl_ports_clash(const karl_host_port *a, const karl_host_port *b);
// Fills `spreads` with the pod's constraints, or the default ones, and counts their pods.
bool karl_spreads_prepare(karl_fit *fit);
// Counts a pod whose labels match. Returns its domain, or KARL_NO_ID if it does not count.
karl_id karl_spread_add(const karl_fit *fit, karl_spread_count *spread, const karl_pod *pod,
                        int sign);
// Counts a weight for the domain of a pod's node.
void karl_attraction_add(karl_fit *fit, const karl_affinity_term *term, const karl_pod *pod,
                         int sign);

#endif
