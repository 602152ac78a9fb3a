// Extended resources, such as example.com/gpu.
#ifndef KARL_CLUSTER_DEVICES_H
#define KARL_CLUSTER_DEVICES_H

#include "cluster/cluster.h"

static inline bool karl_resource_is_extended(karl_str name) {
    return karl_str_has(name, '/') && !karl_str_contains(name, KARL_STR("kubernetes.io/"));
}

typedef struct {
    karl_id resource; // that it stands in for, or KARL_SYMBOL_EMPTY
} karl_device_class;

// Whether the release would ask a DeviceClass for it, on a node that has none.
static inline bool karl_resource_is_device(const karl_cluster *cluster, karl_id resource) {
    bool is_found = false;
    KARL_EACH_OBJECT (object, cluster, KARL_DEVICE_CLASS, KARL_SYMBOL_EMPTY) {
        const karl_device_class *class = karl_object_at(cluster, object)->record;
        is_found = is_found || class->resource == resource;
    }
    return is_found && karl_cluster_has(cluster, KARL_EXTENDED_RESOURCES_BY_DRA);
}

#endif
