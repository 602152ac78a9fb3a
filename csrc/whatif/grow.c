// The fewest new nodes with which every pod runs.
#include "cluster/owners.h"
#include "control/pods.h"
#include "whatif/growth.h"
#include "whatif/moves.h"
#include "whatif/sizing.h"
#include "whatif/workloads.h"

static void emit_pool(karl_sink *sink, const karl_cluster *cluster, const karl_pool *pool) {
    karl_emit_symbol(sink, KARL_NAME_POOL, cluster, pool->name);
    karl_emit_symbol(sink, KARL_NAME_ZONE, cluster, pool->zone);
    karl_emit_symbol(sink, KARL_NAME_LIKE, cluster, pool->model);
}

static void emit_nodes(karl_sink *sink, const karl_pools *pools, const karl_growth_trial *trial) {
    const karl_cluster *cluster = trial->sim->cluster;
    karl_sink_open_list(sink, KARL_NAME_NODES, trial->nodes.count);
    KARL_EACH (const karl_new_node, node, trial->nodes) {
        karl_sink_open_map(sink, KARL_NO_NAME, 4);
        karl_emit_symbol(sink, KARL_NAME_NAME, cluster, cluster->nodes.items[node->index].name);
        emit_pool(sink, cluster, &pools->items[node->pool]);
        karl_sink_close(sink);
    }
    karl_sink_close(sink);
}

// Those that are new, have moved, or still wait.
static bool emit_pods(const karl_whatif *ask, const karl_cluster *before) {
    karl_simulation *sim = ask->sim;
    karl_buffer scratch = karl_buffer_in(&ask->call->arena);
    karl_ids listed = {0};
    for (karl_id id = 0; id < sim->cluster->pods.count; id++) {
        const karl_pod *pod = karl_state_pod(sim->state, id);
        bool has_stayed = pod->node_name != KARL_NO_ID && id < before->pods.count &&
                          karl_pod_at(before, id)->node_name == pod->node_name;
        (void)(!pod->is_deleted && !pod->is_terminating && !has_stayed &&
               KARL_APPEND(sim->state->arena, &listed, id));
    }
    karl_sink_open_list(ask->sink, KARL_NAME_PODS, listed.count);
    KARL_EACH (const karl_id, pod, listed) {
        karl_str message = {0};
        if (karl_state_pod(sim->state, *pod)->node == KARL_NO_ID &&
            !karl_why_without_node(sim, *pod, &scratch, &message)) {
            return false;
        }
        karl_sink_open_map(ask->sink, KARL_NO_NAME, 5);
        karl_emit_pod_fields(ask->sink, sim->cluster, *pod);
        karl_sink_string_or_null(ask->sink, KARL_NAME_MESSAGE, message);
        karl_sink_close(ask->sink);
    }
    karl_sink_close(ask->sink);
    return !karl_state_exhausted(sim->state);
}

// The first objection of each pool's spare node.
static bool emit_reasons(const karl_whatif *ask, const karl_pools *pools,
                         const karl_growth_trial *plenty, karl_id pod) {
    karl_cycle *cycle = plenty->sim->cycle;
    const karl_cluster *cluster = plenty->sim->cluster;
    karl_arena *arena = &ask->call->arena;
    karl_arena_mark mark = karl_arena_mark_here(arena);
    karl_objections firsts = {0};
    karl_ids objectors = {0};
    if (!karl_cycle_begin(cycle, pod)) {
        return false;
    }
    for (karl_id pool = 0; pool < pools->count; pool++) {
        karl_id spare = plenty->nodes.items[karl_growth_spare(plenty, pool)].index;
        const karl_objections *all =
            karl_cycle_objections_to(ask->call, cycle, spare, KARL_EVERY_CAUSE);
        if (!all || (all->count > 0 && !(KARL_APPEND(arena, &firsts, *all->items) &&
                                         KARL_APPEND(arena, &objectors, pool)))) {
            return false;
        }
    }
    karl_buffer scratch = karl_buffer_in(arena);
    karl_sink_open_list(ask->sink, KARL_NAME_REASONS, firsts.count);
    for (uint32_t i = 0; i < firsts.count; i++) {
        karl_sink_open_map(ask->sink, KARL_NO_NAME, 9);
        emit_pool(ask->sink, cluster, &pools->items[objectors.items[i]]);
        karl_emit_objection_fields(&scratch, ask->sink, cluster, &firsts.items[i]);
        karl_sink_close(ask->sink);
    }
    karl_sink_close(ask->sink);
    if (karl_call_failed(ask->call)) {
        return false;
    }
    karl_arena_rewind(arena, mark);
    return true;
}

typedef struct {
    karl_id pod;
    uint32_t count;
} sibling_run;

// One pod for each workload that no number of nodes would help.
static bool emit_stuck(const karl_whatif *ask, const karl_pools *pools,
                       const karl_growth_trial *plenty, karl_ids stuck) {
    const karl_cluster *cluster = plenty->sim->cluster;
    KARL_ARRAY(sibling_run) runs = {0};
    if (!karl_pods_group(plenty->sim->state, &stuck)) {
        return false;
    }
    KARL_EACH (const karl_id, pod, stuck) {
        if (runs.count > 0 &&
            karl_pods_are_siblings(cluster, karl_pod_at(cluster, *pod),
                                   karl_pod_at(cluster, runs.items[runs.count - 1].pod))) {
            runs.items[runs.count - 1].count++;
        } else if (!KARL_APPEND(plenty->sim->state->arena, &runs, ((sibling_run){*pod, 1}))) {
            return false;
        }
    }
    karl_sink_open_list(ask->sink, KARL_NAME_STUCK, runs.count);
    KARL_EACH (const sibling_run, run, runs) {
        karl_sink_open_map(ask->sink, KARL_NO_NAME, 5);
        karl_emit_pod_identity(ask->sink, cluster, run->pod);
        karl_sink_integer(ask->sink, KARL_NAME_COUNT_OF, run->count);
        if (!emit_reasons(ask, pools, plenty, run->pod)) {
            return false;
        }
        karl_sink_close(ask->sink);
    }
    karl_sink_close(ask->sink);
    return !karl_state_exhausted(plenty->sim->state);
}

static bool check_pool_count(karl_call *call, const karl_pools *pools) {
    if (pools->count <= KARL_MAX_POOLS) {
        return true;
    }
    karl_error_set(call, KARL_LIMIT_EXCEEDED, NULL, "%u kinds of node are past the limit of 1,000",
                   (unsigned)pools->count);
    return karl_hint(call, "name the nodes that may be copied with " KARL_ARGUMENT("like"));
}

bool karl_whatif_grow(karl_whatif *ask, const karl_templates *templates, const karl_ids *like) {
    karl_cluster *before = ask->sim->cluster;
    karl_growth growth = {ask->sim, .templates = *templates};
    karl_growth_answer answer;
    karl_growth_trial grown;
    if (!karl_daemons_find(ask->call, before, &growth.daemons)) {
        return false;
    }
    KARL_EACH (const karl_template, template, *templates) {
        karl_daemons_skip(&growth.daemons, before, &template->pod);
    }
    if (!karl_find_pools(&ask->call->arena, before, like, &growth.pools) ||
        !check_pool_count(ask->call, &growth.pools) || !karl_growth_search(&growth, &answer) ||
        !karl_growth_try(&growth, answer.counts, &grown)) {
        return false;
    }
    karl_simulation *sim = ask->sim = grown.sim;
    bool is_ok = true;
    if (!karl_emit_preempted(ask, &is_ok)) {
        return false;
    }
    emit_nodes(ask->sink, &growth.pools, &grown);
    karl_sink_boolean(ask->sink, KARL_NAME_FEWEST, answer.is_fewest);
    if (!emit_pods(ask, before) ||
        !emit_stuck(ask, &growth.pools, &answer.plenty,
                    grown.shortfall.others > 0 ? answer.plenty.waiting : (karl_ids){0})) {
        return false;
    }
    karl_emit_refusals(ask, grown.applied);
    is_ok = is_ok && karl_apply_has_worked(grown.applied) &&
            grown.shortfall.others + grown.shortfall.daemons == 0;
    // The answer is a count, which any doubt could change.
    sim->doubts.is_surely_no = false;
    karl_sink_boolean(ask->sink, KARL_NAME_OK, is_ok && karl_is_certain(sim));
    karl_emit_certainty(ask);
    return true;
}
