// Every reason why a node is rejected, with the rule, pod or taint that is in the way.
#ifndef KARL_SCHED_OBJECTIONS_H
#define KARL_SCHED_OBJECTIONS_H

#include "sched/cycle.h"

// It lasts until the cycle turns to another pod.
struct karl_objection {
    const karl_check *check;
    karl_id node;
    karl_str rule;           // in KARL; its data is NULL where no rule is to blame
    karl_id pod;             // the running pod that is in the way, or KARL_NO_ID
    const karl_taint *taint; // or NULL
    karl_str detail;         // a sentence
};

typedef KARL_ARRAY(karl_objection) karl_objections;

// A set of causes has the bit 1 << cause for each.
#define KARL_EVERY_CAUSE UINT32_MAX

// After filtering, all objections to some nodes, by node, in the call's arena. Or NULL.
karl_objections *karl_cycle_objections(karl_call *call, karl_cycle *cycle, const uint64_t *nodes);

// Those to one node as it is now, for some causes.
karl_objections *karl_cycle_objections_to(karl_call *call, karl_cycle *cycle, karl_id node,
                                          uint32_t causes);

// For plugins.

struct karl_inquiry {
    karl_call *call;
    karl_cycle *cycle;
    const karl_cluster *cluster;
    karl_id first, end;       // the nodes in question
    const uint64_t *nodes;    // and of those, only these; or NULL
    karl_objections *by_node; // from the first
    const karl_check *check;  // the one that is objecting
    karl_str rule;            // behind that
    karl_intern subjects;     // see karl_recall_objection()
    karl_objections made;     // by subject
};

// An objection under the present check, to be completed and made.
KARL_PRINTF(2) karl_objection karl_objection_of(const karl_inquiry *ask, const char *format, ...);
// Does nothing for a node that is not in question.
void karl_object_to(const karl_inquiry *ask, karl_id node, karl_objection objection);
// Both at once.
#define karl_object(ask, node, ...) karl_object_to(ask, node, karl_objection_of(ask, __VA_ARGS__))

// For the many nodes that get the same words, which are slow to make. Gives the place to keep the
// present check's objection about the subject; its `check` is NULL at first. Or NULL.
karl_objection *karl_recall_objection(karl_inquiry *ask, const void *subject, size_t size);

void karl_object_to_lack(karl_inquiry *ask, karl_id node, karl_id key);
// Names the first test that the node fails, if there is only one term to pass.
void karl_object_to_mismatch(karl_inquiry *ask, karl_id node, const karl_matcher *terms,
                             uint32_t count);

// Parts of a sentence, safe to print.
const char *karl_say(const karl_inquiry *ask, karl_id symbol);
const char *karl_say_pod(const karl_inquiry *ask, karl_id pod);
// "on this node", "in zone a", or "in example.com/row=3".
const char *karl_say_domain(const karl_inquiry *ask, karl_id key, karl_id node);
// The first of the rules, in KARL.
karl_str karl_say_rule(karl_call *call, const karl_rules *rules);

#endif
