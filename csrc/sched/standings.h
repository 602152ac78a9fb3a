// A node's standing is the weighted sum of its scores that depend only on requests.
//
// A bound pod changes one node's, and many workloads request the same. So the standings are kept
// for the latest few sets of requests, and brought up to date by the nodes that have changed.
#ifndef KARL_SCHED_STANDINGS_H
#define KARL_SCHED_STANDINGS_H

#include "sched/cycle.h"
#include "sched/numbers.h"

typedef struct karl_standings karl_standings;

// NULL when memory ran out.
karl_standings *karl_standings_new(karl_state *state);

// Those of the cycle's pod; or NULL.
const karl_node_numbers *karl_standings_for(karl_standings *all, const karl_cycle *cycle);

#endif
