// The scheduler's working state: a copy cluster, and the indexes that make questions about it
// quick. Pods may be added, bound and unbound, and nodes taken out and put back, but only through
// these functions. The copy is at all times a true picture, apart from nodes that are taken out.
//
// sched/fit.h filters and scores a pod, and sched/place.h runs many.
#ifndef KARL_SCHED_STATE_H
#define KARL_SCHED_STATE_H

#include "cluster/bits.h"
#include "cluster/pod_rules.h"

// Lists of items, one for each id.
typedef struct {
    karl_id key, item, part;
    karl_id next; // an entry, or KARL_NO_ID
} karl_posting;

typedef struct {
    karl_id first;
    uint32_t count;
} karl_posting_list;

typedef struct {
    KARL_ARRAY(karl_posting_list) lists;
    KARL_ARRAY(karl_posting) entries;
} karl_postings;

static inline karl_posting_list karl_postings_of(const karl_postings *postings, karl_id id) {
    return id < postings->lists.count ? postings->lists.items[id]
                                      : (karl_posting_list){KARL_NO_ID, 0};
}

static inline const karl_posting *karl_posting_at(const karl_postings *postings, karl_id entry) {
    return entry == KARL_NO_ID ? NULL : &postings->entries.items[entry];
}

// Loops `entry` over the list of `id`, newest first.
// NOLINTBEGIN(bugprone-macro-parentheses): a declaration takes none
#define KARL_EACH_POSTING(entry, postings, id)                                \
    for (const karl_posting *entry =                                          \
             karl_posting_at(postings, karl_postings_of(postings, id).first); \
         entry; entry = karl_posting_at(postings, entry->next))
// NOLINTEND(bugprone-macro-parentheses)

// The nodes, grouped by their value of one label.
typedef struct {
    uint32_t count;    // also stands for "no domain"
    karl_id *of_node;  // by node
    karl_id *values;   // by domain
    karl_id blank;     // the domain whose value is "", or else `count`
    karl_id *members;  // domain after domain, and last the nodes without one
    uint32_t *starts;  // in `members`, by domain, and two more
    karl_bits masks;   // the same as sets, one after another; NULL if there are many domains
    karl_bits lacking; // the nodes without the label
} karl_domains;

// One resource, by node.
typedef struct {
    karl_id name;
    double *allocatable; // infinite where it is unknown
    double *requested;
    double *least_free; // by word of a set of nodes: none of those nodes has less free
} karl_stock;

typedef struct karl_fit karl_fit;

typedef struct {
    karl_cluster *cluster;
    karl_arena *arena;
    uint32_t node_count;
    uint32_t words;    // in a set of nodes
    karl_bits present; // the nodes that are not taken out
    uint32_t present_count;
    size_t change_count; // of all binding, unbinding and taking out
    uint64_t random;     // breaks ties; 0 to take the first node

    karl_ids marked_nodes;           // those with taints or a cordon
    KARL_ARRAY(karl_stock *) stocks; // as asked for; the first are pods, CPU and memory
    double *scored[2];               // requests of CPU and memory with defaults, by node
    double *scorable[2];             // and what is allocatable, with 0 where that is unknown
    KARL_ARRAY(karl_domains *) topologies;
    karl_directory topology_directory; // by key

    karl_postings labelled;  // by a label's value: its key, and identities
    karl_postings namesakes; // by identity: pods
    karl_postings
        watchers; // by a value that a term requires: its key, rules and index in `affinity_terms`
    karl_postings keepers;    // by rules that have such terms: pods
    karl_postings services;   // by a value that a Service selects: its key, and groups
    karl_postings port_users; // by port number: pods
    karl_postings images;     // by image: nodes, and the index in their `images`
    uint32_t indexed_identities, indexed_groups;

    karl_fit *fit;
} karl_state;

enum { KARL_STOCK_PODS, KARL_STOCK_CPU, KARL_STOCK_MEMORY };

// A state on a sealed copy, whose nodes must not change afterwards. The call's arena frees it.
karl_state *karl_state_new(karl_call *call, karl_cluster *cluster);
// Makes ties break at random.
void karl_state_seed(karl_state *state, long long seed);

// Whether no allocation has failed. The functions that return nothing report through this.
bool karl_state_exhausted(const karl_state *state);

// Adds a Pending pod, in place of any with this "namespace/name".
bool karl_state_add_pod(karl_call *call, karl_state *state, karl_str name, const karl_pod *pod,
                        karl_id *id);
// The pod must be Pending, and the node present. No rule is checked.
void karl_state_bind(karl_state *state, karl_id pod, karl_id node);
// Makes a pod Pending.
void karl_state_unbind(karl_state *state, karl_id pod);
void karl_state_remove_pod(karl_state *state, karl_id pod);
// A node that is out is as if deleted: it is no domain, and pods left on it count for nothing.
void karl_state_set_present(karl_state *state, karl_id node, bool is_present);
// Gives a node the taints and the cordon of `model`. Quickest to undo in reverse order.
void karl_state_set_marks(karl_state *state, karl_id node, const karl_node *model);

static inline const karl_pod *karl_state_pod(const karl_state *state, karl_id pod) {
    return &state->cluster->pods.items[pod];
}

static inline bool karl_state_runs(const karl_state *state, const karl_pod *pod) {
    return pod->node != KARL_NO_ID && karl_bits_has(state->present, pod->node);
}

// Each is made when it is first asked for. NULL when memory ran out.
const karl_stock *karl_state_stock(karl_state *state, karl_id resource);
const karl_domains *karl_state_domains(karl_state *state, karl_id key);

// Puts the nodes of a domain, or of none for `count`, into a set or takes them out.
void karl_domain_mark(const karl_state *state, const karl_domains *domains, karl_id domain,
                      karl_bits bits, bool is_in);
// Whether a domain has any of the nodes.
bool karl_domain_meets(const karl_state *state, const karl_domains *domains, karl_id domain,
                       const uint64_t *bits);
// Sets `chosen` to the nodes that match. `scratch` is another set.
bool karl_state_select_nodes(karl_state *state, const karl_matcher *matcher, karl_bits chosen,
                             karl_bits scratch);

// Visits each running pod, in any namespace, whose labels match.
typedef void karl_pod_visitor(void *context, karl_id pod);
void karl_state_each_match(const karl_state *state, const karl_matcher *matcher,
                           karl_pod_visitor *visit, void *context);
// Visits each running pod with each of its terms that matches this identity.
typedef void karl_term_visitor(void *context, karl_id pod, const karl_affinity_term *term);
void karl_state_each_watcher(const karl_state *state, karl_id identity, karl_term_visitor *visit,
                             void *context);

// For state.c and fit.c: indexes the identities and Services that are new in the cluster; a pod;
// and the nodes' images.
void karl_index_catch_up(karl_state *state);
void karl_index_pod(karl_state *state, karl_id pod);
void karl_index_images(karl_state *state);

#endif
