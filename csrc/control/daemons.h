// The pods that come with a new node: those of DaemonSets, and a copy's static pods.
#ifndef KARL_CONTROL_DAEMONS_H
#define KARL_CONTROL_DAEMONS_H

#include "control/simulation.h"

// Nodes are symbols here, so that it holds for later copies of the cluster too.
typedef struct {
    karl_pod pod;    // what its pods share
    karl_ids hosts;  // the nodes that have one, in order
    bool is_stored;  // the cluster has the object, and not only its pods
    bool is_skipped; // admission refuses its pods, or the caller makes them

    // Its pods don't show its node affinity, as the controller puts a node's name in place of that.
    // Then the rest stand in for it.
    bool is_affinity_unknown;
    karl_ids passed_over; // the nodes that nothing else keeps it from, but have no pod; in order
    karl_label_set marks; // the labels that all its hosts have, and none of those
} karl_daemon_set;

typedef struct {
    KARL_ARRAY(karl_daemon_set) sets;
    karl_intern keys; // of those: a namespace and a workload
    karl_ids static_pods;
} karl_daemons;

// Finds them in a sealed copy, in the call's arena.
bool karl_daemons_find(karl_call *call, karl_cluster *cluster, karl_daemons *daemons);

// Leaves it to the caller to make the pods of this one's DaemonSet, if it has one.
void karl_daemons_skip(karl_daemons *daemons, const karl_cluster *cluster, const karl_pod *pod);

// Makes and schedules the pods that the nodes lack. `nodes` are indexes, of nodes that are present.
bool karl_daemons_start(karl_simulation *sim, const karl_daemons *daemons, const karl_ids *nodes);

// Whether a running pod's DaemonSet deletes it, as it no longer selects the node. `*rules` are then
// the DaemonSet's.
bool karl_daemons_disown(const karl_daemons *daemons, const karl_cluster *cluster,
                         const karl_pod *pod, karl_id *rules);

// The name of the node that a DaemonSet's pod runs on or waits for, or KARL_NO_ID.
karl_id karl_daemon_host(const karl_cluster *cluster, const karl_pod *pod);

// Whether the controller has put the name of the pod's node in place of its required affinity.
bool karl_daemon_pod_is_pinned(const karl_cluster *cluster, const karl_pod *pod);

#endif
