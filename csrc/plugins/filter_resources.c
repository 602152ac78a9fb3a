// NodeResourcesFit, as a filter.
#include "sched/plugins.h"

typedef struct karl_shortage {
    const karl_stock *stock;
    double request;
    karl_bits rejected;
} shortage;

static bool is_short(const shortage *of, size_t node) {
    return of->request > of->stock->allocatable[node] - of->stock->requested[node];
}

KARL_WIDE static uint64_t find_short(const shortage *of, size_t first, size_t count) {
    uint64_t word = 0;
    for (size_t bit = 0; bit < count; bit++) {
        word |= (uint64_t)is_short(of, first + bit) << bit;
    }
    return word;
}

static bool add_shortage(karl_fit *fit, karl_id resource, double request) {
    shortage added = {karl_state_stock(fit->state, resource), request,
                      karl_fit_add_check(fit, KARL_CHECK_RESOURCE, resource)};
    if (!added.stock || !added.rejected) {
        return false;
    }
    size_t count = fit->state->node_count;
    for (size_t first = 0; first < count; first += 64) {
        if (request > added.stock->least_free[first / 64]) {
            added.rejected[first / 64] =
                find_short(&added, first, count - first < 64 ? count - first : 64);
        }
    }
    return KARL_APPEND(fit->arena, &fit->shortages, added);
}

static bool prepare(karl_fit *fit) {
    bool is_added = add_shortage(fit, KARL_SYMBOL_PODS, 1);
    KARL_EACH (const karl_amount, request, fit->demand.requests) {
        is_added = is_added && add_shortage(fit, request->name, request->amount);
    }
    return is_added;
}

static void update(karl_fit *fit, karl_id pod, int sign) {
    (void)sign;
    karl_id node = karl_state_pod(fit->state, pod)->node;
    KARL_EACH (const shortage, each, fit->shortages) {
        karl_bits_put(each->rejected, node, is_short(each, node));
    }
}

const karl_filter KARL_RESOURCES_FILTER = {prepare, update};
