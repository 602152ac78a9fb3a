// Namespaces.
#include "load/kinds.h"

static bool load(karl_loader *loader, const karl_object *object) {
    karl_call *call = loader->call;
    karl_cluster *cluster = loader->cluster;
    karl_identity home = {.namespace_name = karl_symbol(cluster, object->name)};
    return karl_require_name(call, object) &&
           karl_labels_read(call, cluster, karl_object_labels(object), &home.labels) &&
           karl_cluster_put_namespace(cluster, &call->arena, home);
}

const karl_object_kind KARL_NAMESPACE_KIND = {
    "", "v1", "Namespace", "namespaces", KARL_NAMESPACE, load, .joins_with_workloads = true};
