// NodeResourcesFit: a node must have room for the pod's requests, and scores by how full it would
// be.
#include "cluster/demand.h"
#include "cluster/devices.h"
#include "cluster/notes.h"
#include "cluster/text.h"
#include "plugins/scored_resources.h"
#include "sched/remedy.h"
#include "sched/scaling.h"

#include <math.h>

typedef struct {
    const karl_usage *usage;
    double request;
    karl_bits rejected;
    bool may_be_device; // so a node that has none of it is left to DynamicResources
} need;

typedef struct {
    KARL_ARRAY(need) needs;
    karl_scored_resources scored;
} fit;

static const need *need_of(const karl_check *check) {
    return &((const fit *)check->slot->own)->needs.items[check->which];
}

static double free_on(const need *of, size_t node) {
    return of->usage->allocatable[node] - of->usage->requested[node];
}

static void add_reason(karl_buffer *out, const karl_check *check, karl_id node) {
    (void)node;
    karl_id resource = need_of(check)->usage->name;
    karl_buffer_add_text(out, resource == KARL_SYMBOL_PODS ? "Too many " : "Insufficient ");
    karl_buffer_add(out, karl_symbol_text(check->slot->state->cluster, resource));
}

// A VM's overhead makes sizes that are exact only in bytes, and too long to compare by eye.
static void add_amount(karl_buffer *out, karl_id resource, double amount) {
    static const double GI = 1 << 30;
    karl_amount_add_text(out, (karl_amount){resource, amount});
    if (resource == KARL_SYMBOL_MEMORY && amount > GI && fmod(amount, 1024) != 0 &&
        fmod(amount, 1000) != 0) {
        long long tenths = llround(amount / GI * 10);
        karl_buffer_printf(out, " (%lld.%lldGi)", tenths / 10, tenths % 10);
    }
}

static void object(karl_inquiry *ask, karl_id node) {
    const need *of = need_of(ask->check);
    karl_id resource = of->usage->name;
    if (resource == KARL_SYMBOL_PODS) {
        karl_object(ask, node, "the node runs %.0f of its %.0f pods", of->usage->requested[node],
                    of->usage->allocatable[node]);
        return;
    }
    karl_buffer text = karl_buffer_in(&ask->call->arena);
    add_amount(&text, resource, of->request);
    karl_buffer_printf(&text, " %s, and ", karl_say(ask, resource));
    add_amount(&text, resource, fmax(free_on(of, node), 0));
    karl_object(ask, node, "the pod requests %s is free", karl_buffer_text(&text));
}

static bool mend(karl_remedy *remedy, const karl_objection *objection) {
    const need *of = need_of(objection->check);
    double left = free_on(of, objection->node);
    return of->usage->name != KARL_SYMBOL_PODS && left > 0 &&
           karl_remedy_add(remedy,
                           (karl_amendment){KARL_REDUCE_REQUEST, of->usage->name, .amount = left});
}

static const karl_check_type SHORTAGE = {
    KARL_FILTER,     KARL_CAUSE_ROOM,          .add_reason = add_reason,
    .adds_up = true, .preemption_helps = true, .object = object,
    .mend = mend,
};

static bool is_short(const need *of, size_t node) {
    return (of->request > free_on(of, node)) &
           (!of->may_be_device | (of->usage->allocatable[node] > 0));
}

KARL_WIDE static uint64_t find_short(const need *of, size_t first, size_t count) {
    uint64_t chunk = 0;
    for (size_t bit = 0; bit < count; bit++) {
        chunk |= (uint64_t)is_short(of, first + bit) << bit;
    }
    return chunk;
}

static bool add_need(karl_slot *slot, karl_id resource, double request) {
    fit *own = slot->own;
    const karl_usage *usage = karl_state_usage(slot->state, resource);
    const karl_check *check = karl_add_check(slot, &SHORTAGE, own->needs.count);
    if (!usage || !check) {
        return false;
    }
    need added = {usage, request, check->rejected,
                  karl_resource_is_device(slot->state->cluster, resource)};
    slot->notes |= added.may_be_device ? KARL_NOTE_DEVICE_CLAIMS : 0;
    size_t count = slot->state->node_count;
    for (size_t first = 0; first < count; first += 64) {
        if (request > usage->least_free[first / 64]) {
            added.rejected[first / 64] =
                find_short(&added, first, count - first < 64 ? count - first : 64);
        }
    }
    return KARL_APPEND(slot->arena, &own->needs, added);
}

static bool is_ignored(const karl_slot *slot, karl_id resource) {
    const karl_cluster *cluster = slot->state->cluster;
    karl_str group = karl_symbol_text(cluster, resource);
    return karl_resource_is_extended(group) && karl_str_cut(&group, '/').data &&
           (karl_ids_have(&slot->settings->ignored_resources, resource) ||
            karl_ids_have(&slot->settings->ignored_groups, karl_find_symbol(cluster, group)));
}

static bool prepare(karl_slot *slot) {
    fit *own = slot->own = KARL_ZEROS(slot->arena, fit, 1);
    bool is_added =
        own && add_need(slot, KARL_SYMBOL_PODS, 1) &&
        karl_list_scored_resources(slot, &slot->settings->resource_weights, true, &own->scored);
    KARL_EACH (const karl_amount, request, slot->cycle->demand.requests) {
        is_added = is_added && (is_ignored(slot, request->name) ||
                                add_need(slot, request->name, request->amount));
    }
    return is_added;
}

static void update(karl_slot *slot, const karl_pod *pod, int sign) {
    (void)sign;
    KARL_EACH (const need, each, ((const fit *)slot->own)->needs) {
        karl_bits_put(each->rejected, pod->node, is_short(each, pod->node));
    }
}

// Dividing doubles truncates as dividing the integers would, up to 2^46 bytes on a node.
static inline int32_t free_share(double allocatable, double requested) {
    double free = allocatable - requested;
    return (int32_t)((free > 0 ? free : 0) * 100 / (allocatable > 1 ? allocatable : 1));
}

static int32_t score_node(const karl_slot *slot, size_t node) {
    karl_scoring_strategy strategy = slot->settings->strategy;
    int64_t sum = 0;
    int64_t weights = 0;
    KARL_EACH (const karl_scored_resource, resource, ((const fit *)slot->own)->scored) {
        double capacity = karl_scored_capacity(resource, node);
        double used = resource->requested[node] + resource->request;
        if (capacity <= 0) {
            continue;
        }
        int32_t score = strategy == KARL_LEAST_ALLOCATED ? free_share(capacity, used)
                        : strategy == KARL_MOST_ALLOCATED
                            ? (int32_t)(fmin(used, capacity) * 100 / capacity)
                            : karl_shape_score(&slot->settings->shape, used, capacity);
        sum += (int64_t)score * resource->weight;
        weights += score > 0 || strategy != KARL_REQUESTED_TO_CAPACITY ? resource->weight : 0;
    }
    // Only the last strategy rounds.
    return weights == 0
               ? 0
               : (int32_t)((2 * sum + (strategy == KARL_REQUESTED_TO_CAPACITY ? weights : 0)) /
                           (2 * weights));
}

// The same for the default profile, in a loop that compilers vectorise.
KARL_WIDE static void score_by_default(const karl_scored_resource *pair, size_t first, size_t count,
                                       int32_t *restrict scores) {
    karl_scored_resource cpu = pair[0];
    karl_scored_resource memory = pair[1];
    for (size_t i = 0, node = first; i < count; i++, node++) {
        int32_t sum = free_share(cpu.allocatable[node], cpu.requested[node] + cpu.request) +
                      free_share(memory.allocatable[node], memory.requested[node] + memory.request);
        scores[i] = ((cpu.allocatable[node] > 0) & (memory.allocatable[node] > 0)) ? sum >> 1 : sum;
    }
}

static bool score_requests(const karl_slot *slot, karl_id first, uint32_t count, int32_t *scores) {
    if (slot->settings->strategy == KARL_LEAST_ALLOCATED &&
        slot->settings->resource_weights.count == 0) {
        score_by_default(((const fit *)slot->own)->scored.items, first, count, scores);
        return true;
    }
    for (uint32_t i = 0; i < count; i++) {
        scores[i] = score_node(slot, first + i);
    }
    return true;
}

const karl_plugin KARL_NODE_RESOURCES_FIT = {"NodeResourcesFit", karl_has_same_requests, prepare,
                                             update, .score_requests = score_requests};
