// A count for each domain of a topology, by which the nodes can be sorted into classes.
#ifndef KARL_SCHED_COUNTS_H
#define KARL_SCHED_COUNTS_H

#include "sched/classes.h"
#include "sched/domains.h"

typedef struct {
    const karl_state *state;
    karl_arena *arena;           // where a lack of memory shows
    const karl_domains *domains; // NULL if each node is one
    int64_t *by_domain;          // and last that of no domain
    karl_bits counted;           // the domains whose count may not be 0
    karl_node_numbers *codes;    // equal for equal counts; NULL until the first split
} karl_domain_counts;

// Zeros.
bool karl_counts_init(karl_domain_counts *counts, const karl_state *state, karl_arena *arena,
                      const karl_domains *domains);

void karl_counts_add(karl_domain_counts *counts, karl_id domain, int64_t amount);

// Parts the nodes whose domains have different counts.
void karl_counts_split(karl_domain_counts *counts, karl_node_classes *classes);

#endif
