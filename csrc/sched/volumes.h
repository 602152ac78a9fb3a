// Binds claims, as the scheduler, the volume controller and a provisioner do together.
#ifndef KARL_SCHED_VOLUMES_H
#define KARL_SCHED_VOLUMES_H

#include "cluster/storage.h"
#include "sched/state.h"

// Adds the volumes that suit an unbound claim, as indexes in the cluster's `objects`, in the order
// in which they are taken. One that is kept for the claim is the only one.
bool karl_find_volumes(karl_state *state, karl_arena *arena, const karl_claim_view *view,
                       karl_ids *volumes);

// To one of those.
void karl_bind_claim(karl_state *state, const karl_claim_view *view, karl_id volume);

// The node labels that tell where the volumes of the claim's class can be reached, in the state's
// arena or the store.
karl_ids karl_provisioning_keys(karl_state *state, const karl_claim_view *view, karl_id node);

// Makes a volume that the node can reach, and binds the claim to it.
void karl_provision(karl_state *state, const karl_claim_view *view, karl_id node);

#endif
