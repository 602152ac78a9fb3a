// CSINodes: the drivers on each node.
#include "cluster/storage.h"
#include "load/read.h"

static bool load(karl_loader *loader, const karl_object *object) {
    karl_csi_node drivers = {0};
    karl_values given;
    bool is_read = karl_load_list(loader, karl_object_field(object, "spec"), "drivers", &given);
    KARL_EACH (const karl_value, value, given) {
        karl_node_driver driver = {.limit = -1};
        is_read = is_read && karl_load_symbol(loader, value, "name", &driver.name) &&
                  karl_load_integer(loader, KARL_GET(value, "allocatable"), "count", 0, INT32_MAX,
                                    &driver.limit) &&
                  karl_load_symbols(loader, value, "topologyKeys", &driver.topology_keys) &&
                  KARL_APPEND(loader->cluster->store, &drivers, driver);
    }
    return is_read && karl_load_put(loader, object, KARL_CSI_NODE, &drivers, sizeof drivers);
}

static const karl_kept_field FIELDS[] = {
    KARL_KEEP_IN("spec", KARL_KEEP_IN("drivers", KARL_KEEP("name"), KARL_KEEP("allocatable"),
                                      KARL_KEEP("topologyKeys"))),
    KARL_END_OF_FIELDS};

const karl_object_kind KARL_CSI_NODE_KIND = {
    "storage.k8s.io", "v1", "CSINode", "csinodes", KARL_CSI_NODE, load, .fields = FIELDS,
};
