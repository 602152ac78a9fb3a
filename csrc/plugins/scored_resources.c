#include "plugins/scored_resources.h"

#include "cluster/demand.h"

bool karl_list_scored_resources(karl_slot *slot, const karl_amounts *weights, bool has_defaults,
                                karl_scored_resources *resources) {
    static const karl_amount DEFAULTS[] = {{KARL_SYMBOL_CPU, 1}, {KARL_SYMBOL_MEMORY, 1}};
    karl_state *state = slot->state;
    const karl_demand *demand = &slot->cycle->demand;
    const karl_amount *named = weights->count > 0 ? weights->items : DEFAULTS;
    for (size_t i = 0; i < (weights->count > 0 ? weights->count : KARL_COUNT(DEFAULTS)); i++) {
        karl_id name = named[i].name;
        const karl_usage *usage = karl_state_usage(state, name);
        if (!usage) {
            return false;
        }
        karl_scored_resource added = {usage->allocatable, usage->requested,
                                      karl_amount_of(&demand->requests, name),
                                      (int32_t)named[i].amount};
        bool is_basic = name == KARL_SYMBOL_CPU || name == KARL_SYMBOL_MEMORY;
        if (is_basic) {
            size_t index = name == KARL_SYMBOL_MEMORY;
            added.allocatable = state->usages.scorable[index];
            added.requested = has_defaults ? state->usages.scored[index] : added.requested;
            added.request = has_defaults ? demand->scored_incoming[index] : added.request;
        }
        (void)((is_basic || name == KARL_SYMBOL_EPHEMERAL_STORAGE || added.request > 0) &&
               KARL_APPEND(slot->arena, resources, added));
    }
    return !slot->arena->exhausted;
}

bool karl_has_same_requests(const karl_slot *slot, const karl_pod *next) {
    return karl_requests_are_equal(&slot->cycle->demand,
                                   karl_demand_of(slot->state->cluster, next));
}
