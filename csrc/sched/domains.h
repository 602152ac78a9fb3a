// Groups nodes by a label, and selects them through those groups.
#ifndef KARL_SCHED_DOMAINS_H
#define KARL_SCHED_DOMAINS_H

#include "sched/state.h"

// The nodes, grouped by their value of one label.
typedef struct karl_domains {
    uint32_t count;       // also stands for "no domain"
    karl_id *of_node;     // by node
    karl_id *values;      // by domain
    karl_intern by_value; // the reverse
    karl_id blank;        // the domain whose value is "", or else `count`
    karl_id *members;     // domain after domain, and last the nodes without one
    uint32_t *starts;     // in `members`, by domain, and two more
    karl_bits masks;      // the same as sets, one after another; NULL if there are many domains
    karl_bits lacking;    // the nodes without the label
} karl_domains;

// Made when it is first asked for. NULL when memory ran out.
const karl_domains *karl_state_domains(karl_state *state, karl_id key);

// Puts the nodes of a domain, or of none for `count`, into a set or takes them out.
void karl_domain_mark(const karl_state *state, const karl_domains *domains, karl_id domain,
                      karl_bits bits, bool is_in);
// Whether a domain has any of the nodes.
bool karl_domain_meets(const karl_state *state, const karl_domains *domains, karl_id domain,
                       const uint64_t *bits);
// Sets `chosen` to the nodes that match.
bool karl_select_nodes(karl_state *state, const karl_matcher *matcher, karl_bits chosen);

// Each of these sets `rejected` to some nodes. Those that match none of the terms:
bool karl_reject_unmatched(karl_state *state, const karl_matcher *terms, uint32_t count,
                           karl_bits rejected);
// All but the one with this name:
void karl_reject_all_but(const karl_state *state, karl_id name, karl_bits rejected);
// Those that fail the pod's node selector or required node affinity:
bool karl_reject_unselected(karl_state *state, const karl_pod *pod, karl_bits rejected);

// Adds the nodes with a taint that repels the pod.
void karl_reject_tainted(const karl_state *state, const karl_pod_rules *rules, karl_bits rejected);

#endif
