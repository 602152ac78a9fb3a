// LimitRanges.
#include "cluster/policies.h"
#include "load/read.h"

static bool load_item(const karl_loader *loader, const karl_value *value,
                      karl_limit_range_record *range) {
    enum { CONTAINER, POD, CLAIM };
    static const char *const TYPES[] = {"Container", "Pod", "PersistentVolumeClaim", NULL};
    const karl_value *given = KARL_GET(value, "type");
    karl_arena *store = loader->cluster->store;
    int type = CONTAINER;
    if (karl_str_has(karl_value_str_or_empty(given), '/')) {
        return true; // an extension's, such as openshift.io/Image
    }
    if (given->kind == KARL_NULL) {
        return karl_fail(loader->call, KARL_MISSING_FIELD, value, "each of limits needs a type");
    }
    if (!karl_match_choice(loader, given, "type", TYPES, &type)) {
        return false;
    }
    if (type == CLAIM) {
        return karl_load_bytes(loader, KARL_GET(value, "min"), "storage", &range->least_claim) &&
               karl_load_bytes(loader, KARL_GET(value, "max"), "storage", &range->most_claim);
    }
    karl_limit limit = {.is_for_pod = type == POD};
    if (!karl_load_quantities(loader, value, "min", &limit.min) ||
        !karl_load_quantities(loader, value, "max", &limit.max) ||
        !karl_load_quantities(loader, value, "maxLimitRequestRatio", &limit.max_ratio) ||
        !karl_load_quantities(loader, value, "default", &limit.default_limits) ||
        !karl_load_quantities(loader, value, "defaultRequest", &limit.default_requests)) {
        return false;
    }
    karl_quantities_default(store, &limit.default_limits, &limit.max);
    karl_quantities_default(store, &limit.default_requests, &limit.default_limits);
    karl_quantities_default(store, &limit.default_requests, &limit.min);
    return KARL_APPEND(store, &range->pods, limit);
}

static bool load(karl_loader *loader, const karl_object *object) {
    karl_limit_range_record range = {.least_claim = -1, .most_claim = -1};
    karl_values items;
    bool is_read = karl_load_list(loader, karl_object_field(object, "spec"), "limits", &items);
    if (is_read && items.count > KARL_MAX_NAMESPACE_POLICIES) {
        return karl_fail(loader->call, KARL_LIMIT_EXCEEDED, items.items,
                         "a LimitRange is past the limit of 256 items");
    }
    KARL_EACH (const karl_value, item, items) {
        is_read = is_read && load_item(loader, item, &range);
    }
    return is_read &&
           karl_load_put_namespaced(loader, object, KARL_LIMIT_RANGE, &range, sizeof range) &&
           karl_load_check_count(
               loader, object, KARL_LIMIT_RANGE,
               karl_object_namespace(loader->cluster, object, loader->default_namespace),
               KARL_MAX_NAMESPACE_POLICIES, "256 LimitRanges in a namespace");
}

static const karl_kept_field FIELDS[] = {KARL_KEEP_IN("spec", KARL_KEEP("limits")),
                                         KARL_END_OF_FIELDS};

const karl_object_kind KARL_LIMIT_RANGE_KIND = {
    "",
    "v1",
    "LimitRange",
    "limitranges",
    KARL_LIMIT_RANGE,
    load,
    .fields = FIELDS,
    .joins_with_workloads = true,
};
