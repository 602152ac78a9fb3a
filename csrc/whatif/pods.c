#include "whatif/pods.h"

#include <stdlib.h>

bool karl_workload_pods(karl_arena *arena, const karl_cluster *cluster, const karl_pod *model,
                        karl_ids *pods) {
    for (karl_id id = 0; id < cluster->pods.count; id++) {
        const karl_pod *pod = &cluster->pods.items[id];
        if (!pod->is_deleted && !pod->is_terminating &&
            karl_pods_are_siblings(cluster, pod, model) && !KARL_APPEND(arena, pods, id)) {
            return false;
        }
    }
    return true;
}

typedef struct {
    uint64_t origin, needs;
    karl_id pod;
} likeness;

static int compare_likeness(const void *first, const void *second) {
    const likeness *a = first;
    const likeness *b = second;
    if (a->origin != b->origin) {
        return a->origin < b->origin ? -1 : 1;
    }
    if (a->needs != b->needs) {
        return a->needs < b->needs ? -1 : 1;
    }
    return (a->pod > b->pod) - (a->pod < b->pod);
}

bool karl_pods_group(karl_state *state, karl_ids *pods) {
    karl_arena_mark mark = karl_arena_mark_here(state->arena);
    likeness *sorted = KARL_NEW(state->arena, likeness, pods->count);
    if (!sorted) {
        return false;
    }
    for (uint32_t i = 0; i < pods->count; i++) {
        const karl_pod *pod = karl_state_pod(state, pods->items[i]);
        sorted[i] = (likeness){(uint64_t)pod->workload << 32 | pod->owner,
                               (uint64_t)pod->rules << 32 | pod->demand, pods->items[i]};
    }
    qsort(sorted, pods->count, sizeof *sorted, compare_likeness);
    for (uint32_t i = 0; i < pods->count; i++) {
        pods->items[i] = sorted[i].pod;
    }
    karl_arena_rewind(state->arena, mark);
    return true;
}

static bool emit_domains(karl_whatif *ask, karl_name name, karl_id key, const uint32_t *by_node) {
    const karl_domains *domains = karl_state_domains(ask->state, key);
    if (!domains) {
        return false;
    }
    karl_sink_open_map(ask->sink, name, domains->count);
    for (karl_id domain = 0; domain < domains->count; domain++) {
        uint32_t count = 0;
        for (uint32_t i = domains->starts[domain]; i < domains->starts[domain + 1]; i++) {
            count += by_node[domains->members[i]];
        }
        karl_sink_key(ask->sink, karl_symbol_text(ask->state->cluster, domains->values[domain]));
        karl_sink_integer(ask->sink, KARL_NO_NAME, count);
    }
    karl_sink_close(ask->sink);
    return true;
}

bool karl_emit_spread(karl_whatif *ask, const karl_ids *pods) {
    const karl_cluster *cluster = ask->state->cluster;
    uint32_t *by_node = KARL_ZEROS(&ask->call->arena, uint32_t, cluster->nodes.count);
    if (!by_node) {
        return false;
    }
    KARL_EACH (const karl_id, pod, *pods) {
        if (cluster->pods.items[*pod].node != KARL_NO_ID) {
            by_node[cluster->pods.items[*pod].node]++;
        }
    }
    karl_sink_open_map(ask->sink, KARL_NAME_SPREAD, 4);
    karl_sink_open_map(ask->sink, KARL_NAME_NODES, 0);
    for (karl_id node = 0; node < cluster->nodes.count; node++) {
        if (by_node[node] > 0) {
            karl_sink_key(ask->sink, karl_symbol_text(cluster, cluster->nodes.items[node].name));
            karl_sink_integer(ask->sink, KARL_NO_NAME, by_node[node]);
        }
    }
    karl_sink_close(ask->sink);
    if (!emit_domains(ask, KARL_NAME_RACKS, KARL_SYMBOL_RACK, by_node) ||
        !emit_domains(ask, KARL_NAME_ZONES, KARL_SYMBOL_ZONE, by_node) ||
        !emit_domains(ask, KARL_NAME_REGIONS, KARL_SYMBOL_REGION, by_node)) {
        return false;
    }
    karl_sink_close(ask->sink);
    return true;
}
