// A remedy: changes that may let a Pending pod run on one node. Each check proposes its own.
#ifndef KARL_SCHED_REMEDY_H
#define KARL_SCHED_REMEDY_H

#include "sched/objections.h"

// From the mildest.
typedef enum {
    KARL_RAISE_SKEW,      // `which` is the index in `spreads`, and `amount` its new maxSkew
    KARL_TOLERATE_TAINT,  // see `taint`
    KARL_ADD_NODE,        // the node that it is a copy of
    KARL_MOVE_POD,        // the pod; see `to`
    KARL_RELAX_SPREAD,    // the index in `spreads`
    KARL_RELAX_POD_TERM,  // the index in `affinity_terms`
    KARL_RELAX_LABEL,     // the index in the node selector
    KARL_RELAX_NODE_TEST, // the index in the only required node term
    KARL_RELAX_NODES,     // all the required node terms
    KARL_UNCORDON_NODE,   // the node
    KARL_REDUCE_REQUEST,  // the resource, and `amount` its new request
    KARL_EVICT_POD,       // the pod
    KARL_RAISE_PRIORITY,  // the class's name, and `amount` its value; see `victims`
} karl_amendment_kind;

typedef struct {
    karl_amendment_kind kind;
    karl_id which;
    double amount;
    karl_taint taint;
    bool is_reserved; // the taint is on a node of the control plane
    karl_id to;       // the node that the pod then gets
    karl_ids victims;
} karl_amendment;

typedef enum {
    KARL_HARMLESS,
    KARL_HAS_A_COST, // a node's price, or a restart
    KARL_GIVES_UP,   // something that was asked for
    KARL_STOPS_PODS,
} karl_harm;

karl_harm karl_amendment_harm(const karl_amendment *change);

typedef KARL_ARRAY(karl_amendment) karl_amendments;

struct karl_remedy {
    karl_arena *arena;
    karl_id target;                    // the node that it is for
    const karl_objections *objections; // to that node, while it is being made
    bool keeps_rules_hard;             // where they can be loosened instead
    uint32_t rank;                     // among remedies that are otherwise as good

    karl_amendments changes;
    bool evicts;    // all the pods that are still in the way after the changes
    bool recreates; // the workload's running pods take the new rules too
};

// Changes are of a kind if they differ only in how much, or in the node or pod.
karl_amendment karl_amendment_kind_of(karl_amendment change);
bool karl_remedy_has_kind(const karl_remedy *remedy, karl_amendment change);

// Whether it leaves the pod's rules alone: a new node, moves, or a priority. Those stand alone.
bool karl_remedy_finds_room(const karl_remedy *remedy);

// Adds the change, unless there is one of its kind. False if there are too many.
bool karl_remedy_add(karl_remedy *remedy, karl_amendment change);

// A check's `mend`, where the objection's pod has to go.
bool karl_mend_by_eviction(karl_remedy *remedy, const karl_objection *objection);

// Asks each check that objects to the target. False if one has no remedy, or the node is unwell or
// on its way out.
bool karl_remedy_make(karl_remedy *remedy);

#endif
