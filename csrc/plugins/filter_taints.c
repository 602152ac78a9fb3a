// TaintToleration, as a filter.
#include "sched/plugins.h"

bool karl_taint_repels(const karl_pod_rules *rules, const karl_taint *taint) {
    return taint->effect != KARL_NAME_PREFER_NO_SCHEDULE &&
           karl_find_toleration(rules, taint) == KARL_NO_ID;
}

static bool prepare(karl_fit *fit) {
    const karl_state *state = fit->state;
    if (!(fit->tainted = karl_fit_add_check(fit, KARL_CHECK_TAINTS, KARL_NO_ID))) {
        return false;
    }
    KARL_EACH (const karl_id, node, state->marked_nodes) {
        KARL_EACH (const karl_taint, taint, state->cluster->nodes.items[*node].taints) {
            if (karl_taint_repels(fit->rules, taint)) {
                karl_bits_put(fit->tainted, *node, true);
            }
        }
    }
    return true;
}

const karl_filter KARL_TAINTS_FILTER = {prepare, NULL};
