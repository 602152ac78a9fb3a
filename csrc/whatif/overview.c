#include "whatif/overview.h"

#include "cluster/node_copy.h"
#include "cluster/notes.h"
#include "cluster/owners.h"
#include "whatif/report.h"

#include <stdlib.h>

enum { CPU, MEMORY, GPUS, PODS, RESOURCE_COUNT };

typedef struct {
    double of[RESOURCE_COUNT];
} load;

// Whole devices, shares of them and MIG slices all count as one.
static bool is_gpu(karl_str resource) {
    return karl_str_ends_with(resource, KARL_STR("/gpu")) ||
           karl_str_ends_with(resource, KARL_STR("/gpu.shared")) ||
           karl_str_starts_with(resource, KARL_STR("nvidia.com/mig-")) ||
           karl_str_equal(resource, KARL_STR("gpu.intel.com/i915")) ||
           karl_str_equal(resource, KARL_STR("gpu.intel.com/xe"));
}

static load load_of(const karl_cluster *cluster, const karl_amounts *amounts) {
    load sum = {0};
    KARL_EACH (const karl_amount, each, *amounts) {
        if (each->name == KARL_SYMBOL_CPU) {
            sum.of[CPU] = each->amount;
        } else if (each->name == KARL_SYMBOL_MEMORY) {
            sum.of[MEMORY] = each->amount;
        } else if (each->name == KARL_SYMBOL_PODS) {
            sum.of[PODS] = each->amount;
        } else if (is_gpu(karl_symbol_text(cluster, each->name))) {
            sum.of[GPUS] += each->amount;
        }
    }
    return sum;
}

// By node. NULL when memory ran out.
static load *sum_requests(karl_arena *arena, const karl_cluster *cluster, uint32_t *pending) {
    load *by_demand = KARL_NEW(arena, load, cluster->demands.count);
    load *by_node = KARL_ZEROS(arena, load, cluster->nodes.count);
    if (!by_demand || !by_node) {
        return NULL;
    }
    for (karl_id i = 0; i < cluster->demands.count; i++) {
        by_demand[i] = load_of(cluster, &karl_demand_at(cluster, i)->requests);
        by_demand[i].of[PODS] = 1;
    }
    for (karl_id at = 0; at < cluster->pods.count; at++) {
        const karl_pod *pod = karl_pod_at(cluster, at);
        if (pod->node == KARL_NO_ID) {
            *pending += !pod->is_deleted && pod->node_name == KARL_NO_ID;
            continue;
        }
        for (int i = 0; i < RESOURCE_COUNT; i++) {
            by_node[pod->node].of[i] += by_demand[pod->demand].of[i];
        }
    }
    return by_node;
}

static load *list_allocatable(karl_arena *arena, const karl_cluster *cluster) {
    load *by_node = KARL_ZEROS(arena, load, cluster->nodes.count);
    for (karl_id i = 0; by_node && i < cluster->nodes.count; i++) {
        if (!cluster->nodes.items[i].has_unknown_capacity) {
            by_node[i] = load_of(cluster, &cluster->nodes.items[i].allocatable);
        }
    }
    return by_node;
}

static void emit_amount(karl_sink *sink, double amount) {
    karl_sink_integer(sink, KARL_NO_NAME, amount < 0x1p63 ? (long long)amount : INT64_MAX);
}

static void emit_loads(karl_sink *sink, karl_name key, const load *loads, uint32_t count) {
    static const char *const NAMES[RESOURCE_COUNT] = {"cpu", "memory", "gpus", "pods"};
    karl_sink_open_map(sink, key, RESOURCE_COUNT);
    for (int resource = 0; resource < RESOURCE_COUNT; resource++) {
        karl_sink_key(sink, karl_str_of(NAMES[resource]));
        karl_sink_open_list(sink, KARL_NO_NAME, count);
        for (uint32_t i = 0; i < count; i++) {
            emit_amount(sink, loads[i].of[resource]);
        }
        karl_sink_close(sink);
    }
    karl_sink_close(sink);
}

// Rounded down, as by kubectl, so that only a full node has 100. It is -1 without any room.
static load *list_percents(karl_arena *arena, const load *requested, const load *allocatable,
                           uint32_t count) {
    load *by_node = KARL_NEW(arena, load, count);
    for (uint32_t node = 0; by_node && node < count; node++) {
        for (int i = 0; i < RESOURCE_COUNT; i++) {
            double room = allocatable[node].of[i];
            by_node[node].of[i] = room > 0 ? 100 * requested[node].of[i] / room : -1;
        }
    }
    return by_node;
}

static void emit_fullest(karl_sink *sink, const load *percents, uint32_t count) {
    karl_sink_key(sink, KARL_STR("fullest"));
    karl_sink_open_list(sink, KARL_NO_NAME, count);
    for (uint32_t node = 0; node < count; node++) {
        double most = -1;
        for (int i = 0; i < RESOURCE_COUNT; i++) {
            most = percents[node].of[i] > most ? percents[node].of[i] : most;
        }
        emit_amount(sink, most);
    }
    karl_sink_close(sink);
}

typedef struct {
    karl_id region, zone, pool;
} place;

// Few places serve many nodes, so each is written once.
static bool emit_places(karl_arena *arena, karl_sink *sink, const karl_cluster *cluster) {
    karl_intern known = {0};
    place *places = KARL_NEW(arena, place, cluster->nodes.count);
    karl_id *ids = KARL_NEW(arena, karl_id, cluster->nodes.count);
    for (karl_id i = 0; places && ids && i < cluster->nodes.count; i++) {
        const karl_node *node = &cluster->nodes.items[i];
        place *next = &places[known.strings.count];
        *next = (place){karl_label_value(&node->labels, KARL_SYMBOL_REGION),
                        karl_label_value(&node->labels, KARL_SYMBOL_ZONE),
                        karl_node_pool(cluster, node)};
        ids[i] = karl_intern_add(arena, &known, (karl_str){(const char *)next, sizeof *next});
    }
    if (!places || !ids || arena->exhausted) {
        return false;
    }
    karl_sink_key(sink, KARL_STR("places"));
    karl_sink_open_list(sink, KARL_NO_NAME, known.strings.count);
    for (karl_id i = 0; i < known.strings.count; i++) {
        karl_sink_open_map(sink, KARL_NO_NAME, 3);
        karl_emit_symbol(sink, KARL_NAME_REGION, cluster, places[i].region);
        karl_emit_symbol(sink, KARL_NAME_ZONE, cluster, places[i].zone);
        karl_emit_symbol(sink, KARL_NAME_POOL, cluster, places[i].pool);
        karl_sink_close(sink);
    }
    karl_sink_close(sink);
    karl_sink_key(sink, KARL_STR("place_ids"));
    karl_sink_open_list(sink, KARL_NO_NAME, cluster->nodes.count);
    for (karl_id i = 0; i < cluster->nodes.count; i++) {
        karl_sink_integer(sink, KARL_NO_NAME, ids[i]);
    }
    karl_sink_close(sink);
    return true;
}

static void emit_names(karl_sink *sink, const karl_cluster *cluster) {
    karl_sink_open_list(sink, KARL_NAME_NODES, cluster->nodes.count);
    KARL_EACH (const karl_node, node, cluster->nodes) {
        karl_emit_symbol(sink, KARL_NO_NAME, cluster, node->name);
    }
    karl_sink_close(sink);
}

// The taint that comes with a cordon is left out.
static void emit_cordons_and_taints(karl_arena *arena, karl_sink *sink,
                                    const karl_cluster *cluster) {
    karl_sink_open_list(sink, KARL_NAME_CORDONED, cluster->nodes.count);
    KARL_EACH (const karl_node, node, cluster->nodes) {
        karl_sink_boolean(sink, KARL_NO_NAME, node->is_cordoned);
    }
    karl_sink_close(sink);
    karl_buffer text = karl_buffer_in(arena);
    karl_sink_open_list(sink, KARL_NAME_TAINTS, cluster->nodes.count);
    KARL_EACH (const karl_node, node, cluster->nodes) {
        text.size = 0;
        KARL_EACH (const karl_taint, taint, node->taints) {
            if (!node->is_cordoned || taint->key != KARL_SYMBOL_CORDON) {
                karl_buffer_add(&text, text.size > 0 ? KARL_STR(", ") : KARL_STR(""));
                karl_taint_add_text(&text, cluster, taint);
            }
        }
        karl_sink_string(sink, KARL_NO_NAME, karl_buffer_str(&text));
    }
    karl_sink_close(sink);
}

typedef struct {
    karl_id node, value;
} member;

typedef KARL_ARRAY(member) members;

static int compare_members(const void *first, const void *second) {
    const member *a = first;
    const member *b = second;
    return a->node != b->node ? karl_compare_ids(&a->node, &b->node)
                              : karl_compare_ids(&a->value, &b->value);
}

// The pods that have a value for the key, in order; those on no node come last.
static bool list_members(karl_call *call, const karl_cluster *cluster, karl_str key,
                         members *found) {
    bool by_workload = karl_str_equal(key, KARL_STR("@workload"));
    bool by_namespace = karl_str_equal(key, KARL_STR("@namespace"));
    bool is_known = by_workload || by_namespace;
    karl_id label = karl_find_symbol(cluster, key);
    for (karl_id at = 0; at < cluster->pods.count; at++) {
        const karl_pod *pod = karl_pod_at(cluster, at);
        if (pod->is_deleted) {
            continue;
        }
        karl_identity identity = karl_identity_at(cluster, pod->identity);
        member added = {pod->node, by_workload    ? pod->workload
                                   : by_namespace ? identity.namespace_name
                                                  : karl_label_value(&identity.labels, label)};
        is_known |= added.value != KARL_NO_ID;
        if (added.value != KARL_NO_ID && !karl_pod_is_daemon(cluster, pod) &&
            !KARL_APPEND(&call->arena, found, added)) {
            return false;
        }
    }
    if (found->count > 0) {
        qsort(found->items, found->count, sizeof(member), compare_members);
    }
    return is_known ||
           karl_fail(call, KARL_NOT_FOUND, NULL,
                     "no pod has the label %s; " KARL_ARGUMENT(
                         "color_by") " takes the key of a label, @workload or @namespace",
                     karl_quote(call, key));
}

static void emit_groups(karl_sink *sink, const karl_cluster *cluster, const members *sorted) {
    karl_sink_key(sink, KARL_STR("groups"));
    karl_sink_open_list(sink, KARL_NO_NAME, cluster->nodes.count);
    uint32_t next = 0;
    for (karl_id node = 0; node < cluster->nodes.count; node++) {
        karl_sink_open_map(sink, KARL_NO_NAME, 0);
        while (next < sorted->count && sorted->items[next].node == node) {
            const member *first = &sorted->items[next];
            uint32_t count = 0;
            for (; next < sorted->count && compare_members(first, first + count) == 0; next++) {
                count++;
            }
            karl_sink_key(sink, karl_symbol_text(cluster, first->value));
            karl_sink_integer(sink, KARL_NO_NAME, count);
        }
        karl_sink_close(sink);
    }
    karl_sink_close(sink);
}

bool karl_emit_overview(karl_call *call, karl_sink *sink, const karl_cluster *cluster,
                        karl_str key) {
    karl_arena *arena = &call->arena;
    uint32_t pending = 0;
    const load *requested = sum_requests(arena, cluster, &pending);
    const load *allocatable = list_allocatable(arena, cluster);
    members grouped = {0};
    if (!requested || !allocatable || (key.data && !list_members(call, cluster, key, &grouped))) {
        return false;
    }
    const load *percents = list_percents(arena, requested, allocatable, cluster->nodes.count);
    if (!percents || !emit_places(arena, sink, cluster)) {
        return false;
    }
    karl_sink_integer(sink, KARL_NAME_PODS, cluster->pod_count);
    karl_sink_integer(sink, KARL_NAME_PENDING, pending);
    emit_names(sink, cluster);
    karl_sink_key(sink, KARL_STR("percents"));
    emit_loads(sink, KARL_NO_NAME, percents, cluster->nodes.count);
    emit_fullest(sink, percents, cluster->nodes.count);
    emit_cordons_and_taints(arena, sink, cluster);
    emit_loads(sink, KARL_NAME_REQUESTED, requested, cluster->nodes.count);
    emit_loads(sink, KARL_NAME_ALLOCATABLE, allocatable, cluster->nodes.count);
    if (key.data) {
        emit_groups(sink, cluster, &grouped);
    }
    karl_emit_notes(arena, cluster, 0, 0, sink);
    return !arena->exhausted;
}
