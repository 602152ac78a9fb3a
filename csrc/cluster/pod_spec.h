// What a pod spec asks for, apart from its rules and volumes, as admission sees it and may change
// it. It lives in the call's arena; a cluster keeps only its demand.
#ifndef KARL_CLUSTER_POD_SPEC_H
#define KARL_CLUSTER_POD_SPEC_H

#include "cluster/quantity.h"

typedef struct {
    karl_quantities requests, limits;
    // From the status of a pod that is being resized: what it runs with, and what its node has
    // granted.
    karl_quantities actual, allocated;
    bool has_actual;
} karl_resources;

typedef struct {
    karl_str name;
    enum { KARL_INIT_CONTAINER, KARL_SIDECAR, KARL_MAIN_CONTAINER } role;
    karl_id image; // KARL_NO_ID for one that stands in for a spec without containers
    karl_resources resources;
    karl_host_ports ports;
} karl_container;

typedef struct {
    KARL_ARRAY(karl_container) containers; // in the order in which they start
    uint32_t init_count;                   // of those, sidecars too
    karl_resources pod_level;
    karl_quantities overhead;
    karl_ids image_volumes;
    bool is_resized, is_resize_infeasible;
    bool has_priority, has_preemption_policy;
    karl_demand demand; // but for what is worked out from the above
} karl_pod_spec;

// Of a pod, or of a KubeVirt instance. One without containers gets one, with these `requests`. A
// container's missing request is its limit, as the API server makes it.
bool karl_pod_spec_read(karl_call *call, karl_cluster *cluster, const karl_value *value,
                        const karl_value *requests, karl_pod_spec *spec);

// Adds what the status of a running pod says of a resize.
bool karl_pod_spec_read_status(karl_call *call, karl_cluster *cluster, const karl_value *status,
                               karl_pod_spec *spec);

static inline bool karl_has_pod_level_resources(const karl_pod_spec *spec) {
    return spec->pod_level.requests.count > 0 || spec->pod_level.limits.count > 0;
}

#endif
