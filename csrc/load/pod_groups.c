// Services, and the controllers whose selectors the default spread constraints use.
#include "kube/decode.h"
#include "kube/fields.h"
#include "load/workloads.h"

bool karl_load_pod_group(karl_loader *loader, const karl_object *object) {
    karl_call *call = loader->call;
    karl_cluster *cluster = loader->cluster;
    const karl_value *given = KARL_GET(KARL_GET(object->path->value, "spec"), "selector");
    karl_pod_group group = {karl_object_namespace(cluster, object, loader->default_namespace),
                            .is_service = karl_object_is(object, "", "Service")};
    bool is_plain_map = group.is_service || karl_object_is(object, "", "ReplicationController");
    karl_selector selector = {0};
    karl_str parts[] = {karl_symbol_text(cluster, group.namespace_name), object->kind,
                        object->name};
    return karl_require_name(call, object) &&
           (is_plain_map ? karl_read_label_map(call, given, "selector", &selector)
                         : karl_decode_label_selector(call, given, &selector)) &&
           karl_pod_matcher_make(cluster, &selector, &group.selector) &&
           karl_cluster_put_group(
               cluster, karl_symbol_join(cluster, &call->arena, parts, KARL_COUNT(parts)), group);
}

static const karl_kept_field FIELDS[] = {KARL_KEEP_IN("spec", KARL_KEEP("selector")),
                                         KARL_END_OF_FIELDS};

const karl_object_kind KARL_SERVICE_KIND = {
    "",
    "v1",
    "Service",
    "services",
    KARL_SERVICE,
    karl_load_pod_group,
    .fields = FIELDS,
    .joins_with_workloads = true,
};
