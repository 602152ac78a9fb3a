#include "whatif/blockers.h"

#include "sched/message.h"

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

// The node stands for `weight` nodes.
static bool count_node(census *count, const karl_objections *objections, karl_id node,
                       uint32_t weight) {
    uint32_t distinct = 0;
    blocker *found = NULL;
    KARL_EACH (const karl_objection, objection, *objections) {
        if (!(found = blocker_of(count, objection, node))) {
            return false;
        }
        distinct += found->last_node != node;
        found->nodes += found->last_node != node ? weight : 0;
        found->last_node = node;
    }
    if (distinct == 1 && found->alone == 0) {
        found->example = objections->items;
        found->example_node = node;
    }
    if (distinct == 1) {
        found->alone += weight;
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

// Nodes that the same checks reject have the same blockers, unless a check blames different things.
// Leaves in `nodes` the first of each class of such nodes, and all others.
static bool sample(karl_cycle *cycle, karl_bits nodes) {
    uint32_t chunks = cycle->state->chunks;
    karl_checks checks = karl_cycle_checks(cycle);
    karl_bits contested = cycle->spare[0];
    karl_bits plain = cycle->spare[1];
    karl_cycle_find_contested(cycle, contested);
    karl_bits_copy(plain, nodes, chunks);
    karl_bits_remove(plain, contested, chunks);
    for (uint32_t i = 0; i < checks.count; i++) {
        if (checks.items[i]->type->blame_varies || checks.items[i]->type->reason_varies) {
            karl_bits_remove(plain, checks.items[i]->rejected, chunks);
        }
    }
    if (!karl_classes_start(&cycle->classes, plain)) {
        return false;
    }
    for (uint32_t i = 0; i < checks.count; i++) {
        karl_classes_split(&cycle->classes, checks.items[i]->rejected);
    }
    for (uint32_t i = 0; i < cycle->classes.count; i++) {
        const uint64_t *members = cycle->classes.sets[i];
        karl_id first = karl_bits_next(members, members, chunks, 0);
        karl_bits_remove(nodes, members, chunks);
        if (first != KARL_NO_ID) {
            karl_bits_put(nodes, first, true);
        }
    }
    return true;
}

static uint32_t size_of_class(const karl_node_classes *classes, karl_id node) {
    for (uint32_t i = 0; i < classes->count; i++) {
        if (karl_bits_has(classes->sets[i], node)) {
            return karl_bits_count(classes->sets[i], classes->chunks);
        }
    }
    return 1;
}

static bool take_census(karl_call *call, karl_cycle *cycle, const uint64_t *ignored,
                        census *count) {
    uint32_t chunks = cycle->state->chunks;
    karl_bits nodes = karl_array_copy(&call->arena, cycle->state->present, chunks * sizeof *nodes);
    if (nodes && ignored) {
        karl_bits_remove(nodes, ignored, chunks);
    }
    const karl_objections *by_node =
        nodes && sample(cycle, nodes) ? karl_cycle_objections(call, cycle, nodes) : NULL;
    if (!by_node) {
        return false;
    }
    KARL_EACH_COMMON (node, nodes, nodes, chunks) {
        if (!count_node(count, &by_node[node], node, size_of_class(&cycle->classes, node))) {
            return false;
        }
    }
    if (count->all.count > 1) {
        qsort(count->all.items, count->all.count, sizeof(blocker), compare_blockers);
    }
    return true;
}

static karl_str copy_if_any(karl_arena *arena, karl_str text) {
    return text.data ? karl_arena_copy(arena, text) : text;
}

static karl_blocker put_in_words(karl_arena *keeper, census *count, const blocker *counted) {
    const karl_objection *objection = counted->example;
    karl_blocker worded = {
        .plugin = karl_str_of(objection->check->slot->plugin->name),
        .rule = copy_if_any(keeper, objection->rule),
        .detail = karl_arena_copy(keeper, objection->detail),
        .example = counted->example_node,
        .nodes = counted->nodes,
        .alone = counted->alone,
    };
    count->name.size = 0;
    karl_check_add_reason(&count->name, objection->check, objection->node);
    worded.reason = karl_arena_copy(keeper, karl_buffer_str(&count->name));
    if (objection->pod != KARL_NO_ID) {
        worded.pod = karl_arena_copy(keeper, karl_pod_full_name(count->cluster, objection->pod));
    }
    if (objection->taint) {
        count->name.size = 0;
        karl_taint_add_text(&count->name, count->cluster, objection->taint);
        worded.taint = karl_arena_copy(keeper, karl_buffer_str(&count->name));
    }
    return worded;
}

const karl_blockers *karl_find_blockers(karl_simulation *sim, const uint64_t *ignored) {
    karl_arena *scratch = &sim->call->arena;
    karl_arena *keeper = sim->state->arena;
    census count = {scratch, sim->cluster, .name = karl_buffer_in(scratch)};
    karl_blockers *found = KARL_NEW(keeper, karl_blockers, 1);
    if (!found || !take_census(sim->call, sim->cycle, ignored, &count) ||
        !(found->items = KARL_NEW(keeper, karl_blocker, count.all.count))) {
        return NULL;
    }
    found->count = count.all.count;
    for (uint32_t i = 0; i < found->count; i++) {
        found->items[i] = put_in_words(keeper, &count, &count.all.items[i]);
    }
    return scratch->exhausted || karl_state_exhausted(sim->state) ? NULL : found;
}

void karl_emit_blocker_list(karl_sink *sink, const karl_cluster *cluster,
                            const karl_blockers *blockers) {
    uint32_t count = blockers ? blockers->count : 0;
    karl_sink_open_list(sink, KARL_NAME_BLOCKERS, count);
    for (uint32_t i = 0; i < count; i++) {
        const karl_blocker *each = &blockers->items[i];
        karl_sink_open_map(sink, KARL_NO_NAME, 9);
        karl_sink_string(sink, KARL_NAME_PLUGIN, each->plugin);
        karl_sink_string(sink, KARL_NAME_REASON, each->reason);
        karl_sink_string_or_null(sink, KARL_NAME_RULE, each->rule);
        karl_sink_string_or_null(sink, KARL_NAME_POD, each->pod);
        karl_sink_string_or_null(sink, KARL_NAME_TAINT, each->taint);
        karl_sink_string(sink, KARL_NAME_DETAIL, each->detail);
        karl_emit_symbol(sink, KARL_NAME_NODE, cluster, cluster->nodes.items[each->example].name);
        karl_sink_integer(sink, KARL_NAME_NODES, each->nodes);
        karl_sink_integer(sink, KARL_NAME_ALONE, each->alone);
        karl_sink_close(sink);
    }
    karl_sink_close(sink);
}

bool karl_emit_blockers(karl_whatif *ask, const karl_pod *pod) {
    karl_buffer text = karl_buffer_in(&ask->call->arena);
    karl_str message = {0};
    const karl_blockers *blockers = NULL;
    if (pod && !(karl_pending_message(ask->sim, pod, KARL_NO_ID, &text, &message) &&
                 (blockers = karl_find_blockers(ask->sim, NULL)))) {
        return false;
    }
    karl_sink_string_or_null(ask->sink, KARL_NAME_MESSAGE, message);
    karl_emit_blocker_list(ask->sink, ask->sim->cluster, blockers);
    return !karl_state_exhausted(ask->sim->state);
}
