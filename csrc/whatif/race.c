#include "whatif/race.h"

void karl_race_size(karl_race *race, const karl_state *state, size_t pods, size_t copied) {
    enum { USUAL_RUNS = 20, WORK_OF_ALL_RUNS = 200000, COPIES_IN_A_UNIT = 2 };
    size_t work = 1 + pods * (1 + (size_t)state->chunks) + copied / COPIES_IN_A_UNIT;
    size_t runs = WORK_OF_ALL_RUNS / work;
    if (race->runs == 0) {
        race->runs = runs < 1 ? 1 : runs > USUAL_RUNS ? USUAL_RUNS : (uint32_t)runs;
    }
    race->seed = race->first_seed;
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

// Pods of negative priority are there to make way.
bool karl_apply_has_worked(const karl_applied *applied) {
    const karl_simulation *sim = applied->sim;
    bool has_worked = true;
    KARL_EACH (const karl_rollout, rollout, applied->rollouts) {
        has_worked = has_worked && karl_rollout_is_done(rollout);
    }
    KARL_EACH (const karl_victim, victim, sim->victims) {
        const karl_pod *pod = karl_state_pod(sim->state, victim->pod);
        has_worked = has_worked &&
                     (pod->node != KARL_NO_ID || karl_demand_of(sim->cluster, pod)->priority < 0);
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

// The last run needs no copy.
static karl_simulation *begin_run(karl_simulation *first, const karl_race *race, uint32_t run) {
    karl_cluster *copy =
        run + 1 < race->runs ? karl_cluster_copy(first->call, first->cluster) : NULL;
    karl_simulation *sim = run + 1 == race->runs ? first
                           : copy                ? karl_simulation_new(first->call, copy)
                                                 : NULL;
    if (sim) {
        sim->doubts.assumed = first->doubts.assumed;
        sim->progress = first->progress;
        karl_race_begin_run(sim, karl_race_seed(race, run));
    }
    return sim;
}

bool karl_race_apply(karl_simulation *sim, const karl_templates *templates, bool keeps_steps,
                     karl_race *race, karl_raced *raced) {
    size_t pods = count_pods(sim, templates);
    karl_doubts doubts = sim->doubts;
    karl_race_size(race, sim->state, pods, sim->cluster->pods.count + sim->state->node_count);
    sim->progress.total = race->runs == 1 ? 0 : pods * race->runs;
    *raced =
        (karl_raced){.before = karl_cluster_copy(sim->call, sim->cluster),
                     .templates = templates,
                     .race = race,
                     .failures = KARL_ZEROS(sim->state->arena, uint32_t, templates->count + 1)};
    for (uint32_t run = 0; raced->before && raced->failures && run < race->runs; run++) {
        karl_simulation *own = begin_run(sim, race, run);
        karl_applied *applied = own ? karl_apply_templates(own, templates, keeps_steps) : NULL;
        sim->progress = own ? own->progress : sim->progress;
        if (!applied) {
            return false;
        }
        bool has_failed = !karl_apply_has_worked(applied);
        if (run == 0 || (has_failed && race->failed_runs == 0)) {
            raced->shown = applied;
            race->seed = karl_race_seed(race, run);
        }
        race->failed_runs += has_failed;
        for (uint32_t i = 0; i < templates->count; i++) {
            raced->failures[i] += !karl_rollout_is_done(&applied->rollouts.items[i]);
        }
        karl_doubts_merge(&doubts, &own->doubts);
    }
    if (raced->shown) {
        raced->shown->sim->doubts = doubts;
        raced->shown->sim->progress = sim->progress;
    }
    return raced->shown != NULL;
}
