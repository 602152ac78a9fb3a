// NodeResourcesBalancedAllocation: how evenly a node's resources would be used; or in later
// releases, how much the pod would improve that.
#include "plugins/scored_resources.h"

#include <math.h>

static inline double used_share(double allocatable, double requested) {
    double share = requested / (allocatable > 1 ? allocatable : 1);
    return share < 1 ? share : 1;
}

static inline int32_t balance_of_two(double first, double second) {
    return (int32_t)((1 - fabs((first - second) / 2)) * 100);
}

// No change gives 75.
static inline int32_t improvement(int32_t with_pod, int32_t without_pod) {
    return 50 + (50 + with_pod - without_pod) / 2;
}

// By the standard deviation of the shares in use.
static int32_t balance_of(const karl_scored_resources *resources, size_t node, bool has_pod,
                          double *shares) {
    uint32_t count = 0;
    double sum = 0;
    KARL_EACH (const karl_scored_resource, each, *resources) {
        if (karl_scored_capacity(each, node) > 0) {
            shares[count] = used_share(each->allocatable[node],
                                       each->requested[node] + (has_pod ? each->request : 0));
            sum += shares[count++];
        }
    }
    if (count <= 2) {
        return count == 2 ? balance_of_two(shares[0], shares[1]) : 100;
    }
    double squares = 0;
    for (uint32_t i = 0; i < count; i++) {
        squares += (shares[i] - sum / count) * (shares[i] - sum / count);
    }
    return (int32_t)((1 - sqrt(squares / count)) * 100);
}

// The same for the default profile, in a loop that compilers vectorise.
KARL_WIDE static void balance_by_default(const karl_scored_resource *pair, size_t first, size_t end,
                                         int32_t *restrict scores) {
    karl_scored_resource cpu = pair[0];
    karl_scored_resource memory = pair[1];
    for (size_t node = first; node < end; node++) {
        int32_t score = balance_of_two(
            used_share(cpu.allocatable[node], cpu.requested[node] + cpu.request),
            used_share(memory.allocatable[node], memory.requested[node] + memory.request));
        scores[node] = ((cpu.allocatable[node] > 0) & (memory.allocatable[node] > 0)) ? score : 100;
    }
}

// Where the default profile scores by change, the balance of each node without the pod. It serves
// every pod, so it is kept.
typedef struct {
    const karl_state *state;
    karl_scored_resource pair[2]; // without a request
    int32_t *by_node;
} baseline;

static void follow_pod(void *context, karl_id pod, int sign) {
    (void)sign;
    baseline *base = context;
    size_t node = karl_state_pod(base->state, pod)->node;
    if (node != KARL_NO_ID) {
        balance_by_default(base->pair, node, node + 1, base->by_node);
    }
}

static baseline *make_baseline(karl_state *state, const karl_scored_resource *pair) {
    baseline made = {state, {pair[0], pair[1]}, KARL_NEW(state->arena, int32_t, state->node_count)};
    made.pair[0].request = made.pair[1].request = 0;
    baseline *base = karl_array_copy(state->arena, &made, sizeof made);
    if (!base || !karl_state_observe(state, (karl_observer){follow_pod, NULL, base})) {
        return NULL;
    }
    balance_by_default(base->pair, 0, state->node_count, base->by_node);
    return base;
}

KARL_WIDE static void compare_with(const baseline *base, size_t first, size_t end,
                                   int32_t *restrict scores) {
    for (size_t node = first; node < end; node++) {
        scores[node] = improvement(scores[node], base->by_node[node]);
    }
}

typedef struct {
    karl_scored_resources resources;
    double *shares; // room for one node's
    bool by_change;
} balance;

static bool is_default(const karl_slot *slot) {
    return slot->settings->balanced_resources.count == 0;
}

static void score_nodes(const karl_slot *slot, size_t first, size_t end) {
    const balance *own = slot->own;
    if (is_default(slot)) {
        balance_by_default(own->resources.items, first, end, slot->node_scores);
        if (slot->lasting) {
            compare_with(slot->lasting, first, end, slot->node_scores);
        }
        return;
    }
    for (size_t node = first; node < end; node++) {
        int32_t score = balance_of(&own->resources, node, true, own->shares);
        slot->node_scores[node] =
            own->by_change
                ? improvement(score, balance_of(&own->resources, node, false, own->shares))
                : score;
    }
}

static bool prepare(karl_slot *slot) {
    const karl_cluster *cluster = slot->state->cluster;
    balance own = {.by_change = karl_cluster_has(cluster, KARL_BALANCE_BY_CHANGE)};
    if (!karl_list_scored_resources(slot, &slot->settings->balanced_resources, false,
                                    &own.resources)) {
        return false;
    }
    if (own.by_change && is_default(slot) && !slot->lasting &&
        !(slot->lasting = make_baseline(slot->state, own.resources.items))) {
        return false;
    }
    bool is_scored = !karl_cluster_has(cluster, KARL_BALANCE_SKIPS_BEST_EFFORT);
    KARL_EACH (const karl_scored_resource, each, own.resources) {
        is_scored = is_scored || each->request > 0;
    }
    own.shares = KARL_NEW(slot->arena, double, own.resources.count);
    slot->own = is_scored ? karl_array_copy(slot->arena, &own, sizeof own) : NULL;
    return !slot->arena->exhausted;
}

static karl_scoring score(karl_slot *slot) {
    if (slot->own && !slot->node_scores &&
        (slot->node_scores = KARL_NEW(slot->arena, int32_t, slot->state->node_count))) {
        score_nodes(slot, 0, slot->state->node_count);
    }
    return slot->node_scores ? KARL_SCORES_BY_NODE : KARL_SCORES_SKIPPED;
}

static void rescore(karl_slot *slot, karl_id node) {
    baseline *base = slot->lasting;
    if (base) { // the cycle hears of a change before follow_pod() does
        balance_by_default(base->pair, node, node + 1, base->by_node);
    }
    score_nodes(slot, node, node + 1);
}

const karl_plugin KARL_NODE_RESOURCES_BALANCED_ALLOCATION = {"NodeResourcesBalancedAllocation",
                                                             karl_has_same_requests, prepare,
                                                             .score = score, .rescore = rescore};
