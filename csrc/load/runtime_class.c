// RuntimeClasses.
#include "cluster/policies.h"
#include "load/read.h"

static bool load(karl_loader *loader, const karl_object *object) {
    const karl_value *scheduling = NULL;
    karl_runtime_class class = {0};
    return karl_load_quantities(loader, karl_object_field(object, "overhead"), "podFixed",
                                &class.overhead) &&
           karl_load_map(loader, object->path->value, "scheduling", &scheduling) &&
           karl_load_rules(loader, scheduling, &class.scheduling) &&
           karl_load_put(loader, object, KARL_RUNTIME_CLASS, &class, sizeof class);
}

static const karl_kept_field FIELDS[] = {KARL_KEEP("overhead"), KARL_KEEP("scheduling"),
                                         KARL_END_OF_FIELDS};

const karl_object_kind KARL_RUNTIME_CLASS_KIND = {
    "node.k8s.io",      "v1", "RuntimeClass",   "runtimeclasses",
    KARL_RUNTIME_CLASS, load, .fields = FIELDS, .joins_with_workloads = true,
};
