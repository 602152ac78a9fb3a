// NodePorts: no two pods on a node have the same host port.
#include "sched/index.h"
#include "sched/remedy.h"

static bool clash(const karl_host_port *a, const karl_host_port *b) {
    return a->number == b->number && a->protocol == b->protocol &&
           (a->address == b->address || a->address == KARL_SYMBOL_ANY_ADDRESS ||
            b->address == KARL_SYMBOL_ANY_ADDRESS);
}

typedef struct {
    const karl_slot *slot;
    karl_inquiry *ask;
    const karl_host_port *wanted;
} search;

// Visits a running pod once for each of its ports that clashes with one of the cycle's pod.
static void each_clash(search *found, karl_pod_visitor *visit) {
    const karl_state *state = found->slot->state;
    KARL_EACH (const karl_host_port, wanted, found->slot->cycle->demand.ports) {
        found->wanted = wanted;
        KARL_EACH_POSTING (user, &state->index.ports, wanted->number) {
            if (clash(wanted,
                      &karl_demand_at(state->cluster, user->item)->ports.items[user->part])) {
                karl_each_pod_with(state, KARL_BY_DEMAND, user->item, visit, found);
            }
        }
    }
}

static void blame(void *context, karl_id pod) {
    const search *found = context;
    karl_inquiry *ask = found->ask;
    karl_objection objection =
        karl_objection_of(ask, "%s has the host port %u/%s", karl_say_pod(ask, pod),
                          (unsigned)found->wanted->number, karl_say(ask, found->wanted->protocol));
    objection.pod = pod;
    karl_object_to(ask, karl_pod_at(ask->cluster, pod)->node, objection);
}

static void object_to_all(karl_inquiry *ask) {
    each_clash(&(search){ask->check->slot, .ask = ask}, blame);
}

static const karl_check_type TAKEN = {
    KARL_FILTER,
    KARL_CAUSE_ROOM,
    "node(s) didn't have free ports for the requested pod ports",
    .preemption_helps = true,
    .object_to_all = object_to_all,
    .mend = karl_mend_by_eviction,
};

// Its `own` counts the clashes by node.
static void count(const karl_slot *slot, karl_id node, int sign) {
    int32_t *clashes = slot->own;
    clashes[node] += sign;
    karl_bits_put(slot->checks.items[0]->rejected, node, clashes[node] > 0);
}

static void count_running(void *context, karl_id pod) {
    const search *found = context;
    count(found->slot, karl_state_pod(found->slot->state, pod)->node, 1);
}

static bool prepare(karl_slot *slot) {
    if (slot->cycle->demand.ports.count == 0) {
        return true;
    }
    if (!karl_add_check(slot, &TAKEN, KARL_NO_ID) ||
        !(slot->own = KARL_ZEROS(slot->arena, int32_t, slot->state->node_count))) {
        return false;
    }
    each_clash(&(search){.slot = slot}, count_running);
    return true;
}

static void update(karl_slot *slot, const karl_pod *pod, int sign) {
    KARL_EACH (const karl_host_port, wanted, slot->cycle->demand.ports) {
        KARL_EACH (const karl_host_port, taken, karl_demand_of(slot->state->cluster, pod)->ports) {
            if (clash(wanted, taken)) {
                count(slot, pod->node, sign);
            }
        }
    }
}

const karl_plugin KARL_NODE_PORTS = {"NodePorts", karl_has_same_demand, prepare, .update = update};
