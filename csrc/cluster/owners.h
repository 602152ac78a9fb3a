// What a pod's controller says about it.
#ifndef KARL_CLUSTER_OWNERS_H
#define KARL_CLUSTER_OWNERS_H

#include "cluster/notes.h"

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

// Whether a controller makes it again. A table shows no owners, and most pods have one.
static inline bool karl_pod_is_replaced(const karl_cluster *cluster, const karl_pod *pod) {
    return pod->workload == KARL_NO_ID ? (cluster->notes & KARL_NOTE_POD_TABLE) != 0
                                       : !karl_pod_is_of_kind(cluster, pod, KARL_STR("Pod/"));
}

#endif
