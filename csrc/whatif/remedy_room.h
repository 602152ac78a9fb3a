// The trials of remedies that leave the pod's rules alone, and find it room. Each is for a remedy
// with that one change, and leaves it to karl_remedy_try() to roll the state back.
#ifndef KARL_WHATIF_REMEDY_ROOM_H
#define KARL_WHATIF_REMEDY_ROOM_H

#include "whatif/remedy_trial.h"

// The new node gets its DaemonSet pods first.
bool karl_try_new_node(karl_simulation *sim, karl_id pod, karl_remedy_trial *trial);

// Names the pods to move off the target. Each may be evicted, and then runs on another node.
bool karl_try_moves(karl_simulation *sim, karl_id pod, karl_remedy_trial *trial);

// Names the victims.
bool karl_try_priority(karl_simulation *sim, karl_id pod, karl_remedy_trial *trial);

#endif
