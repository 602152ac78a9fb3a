// Loses nodes, and schedules what their pods' controllers would make in their place.
//
// All losses and all their runs share one state. Each is rolled back, so it costs only what it
// displaces.
#include "cluster/change.h"

#include "sched/domains.h"
#include "whatif/moves.h"

typedef struct {
    karl_id domain; // its name, or KARL_NO_ID
    karl_ids nodes;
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
    karl_drainer drainer;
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

// Keeps the first run that fails, or else the first, with the doubts of all.
static void keep_run(trial *test, outage *kept, outage *loss, uint32_t run) {
    karl_doubts_merge(&loss->doubts, &kept->doubts);
    loss->failed_runs = kept->failed_runs + !loss->survives;
    if (run == 0 || (!loss->survives && kept->failed_runs == 0)) {
        *kept = *loss;
    }
    kept->doubts = loss->doubts;
    kept->failed_runs = loss->failed_runs;
    test->has_failed[run] |= !loss->survives;
}

// Plays some outages one after another. A replay only brings the state to where that run ended.
static bool play(trial *test, outage *losses, uint32_t count, uint32_t run, bool is_replay) {
    karl_simulation *sim = test->ask->sim;
    long long seed = karl_race_seed(&test->race, run);
    karl_race_begin_run(sim, seed);
    for (outage *kept = losses; kept < losses + count; kept++) {
        outage loss = {kept->domain, kept->nodes, .seed = seed};
        bool is_shown_if_failed = !is_replay && kept->failed_runs == 0;
        if (!karl_drain_nodes(&test->drainer, &loss.nodes, &loss.moves) || !judge(sim, &loss) ||
            (is_shown_if_failed && !loss.survives &&
             !karl_explain_moves(&test->drainer, &loss.moves, test->outages.count)) ||
            (test->drain->rolls && !karl_return_nodes(&test->drainer, &loss.nodes, &loss.moves))) {
            return false;
        }
        forget(sim);
        if (!is_replay) {
            keep_run(test, kept, &loss, run);
        }
    }
    return true;
}

static uint32_t shown_run(const trial *test) {
    for (uint32_t run = 0; run < test->race.runs; run++) {
        if (test->has_failed[run]) {
            return run;
        }
    }
    return 0;
}

static bool play_runs(trial *test, outage *losses, uint32_t count, bool keeps_state) {
    bool is_once = keeps_state && test->race.runs == 1;
    for (uint32_t run = 0; !is_once && run < test->race.runs; run++) {
        karl_state_mark mark = karl_state_mark_here(test->state);
        if (!play(test, losses, count, run, false)) {
            return false;
        }
        karl_state_roll_back(test->state, mark);
    }
    return !keeps_state || play(test, losses, count, shown_run(test), !is_once);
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

static void emit_outage(karl_sink *sink, const karl_cluster *cluster, const outage *loss) {
    karl_sink_open_map(sink, KARL_NO_NAME, 12);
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
        emit_outage(sink, test->state->cluster, loss);
    }
    karl_sink_close(sink);
    karl_emit_race(sink, &test->race);
    karl_emit_certainty(test->ask);
}

bool karl_whatif_drain(karl_whatif *ask, const karl_drain *drain) {
    karl_simulation *sim = ask->sim;
    karl_state *state = sim->state;
    trial test = {ask,
                  state,
                  drain,
                  .drainer = {sim, drain->crashes, .deletes = drain->deletes},
                  .race = drain->race,
                  .doubts = sim->doubts};
    bool takes_turns = drain->by_node || drain->each != KARL_NO_ID;
    bool keeps_state = !takes_turns || drain->rolls;
    size_t displaced = count_displaced(&test);
    karl_race_size(&test.race, state, displaced, 0);
    sim->progress.total = displaced * (test.race.runs + (keeps_state && test.race.runs > 1));
    if (!(test.has_failed = KARL_ZEROS(state->arena, bool, test.race.runs)) || !plan(&test) ||
        !karl_drainer_begin(&test.drainer)) {
        return false;
    }
    uint32_t together = keeps_state ? test.outages.count : 1;
    for (uint32_t first = 0; first < test.outages.count; first += together) {
        if (!play_runs(&test, &test.outages.items[first], together, keeps_state)) {
            return false;
        }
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
