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

// The same for the default profile, without a branch, so that compilers vectorise a loop of it.
static KARL_INLINE int32_t balance_of_pair(karl_scored_resource cpu, karl_scored_resource memory,
                                           size_t node) {
    int32_t score = balance_of_two(
        used_share(cpu.allocatable[node], cpu.requested[node] + cpu.request),
        used_share(memory.allocatable[node], memory.requested[node] + memory.request));
    return ((cpu.allocatable[node] > 0) & (memory.allocatable[node] > 0)) ? score : 100;
}

KARL_WIDE static void balance_by_default(const karl_scored_resource *pair, size_t first,
                                         size_t count, int32_t *restrict scores) {
    karl_scored_resource cpu = pair[0];
    karl_scored_resource memory = pair[1];
    for (size_t i = 0; i < count; i++) {
        scores[i] = balance_of_pair(cpu, memory, first + i);
    }
}

// Where the default profile scores by change, the balance of each node without the pod. It serves
// every pod, so it is kept.
typedef struct {
    const karl_state *state;
    karl_scored_resource pair[2]; // without a request
    int32_t *by_node;
} balances;

static void follow_pod(void *context, karl_id pod, int sign) {
    (void)sign;
    balances *before = context;
    size_t node = karl_state_pod(before->state, pod)->node;
    before->by_node[node] = balance_of_pair(before->pair[0], before->pair[1], node);
}

static balances *keep_balances(karl_state *state, const karl_scored_resource *pair) {
    balances made = {state, {pair[0], pair[1]}, KARL_NEW(state->arena, int32_t, state->node_count)};
    made.pair[0].request = made.pair[1].request = 0;
    balances *before = karl_array_copy(state->arena, &made, sizeof made);
    if (!before || !karl_state_observe(state, (karl_observer){follow_pod, NULL, before, true})) {
        return NULL;
    }
    balance_by_default(before->pair, 0, state->node_count, before->by_node);
    return before;
}

KARL_WIDE static void compare_with(const int32_t *before, size_t count, int32_t *restrict scores) {
    for (size_t i = 0; i < count; i++) {
        scores[i] = improvement(scores[i], before[i]);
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

static bool score_requests(const karl_slot *slot, karl_id first, uint32_t count, int32_t *scores) {
    const balance *own = slot->own;
    if (own && is_default(slot)) {
        balance_by_default(own->resources.items, first, count, scores);
        if (own->by_change) {
            compare_with(((const balances *)slot->lasting)->by_node + first, count, scores);
        }
        return true;
    }
    for (uint32_t i = 0; own && i < count; i++) {
        int32_t score = balance_of(&own->resources, first + i, true, own->shares);
        scores[i] =
            own->by_change
                ? improvement(score, balance_of(&own->resources, first + i, false, own->shares))
                : score;
    }
    return own != NULL;
}

static bool prepare(karl_slot *slot) {
    const karl_cluster *cluster = slot->state->cluster;
    balance own = {.by_change = karl_cluster_has(cluster, KARL_BALANCE_BY_CHANGE)};
    if (!karl_list_scored_resources(slot, &slot->settings->balanced_resources, false,
                                    &own.resources)) {
        return false;
    }
    if (own.by_change && is_default(slot) && !slot->lasting &&
        !(slot->lasting = keep_balances(slot->state, own.resources.items))) {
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

const karl_plugin KARL_NODE_RESOURCES_BALANCED_ALLOCATION = {"NodeResourcesBalancedAllocation",
                                                             karl_has_same_requests, prepare,
                                                             .score_requests = score_requests};
