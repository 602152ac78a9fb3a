// A remedy: changes that may let a Pending pod run on one node. Each check proposes its own.
#ifndef KARL_SCHED_REMEDY_H
#define KARL_SCHED_REMEDY_H

#include "sched/objections.h"

// From the mildest.
typedef enum {
    KARL_RAISE_SKEW,      // `which` is the index in `spreads`, and `amount` its new maxSkew
    KARL_TOLERATE_TAINT,  // see `taint`
    KARL_RELAX_SPREAD,    // the index in `spreads`
    KARL_RELAX_POD_TERM,  // the index in `affinity_terms`
    KARL_RELAX_LABEL,     // the index in the node selector
    KARL_RELAX_NODE_TEST, // the index in the only required node term
    KARL_RELAX_NODES,     // all the required node terms
    KARL_UNCORDON_NODE,   // the node
    KARL_REDUCE_REQUEST,  // the resource, and `amount` its new request
    KARL_EVICT_POD,       // the pod
} karl_amendment_kind;

typedef struct {
    karl_amendment_kind kind;
    karl_id which;
    double amount;
    karl_taint taint;
} karl_amendment;

typedef KARL_ARRAY(karl_amendment) karl_amendments;

struct karl_remedy {
    karl_arena *arena;
    karl_id target;                    // the node that it is for
    const karl_objections *objections; // to that node, while it is being made
    bool keeps_rules_hard;             // where they can be loosened instead

    karl_amendments changes;
    bool evicts;    // all the pods that are still in the way after the changes
    bool recreates; // the workload's running pods take the new rules too
};

// Changes are of a kind if they differ only in how much, or in the node or pod.
karl_amendment karl_amendment_kind_of(karl_amendment change);
bool karl_remedy_has_kind(const karl_remedy *remedy, karl_amendment change);

// Adds the change, unless there is one of its kind. False if there are too many.
bool karl_remedy_add(karl_remedy *remedy, karl_amendment change);

// A check's `mend`, where the objection's pod has to go.
bool karl_mend_by_eviction(karl_remedy *remedy, const karl_objection *objection);

// Asks each check that objects to the target. False if one has no remedy.
bool karl_remedy_make(karl_remedy *remedy);

#endif
