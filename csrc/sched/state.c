#include "sched/state.h"

#include "cluster/demand.h"
#include "sched/fit.h"

#include <math.h>

static double request_of(const karl_demand *demand, karl_id resource) {
    return resource == KARL_SYMBOL_PODS ? 1 : karl_amount_of(&demand->requests, resource);
}

static void take(karl_stock *stock, karl_id node, double amount) {
    stock->requested[node] += amount;
    double free = stock->allocatable[node] - stock->requested[node];
    double *least = &stock->least_free[node / 64];
    *least = free < *least ? free : *least;
}

static karl_stock *add_empty_stock(karl_state *state, karl_id resource) {
    karl_stock made = {resource, KARL_NEW(state->arena, double, state->node_count),
                       KARL_ZEROS(state->arena, double, state->node_count),
                       KARL_NEW(state->arena, double, state->words)};
    karl_stock *stock = karl_array_copy(state->arena, &made, sizeof made);
    if (state->arena->exhausted || !KARL_APPEND(state->arena, &state->stocks, stock)) {
        return NULL;
    }
    for (size_t word = 0; word < state->words; word++) {
        stock->least_free[word] = INFINITY;
    }
    for (karl_id i = 0; i < state->node_count; i++) {
        const karl_node *node = &state->cluster->nodes.items[i];
        stock->allocatable[i] = node->has_unknown_capacity
                                    ? (double)INFINITY
                                    : karl_amount_of(&node->allocatable, resource);
        take(stock, i, 0);
    }
    return stock;
}

const karl_stock *karl_state_stock(karl_state *state, karl_id resource) {
    for (uint32_t i = 0; i < state->stocks.count; i++) {
        if (state->stocks.items[i]->name == resource) {
            return state->stocks.items[i];
        }
    }
    karl_stock *stock = add_empty_stock(state, resource);
    KARL_EACH (const karl_pod, pod, state->cluster->pods) {
        if (stock && pod->node != KARL_NO_ID) {
            take(stock, pod->node,
                 request_of(&state->cluster->demands.items[pod->demand], resource));
        }
    }
    return stock;
}

static void charge(karl_state *state, const karl_pod *pod, int sign) {
    const karl_demand *demand = &state->cluster->demands.items[pod->demand];
    for (uint32_t i = 0; i < state->stocks.count; i++) {
        karl_stock *stock = state->stocks.items[i];
        take(stock, pod->node, sign * request_of(demand, stock->name));
    }
    for (size_t i = 0; i < KARL_COUNT(state->scored); i++) {
        state->scored[i][pod->node] += sign * demand->scored[i];
    }
}

static bool start_nodes(karl_state *state) {
    state->present = KARL_ZEROS(state->arena, uint64_t, state->words);
    for (size_t i = 0; i < KARL_COUNT(state->scored); i++) {
        state->scored[i] = KARL_ZEROS(state->arena, double, state->node_count);
        state->scorable[i] = KARL_NEW(state->arena, double, state->node_count);
    }
    if (!add_empty_stock(state, KARL_SYMBOL_PODS) || !add_empty_stock(state, KARL_SYMBOL_CPU) ||
        !add_empty_stock(state, KARL_SYMBOL_MEMORY)) {
        return false;
    }
    for (karl_id i = 0; i < state->node_count; i++) {
        const karl_node *node = &state->cluster->nodes.items[i];
        karl_bits_put(state->present, i, true);
        state->scorable[0][i] = karl_amount_of(&node->allocatable, KARL_SYMBOL_CPU);
        state->scorable[1][i] = karl_amount_of(&node->allocatable, KARL_SYMBOL_MEMORY);
        if (node->is_cordoned || node->taints.count > 0) {
            (void)KARL_APPEND(state->arena, &state->marked_nodes, i);
        }
    }
    return true;
}

karl_state *karl_state_new(karl_call *call, karl_cluster *cluster) {
    karl_arena *arena = karl_arena_child(&call->arena);
    karl_state *state = arena ? KARL_NEW(arena, karl_state, 1) : NULL;
    if (!state) {
        return NULL;
    }
    uint32_t count = cluster->nodes.count;
    *state = (karl_state){cluster, arena, count, karl_bits_words(count), .present_count = count};
    if (!start_nodes(state)) {
        return NULL;
    }
    karl_index_images(state);
    karl_index_catch_up(state);
    for (karl_id id = 0; id < cluster->pods.count; id++) {
        const karl_pod *pod = &cluster->pods.items[id];
        if (!pod->is_deleted) {
            karl_index_pod(state, id);
        }
        if (pod->node != KARL_NO_ID) {
            charge(state, pod, 1);
        }
    }
    state->fit = karl_fit_new(state);
    return state->fit && !karl_state_exhausted(state) ? state : NULL;
}

void karl_state_seed(karl_state *state, long long seed) {
    // Odd, and only ever changed by even steps, so never 0.
    state->random = (uint64_t)seed * 2 + 1;
}

bool karl_state_exhausted(const karl_state *state) {
    // The fit's arena serves the state's.
    return karl_cluster_exhausted(state->cluster) || state->arena->exhausted;
}

bool karl_state_add_pod(karl_call *call, karl_state *state, karl_str name, const karl_pod *pod,
                        karl_id *id) {
    karl_cluster *cluster = state->cluster;
    karl_id former = karl_intern_find(&cluster->pod_names, name);
    if (former != KARL_NO_ID) {
        // The indexes still list the former pod, so its id can't serve again. It keeps its slot in
        // the table of names, which no name matches any more.
        karl_state_remove_pod(state, former);
        cluster->pod_names.strings.items[former].size = 0;
    }
    if (!karl_cluster_put_pod(call, cluster, name, pod, id)) {
        return false;
    }
    karl_index_pod(state, *id);
    return !karl_state_exhausted(state);
}

static void count(karl_state *state, karl_id id, int sign) {
    const karl_pod *pod = karl_state_pod(state, id);
    state->change_count++;
    charge(state, pod, sign);
    if (karl_state_runs(state, pod)) {
        karl_fit_update(state->fit, id, sign);
    }
}

void karl_state_bind(karl_state *state, karl_id pod, karl_id node) {
    karl_pod *bound = &state->cluster->pods.items[pod];
    bound->node = node;
    bound->node_name = state->cluster->nodes.items[node].name;
    count(state, pod, 1);
}

void karl_state_unbind(karl_state *state, karl_id pod) {
    karl_pod *unbound = &state->cluster->pods.items[pod];
    if (unbound->node != KARL_NO_ID) {
        count(state, pod, -1);
    }
    unbound->node = unbound->node_name = KARL_NO_ID;
}

void karl_state_remove_pod(karl_state *state, karl_id pod) {
    karl_state_unbind(state, pod);
    karl_cluster_remove_pod(state->cluster, pod);
}

void karl_state_set_present(karl_state *state, karl_id node, bool is_present) {
    state->present_count -= karl_bits_has(state->present, node);
    state->present_count += is_present;
    karl_bits_put(state->present, node, is_present);
    state->change_count++;
    state->fit->is_current = false;
}

void karl_state_set_marks(karl_state *state, karl_id node, const karl_node *model) {
    karl_node *changed = &state->cluster->nodes.items[node];
    karl_ids *marked = &state->marked_nodes;
    bool was_marked = changed->is_cordoned || changed->taints.count > 0;
    bool is_marked = model->is_cordoned || model->taints.count > 0;
    changed->taints = model->taints;
    changed->is_cordoned = model->is_cordoned;
    if (is_marked && !was_marked) {
        (void)KARL_APPEND(state->arena, marked, node);
    }
    for (uint32_t i = was_marked && !is_marked ? marked->count : 0; i-- > 0;) {
        if (marked->items[i] == node) {
            marked->items[i] = marked->items[--marked->count];
            break;
        }
    }
    state->change_count++;
    state->fit->is_current = false;
}
