// Loses nodes, and schedules what their pods' controllers would make in their place.
//
// Losses in turn share one state. Each is undone pod by pod, so it costs only what it displaces.
#include "cluster/change.h"
#include "cluster/notes.h"
#include "sched/place.h"
#include "whatif/pods.h"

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
    karl_id *first_pods, *next_pods; // by node and by pod: lists of those that a loss displaces
    KARL_ARRAY(outage) outages;
    KARL_ARRAY(karl_node) originals; // of the nodes that are down
    karl_bits down;
    karl_ids displaced, waiting;
    karl_buffer message;
    unsigned notes;
} trial;

// A pod that belongs to its node goes nowhere else, and a terminating one is replaced already.
static bool is_displaced(const karl_cluster *cluster, const karl_pod *pod) {
    return !pod->is_terminating && !karl_pod_is_daemon(cluster, pod) &&
           !karl_pod_is_static(cluster, pod);
}

// A table shows no owners, and most pods have one.
static bool is_recreated(const karl_cluster *cluster, const karl_pod *pod) {
    return pod->workload == KARL_NO_ID ? (cluster->notes & KARL_NOTE_POD_TABLE) != 0
                                       : !karl_pod_is_of_kind(cluster, pod, KARL_STR("Pod/"));
}

static bool list_pods(trial *test) {
    const karl_cluster *cluster = test->state->cluster;
    test->first_pods = KARL_NEW(test->state->arena, karl_id, cluster->nodes.count);
    test->next_pods = KARL_NEW(test->state->arena, karl_id, cluster->pods.count);
    test->down = KARL_ZEROS(test->state->arena, uint64_t, test->state->words);
    if (test->state->arena->exhausted) {
        return false;
    }
    memset(test->first_pods, 0xFF, cluster->nodes.count * sizeof(karl_id));
    for (karl_id id = 0; id < cluster->pods.count; id++) {
        const karl_pod *pod = &cluster->pods.items[id];
        if (pod->node != KARL_NO_ID && karl_bits_has(test->drain->nodes, pod->node) &&
            is_displaced(cluster, pod)) {
            test->next_pods[id] = test->first_pods[pod->node];
            test->first_pods[pod->node] = id;
            test->ask->progress.total++;
        }
    }
    return true;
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
                                  karl_bits_list(state->present, state->words, all));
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
    test->displaced.count = test->originals.count = 0;
    KARL_EACH (const karl_id, id, loss->nodes) {
        karl_node node = state->cluster->nodes.items[*id];
        karl_bits_put(test->down, *id, true);
        (void)KARL_APPEND(state->arena, &test->originals, node);
        if (test->drain->deletes) {
            karl_state_set_present(state, *id, false);
        } else {
            karl_node_cordon(state->cluster, &node, true);
            karl_state_set_marks(state, *id, &node);
        }
        for (karl_id pod = test->first_pods[*id]; pod != KARL_NO_ID; pod = test->next_pods[pod]) {
            (void)KARL_APPEND(state->arena, &test->displaced, pod);
        }
    }
    return !karl_state_exhausted(state) && karl_pods_group(state, &test->displaced);
}

static bool reschedule(trial *test, outage *loss) {
    karl_state *state = test->state;
    karl_progress *progress = &test->ask->progress;
    if (!(loss->moves = KARL_NEW(state->arena, move, test->displaced.count))) {
        return false;
    }
    test->waiting.count = 0;
    KARL_EACH (const karl_id, id, test->displaced) {
        const karl_pod *pod = karl_state_pod(state, *id);
        bool returns = is_recreated(state->cluster, pod);
        loss->moves[loss->move_count++] =
            (move){*id, pod->node, KARL_NO_ID, .outcome = returns ? PENDING : LOST};
        test->notes |= karl_notes_of_pod(state->cluster, pod);
        karl_state_unbind(state, *id);
        progress->done += !returns;
        if (returns && !KARL_APPEND(state->arena, &test->waiting, *id)) {
            return false;
        }
    }
    KARL_EACH (const karl_id, pod, test->waiting) {
        progress->done++;
        if (!karl_schedule_pod(state, *pod) || !karl_progress_step(progress)) {
            return false;
        }
    }
    return karl_schedule_again(state, &test->waiting, progress) && karl_progress_step(progress);
}

static bool judge(trial *test, outage *loss) {
    karl_str last = KARL_STR("");
    for (move *each = loss->moves; each < loss->moves + loss->move_count; each++) {
        karl_id node = karl_state_pod(test->state, each->pod)->node;
        if (each->outcome == LOST) {
            each->message = KARL_STR("no controller makes this pod again");
        } else if (node == KARL_NO_ID) {
            karl_str text = {0};
            if (!karl_pending_message(test->state, each->pod, &test->message, &text)) {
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
        if (karl_state_exhausted(test->state) || !karl_progress_step(&test->ask->progress)) {
            return false;
        }
    }
    return true;
}

static void undo(const trial *test, const outage *loss) {
    for (uint32_t i = loss->nodes.count; i-- > 0;) {
        karl_bits_put(test->down, loss->nodes.items[i], false);
        karl_state_set_present(test->state, loss->nodes.items[i], true);
        karl_state_set_marks(test->state, loss->nodes.items[i], &test->originals.items[i]);
    }
    for (const move *each = loss->moves; each < loss->moves + loss->move_count; each++) {
        karl_state_unbind(test->state, each->pod);
        karl_state_bind(test->state, each->pod, each->former_node);
    }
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
    karl_emit_notes(&test->ask->call->arena, test->state->cluster, test->notes, sink);
}

// Takes out of the copy what the one loss has ended. The state is of no use afterwards.
static bool bury(const trial *test) {
    karl_cluster *cluster = test->state->cluster;
    KARL_EACH (const outage, loss, test->outages) {
        for (uint32_t i = 0; i < loss->move_count; i++) {
            if (loss->moves[i].outcome == LOST) {
                karl_cluster_remove_pod(cluster, loss->moves[i].pod);
            }
        }
        if (test->drain->deletes) {
            karl_cluster_remove(cluster, &loss->nodes, &(karl_ids){0});
        }
    }
    return karl_cluster_seal(cluster);
}

bool karl_whatif_drain(karl_whatif *ask, const karl_drain *drain) {
    trial test = {ask, ask->state, drain, .message = karl_buffer_in(&ask->call->arena)};
    bool takes_turns = drain->by_node || drain->each != KARL_NO_ID;
    if (!list_pods(&test) || !plan(&test)) {
        return false;
    }
    KARL_EACH (outage, loss, test.outages) {
        if (!take_down(&test, loss) || !reschedule(&test, loss) || !judge(&test, loss)) {
            return false;
        }
        if (takes_turns) {
            undo(&test, loss);
        }
    }
    ask->progress.total = ask->progress.done;
    if (karl_state_exhausted(ask->state) || !karl_progress_end(&ask->progress)) {
        return false;
    }
    emit(&test);
    return takes_turns || bury(&test);
}
