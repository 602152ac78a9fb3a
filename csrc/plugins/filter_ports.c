// NodePorts.
#include "sched/plugins.h"

bool karl_ports_clash(const karl_host_port *a, const karl_host_port *b) {
    return a->number == b->number && a->protocol == b->protocol &&
           (a->address == b->address || a->address == KARL_SYMBOL_ANY_ADDRESS ||
            b->address == KARL_SYMBOL_ANY_ADDRESS);
}

static void count(karl_fit *fit, const karl_host_port *wanted, const karl_host_port *taken,
                  karl_id node, int sign) {
    if (karl_ports_clash(wanted, taken)) {
        fit->port_clashes[node] += sign;
        karl_bits_put(fit->port_rejected, node, fit->port_clashes[node] > 0);
    }
}

static bool prepare(karl_fit *fit) {
    const karl_state *state = fit->state;
    if (fit->demand.ports.count == 0) {
        return true;
    }
    if (!(fit->port_rejected = karl_fit_add_check(fit, KARL_CHECK_PORTS, KARL_NO_ID)) ||
        !(fit->port_clashes = KARL_ZEROS(fit->arena, int32_t, state->node_count))) {
        return false;
    }
    KARL_EACH (const karl_host_port, wanted, fit->demand.ports) {
        KARL_EACH_POSTING(user, &state->port_users, wanted->number) {
            const karl_pod *pod = karl_state_pod(state, user->item);
            if (karl_state_runs(state, pod)) {
                count(fit, wanted,
                      &state->cluster->demands.items[pod->demand].ports.items[user->part],
                      pod->node, 1);
            }
        }
    }
    return true;
}

static void update(karl_fit *fit, karl_id id, int sign) {
    const karl_pod *pod = karl_state_pod(fit->state, id);
    KARL_EACH (const karl_host_port, wanted, fit->demand.ports) {
        KARL_EACH (const karl_host_port, taken,
                   fit->state->cluster->demands.items[pod->demand].ports) {
            count(fit, wanted, taken, pod->node, sign);
        }
    }
}

const karl_filter KARL_PORTS_FILTER = {prepare, update};
