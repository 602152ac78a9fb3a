// The record of a ResourceQuota, and what pods, claims and workloads use of one.
#ifndef KARL_CLUSTER_QUOTA_H
#define KARL_CLUSTER_QUOTA_H

#include "cluster/storage.h"

typedef struct {
    karl_id name; // as in `hard`
    enum {
        KARL_QUOTA_PODS,
        KARL_QUOTA_REQUESTS,
        KARL_QUOTA_LIMITS,
        KARL_QUOTA_CLAIMS,
        KARL_QUOTA_STORAGE,
        KARL_QUOTA_WORKLOADS,
        KARL_QUOTA_OBJECTS, // of any other kind
    } counts;
    // The resource; the claims' class, which is KARL_NO_ID for any; the workloads' kind; or the
    // objects' plural and group.
    karl_id of;
    double hard;
    double recorded; // as used, in its status
    double unseen;   // the part of that which nothing in the cluster accounts for
} karl_quota_item;

typedef struct {
    KARL_ARRAY(karl_quota_item) items;     // in order of name
    unsigned needed_traits, barred_traits; // of a pod in its scope
    bool needs_cross_namespace_terms;
    karl_matcher priority_class; // tests the name of the pod's class, whatever the key
    bool has_scopes;
} karl_quota;

static inline bool karl_has_quotas(const karl_cluster *cluster) {
    return cluster->stored_types >> KARL_RESOURCE_QUOTA & 1;
}

bool karl_quota_covers(const karl_cluster *cluster, const karl_quota *quota, const karl_pod *pod);

// Of a pod that the quota covers.
double karl_quota_use_of_pod(const karl_cluster *cluster, const karl_quota_item *item,
                             const karl_pod *pod);
double karl_quota_use_of_claim(const karl_quota *quota, const karl_quota_item *item,
                               const karl_claim *claim);

// What is used: by object, if that is a quota, and by item.
typedef struct karl_quota_ledger {
    const karl_cluster *cluster;
    double **used;
} karl_quota_ledger;

// Counts them all. NULL when memory ran out.
karl_quota_ledger *karl_quota_ledger_new(karl_arena *arena, const karl_cluster *cluster);
// A karl_observer's `count_pod`.
void karl_quota_ledger_count(void *ledger, karl_id pod, int sign);
// A karl_object_observer's `count_object`.
void karl_quota_ledger_count_object(void *ledger, karl_id object, int sign);

// After a load, works out each quota's `unseen`.
bool karl_reconcile_quotas(karl_arena *scratch, karl_cluster *cluster);

#endif
