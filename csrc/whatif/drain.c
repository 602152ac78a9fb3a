// Loses nodes, and schedules what their pods' controllers would make in their place.
//
// All the losses and runs of one thread share a state. Each is rolled back, so it costs only what
// it displaces.
#include "cluster/change.h"

#include "doc/jobs.h"
#include "sched/domains.h"
#include "whatif/moves.h"

typedef struct {
    karl_id domain; // its name, or KARL_NO_ID
    karl_ids nodes;
    const karl_cluster *cluster; // the copy that it was played on, which knows its pods
    karl_moves moves, victims;
    uint32_t counts[KARL_OUTCOME_COUNT];
    bool survives, is_certain;
    karl_doubts doubts;
    uint32_t failed_runs;
    long long seed; // of the run that all this is of
} outage;

typedef struct {
    karl_whatif *ask;
    karl_state *state;
    const karl_drain *drain;
    KARL_ARRAY(outage) outages;
    uint32_t together;               // how many of them are played one after another
    outage *played;                  // by outage, and then by run
    _Atomic uint32_t *failed_within; // by outage: so many runs hold one that failed; or 0
    karl_drainer drainer;            // the calling thread's, once it is needed
    karl_race race;
    bool *has_failed;   // by run
    karl_doubts doubts; // of all outages
} trial;

static size_t count_displaced(const trial *test) {
    size_t count = 0;
    for (karl_id at = 0; at < test->state->cluster->pods.count; at++) {
        const karl_pod *pod = karl_pod_at(test->state->cluster, at);
        count += pod->node != KARL_NO_ID && karl_bits_has(test->drain->nodes, pod->node) &&
                 karl_is_displaced(test->state->cluster, pod);
    }
    return count;
}

// Adds the loss of those of the members that are in question, if any is.
static bool plan_outage(trial *test, karl_id domain, const karl_id *members, uint32_t count) {
    outage loss = {.domain = domain};
    for (uint32_t i = 0; i < count; i++) {
        if (karl_bits_has(test->drain->nodes, members[i]) &&
            !KARL_APPEND(test->state->arena, &loss.nodes, members[i])) {
            return false;
        }
    }
    return loss.nodes.count == 0 || KARL_APPEND(test->state->arena, &test->outages, loss);
}

static bool plan(trial *test) {
    karl_state *state = test->state;
    karl_id key = test->drain->each;
    bool is_planned = true;
    if (test->drain->by_node) {
        for (karl_id node = 0; is_planned && node < state->node_count; node++) {
            is_planned = plan_outage(test, state->cluster->nodes.items[node].name, &node, 1);
        }
        return is_planned;
    }
    if (key == KARL_NO_ID) {
        karl_id *all = KARL_NEW(state->arena, karl_id, state->node_count);
        return all && plan_outage(test, KARL_NO_ID, all,
                                  karl_bits_list(state->present, state->chunks, all));
    }
    const karl_domains *domains = karl_state_domains(state, key);
    for (karl_id i = 0; domains && is_planned && i < domains->count; i++) {
        is_planned = plan_outage(test, domains->values[i], domains->members + domains->starts[i],
                                 domains->starts[i + 1] - domains->starts[i]);
    }
    return domains && is_planned &&
           (test->outages.count > 0 ||
            karl_fail(test->ask->call, KARL_NOT_FOUND, NULL, "none of the nodes has the label %s",
                      karl_quote(test->ask->call, karl_symbol_text(state->cluster, key))));
}

static bool judge(karl_simulation *sim, outage *loss) {
    if (!karl_judge_moves(sim, &loss->moves) ||
        !karl_judge_victims(sim, &loss->victims, &loss->survives)) {
        return false;
    }
    KARL_EACH (const karl_move, move, loss->moves) {
        loss->counts[move->outcome]++;
    }
    loss->survives = loss->survives && loss->counts[KARL_MOVED] == loss->moves.count;
    loss->doubts = sim->doubts;
    return true;
}

static void forget(karl_simulation *sim) {
    sim->doubts = (karl_doubts){.assumed = sim->doubts.assumed};
    sim->victims.count = 0;
}

static outage *result_of(const trial *test, size_t index, uint32_t run) {
    return &test->played[index * test->race.runs + run];
}

// For a run that has failed: whether none before it is known to have. This only saves work.
static bool may_be_shown(const trial *test, size_t index, uint32_t run) {
    uint32_t known = atomic_load(&test->failed_within[index]);
    if (known > 0 && known <= run + 1) {
        return false;
    }
    atomic_store(&test->failed_within[index], run + 1);
    return true;
}

// Plays the outages that go together, from `first` on.
static bool play(const trial *test, karl_drainer *drainer, size_t first, uint32_t run) {
    karl_simulation *sim = drainer->sim;
    long long seed = karl_race_seed(&test->race, run);
    karl_race_begin_run(sim, seed);
    for (size_t i = first; i < first + test->together; i++) {
        const outage *planned = &test->outages.items[i];
        outage *loss = result_of(test, i, run);
        *loss = (outage){planned->domain, planned->nodes, sim->cluster, .seed = seed};
        if (!karl_drain_nodes(drainer, &loss->nodes, &loss->moves) || !judge(sim, loss) ||
            (!loss->survives && may_be_shown(test, i, run) &&
             !karl_explain_moves(drainer, &loss->moves, test->outages.count)) ||
            (test->drain->rolls && !karl_return_nodes(drainer, &loss->nodes, &loss->moves))) {
            return false;
        }
        forget(sim);
    }
    return true;
}

static bool begin_drainer(const trial *test, karl_drainer *drainer, karl_simulation *sim) {
    *drainer = (karl_drainer){sim, test->drain->crashes, test->drain->deletes,
                              .returns_nodes = test->drain->rolls};
    karl_state_seed(sim->state, test->race.first_seed);
    return karl_drainer_begin(drainer);
}

// NULL if the work must stop.
static karl_drainer *own_drainer(trial *test) {
    return test->drainer.sim || begin_drainer(test, &test->drainer, test->ask->sim) ? &test->drainer
                                                                                    : NULL;
}

static karl_drainer *drainer_of(trial *test, karl_worker *worker) {
    if (worker->call == test->ask->call) {
        return own_drainer(test);
    }
    if (worker->kept) {
        return worker->kept;
    }
    karl_simulation *sim = karl_race_copy(worker->call, test->ask->sim);
    if (!sim || !(worker->kept = KARL_NEW(&worker->call->arena, karl_drainer, 1))) {
        return NULL;
    }
    sim->progress = *worker->progress;
    return begin_drainer(test, worker->kept, sim) ? worker->kept : NULL;
}

static bool play_and_undo(karl_worker *worker, void *context, size_t job) {
    trial *test = context;
    karl_drainer *drainer = drainer_of(test, worker);
    if (!drainer) {
        return false;
    }
    karl_simulation *sim = drainer->sim;
    karl_state_mark mark = karl_state_mark_here(sim->state);
    if (!play(test, drainer, job / test->race.runs, (uint32_t)(job % test->race.runs))) {
        return false;
    }
    karl_state_roll_back(sim->state, mark);
    *worker->progress = sim->progress;
    return !karl_state_exhausted(sim->state);
}

// Keeps the first run that fails, or else the first, with the doubts of all.
static void keep_one_run(trial *test, size_t index) {
    outage *kept = &test->outages.items[index];
    karl_doubts doubts = result_of(test, index, 0)->doubts;
    uint32_t failed_runs = 0;
    for (uint32_t run = 0; run < test->race.runs; run++) {
        const outage *loss = result_of(test, index, run);
        if (run == 0 || (!loss->survives && failed_runs == 0)) {
            *kept = *loss;
        }
        failed_runs += !loss->survives;
        test->has_failed[run] |= !loss->survives;
        karl_doubts_merge(&doubts, &loss->doubts);
    }
    kept->doubts = doubts;
    kept->failed_runs = failed_runs;
}

static uint32_t shown_run(const trial *test) {
    for (uint32_t run = 0; run < test->race.runs; run++) {
        if (test->has_failed[run]) {
            return run;
        }
    }
    return 0;
}

static bool play_for_good(trial *test, uint32_t run) {
    return own_drainer(test) && play(test, &test->drainer, 0, run);
}

// With `keeps_state`, the caller's state ends as the run that is shown does.
static bool play_all(trial *test, bool keeps_state) {
    bool is_once = keeps_state && test->race.runs == 1;
    karl_arena *arena = test->state->arena;
    test->has_failed = KARL_ZEROS(arena, bool, test->race.runs);
    test->played = KARL_NEW(arena, outage, (size_t)test->outages.count * test->race.runs);
    test->failed_within = KARL_ZEROS(arena, _Atomic uint32_t, test->outages.count);
    if (arena->exhausted) {
        return false;
    }
    test->together = keeps_state ? test->outages.count : 1;
    size_t jobs = (size_t)(keeps_state ? 1 : test->outages.count) * test->race.runs;
    karl_state_mark start = keeps_state ? (karl_state_mark){0} : karl_state_mark_here(test->state);
    if (is_once ? !play_for_good(test, 0)
                : !karl_run_jobs(&test->ask->sim->progress, test->race.threads, jobs, play_and_undo,
                                 test)) {
        return false;
    }
    for (uint32_t i = 0; i < test->outages.count; i++) {
        keep_one_run(test, i);
    }
    if (!keeps_state) {
        karl_state_roll_back(test->state, start);
    }
    return !keeps_state || is_once || play_for_good(test, shown_run(test));
}

static void sum_up(trial *test) {
    KARL_EACH (outage, loss, test->outages) {
        loss->is_certain = karl_decisive_notes(test->state->cluster, &loss->doubts) == 0;
        loss->survives = loss->failed_runs == 0 && loss->is_certain;
        karl_doubts_merge(&test->doubts, &loss->doubts);
    }
    for (uint32_t run = 0; run < test->race.runs; run++) {
        test->race.failed_runs += test->has_failed[run];
    }
    test->race.seed = karl_race_seed(&test->race, shown_run(test));
    test->ask->sim->doubts = test->doubts;
}

static void emit_outage(karl_sink *sink, const outage *loss) {
    const karl_cluster *cluster = loss->cluster;
    karl_sink_open_row(sink, 12);
    karl_emit_symbol(sink, KARL_NAME_DOMAIN, cluster, loss->domain);
    karl_sink_open_list(sink, KARL_NAME_NODES, loss->nodes.count);
    KARL_EACH (const karl_id, node, loss->nodes) {
        karl_emit_symbol(sink, KARL_NO_NAME, cluster, cluster->nodes.items[*node].name);
    }
    karl_sink_close(sink);
    karl_sink_boolean(sink, KARL_NAME_SURVIVES, loss->survives);
    karl_sink_integer(sink, KARL_NAME_MOVED, loss->counts[KARL_MOVED]);
    karl_sink_integer(sink, KARL_NAME_PENDING, loss->counts[KARL_PENDING]);
    karl_sink_integer(sink, KARL_NAME_LOST, loss->counts[KARL_LOST]);
    karl_sink_integer(sink, KARL_NAME_BLOCKED, loss->counts[KARL_BLOCKED]);
    karl_sink_integer(sink, KARL_NAME_FAILED_RUNS, loss->failed_runs);
    karl_sink_integer(sink, KARL_NAME_SEED, loss->seed);
    karl_sink_boolean(sink, KARL_NAME_CERTAIN, loss->is_certain);
    karl_emit_moves(sink, KARL_NAME_PODS, cluster, &loss->moves);
    karl_emit_moves(sink, KARL_NAME_PREEMPTED, cluster, &loss->victims);
    karl_sink_close(sink);
}

static void emit(const trial *test) {
    karl_sink *sink = test->ask->sink;
    bool survives_all = true;
    KARL_EACH (const outage, loss, test->outages) {
        survives_all = survives_all && loss->survives;
    }
    karl_sink_boolean(sink, KARL_NAME_SURVIVES, survives_all);
    karl_sink_boolean(sink, KARL_NAME_CRASH, test->drain->crashes);
    karl_sink_boolean(sink, KARL_NAME_ROLLING, test->drain->rolls);
    karl_sink_open_list(sink, KARL_NAME_OUTAGES, test->outages.count);
    KARL_EACH (const outage, loss, test->outages) {
        emit_outage(sink, loss);
    }
    karl_sink_close(sink);
    karl_emit_race(sink, &test->race);
    karl_emit_certainty(test->ask);
}

bool karl_whatif_drain(karl_whatif *ask, const karl_drain *drain) {
    karl_simulation *sim = ask->sim;
    karl_state *state = sim->state;
    trial test = {ask, state, drain, .race = drain->race, .doubts = sim->doubts};
    bool takes_turns = drain->by_node || drain->each != KARL_NO_ID;
    bool keeps_state = !takes_turns || drain->rolls;
    size_t displaced = count_displaced(&test);
    if (!plan(&test)) {
        return false;
    }
    karl_race_size(&test.race, state, displaced, test.outages.count);
    sim->progress.total = displaced * (test.race.runs + (keeps_state && test.race.runs > 1));
    if (!karl_race_check_size(ask->call, &test.race, displaced + test.outages.count) ||
        !play_all(&test, keeps_state)) {
        return false;
    }
    sim->progress.total = sim->progress.done;
    if (karl_state_exhausted(state) || !karl_progress_end(&sim->progress)) {
        return false;
    }
    sum_up(&test);
    emit(&test);
    if (drain->deletes && !takes_turns && test.outages.items->counts[KARL_BLOCKED] == 0) {
        karl_cluster_remove(sim->cluster, &test.outages.items->nodes, &(karl_ids){0});
    }
    return karl_cluster_seal(sim->cluster);
}
