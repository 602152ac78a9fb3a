// A remedy: changes that may let a Pending pod run. suggest.c finds them.
#ifndef KARL_WHATIF_REMEDY_H
#define KARL_WHATIF_REMEDY_H

#include "whatif/pods.h"

// From the mildest.
typedef enum {
    KARL_RAISE_SKEW,      // `which` is the index in `spreads`, and `amount` its new maxSkew
    KARL_TOLERATE_TAINT,  // see `taint`
    KARL_RELAX_SPREAD,    // the index in `spreads`
    KARL_RELAX_PEER,      // the index in `affinity_terms`
    KARL_RELAX_LABEL,     // the index in the node selector
    KARL_RELAX_NODE_TEST, // the index in the only required node term
    KARL_RELAX_NODES,     // all the required node terms
    KARL_UNCORDON_NODE,   // the node
    KARL_REDUCE_REQUEST,  // the resource, and `amount` its new request
    KARL_EVICT_POD,       // the pod, or KARL_NO_ID for all that are in the way
} karl_amendment_kind;

typedef struct {
    karl_amendment_kind kind;
    karl_id which;
    double amount;
    karl_taint taint;
} karl_amendment;

typedef KARL_ARRAY(karl_amendment) karl_amendments;

typedef struct {
    karl_amendments changes;
    karl_id target; // the node that it was made for
    bool recreates; // the workload's running pods take the new rules too
    // What a trial found.
    karl_id node; // KARL_NO_ID if the pod stays Pending
    uint32_t feasible_count;
} karl_remedy;

// Schedules the pod in a copy of the cluster that has the changes, and names the pods to evict.
bool karl_remedy_try(karl_whatif *ask, karl_id pod, karl_remedy *remedy);

// Makes all the changes to a copy of a placement. A lack of memory shows in the arena.
void karl_placement_amend(karl_arena *arena, const karl_cluster *cluster,
                          const karl_amendments *changes, karl_placement *placement);
// Writes a map with `action`, `remove`, `add` and `detail`.
bool karl_emit_amendment(karl_whatif *ask, const karl_amendment *change,
                         const karl_placement *placement);

#endif
