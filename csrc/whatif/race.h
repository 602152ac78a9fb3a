// A deployment or a drain is a race, so it is played several times, each with a seed of its own.
#ifndef KARL_WHATIF_RACE_H
#define KARL_WHATIF_RACE_H

#include "control/apply.h"
#include "doc/sink.h"

enum { KARL_MOST_RUNS = 1000 };

typedef struct {
    long long first_seed; // the others follow it
    uint32_t runs;        // 0 leaves it to karl_race_size()
    uint32_t threads;     // to spread the runs over; 0 is the same as 1
    uint32_t failed_runs;
    long long seed; // of the run that is shown: the first that failed, or else the first
} karl_race;

// Fewer runs for more work: `pods` are scheduled in each, and `copied` pods and nodes are copied.
void karl_race_size(karl_race *race, const karl_state *state, size_t pods, size_t copied);

// Fails if it is too much to play so many pods and outages in each run.
bool karl_race_check_size(karl_call *call, const karl_race *race, size_t count);

static inline long long karl_race_seed(const karl_race *race, uint32_t run) {
    return (long long)((unsigned long long)race->first_seed + run);
}

// Another simulation like one that has not begun, in a call that may be another thread's. Or NULL.
karl_simulation *karl_race_copy(karl_call *call, const karl_simulation *sim);

// The seed 0 leaves nothing to chance.
void karl_race_begin_run(karl_simulation *sim, long long seed);

// `runs`, `failed_runs` and `seed`.
void karl_emit_race(karl_sink *sink, const karl_race *race);

// Whether the workloads get their pods, and those that they preempt run again.
bool karl_apply_has_worked(const karl_applied *applied);

typedef struct {
    karl_applied *shown;        // on a simulation of its own, which has the progress of all
    const karl_cluster *before; // a copy, from before any run
    const karl_templates *templates;
    const karl_race *race;
    uint32_t *failures; // by template: the runs in which it got stuck
} karl_raced;

// Applies the templates in each run, on copies of the simulation's cluster or on that itself.
bool karl_race_apply(karl_simulation *sim, const karl_templates *templates, bool keeps_steps,
                     karl_race *race, karl_raced *raced);

#endif
