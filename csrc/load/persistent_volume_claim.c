// PersistentVolumeClaims.
#include "load/volumes.h"

static bool load(karl_loader *loader, const karl_object *object) {
    karl_cluster *cluster = loader->cluster;
    const karl_value *annotations = karl_object_annotations(object);
    const karl_value *phase = KARL_GET(karl_object_field(object, "status"), "phase");
    karl_claim claim;
    if (!karl_load_claim(loader, object->path->value, &claim) ||
        !karl_load_symbol(loader, annotations, "volume.kubernetes.io/selected-node",
                          &claim.selected_node)) {
        return false;
    }
    // Applying a claim again leaves it bound as it is.
    if (loader->is_manifest &&
        karl_cluster_get(cluster, KARL_PERSISTENT_VOLUME_CLAIM,
                         karl_object_namespace(cluster, object, loader->default_namespace),
                         karl_symbol(cluster, object->name))) {
        return true;
    }
    claim.is_bound = claim.volume_name != KARL_SYMBOL_EMPTY &&
                     (KARL_GET(annotations, "pv.kubernetes.io/bind-completed")->kind != KARL_NULL ||
                      karl_value_is_text(phase, KARL_STR("Bound")));
    claim.is_lost = karl_value_is_text(phase, KARL_STR("Lost"));
    claim.is_terminating = karl_object_is_terminating(object);
    claim.is_new = phase->kind == KARL_NULL && !claim.is_bound;
    return karl_load_put_namespaced(loader, object, KARL_PERSISTENT_VOLUME_CLAIM, &claim,
                                    sizeof claim);
}

static const karl_kept_field FIELDS[] = {
    KARL_KEEP_IN("metadata",
                 KARL_KEEP_IN("annotations", KARL_KEEP("volume.beta.kubernetes.io/storage-class"),
                              KARL_KEEP("volume.kubernetes.io/selected-node"),
                              KARL_KEEP("pv.kubernetes.io/bind-completed")),
                 KARL_KEEP("deletionTimestamp")),
    KARL_KEEP_IN("spec", KARL_KEEP("storageClassName"), KARL_KEEP("volumeName"),
                 KARL_KEEP("volumeAttributesClassName"), KARL_KEEP("selector"),
                 KARL_KEEP_IN("resources", KARL_KEEP("requests")), KARL_KEEP("accessModes"),
                 KARL_KEEP("volumeMode")),
    KARL_KEEP_IN("status", KARL_KEEP("phase")), KARL_END_OF_FIELDS};

const karl_object_kind KARL_PERSISTENT_VOLUME_CLAIM_KIND = {
    "",
    "v1",
    "PersistentVolumeClaim",
    "persistentvolumeclaims",
    KARL_PERSISTENT_VOLUME_CLAIM,
    load,
    .fields = FIELDS,
    .joins_with_workloads = true,
};
