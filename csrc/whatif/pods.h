// What several what-ifs need to know or say about pods.
#ifndef KARL_WHATIF_PODS_H
#define KARL_WHATIF_PODS_H

#include "whatif/report.h"
#include "whatif/whatif.h"

// `kind` ends with a slash, as in "DaemonSet/".
static inline bool karl_pod_is_of_kind(const karl_cluster *cluster, const karl_pod *pod,
                                       karl_str kind) {
    return pod->workload != KARL_NO_ID &&
           karl_str_starts_with(karl_symbol_text(cluster, pod->workload), kind);
}

// A kubelet runs it from a file, and no scheduler has a say.
static inline bool karl_pod_is_static(const karl_cluster *cluster, const karl_pod *pod) {
    return karl_pod_is_of_kind(cluster, pod, KARL_STR("Node/"));
}

static inline bool karl_pod_is_daemon(const karl_cluster *cluster, const karl_pod *pod) {
    return karl_pod_is_of_kind(cluster, pod, KARL_STR("DaemonSet/"));
}

static inline bool karl_pods_are_siblings(const karl_cluster *cluster, const karl_pod *a,
                                          const karl_pod *b) {
    return a->workload != KARL_NO_ID && a->workload == b->workload &&
           karl_namespace_of(cluster, a) == karl_namespace_of(cluster, b);
}

// Puts like pods together, so that one fit serves each run of them. Otherwise they go by id.
bool karl_pods_group(karl_state *state, karl_ids *pods);

// Writes `spread`: how many of the pods run on each node, and in each rack, zone and region.
bool karl_emit_spread(karl_whatif *ask, const karl_ids *pods);
// Writes the `message` and `blockers` of a Pending pod, or for NULL that there are none.
bool karl_emit_blockers(karl_whatif *ask, const karl_pod *pod);

#endif
