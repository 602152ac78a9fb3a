// NodeUnschedulable.
#include "sched/plugins.h"

static bool prepare(karl_fit *fit) {
    const karl_state *state = fit->state;
    karl_taint cordon = {KARL_SYMBOL_CORDON, KARL_SYMBOL_EMPTY, KARL_NAME_NO_SCHEDULE};
    if (state->marked_nodes.count == 0 || !karl_taint_repels(fit->rules, &cordon)) {
        return true;
    }
    karl_bits rejected = karl_fit_add_check(fit, KARL_CHECK_CORDON, KARL_NO_ID);
    if (!rejected) {
        return false;
    }
    KARL_EACH (const karl_id, node, state->marked_nodes) {
        karl_bits_put(rejected, *node, state->cluster->nodes.items[*node].is_cordoned);
    }
    return true;
}

const karl_filter KARL_CORDON_FILTER = {prepare, NULL};
