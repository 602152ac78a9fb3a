// PriorityClasses.
#include "cluster/policies.h"
#include "load/read.h"

static bool load(karl_loader *loader, const karl_object *object) {
    static const char *const POLICIES[] = {"PreemptLowerPriority", "Never", NULL};
    const karl_value *value = object->path->value;
    karl_priority_class class = {0};
    int policy = 0;
    bool is_read = karl_load_integer(loader, value, "value", INT32_MIN, INT32_MAX, &class.value) &&
                   karl_load_flag(loader, value, "globalDefault", &class.is_default) &&
                   karl_load_choice(loader, value, "preemptionPolicy", POLICIES, &policy);
    class.never_preempts = policy == 1;
    return is_read && karl_load_put(loader, object, KARL_PRIORITY_CLASS, &class, sizeof class);
}

static const karl_kept_field FIELDS[] = {KARL_KEEP("value"), KARL_KEEP("globalDefault"),
                                         KARL_KEEP("preemptionPolicy"), KARL_END_OF_FIELDS};

const karl_object_kind KARL_PRIORITY_CLASS_KIND = {
    "scheduling.k8s.io", "v1", "PriorityClass",  "priorityclasses",
    KARL_PRIORITY_CLASS, load, .fields = FIELDS, .joins_with_workloads = true,
};
