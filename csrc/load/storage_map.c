// Forklift's StorageMap: whether the disks of a Plan's VMs will let them live-migrate.
#include "cluster/kubevirt.h"
#include "load/read.h"

static bool load(karl_loader *loader, const karl_object *object) {
    enum { NOT_GIVEN = -1, READ_WRITE_MANY };
    static const char *const MODES[] = {"ReadWriteMany", "ReadWriteOnce", "ReadOnlyMany",
                                        "ReadWriteOncePod", NULL};
    karl_values pairs;
    if (!karl_require_name(loader->call, object) ||
        !karl_load_list(loader, karl_object_field(object, "spec"), "map", &pairs)) {
        return false;
    }
    karl_storage_map map = {.count = pairs.count};
    KARL_EACH (const karl_value, pair, pairs) {
        const karl_value *destination = NULL;
        int mode = NOT_GIVEN;
        if (!karl_load_map(loader, pair, "destination", &destination) ||
            !karl_load_choice(loader, destination, "accessMode", MODES, &mode)) {
            return false;
        }
        map.shared_count += mode == READ_WRITE_MANY;
        map.unshared_count += mode > READ_WRITE_MANY;
    }
    karl_cluster *cluster = loader->cluster;
    return karl_cluster_put(cluster, KARL_STORAGE_MAP,
                            karl_object_namespace(cluster, object, KARL_SYMBOL_EMPTY),
                            karl_symbol(cluster, object->name), &map, sizeof map);
}

static const karl_kept_field FIELDS[] = {
    KARL_KEEP_IN("spec", KARL_KEEP_IN("map", KARL_KEEP_IN("destination", KARL_KEEP("accessMode"),
                                                          KARL_KEEP_EMPTY("storageClass")))),
    KARL_END_OF_FIELDS};

const karl_object_kind KARL_STORAGE_MAP_KIND = {
    "forklift.konveyor.io", "v1beta1", "StorageMap",     "storagemaps",
    KARL_STORAGE_MAP,       load,      .fields = FIELDS, .joins_with_workloads = true,
    .is_custom = true,
};
