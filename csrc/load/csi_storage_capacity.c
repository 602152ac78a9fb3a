// CSIStorageCapacities: how much a class can still provision for some nodes.
#include "cluster/storage.h"
#include "load/read.h"

#include <math.h>

static bool load(karl_loader *loader, const karl_object *object) {
    karl_cluster *cluster = loader->cluster;
    const karl_value *value = object->path->value;
    karl_storage_capacity room = {.size_limit = INFINITY,
                                  .has_capacity = KARL_GET(value, "capacity")->kind != KARL_NULL};
    karl_id class = KARL_SYMBOL_EMPTY;
    if (!karl_require_name(loader->call, object) ||
        !karl_load_symbol(loader, value, "storageClassName", &class) ||
        !karl_load_selector(loader, value, "nodeTopology", &room.nodes) ||
        !karl_load_bytes(loader, value, "capacity", &room.capacity) ||
        !karl_load_bytes(loader, value, "maximumVolumeSize", &room.size_limit)) {
        return false;
    }
    room.largest_volume = isinf(room.size_limit) ? room.capacity : room.size_limit;
    karl_str parts[] = {object->namespace_name, object->name};
    return karl_cluster_put(
        cluster, KARL_CSI_STORAGE_CAPACITY, class,
        karl_symbol_join(cluster, &loader->call->arena, parts, KARL_COUNT(parts)), &room,
        sizeof room);
}

static const karl_kept_field FIELDS[] = {KARL_KEEP("storageClassName"), KARL_KEEP("nodeTopology"),
                                         KARL_KEEP("capacity"), KARL_KEEP("maximumVolumeSize"),
                                         KARL_END_OF_FIELDS};

const karl_object_kind KARL_CSI_STORAGE_CAPACITY_KIND = {
    "storage.k8s.io",          "v1", "CSIStorageCapacity", "csistoragecapacities",
    KARL_CSI_STORAGE_CAPACITY, load, .fields = FIELDS,
};
