// CSIDrivers.
#include "cluster/storage.h"
#include "load/read.h"

static bool load(karl_loader *loader, const karl_object *object) {
    const karl_value *spec = karl_object_field(object, "spec");
    karl_csi_driver driver = {0};
    return karl_load_flag(loader, spec, "storageCapacity", &driver.reports_capacity) &&
           karl_load_flag(loader, spec, "preventPodSchedulingIfMissing",
                          &driver.must_be_installed) &&
           karl_load_put(loader, object, KARL_CSI_DRIVER, &driver, sizeof driver);
}

static const karl_kept_field FIELDS[] = {
    KARL_KEEP_IN("spec", KARL_KEEP("storageCapacity"), KARL_KEEP("preventPodSchedulingIfMissing")),
    KARL_END_OF_FIELDS};

const karl_object_kind KARL_CSI_DRIVER_KIND = {
    "storage.k8s.io", "v1", "CSIDriver", "csidrivers", KARL_CSI_DRIVER, load, .fields = FIELDS,
};
