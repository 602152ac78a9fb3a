// Plays a workload's update in the cluster, with the controllers that `deploy` plays.
#ifndef KARL_LINT_UPDATE_H
#define KARL_LINT_UPDATE_H

#include "lint/linter.h"

enum { KARL_MOST_REPLICAS_PLAYED = 1000 };

typedef struct {
    karl_answer is_stuck; // KARL_PERHAPS if it was not played, or karl can't tell
    karl_str cause;       // the scheduler's message, or admission's
    karl_str way_out;     // a change of strategy that was seen to help; or empty
} karl_update;

// Applies the workload, and if that goes well, restarts it.
karl_update karl_lint_play_update(karl_linter *linter);

#endif
