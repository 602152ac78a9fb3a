// Binds and releases claims, as the scheduler, the volume controller and a provisioner do together.
#ifndef KARL_SCHED_VOLUMES_H
#define KARL_SCHED_VOLUMES_H

#include "cluster/storage.h"
#include "sched/state.h"

// To a volume that suits it, by its index in the cluster's `objects`.
void karl_bind_claim(karl_state *state, const karl_claim_view *view, karl_id volume);

// A new volume is reached by the nodes that agree on these labels with the one that it is made for.
typedef struct {
    karl_ids keys; // in the state's arena or the store
    bool is_guess;
} karl_volume_topology;

// For the claim's class. Its driver on the node tells, or else the class's other volumes, its
// allowed topologies or the name of its provisioner.
karl_volume_topology karl_topology_of_class(karl_state *state, const karl_claim_view *view,
                                            karl_id node);

// Makes a volume that the node can reach, and binds the claim to it.
void karl_provision(karl_state *state, const karl_claim_view *view, karl_id node);

// The scheduler sums no claims, but the driver soon reports what is left of a CSIStorageCapacity.
// False if too little was left, so that the volume may never be made.
bool karl_use_capacity(karl_state *state, karl_id capacity, double bytes);

// For a pod that leaves its node: its volumes are detached, and its ephemeral ones are made anew.
void karl_release_claims(karl_state *state, const karl_pod *pod);

#endif
