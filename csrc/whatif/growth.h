// Plays a cluster with more nodes, and searches for the fewest that do.
#ifndef KARL_WHATIF_GROWTH_H
#define KARL_WHATIF_GROWTH_H

#include "control/apply.h"
#include "control/daemons.h"
#include "whatif/pools.h"

// What every trial starts from.
typedef struct {
    karl_simulation *base; // whose cluster stays as it is; its seed and progress serve all
    karl_templates templates;
    karl_daemons daemons;
    karl_pools pools;
} karl_growth;

// How many pods don't run.
typedef struct {
    uint32_t daemons; // of the new nodes' own
    uint32_t others;
} karl_shortfall;

typedef struct {
    karl_id pool, index;
    uint32_t pod_count; // without its own
    bool strands_daemon;
} karl_new_node;

typedef struct {
    karl_simulation *sim; // on a copy of its own
    karl_applied *applied;
    KARL_ARRAY(karl_new_node) nodes; // pool after pool
    karl_ids waiting;                // the pods among the shortfall's `others` that are Pending
    karl_shortfall shortfall;
} karl_growth_trial;

// Adds `counts[pool]` copies of each model, and runs their own pods, the cluster's Pending ones and
// the templates'. All that it makes is in the call's arena.
bool karl_growth_try(const karl_growth *growth, const uint32_t *counts, karl_growth_trial *trial);

// The index in the trial's `nodes` of one of the pool's that has only its own pods, or KARL_NO_ID.
karl_id karl_growth_spare(const karl_growth_trial *trial, karl_id pool);

typedef struct {
    uint32_t *counts; // by pool
    bool is_fewest;   // every choice of one node less was tried
    // With so many nodes that every pod runs, or else that each pool has a spare.
    karl_growth_trial plenty;
} karl_growth_answer;

// Finds the fewest nodes that leave no more of a shortfall than plenty do; of those, the smallest.
bool karl_growth_search(const karl_growth *growth, karl_growth_answer *answer);

#endif
