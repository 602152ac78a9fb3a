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
    const uint64_t *cordoned = state->taints.cordoned;
    karl_taint cordon = {KARL_SYMBOL_CORDON, KARL_SYMBOL_EMPTY, KARL_NAME_NO_SCHEDULE};
    if (karl_bits_next(cordoned, cordoned, state->chunks, 0) == KARL_NO_ID ||
        !karl_taint_repels(slot->cycle->rules, &cordon)) {
        return true;
    }
    const karl_check *check = karl_add_check(slot, &CORDONED, KARL_NO_ID);
    if (!check) {
        return false;
    }
    karl_bits_copy(check->rejected, cordoned, state->chunks);
    return true;
}

const karl_plugin KARL_NODE_UNSCHEDULABLE = {"NodeUnschedulable", karl_has_same_rules,
                                             .prepare = prepare};
