// The records of the objects that rule over pods: classes, limits and budgets.
#ifndef KARL_CLUSTER_POLICIES_H
#define KARL_CLUSTER_POLICIES_H

#include "cluster/pod_rules.h"
#include "cluster/quantity.h"
#include "kube/share.h"

// Of a Namespace, whose labels are in the cluster's own table.
typedef struct {
    karl_label_set node_selector; // that its pods get
    bool is_malformed;            // so that none is admitted
    bool is_openshift;
} karl_namespace_policy;

typedef struct {
    int32_t value;
    bool never_preempts, is_default;
} karl_priority_class;

// The two system classes are in every cluster. NULL for one that it lacks.
const karl_priority_class *karl_find_priority_class(const karl_cluster *cluster, karl_id name);

typedef struct {
    karl_quantities overhead;
    const karl_pod_rules *scheduling; // its node selector and tolerations
} karl_runtime_class;

// One item of a LimitRange, with the API server's defaults.
typedef struct {
    bool is_for_pod; // and not for each container
    karl_quantities min, max, max_ratio, default_requests, default_limits;
} karl_limit;

typedef KARL_ARRAY(karl_limit) karl_limit_range;

typedef struct {
    karl_limit_range pods;          // first, so that the record can be read as this
    double least_claim, most_claim; // in bytes; -1 for none
} karl_limit_range_record;

typedef struct {
    karl_matcher selector;
    int32_t disruptions_allowed;
    karl_ids disrupted_pods; // their names, in order

    karl_share share;      // minAvailable, or else
    bool caps_unavailable; // maxUnavailable
    bool has_share;        // either is given
    bool always_allows_unready;
    // What its controller last counted, or -1.
    int32_t recorded_healthy, recorded_expected;
} karl_budget;

// Whether admission puts this key in the pod's node selector, so that its author can't take it out.
bool karl_node_label_is_imposed(const karl_cluster *cluster, const karl_pod *pod, karl_id key);

#endif
