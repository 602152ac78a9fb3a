// Loses nodes, and schedules what their pods' controllers would make in their place.
//
// Losses in turn share one state. Each is rolled back, so it costs only what it displaces.
#include "cluster/change.h"
#include "cluster/owners.h"
#include "control/pods.h"
#include "sched/domains.h"
#include "whatif/report.h"

typedef enum { MOVED, PENDING, LOST, OUTCOME_COUNT } outcome;

typedef struct {
    karl_id pod, former_node, node;
    outcome outcome;
    karl_str message;
} move;

typedef struct {
    karl_id domain; // its name, or KARL_NO_ID
    karl_ids nodes;
    move *moves;
    uint32_t move_count;
    uint32_t counts[OUTCOME_COUNT];
} outage;

typedef struct {
    karl_whatif *ask;
    karl_state *state;
    const karl_drain *drain;
    KARL_ARRAY(outage) outages;
    karl_bits down;
    karl_ids displaced;
    karl_buffer message;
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
    if (!(loss->moves = KARL_NEW(sim->state->arena, move, test->displaced.count))) {
        return false;
    }
    KARL_EACH (const karl_id, id, test->displaced) {
        karl_id former_node = karl_state_pod(sim->state, *id)->node;
        bool returns = karl_delete_pod(sim->state, *id);
        loss->moves[loss->move_count++] =
            (move){*id, former_node, KARL_NO_ID, .outcome = returns ? PENDING : LOST};
        sim->progress.done += !returns;
        if (returns && !karl_enqueue(sim, *id)) {
            return false;
        }
    }
    return karl_run_queue(sim) && karl_progress_step(&sim->progress);
}

static bool judge(trial *test, outage *loss) {
    karl_str last = KARL_STR("");
    for (move *each = loss->moves; each < loss->moves + loss->move_count; each++) {
        karl_id node = karl_state_pod(test->state, each->pod)->node;
        if (each->outcome == LOST) {
            each->message = KARL_STR("no controller makes this pod again");
        } else if (node == KARL_NO_ID) {
            karl_str text = {0};
            if (!karl_pending_message(test->ask->sim, NULL, each->pod, &test->message, &text)) {
                return false;
            }
            last = karl_str_equal(text, last) ? last : karl_arena_copy(test->state->arena, text);
            each->message = last;
        } else if (karl_bits_has(test->down, node)) {
            each->message = KARL_STR("it tolerates a cordon, so it is sent to a lost node");
        } else {
            each->outcome = MOVED;
            each->node = node;
        }
        loss->counts[each->outcome]++;
        if (karl_state_exhausted(test->state) || !karl_progress_step(&test->ask->sim->progress)) {
            return false;
        }
    }
    return true;
}

static bool survives(const outage *loss) {
    return loss->counts[MOVED] == loss->move_count;
}

static void emit_move(karl_sink *sink, const karl_cluster *cluster, const move *each) {
    static const karl_name OUTCOMES[] = {KARL_NAME_MOVED, KARL_NAME_PENDING, KARL_NAME_LOST};
    const karl_node *nodes = cluster->nodes.items;
    karl_sink_open_map(sink, KARL_NO_NAME, 7);
    karl_emit_pod_identity(sink, cluster, each->pod);
    karl_emit_symbol(sink, KARL_NAME_NODE, cluster,
                     each->node == KARL_NO_ID ? KARL_NO_ID : nodes[each->node].name);
    karl_emit_symbol(sink, KARL_NAME_FORMER_NODE, cluster, nodes[each->former_node].name);
    karl_sink_name(sink, KARL_NAME_OUTCOME, OUTCOMES[each->outcome]);
    karl_sink_string_or_null(sink, KARL_NAME_MESSAGE, each->message);
    karl_sink_close(sink);
}

static void emit_outage(karl_sink *sink, const karl_cluster *cluster, const outage *loss) {
    karl_sink_open_map(sink, KARL_NO_NAME, 7);
    karl_emit_symbol(sink, KARL_NAME_DOMAIN, cluster, loss->domain);
    karl_sink_open_list(sink, KARL_NAME_NODES, loss->nodes.count);
    KARL_EACH (const karl_id, node, loss->nodes) {
        karl_emit_symbol(sink, KARL_NO_NAME, cluster, cluster->nodes.items[*node].name);
    }
    karl_sink_close(sink);
    karl_sink_boolean(sink, KARL_NAME_SURVIVES, survives(loss));
    karl_sink_integer(sink, KARL_NAME_MOVED, loss->counts[MOVED]);
    karl_sink_integer(sink, KARL_NAME_PENDING, loss->counts[PENDING]);
    karl_sink_integer(sink, KARL_NAME_LOST, loss->counts[LOST]);
    karl_sink_open_list(sink, KARL_NAME_PODS, loss->move_count);
    for (uint32_t i = 0; i < loss->move_count; i++) {
        emit_move(sink, cluster, &loss->moves[i]);
    }
    karl_sink_close(sink);
    karl_sink_close(sink);
}

static void emit(const trial *test) {
    karl_sink *sink = test->ask->sink;
    bool survives_all = true;
    KARL_EACH (const outage, loss, test->outages) {
        survives_all = survives_all && survives(loss);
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
                  .message = karl_buffer_in(&ask->call->arena)};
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
    emit(&test);
    if (drain->deletes && !takes_turns) {
        karl_cluster_remove(sim->cluster, &test.outages.items->nodes, &(karl_ids){0});
    }
    return karl_cluster_seal(sim->cluster);
}
