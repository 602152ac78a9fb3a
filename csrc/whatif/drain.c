// Loses nodes, and schedules what their pods' controllers would make in their place.
//
// Losses in turn share one state. Each is rolled back, so it costs only what it displaces.
#include "cluster/change.h"
#include "cluster/owners.h"
#include "control/pods.h"
#include "sched/domains.h"
#include "whatif/moves.h"

typedef struct {
    karl_id domain; // its name, or KARL_NO_ID
    karl_ids nodes;
    karl_moves moves, victims;
    uint32_t counts[KARL_OUTCOME_COUNT];
    bool survives, is_certain;
} outage;

typedef struct {
    karl_whatif *ask;
    karl_state *state;
    const karl_drain *drain;
    KARL_ARRAY(outage) outages;
    karl_bits down;
    karl_ids displaced;
    karl_doubts doubts; // of all outages
} trial;

// A pod that belongs to its node goes nowhere else, and a terminating one is replaced already.
static bool is_displaced(const karl_cluster *cluster, const karl_pod *pod) {
    return !pod->is_terminating && !karl_pod_is_daemon(cluster, pod) &&
           !karl_pod_is_static(cluster, pod);
}

static size_t count_displaced(const trial *test) {
    size_t count = 0;
    KARL_EACH (const karl_pod, pod, test->state->cluster->pods) {
        count += pod->node != KARL_NO_ID && karl_bits_has(test->drain->nodes, pod->node) &&
                 is_displaced(test->state->cluster, pod);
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

static bool take_down(trial *test, const outage *loss) {
    karl_state *state = test->state;
    karl_ids *pods = &test->displaced;
    pods->count = 0;
    karl_bits_fill(test->down, false, state->chunks);
    KARL_EACH (const karl_id, id, loss->nodes) {
        karl_bits_put(test->down, *id, true);
        if (test->drain->deletes) {
            karl_state_set_present(state, *id, false);
        } else {
            karl_node node = state->cluster->nodes.items[*id];
            karl_node_cordon(state->cluster, &node, true);
            karl_state_set_taints(state, *id, &node);
        }
        karl_state_pods_on(state, *id, state->arena, pods);
    }
    uint32_t kept = 0;
    KARL_EACH (const karl_id, pod, *pods) {
        if (is_displaced(state->cluster, karl_state_pod(state, *pod))) {
            pods->items[kept++] = *pod;
        }
    }
    pods->count = kept;
    return !karl_state_exhausted(state) && karl_pods_group(state, pods);
}

static bool reschedule(trial *test, outage *loss) {
    karl_simulation *sim = test->ask->sim;
    KARL_EACH (const karl_id, id, test->displaced) {
        karl_move move = {*id, karl_state_pod(sim->state, *id)->node, .preemptor = KARL_NO_ID};
        bool returns = karl_delete_pod(sim->state, *id);
        sim->progress.done += !returns;
        if (!KARL_APPEND(sim->state->arena, &loss->moves, move) ||
            (returns && !karl_enqueue(sim, *id))) {
            return false;
        }
    }
    return karl_run_queue(sim) && karl_progress_step(&sim->progress);
}

static bool judge(trial *test, outage *loss) {
    karl_simulation *sim = test->ask->sim;
    if (!karl_judge_moves(sim, &loss->moves) ||
        !karl_judge_victims(sim, &loss->victims, &loss->survives)) {
        return false;
    }
    KARL_EACH (karl_move, move, loss->moves) {
        if (move->outcome == KARL_MOVED && karl_bits_has(test->down, move->node)) {
            move->outcome = KARL_PENDING;
            move->node = KARL_NO_ID;
            move->message = KARL_STR("it tolerates a cordon, so it is sent to a lost node");
            sim->doubts.is_surely_no = true;
        }
        loss->counts[move->outcome]++;
    }
    loss->is_certain = karl_is_certain(sim);
    loss->survives =
        loss->survives && loss->counts[KARL_MOVED] == loss->moves.count && loss->is_certain;
    karl_doubts_merge(&test->doubts, &sim->doubts);
    sim->doubts = (karl_doubts){.assumed = sim->doubts.assumed};
    sim->victims.count = 0;
    return true;
}

static void emit_outage(karl_sink *sink, const karl_cluster *cluster, const outage *loss) {
    karl_sink_open_map(sink, KARL_NO_NAME, 7);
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
    karl_sink_open_list(sink, KARL_NAME_OUTAGES, test->outages.count);
    KARL_EACH (const outage, loss, test->outages) {
        emit_outage(sink, test->state->cluster, loss);
    }
    karl_sink_close(sink);
    karl_emit_certainty(test->ask);
}

bool karl_whatif_drain(karl_whatif *ask, const karl_drain *drain) {
    karl_simulation *sim = ask->sim;
    karl_state *state = sim->state;
    trial test = {ask, state, drain, .down = KARL_NEW(state->arena, uint64_t, state->chunks),
                  .doubts = sim->doubts};
    bool takes_turns = drain->by_node || drain->each != KARL_NO_ID;
    sim->progress.total = count_displaced(&test);
    if (!test.down || !plan(&test)) {
        return false;
    }
    KARL_EACH (outage, loss, test.outages) {
        karl_state_mark mark = karl_state_mark_here(state);
        if (!take_down(&test, loss) || !reschedule(&test, loss) || !judge(&test, loss)) {
            return false;
        }
        if (takes_turns) {
            karl_state_roll_back(state, mark);
        }
    }
    sim->progress.total = sim->progress.done;
    if (karl_state_exhausted(state) || !karl_progress_end(&sim->progress)) {
        return false;
    }
    sim->doubts = test.doubts;
    emit(&test);
    if (drain->deletes && !takes_turns) {
        karl_cluster_remove(sim->cluster, &test.outages.items->nodes, &(karl_ids){0});
    }
    return karl_cluster_seal(sim->cluster);
}
