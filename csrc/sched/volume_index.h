// Finds the free volumes that suit a claim, and the nodes that reach them, without trying all.
//
// Volumes are given as indexes in the cluster's `objects`. A lack of memory shows in the state.
#ifndef KARL_SCHED_VOLUME_INDEX_H
#define KARL_SCHED_VOLUME_INDEX_H

#include "cluster/storage.h"
#include "sched/state.h"

// The volume that an unbound claim would take if nodes did not matter: the one that is kept for it,
// or else the smallest that suits it. Or KARL_NO_ID.
karl_id karl_best_volume(karl_state *state, const karl_claim_view *view);

// A volume or KARL_NO_ID, by node.
typedef KARL_ARRAY(const karl_id *) karl_volume_choices;

// The same for each node, among the volumes that it reaches and that the pod's other claims have
// not `taken` there.
void karl_choose_volumes(karl_state *state, const karl_claim_view *view,
                         const karl_volume_choices *taken, karl_id *by_node);

// For a volume that is about to be bound. Only a roll-back frees it again.
void karl_index_take_volume(karl_state *state, karl_id volume);

// The nodes that a CSIStorageCapacity is for.
karl_ids karl_nodes_with_capacity(karl_state *state, karl_id capacity);

// A volume of the class whose node affinity is no guess, or NULL.
const karl_volume *karl_example_volume(karl_state *state, karl_id class_name);

#endif
