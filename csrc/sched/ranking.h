// Adds up the scores, and picks the best node.
#ifndef KARL_SCHED_RANKING_H
#define KARL_SCHED_RANKING_H

#include "sched/cycle.h"

typedef struct {
    const karl_plugin *plugin;
    int32_t *scores; // weighted, by place in the cycle's `feasible`
} karl_plugin_score;

typedef KARL_ARRAY(karl_plugin_score) karl_plugin_scores;

// After filtering, scores every feasible node. Sets `totals`, and adds the scores of each plugin
// that does not skip this pod.
bool karl_cycle_score(karl_cycle *cycle, karl_arena *arena, karl_plugin_scores *all);

// Filters and scores. `*node` is the best: the first of equals, or with a seed any; or KARL_NO_ID.
bool karl_cycle_choose(karl_cycle *cycle, karl_id *node);

#endif
