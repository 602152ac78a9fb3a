// What keeps a pod Pending, summed up over the nodes.
#include "sched/message.h"
#include "whatif/report.h"

#include <stdlib.h>

typedef struct {
    const karl_objection *example;
    karl_id example_node, last_node;
    uint32_t order;
    uint32_t nodes, alone; // that it rejects, and that nothing else does
} blocker;

typedef struct {
    karl_arena *arena;
    const karl_cluster *cluster;
    karl_intern names;
    KARL_ARRAY(blocker) all; // by name
    karl_buffer name;
} census;

// A rule is one blocker, whether it is the pod's own or that of the replicas that run.
static blocker *blocker_of(census *count, const karl_objection *objection, karl_id node) {
    count->name.size = 0;
    if (objection->rule.data) {
        karl_buffer_add(&count->name, objection->rule);
    } else if (objection->taint) {
        karl_taint_add_text(&count->name, count->cluster, objection->taint);
    } else {
        karl_check_add_reason(&count->name, objection->check, node);
    }
    karl_id id =
        karl_intern_keep(count->arena, &count->names, count->arena, karl_buffer_str(&count->name));
    if (id == count->all.count) {
        (void)KARL_APPEND(count->arena, &count->all,
                          ((blocker){objection, node, KARL_NO_ID, .order = id}));
    }
    return id < count->all.count ? &count->all.items[id] : NULL;
}

static bool count_node(census *count, const karl_objections *objections, karl_id node) {
    uint32_t distinct = 0;
    blocker *found = NULL;
    KARL_EACH (const karl_objection, objection, *objections) {
        if (!(found = blocker_of(count, objection, node))) {
            return false;
        }
        distinct += found->last_node != node;
        found->nodes += found->last_node != node;
        found->last_node = node;
    }
    if (distinct == 1 && found->alone++ == 0) {
        found->example = objections->items;
        found->example_node = node;
    }
    return true;
}

static int compare_blockers(const void *first, const void *second) {
    const blocker *a = first;
    const blocker *b = second;
    if (a->alone != b->alone) {
        return a->alone > b->alone ? -1 : 1;
    }
    if (a->nodes != b->nodes) {
        return a->nodes > b->nodes ? -1 : 1;
    }
    return (a->order > b->order) - (a->order < b->order);
}

static bool take_census(karl_call *call, karl_cycle *cycle, census *count) {
    const karl_objections *by_node = karl_cycle_objections(call, cycle);
    for (karl_id node = 0; by_node && node < cycle->state->node_count; node++) {
        if (!count_node(count, &by_node[node], node)) {
            return false;
        }
    }
    if (count->all.count > 1) {
        qsort(count->all.items, count->all.count, sizeof(blocker), compare_blockers);
    }
    return by_node != NULL;
}

bool karl_emit_blockers(karl_whatif *ask, const karl_pod *pod) {
    karl_arena *arena = &ask->call->arena;
    const karl_cluster *cluster = ask->sim->cluster;
    census count = {arena, cluster, .name = karl_buffer_in(arena)};
    karl_buffer text = karl_buffer_in(arena);
    karl_str message = {0};
    if (pod && !(karl_pending_message(ask->sim, pod, KARL_NO_ID, &text, &message) &&
                 take_census(ask->call, ask->sim->cycle, &count))) {
        return false;
    }
    karl_sink_string_or_null(ask->sink, KARL_NAME_MESSAGE, message);
    karl_sink_open_list(ask->sink, KARL_NAME_BLOCKERS, count.all.count);
    KARL_EACH (const blocker, each, count.all) {
        karl_sink_open_map(ask->sink, KARL_NO_NAME, 9);
        karl_emit_objection_fields(&text, ask->sink, cluster, each->example);
        karl_emit_symbol(ask->sink, KARL_NAME_NODE, cluster,
                         cluster->nodes.items[each->example_node].name);
        karl_sink_integer(ask->sink, KARL_NAME_NODES, each->nodes);
        karl_sink_integer(ask->sink, KARL_NAME_ALONE, each->alone);
        karl_sink_close(ask->sink);
    }
    karl_sink_close(ask->sink);
    return !karl_state_exhausted(ask->sim->state);
}
