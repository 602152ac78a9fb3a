#include "sched/usage.h"

#include "cluster/demand.h"

#include <math.h>

static uint32_t count_chunks(const karl_usages *all) {
    return karl_bits_chunks(all->cluster->nodes.count);
}

static double request_of(const karl_demand *demand, karl_id resource) {
    return resource == KARL_SYMBOL_PODS ? 1 : karl_amount_of(&demand->requests, resource);
}

static void take(karl_usage *usage, karl_id node, double amount) {
    usage->requested[node] += amount;
    double free = usage->allocatable[node] - usage->requested[node];
    double *least = &usage->least_free[node / 64];
    *least = free < *least ? free : *least;
}

static karl_usage *add_empty_usage(karl_usages *all, karl_id resource) {
    karl_usage made = {resource, KARL_NEW(all->arena, double, all->cluster->nodes.count),
                       KARL_ZEROS(all->arena, double, all->cluster->nodes.count),
                       KARL_NEW(all->arena, double, count_chunks(all)), .last_demand = KARL_NO_ID};
    karl_usage *usage = karl_array_copy(all->arena, &made, sizeof made);
    if (all->arena->exhausted || !KARL_APPEND(all->arena, all, usage)) {
        return NULL;
    }
    for (size_t chunk = 0; chunk < count_chunks(all); chunk++) {
        usage->least_free[chunk] = INFINITY;
    }
    for (karl_id i = 0; i < all->cluster->nodes.count; i++) {
        const karl_node *node = &all->cluster->nodes.items[i];
        usage->allocatable[i] = node->has_unknown_capacity
                                    ? (double)INFINITY
                                    : karl_amount_of(&node->allocatable, resource);
    }
    return usage;
}

// Lowers `least_free` to what each node has left.
static void settle(const karl_usages *all, karl_usage *usage) {
    for (karl_id node = 0; node < all->cluster->nodes.count; node++) {
        take(usage, node, 0);
    }
}

const karl_usage *karl_usage_of(karl_usages *all, karl_id resource) {
    for (uint32_t i = 0; i < all->count; i++) {
        if (all->items[i]->name == resource) {
            return all->items[i];
        }
    }
    karl_usage *usage = add_empty_usage(all, resource);
    if (!usage) {
        return NULL;
    }
    for (karl_id at = 0; at < all->cluster->pods.count; at++) {
        const karl_pod *pod = karl_pod_at(all->cluster, at);
        if (pod->node != KARL_NO_ID) {
            usage->requested[pod->node] += request_of(karl_demand_of(all->cluster, pod), resource);
        }
    }
    settle(all, usage);
    return usage;
}

void karl_charge(karl_usages *all, const karl_pod *pod, int sign) {
    const karl_demand *demand = karl_demand_at(all->cluster, pod->demand);
    for (uint32_t i = 0; i < all->count; i++) {
        karl_usage *usage = all->items[i];
        if (usage->last_demand != pod->demand) {
            usage->last_demand = pod->demand;
            usage->last_request = request_of(demand, usage->name);
        }
        take(usage, pod->node, sign * usage->last_request);
    }
    for (size_t i = 0; i < KARL_COUNT(all->scored); i++) {
        all->scored[i][pod->node] += sign * demand->scored[i];
    }
}

void karl_charge_alike(karl_usages *all, karl_id first, karl_id end) {
    const karl_demand *demand = karl_demand_of(all->cluster, karl_pod_at(all->cluster, first));
    karl_usage **usages = all->items;
    double *totals[] = {usages[KARL_USAGE_PODS]->requested, usages[KARL_USAGE_CPU]->requested,
                        usages[KARL_USAGE_MEMORY]->requested, all->scored[0], all->scored[1]};
    double amounts[] = {1, request_of(demand, KARL_SYMBOL_CPU),
                        request_of(demand, KARL_SYMBOL_MEMORY), demand->scored[0],
                        demand->scored[1]};
    for (karl_id id = first; id < end; id++) {
        karl_id node = karl_pod_at(all->cluster, id)->node;
        for (size_t i = 0; node != KARL_NO_ID && i < KARL_COUNT(totals); i++) {
            totals[i][node] += amounts[i];
        }
    }
}

void karl_settle_usages(karl_usages *all) {
    for (uint32_t i = 0; i < all->count; i++) {
        settle(all, all->items[i]);
    }
}

void karl_start_usages(karl_usages *all) {
    static const karl_id SCORED[] = {KARL_SYMBOL_CPU, KARL_SYMBOL_MEMORY};
    add_empty_usage(all, KARL_SYMBOL_PODS);
    for (size_t i = 0; i < KARL_COUNT(SCORED); i++) {
        add_empty_usage(all, SCORED[i]);
        all->scored[i] = KARL_ZEROS(all->arena, double, all->cluster->nodes.count);
        all->scorable[i] = KARL_NEW(all->arena, double, all->cluster->nodes.count);
        for (karl_id node = 0; all->scorable[i] && node < all->cluster->nodes.count; node++) {
            all->scorable[i][node] =
                karl_amount_of(&all->cluster->nodes.items[node].allocatable, SCORED[i]);
        }
    }
}

static double *copy_numbers(const karl_usages *all, const double *numbers, size_t count) {
    return karl_array_copy(all->arena, numbers, count * sizeof *numbers);
}

void karl_fork_usages(karl_usages *all, const karl_usages *base) {
    karl_arena *arena = all->arena;
    for (uint32_t i = 0; i < base->count; i++) {
        karl_usage usage = *base->items[i];
        usage.requested = copy_numbers(all, usage.requested, all->cluster->nodes.count);
        usage.least_free = copy_numbers(all, usage.least_free, count_chunks(all));
        karl_usage *own = karl_array_copy(arena, &usage, sizeof usage);
        (void)KARL_APPEND(arena, all, own);
    }
    for (size_t i = 0; i < KARL_COUNT(all->scored); i++) {
        all->scored[i] = copy_numbers(all, base->scored[i], all->cluster->nodes.count);
        all->scorable[i] = base->scorable[i];
    }
}
