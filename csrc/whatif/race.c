#include "whatif/race.h"

#include "base/limits.h"
#include "doc/jobs.h"

void karl_race_size(karl_race *race, const karl_state *state, size_t pods, size_t copied) {
    enum { USUAL_RUNS = 20, WORK_OF_ALL_RUNS = 200000, COPIES_IN_A_UNIT = 2 };
    size_t work = 1 + pods * (2 + (size_t)state->node_count / 64) + copied / COPIES_IN_A_UNIT;
    size_t runs = WORK_OF_ALL_RUNS / work;
    if (race->runs == 0) {
        race->runs = runs < 1 ? 1 : runs > USUAL_RUNS ? USUAL_RUNS : (uint32_t)runs;
    }
    race->seed = race->first_seed;
}

// One run is within other limits, which have better words for it.
bool karl_race_check_size(karl_call *call, const karl_race *race, size_t count) {
    if (race->runs == 1 || count <= KARL_MAX_PLAYS / race->runs) {
        return true;
    }
    karl_error_set(call, KARL_LIMIT_EXCEEDED, NULL,
                   "%u runs of %zu pods and outages are past the limit of 5,000,000",
                   (unsigned)race->runs, count);
    return karl_hint(call, "ask for fewer " KARL_ARGUMENT("runs"));
}

void karl_race_begin_run(karl_simulation *sim, long long seed) {
    karl_state_seed(sim->state, seed);
    sim->is_racing = seed != 0;
}

void karl_emit_race(karl_sink *sink, const karl_race *race) {
    karl_sink_integer(sink, KARL_NAME_RUNS, race->runs);
    karl_sink_integer(sink, KARL_NAME_FAILED_RUNS, race->failed_runs);
    karl_sink_integer(sink, KARL_NAME_SEED, race->seed);
}

bool karl_apply_has_worked(const karl_applied *applied) {
    const karl_simulation *sim = applied->sim;
    bool has_worked = true;
    KARL_EACH (const karl_rollout, rollout, applied->rollouts) {
        has_worked = has_worked && karl_rollout_is_done(rollout);
    }
    KARL_EACH (const karl_victim, victim, sim->victims) {
        const karl_pod *pod = karl_state_pod(sim->state, victim->pod);
        has_worked = has_worked && (pod->node != KARL_NO_ID || karl_is_filler(sim, victim));
    }
    return has_worked;
}

static size_t count_pods(const karl_simulation *sim, const karl_templates *templates) {
    size_t count = 0;
    KARL_EACH (const karl_template, template, *templates) {
        count += template->is_daemon_set ? sim->state->node_count : template->count;
    }
    return count;
}

typedef struct {
    karl_applied *applied;
    karl_doubts doubts;
    bool has_failed;
} played_run;

typedef struct {
    karl_simulation *first;
    const karl_templates *templates;
    bool keeps_steps;
    const karl_race *race;
    played_run *runs;
    _Atomic uint32_t *failures; // by template
} contest;

karl_simulation *karl_race_copy(karl_call *call, const karl_simulation *sim) {
    karl_cluster *cluster = karl_cluster_copy(call, sim->cluster);
    karl_simulation *copy = cluster ? karl_simulation_new(call, cluster) : NULL;
    if (copy) {
        copy->doubts.assumed = sim->doubts.assumed;
    }
    return copy;
}

// A run that can't be the one shown gives its memory back.
static bool play(karl_worker *worker, void *context, size_t run) {
    const contest *all = context;
    bool is_last_use = worker->call == all->first->call && run + 1 == all->race->runs;
    karl_arena_mark mark = karl_arena_mark_here(&worker->call->arena);
    karl_simulation *sim = is_last_use ? all->first : karl_race_copy(worker->call, all->first);
    if (!sim) {
        return false;
    }
    karl_race_begin_run(sim, karl_race_seed(all->race, (uint32_t)run));
    sim->progress = *worker->progress;
    karl_applied *applied = karl_apply_templates(sim, all->templates, all->keeps_steps);
    *worker->progress = sim->progress;
    if (!applied || karl_state_exhausted(sim->state)) {
        return false;
    }
    for (uint32_t i = 0; i < all->templates->count; i++) {
        atomic_fetch_add(&all->failures[i], !karl_rollout_is_done(&applied->rollouts.items[i]));
    }
    played_run *own = &all->runs[run];
    const played_run *failure = worker->kept; // the earliest of this worker's
    *own = (played_run){applied, sim->doubts, !karl_apply_has_worked(applied)};
    if (own->has_failed && (!failure || own < failure)) {
        worker->kept = own;
    } else if (run > 0 && !is_last_use) {
        own->applied = NULL;
        karl_arena_rewind(&worker->call->arena, mark);
    }
    return karl_progress_poll(worker->progress);
}

static void sum_up(const contest *all, karl_race *race, karl_raced *raced, karl_doubts doubts) {
    raced->shown = all->runs[0].applied;
    for (uint32_t run = 0; run < race->runs; run++) {
        if (all->runs[run].has_failed && race->failed_runs++ == 0) {
            raced->shown = all->runs[run].applied;
            race->seed = karl_race_seed(race, run);
        }
        karl_doubts_merge(&doubts, &all->runs[run].doubts);
    }
    for (uint32_t i = 0; i < all->templates->count; i++) {
        raced->failures[i] = atomic_load(&all->failures[i]);
    }
    karl_simulation *shown = raced->shown->sim;
    shown->doubts = doubts;
    shown->call = all->first->call; // it may have been a worker's
    shown->progress = all->first->progress;
}

bool karl_race_apply(karl_simulation *sim, const karl_templates *templates, bool keeps_steps,
                     karl_race *race, karl_raced *raced) {
    karl_arena *arena = sim->state->arena;
    size_t pods = count_pods(sim, templates);
    karl_doubts doubts = sim->doubts;
    karl_race_size(race, sim->state, pods, sim->cluster->pods.count + sim->state->node_count);
    sim->progress.total = race->runs == 1 ? 0 : pods * race->runs;
    *raced = (karl_raced){.before = karl_cluster_copy(sim->call, sim->cluster),
                          .templates = templates,
                          .race = race,
                          .failures = KARL_ZEROS(arena, uint32_t, templates->count + 1)};
    contest all = {sim,
                   templates,
                   keeps_steps,
                   race,
                   KARL_NEW(arena, played_run, race->runs),
                   KARL_ZEROS(arena, _Atomic uint32_t, templates->count + 1)};
    if (!raced->before || !raced->failures || !all.runs || !all.failures ||
        !karl_race_check_size(sim->call, race, pods) ||
        !karl_run_jobs(&sim->progress, race->threads, race->runs, play, &all)) {
        return false;
    }
    sum_up(&all, race, raced, doubts);
    return true;
}
