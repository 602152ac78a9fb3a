// The types of object in a cluster.
#ifndef KARL_CLUSTER_OBJECTS_H
#define KARL_CLUSTER_OBJECTS_H

// Each TYPE has a TYPE_KIND in csrc/load, which reads it.
#define KARL_OBJECT_TYPES(X)                                                      \
    X(KARL_POD)                                                                   \
    X(KARL_NODE) X(KARL_NAMESPACE) X(KARL_SERVICE) X(KARL_REPLICATION_CONTROLLER) \
        X(KARL_REPLICA_SET) X(KARL_STATEFUL_SET)

#define KARL_OBJECT_TYPE(type) type,
typedef enum { KARL_OBJECT_TYPES(KARL_OBJECT_TYPE) KARL_OBJECT_TYPE_COUNT } karl_object_type;

#endif
