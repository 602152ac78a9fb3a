// NodeUnschedulable: a cordoned node takes only the pods that tolerate that.
#include "sched/remedy.h"

static void object(karl_inquiry *ask, karl_id node) {
    karl_object(ask, node, "the node is cordoned");
}

static bool mend(karl_remedy *remedy, const karl_objection *objection) {
    return karl_remedy_add(remedy, (karl_amendment){KARL_UNCORDON_NODE, .which = objection->node});
}

static const karl_check_type CORDONED = {
    KARL_FILTER, KARL_CAUSE_CORDON, "node(s) were unschedulable", .object = object, .mend = mend,
};

static bool prepare(karl_slot *slot) {
    const karl_state *state = slot->state;
    karl_taint cordon = {KARL_SYMBOL_CORDON, KARL_SYMBOL_EMPTY, KARL_NAME_NO_SCHEDULE};
    if (state->tainted_nodes.count == 0 || !karl_taint_repels(slot->cycle->rules, &cordon)) {
        return true;
    }
    const karl_check *check = karl_add_check(slot, &CORDONED, KARL_NO_ID);
    if (!check) {
        return false;
    }
    KARL_EACH (const karl_id, node, state->tainted_nodes) {
        karl_bits_put(check->rejected, *node, state->cluster->nodes.items[*node].is_cordoned);
    }
    return true;
}

const karl_plugin KARL_NODE_UNSCHEDULABLE = {"NodeUnschedulable", karl_has_same_rules,
                                             .prepare = prepare};
