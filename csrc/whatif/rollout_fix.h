// What would free a workload that is stuck. A fix counts only once everything that was applied has
// been played again with it.
#ifndef KARL_WHATIF_ROLLOUT_FIX_H
#define KARL_WHATIF_ROLLOUT_FIX_H

#include "whatif/race.h"
#include "whatif/remedy_trial.h"

typedef struct {
    const karl_cluster *before;      // the templates were compared with this, and not yet played
    const karl_templates *templates; // all that were applied
    const karl_rollout *rollout;     // that of one of them, as it ended
    karl_race race;                  // a fix must work in each of its runs
} karl_stuck_rollout;

typedef struct {
    karl_id quota; // an index in the cluster's `objects`
    uint32_t item;
    double hard;
} karl_quota_raise;

typedef struct {
    enum {
        KARL_FIX_NONE,
        KARL_FIX_DELETE_POD,
        KARL_FIX_STRATEGY,
        KARL_FIX_QUOTA,
        KARL_FIX_REMEDY,
    } kind;
    karl_id pod;
    karl_strategy strategy;
    KARL_ARRAY(karl_quota_raise) raises;
    karl_remedy remedy; // a new node's `amount` is how many
} karl_rollout_fix;

// Each sets `fix` to the mildest that works, in the arena of the rollout's state.
bool karl_find_rollout_fix(const karl_stuck_rollout *stuck, karl_rollout_fix *fix);
// Of the strategies, with or without Recreate.
bool karl_find_strategy_fix(const karl_stuck_rollout *stuck, bool may_recreate,
                            karl_rollout_fix *fix);

// Whether the workload then surely gets all its pods, and no other loses by it. This is in
// rollout_fix_trial.c.
bool karl_try_rollout_fix(const karl_stuck_rollout *stuck, const karl_rollout_fix *fix,
                          bool *works);

// Such as "set strategy.rollingUpdate to maxSurge: 0 and maxUnavailable: 1".
void karl_strategy_fix_add_text(karl_buffer *out, const karl_rollout *rollout,
                                const karl_strategy *strategy);

// Writes a list of changes, each as karl_emit_amendment() does; or a null.
bool karl_emit_rollout_fix(karl_whatif *ask, karl_name key, const karl_rollout *rollout,
                           const karl_rollout_fix *fix);

// Finds one for a rollout of the run that is shown, if it is stuck, and writes it as `fix`.
bool karl_emit_fix_for(karl_whatif *ask, const karl_raced *raced, const karl_rollout *rollout);

#endif
