// NodeName: a pod with a nodeName runs there or nowhere.
#include "sched/domains.h"
#include "sched/objections.h"

static void object(karl_inquiry *ask, karl_id node) {
    karl_object(ask, node, "the pod's nodeName is %s", karl_say(ask, ask->cycle->pod.wanted_node));
}

static const karl_check_type OTHER_NAME = {
    KARL_FILTER,
    KARL_CAUSE_OTHER,
    "node(s) didn't match the requested node name",
    .object = object,
};

static bool is_alike(const karl_slot *slot, const karl_pod *next) {
    return next->wanted_node == slot->cycle->pod.wanted_node;
}

static bool prepare(karl_slot *slot) {
    karl_id wanted = slot->cycle->pod.wanted_node;
    const karl_check *check =
        wanted == KARL_NO_ID ? NULL : karl_add_check(slot, &OTHER_NAME, KARL_NO_ID);
    if (check) {
        karl_reject_all_but(slot->state, wanted, check->rejected);
    }
    return !slot->arena->exhausted;
}

const karl_plugin KARL_NODE_NAME = {"NodeName", is_alike, .prepare = prepare};
