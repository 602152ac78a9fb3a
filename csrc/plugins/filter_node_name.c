// NodeName.
#include "sched/plugins.h"

static bool prepare(karl_fit *fit) {
    if (fit->pod.wanted_node == KARL_NO_ID) {
        return true;
    }
    karl_bits rejected = karl_fit_add_check(fit, KARL_CHECK_NODE_NAME, KARL_NO_ID);
    if (!rejected) {
        return false;
    }
    karl_id node = karl_directory_find(&fit->state->cluster->node_directory, fit->pod.wanted_node);
    karl_bits_fill(rejected, true, fit->state->words);
    if (node != KARL_NO_ID) {
        karl_bits_put(rejected, node, false);
    }
    return true;
}

const karl_filter KARL_NODE_NAME_FILTER = {prepare, NULL};
