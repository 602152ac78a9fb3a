// Namespaces.
#include "cluster/policies.h"
#include "load/read.h"

static karl_str trimmed(karl_str text) {
    while (text.size > 0 && *text.data == ' ') {
        text = (karl_str){text.data + 1, text.size - 1};
    }
    while (text.size > 0 && text.data[text.size - 1] == ' ') {
        text.size--;
    }
    return text;
}

// From "a=b, c=d". Kubernetes' annotation, even an empty one, turns OpenShift's off.
static bool load_policy(const karl_loader *loader, const karl_object *object) {
    karl_arena *arena = &loader->call->arena;
    const karl_value *annotations = karl_object_annotations(object);
    karl_id given = KARL_NO_ID;
    if (!karl_load_symbol(loader, annotations, "scheduler.alpha.kubernetes.io/node-selector",
                          &given)) {
        return false;
    }
    karl_namespace_policy policy = {.is_openshift = given == KARL_NO_ID};
    if (policy.is_openshift &&
        !karl_load_symbol(loader, annotations, "openshift.io/node-selector", &given)) {
        return false;
    }
    // Applying a namespace keeps the annotations that the manifest does not mention.
    if (given == KARL_NO_ID && loader->is_manifest) {
        return true;
    }
    karl_str rest = given == KARL_NO_ID ? KARL_STR("") : karl_symbol_text(loader->cluster, given);
    while (rest.size > 0) {
        karl_str key = rest;
        rest = karl_str_cut(&key, ',');
        karl_str value = karl_str_cut(&key, '=');
        policy.is_malformed |= !value.data || karl_str_has(value, '=') || karl_str_has(key, '!');
        karl_labels_add(loader->cluster, arena, &policy.node_selector, trimmed(key),
                        value.data ? trimmed(value) : KARL_STR(""));
    }
    return karl_labels_keep(loader->cluster, arena, &policy.node_selector) &&
           karl_load_put(loader, object, KARL_NAMESPACE, &policy, sizeof policy);
}

static bool load(karl_loader *loader, const karl_object *object) {
    karl_call *call = loader->call;
    karl_cluster *cluster = loader->cluster;
    karl_identity home = {.namespace_name = karl_symbol(cluster, object->name)};
    return karl_require_name(call, object) &&
           karl_labels_read(call, cluster, karl_object_labels(object), &home.labels) &&
           karl_cluster_put_namespace(cluster, &call->arena, home) && load_policy(loader, object);
}

static const karl_kept_field FIELDS[] = {
    KARL_KEEP_IN("metadata", KARL_KEEP("labels"),
                 KARL_KEEP_IN("annotations",
                              KARL_KEEP("scheduler.alpha.kubernetes.io/node-selector"),
                              KARL_KEEP("openshift.io/node-selector"))),
    KARL_END_OF_FIELDS};

const karl_object_kind KARL_NAMESPACE_KIND = {
    "",
    "v1",
    "Namespace",
    "namespaces",
    KARL_NAMESPACE,
    load,
    .fields = FIELDS,
    .joins_with_workloads = true,
};
