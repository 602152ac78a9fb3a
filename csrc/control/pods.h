// What happens to a pod around its scheduling: as it starts, and when it is deleted.
#ifndef KARL_CONTROL_PODS_H
#define KARL_CONTROL_PODS_H

#include "sched/state.h"

// Binds it, as the API server does.
void karl_start_pod(karl_state *state, karl_id pod, karl_id node);

// Catches up on what that left out in earlier simulations, before any selector needed it.
void karl_label_started_pods(karl_state *state);

// Convertors end before their VMs start, so those of an earlier simulation take no room.
void karl_finish_convertors(karl_state *state);

// Makes it Pending, as a new pod of its template would be. Its claims stay.
void karl_reset_pod(karl_state *state, karl_id pod);

// Returns whether a controller replaces it. The replacement has the same id, and is Pending.
bool karl_delete_pod(karl_state *state, karl_id pod);

// Adds the pods that the model's workload has in the cluster, apart from terminating ones.
bool karl_workload_pods(karl_arena *arena, const karl_cluster *cluster, const karl_pod *model,
                        karl_ids *pods);
// The same, in order, for the workloads of any namespace that have one of some sorted names.
bool karl_find_pods_of(karl_arena *arena, const karl_cluster *cluster, const karl_ids *workloads,
                       karl_ids *pods);

// The number that its name ends with, as a StatefulSet's does, or -1. `stem`, unless it is NULL, is
// set to its full name up to that number.
long long karl_pod_ordinal(const karl_cluster *cluster, karl_id pod, karl_str *stem);

// Whether its node has stopped answering, so that it would never finish terminating.
bool karl_pod_is_unreachable(const karl_cluster *cluster, const karl_pod *pod);

// Puts like pods together, so that one cycle serves each run of them. Otherwise they go by id.
bool karl_pods_group(karl_state *state, karl_ids *pods);

// Of the pods from `first` up to `end`.
bool karl_sort_oldest_first(karl_state *state, karl_id *pods, uint32_t first, uint32_t end);

#endif
