// HorizontalPodAutoscalers.
#include "cluster/workloads.h"
#include "load/read.h"

static bool load(karl_loader *loader, const karl_object *object) {
    karl_cluster *cluster = loader->cluster;
    const karl_value *spec = karl_object_field(object, "spec");
    const karl_value *target = KARL_GET(spec, "scaleTargetRef");
    karl_str parts[] = {karl_value_str_or_empty(KARL_GET(target, "kind")),
                        karl_value_str_or_empty(KARL_GET(target, "name"))};
    karl_autoscaler scaler = {1, 0};
    if (!karl_load_integer(loader, spec, "minReplicas", 0, INT32_MAX, &scaler.least)) {
        return false;
    }
    scaler.most = scaler.least;
    return karl_load_integer(loader, spec, "maxReplicas", scaler.least, INT32_MAX, &scaler.most) &&
           karl_cluster_put(
               cluster, KARL_HORIZONTAL_POD_AUTOSCALER,
               karl_object_namespace(cluster, object, loader->default_namespace),
               karl_symbol_join(cluster, &loader->call->arena, parts, KARL_COUNT(parts)), &scaler,
               sizeof scaler);
}

static const karl_kept_field FIELDS[] = {KARL_KEEP_IN("spec", KARL_KEEP("scaleTargetRef"),
                                                      KARL_KEEP("minReplicas"),
                                                      KARL_KEEP("maxReplicas")),
                                         KARL_END_OF_FIELDS};

const karl_object_kind KARL_HORIZONTAL_POD_AUTOSCALER_KIND = {
    "autoscaling",
    "v2",
    "HorizontalPodAutoscaler",
    "horizontalpodautoscalers",
    KARL_HORIZONTAL_POD_AUTOSCALER,
    load,
    .fields = FIELDS,
    .joins_with_workloads = true,
};
