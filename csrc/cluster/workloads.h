// The records of Deployments and the like, of their revisions, and of their autoscalers.
#ifndef KARL_CLUSTER_WORKLOADS_H
#define KARL_CLUSTER_WORKLOADS_H

#include "cluster/cluster.h"

enum { KARL_DEFAULT_BACKOFF_LIMIT = 6 };

// Under the name "Deployment/web", which is its pods' `workload`. All are of the type
// KARL_WORKLOAD, whichever kind they were listed as.
typedef struct {
    karl_str manifest;   // JSON, with only the fields that karl reads
    uint64_t template;   // see load/fingerprint.h
    uint64_t immutable;  // likewise, of the fields that no update may change
    int32_t replicas;    // -1 for a kind that has no such field
    int32_t retries;     // evictions that a Job bears; INT32_MAX for other kinds
    int32_t completions; // that a Job asks for, or 0
    karl_id node_name;   // in its template, or KARL_NO_ID
    bool is_ordered;     // a StatefulSet that makes each pod only when those before it are ready
    bool is_finished;    // a Job that makes no more pods
    bool is_settled;     // all its pods are of its template
} karl_stored_workload;

// The value of the label that a template's pods have, under the name that karl_revision_name()
// gives.
typedef struct {
    karl_id label;
    int32_t number; // the highest is the latest
} karl_revision;

// Under the name of its workload.
typedef struct {
    int32_t least, most;
} karl_autoscaler;

#define KARL_WORKLOAD KARL_DEPLOYMENT
#define KARL_REVISION KARL_CONTROLLER_REVISION

static inline const karl_stored_workload *karl_workload_of(const karl_cluster *cluster,
                                                           const karl_pod *pod) {
    return pod->workload == KARL_NO_ID
               ? NULL
               : karl_cluster_get(cluster, KARL_WORKLOAD, karl_namespace_of(cluster, pod),
                                  pod->workload);
}

static inline const karl_autoscaler *karl_autoscaler_of(const karl_cluster *cluster,
                                                        const karl_pod *pod) {
    return karl_cluster_get(cluster, KARL_HORIZONTAL_POD_AUTOSCALER,
                            karl_namespace_of(cluster, pod), pod->workload);
}

static inline karl_id karl_revision_name(karl_cluster *cluster, karl_arena *scratch,
                                         karl_id workload, uint64_t template) {
    karl_buffer name = karl_buffer_in(scratch);
    karl_buffer_add(&name, karl_symbol_text(cluster, workload));
    karl_buffer_add_hex(&name, template, 16);
    return karl_symbol(cluster, karl_buffer_str(&name));
}

#endif
