// DeviceClasses, for the extended resources that they stand in for.
#include "cluster/devices.h"
#include "load/read.h"

static bool load(karl_loader *loader, const karl_object *object) {
    karl_device_class class = {0};
    return karl_load_symbol(loader, karl_object_field(object, "spec"), "extendedResourceName",
                            &class.resource) &&
           karl_load_put(loader, object, KARL_DEVICE_CLASS, &class, sizeof class);
}

static const karl_kept_field FIELDS[] = {KARL_KEEP_IN("spec", KARL_KEEP("extendedResourceName")),
                                         KARL_END_OF_FIELDS};

const karl_object_kind KARL_DEVICE_CLASS_KIND = {
    "resource.k8s.io", "v1", "DeviceClass",   "deviceclasses",
    KARL_DEVICE_CLASS, load, .fields = FIELDS};
