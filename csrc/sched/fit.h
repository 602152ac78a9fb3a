// How one pod fits the cluster: each filter's verdict on every node, and the scores.
//
// A state has one fit. Making it costs a few passes over the nodes and the pods that the rules
// concern. From then on it follows every bind and unbind at small cost, and serves each later pod
// that the scheduler could not tell from the first. So keep like pods together.
#ifndef KARL_SCHED_FIT_H
#define KARL_SCHED_FIT_H

#include "sched/state.h"

// In the order in which the scheduler reports them.
typedef enum {
    KARL_CHECK_NAMED_NODES, // required node terms that all name nodes; or a DaemonSet's one node
    KARL_CHECK_CORDON,
    KARL_CHECK_NODE_NAME,
    KARL_CHECK_TAINTS,
    KARL_CHECK_NODE_SELECTOR,
    KARL_CHECK_NODE_AFFINITY,
    KARL_CHECK_PORTS,
    KARL_CHECK_RESOURCE,             // `which` is its symbol
    KARL_CHECK_SPREAD_KEY,           // `which` is the index in the fit's `spreads`
    KARL_CHECK_SPREAD_SKEW,          // the same
    KARL_CHECK_AFFINITY,             // `which` is the index in the rules' `affinity_terms`
    KARL_CHECK_ANTI_AFFINITY,        // the same
    KARL_CHECK_OTHERS_ANTI_AFFINITY, // `which` is the topology key
} karl_check_kind;

typedef struct {
    karl_check_kind kind;
    karl_id which;
    karl_bits rejected;
} karl_check;

// A number for each domain of a topology.
typedef struct {
    karl_id key;
    const karl_domains *domains;
    int64_t *counts;    // by domain; that of "no domain" stays 0
    karl_bits rejected; // of its check, if it has one
} karl_tally;

typedef KARL_ARRAY(karl_tally) karl_tallies;

// A spread constraint, the pod's own or a default one.
typedef struct {
    const karl_spread *words; // a default one has no selector here
    const karl_matcher *pods;
    karl_id key;
    const karl_domains *domains;
    karl_bits eligible; // the nodes whose pods count
    int32_t *counts;    // by domain; a soft one on hostname counts by node
    // Of a hard one:
    bool *exists; // by domain: it has an eligible node
    uint32_t domain_count, at_least_count;
    int32_t least;        // the smallest count, which `at_least_count` domains have
    int32_t most_allowed; // a domain with more than this is rejected
    karl_bits rejected;
} karl_spread_count;

typedef enum {
    KARL_SCORER_TAINTS,
    KARL_SCORER_NODE_AFFINITY,
    KARL_SCORER_RESOURCES,
    KARL_SCORER_SPREAD,
    KARL_SCORER_POD_AFFINITY,
    KARL_SCORER_BALANCE,
    KARL_SCORER_IMAGES,
    KARL_SCORER_COUNT,
} karl_scorer_id;

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): there is one, and it reads by plugin
struct karl_fit {
    karl_state *state;
    karl_arena *arena; // rewound to `start` for each pod
    karl_arena_mark start;
    bool is_current;

    // The last verdict. These last as long as the state.
    karl_bits feasible_set;
    karl_id *feasible; // see karl_fit_list_feasible()
    bool is_listed;
    uint32_t feasible_count;
    int32_t *totals; // by place in `feasible`
    int32_t *scores; // a scorer's, likewise
    double *raw;     // and before they are scaled
    double *terms;   // for a scorer to use, by node or by domain
    karl_bits spare[2];

    // From here on all is made anew for each pod.
    karl_pod pod;
    karl_identity identity;
    const karl_pod_rules *rules;
    karl_demand demand;
    KARL_ARRAY(karl_check) checks;
    karl_bits unnamed;     // NULL unless the pod names its nodes
    karl_bits unselected;  // by the node selector or affinity
    karl_bits tainted;     // by a taint that the pod does not tolerate
    bool names_conflict;   // no required node term can name any node
    int32_t *port_clashes; // by node; NULL for a pod without host ports
    karl_bits port_rejected;
    KARL_ARRAY(struct karl_shortage) shortages;
    KARL_ARRAY(karl_spread_count) spreads;
    bool needs_every_key;    // false only for the system's default constraints
    karl_tallies affinities; // one for each REQUIRE of `affinity_terms`
    int64_t affinity_count;  // of all in those
    bool matches_own_affinity;
    karl_tallies avoided;     // one for each AVOID
    karl_tallies avoiders;    // running pods that avoid this one, by key
    karl_tallies attractions; // weights for and against, by key
    int64_t attraction_count; // of the matches that added to those
    bool has_counted_taints;
    int32_t *node_scores[KARL_SCORER_COUNT]; // what a scorer keeps by node, once it has run
    int32_t *standings; // by node: the weighted sum of the absolute scores, once one was chosen
    int32_t *ceilings;  // the highest standing in each word of a set
};

// Points the state's fit at a pod, which need not be in the cluster and must not be bound. NULL
// when memory ran out.
karl_fit *karl_fit_pod(karl_state *state, const karl_pod *pod);

// Sets `feasible_set` and `feasible_count`.
void karl_fit_filter(karl_fit *fit);
// After that, lists the feasible nodes in order. Choosing seldom needs the list, so it is made
// late.
const karl_id *karl_fit_list_feasible(karl_fit *fit);
// After filtering, sets `totals`, and points each of the KARL_SCORER_COUNT items of `by_scorer` at
// that scorer's weighted scores in `arena`, or at NULL if it skips this pod.
bool karl_fit_score(karl_fit *fit, karl_arena *arena, int32_t **by_scorer);
// Filters and scores. `*node` is the best, or KARL_NO_ID.
bool karl_fit_choose(karl_fit *fit, karl_id *node);

// After filtering, whether the scheduler gives up because it can't score the pod.
static inline bool karl_fit_is_unscorable(const karl_fit *fit) {
    return fit->feasible_count > 1 && fit->rules->cannot_be_scored;
}

const char *karl_scorer_name(karl_scorer_id scorer);

// For state.c.
karl_fit *karl_fit_new(karl_state *state);
void karl_fit_update(karl_fit *fit, karl_id pod, int sign);

#endif
