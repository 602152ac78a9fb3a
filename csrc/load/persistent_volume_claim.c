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

static const char *const FIELDS[] = {
    "metadata/annotations/volume.beta.kubernetes.io~1storage-class",
    "metadata/annotations/volume.kubernetes.io~1selected-node",
    "metadata/annotations/pv.kubernetes.io~1bind-completed",
    "metadata/deletionTimestamp",
    "spec/storageClassName",
    "spec/volumeName",
    "spec/volumeAttributesClassName",
    "spec/selector",
    "spec/resources/requests",
    "spec/accessModes",
    "spec/volumeMode",
    "status/phase",
    NULL};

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
