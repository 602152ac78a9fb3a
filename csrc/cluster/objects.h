// The types of object in a cluster, and where it keeps those that have no table of their own.
//
// Such an object is a record in the cluster's store, which never changes: a change puts another
// record in its place. One that has no namespace is in KARL_SYMBOL_EMPTY.
#ifndef KARL_CLUSTER_OBJECTS_H
#define KARL_CLUSTER_OBJECTS_H

#include "base/intern.h"

// Each TYPE has a TYPE_KIND in csrc/load, which reads it.
// clang-format off
#define KARL_OBJECT_TYPES(X) \
    X(KARL_POD) \
    X(KARL_NODE) \
    X(KARL_NAMESPACE) \
    X(KARL_SERVICE) \
    X(KARL_REPLICATION_CONTROLLER) \
    X(KARL_REPLICA_SET) \
    X(KARL_STATEFUL_SET) \
    X(KARL_DEPLOYMENT) \
    X(KARL_DAEMON_SET) \
    X(KARL_JOB) \
    X(KARL_CONTROLLER_REVISION) \
    X(KARL_HORIZONTAL_POD_AUTOSCALER) \
    X(KARL_PERSISTENT_VOLUME_CLAIM) \
    X(KARL_PERSISTENT_VOLUME) \
    X(KARL_STORAGE_CLASS) \
    X(KARL_CSI_NODE) \
    X(KARL_CSI_DRIVER) \
    X(KARL_CSI_STORAGE_CAPACITY) \
    X(KARL_VOLUME_ATTACHMENT) \
    X(KARL_PRIORITY_CLASS) \
    X(KARL_POD_DISRUPTION_BUDGET) \
    X(KARL_LIMIT_RANGE) \
    X(KARL_RESOURCE_QUOTA) \
    X(KARL_RUNTIME_CLASS) \
    X(KARL_KUBEVIRT) \
    X(KARL_INSTANCETYPE) \
    X(KARL_CLUSTER_INSTANCETYPE) \
    X(KARL_VIRTUAL_MACHINE) \
    X(KARL_VIRTUAL_MACHINE_INSTANCE) \
    X(KARL_STORAGE_MAP) \
    X(KARL_DEVICE_CLASS) \
    X(KARL_SCHEDULER_CONFIGURATION) \
    X(KARL_NODE_POOL)
// clang-format on

#define KARL_OBJECT_TYPE(type) type,
typedef enum { KARL_OBJECT_TYPES(KARL_OBJECT_TYPE) KARL_OBJECT_TYPE_COUNT } karl_object_type;

typedef struct {
    karl_object_type type;
    karl_id namespace_name, name;
    karl_id next;       // of its type and namespace
    const void *record; // NULL if there is no such object
} karl_stored_object;

struct karl_cluster;

// The object's record, or NULL.
const void *karl_cluster_get(const struct karl_cluster *cluster, karl_object_type type,
                             karl_id namespace_name, karl_id name);

// Its index in the cluster's `objects`, made if need be. KARL_NO_ID when memory ran out.
karl_id karl_cluster_place_for(struct karl_cluster *cluster, karl_object_type type,
                               karl_id namespace_name, karl_id name);

// `kept` is in the store, or NULL.
void karl_cluster_set_record(struct karl_cluster *cluster, karl_id place, const void *kept);

// Adds or replaces an object, with a copy of `record`.
bool karl_cluster_put(struct karl_cluster *cluster, karl_object_type type, karl_id namespace_name,
                      karl_id name, const void *record, size_t size);

// For the loop below. Both give KARL_NO_ID at the end.
karl_id karl_first_object(const struct karl_cluster *cluster, karl_object_type type,
                          karl_id namespace_name);
karl_id karl_next_object(const struct karl_cluster *cluster, karl_id object);

// Loops `object`, an index in `objects`, over those of a type in a namespace, newest first.
// NOLINTBEGIN(bugprone-macro-parentheses): a declaration takes none
#define KARL_EACH_OBJECT(object, cluster, type, namespace_name)                                   \
    for (karl_id object = karl_first_object(cluster, type, namespace_name); object != KARL_NO_ID; \
         object = karl_next_object(cluster, object))
// NOLINTEND(bugprone-macro-parentheses)

#endif
