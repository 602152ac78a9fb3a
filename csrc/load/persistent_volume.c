// PersistentVolumes.
#include "load/volumes.h"

// The scheduler matches a volume's terms against a node without its name, which passes such tests.
static bool load_affinity(const karl_loader *loader, const karl_value *spec,
                          karl_topology_terms *terms) {
    static const char *const KEYS[] = {"affinity", "nodeAffinity",
                                       "requiredDuringSchedulingIgnoredDuringExecution", NULL};
    const karl_pod_rules *rules = NULL;
    const karl_value *affinity = NULL;
    if (!karl_load_map(loader, spec, "nodeAffinity", &affinity) ||
        !karl_load_rules_at(loader, KEYS, KARL_GET(affinity, "required"), &rules)) {
        return false;
    }
    for (uint32_t i = 0; rules && i < rules->required_nodes.count; i++) {
        karl_matcher term = rules->required_nodes.items[i];
        uint32_t kept = 0;
        KARL_EACH (const karl_label_test, test, term.tests) {
            if (test->key != KARL_NO_ID) {
                term.tests.items[kept++] = *test;
            }
        }
        term.tests.count = kept;
        (void)KARL_APPEND(loader->cluster->store, terms, term);
    }
    return true;
}

static bool load(karl_loader *loader, const karl_object *object) {
    karl_cluster *cluster = loader->cluster;
    const karl_value *spec = karl_object_field(object, "spec");
    const karl_value *phase = KARL_GET(karl_object_field(object, "status"), "phase");
    karl_mount disk = {0};
    karl_find_disk(loader, spec, &disk);
    karl_volume volume = {.driver = disk.driver,
                          .handle = disk.name,
                          .is_bound = karl_value_is_text(phase, KARL_STR("Bound")),
                          .is_terminating = karl_object_is_terminating(object)};
    if (!karl_labels_read(loader->call, cluster, karl_object_labels(object), &volume.labels) ||
        !karl_labels_keep(cluster, &loader->call->arena, &volume.labels) ||
        !load_affinity(loader, spec, &volume.affinity) ||
        !karl_load_class_name(loader, object->path->value, &volume.class_name) ||
        !karl_load_symbol(loader, spec, "volumeAttributesClassName", &volume.attributes_class) ||
        !karl_load_symbol(loader, KARL_GET(spec, "csi"), "driver", &volume.driver) ||
        !karl_load_symbol(loader, KARL_GET(spec, "csi"), "volumeHandle", &volume.handle) ||
        !karl_load_symbol(loader, KARL_GET(spec, "claimRef"), "namespace",
                          &volume.claim_namespace) ||
        !karl_load_symbol(loader, KARL_GET(spec, "claimRef"), "name", &volume.claim_name) ||
        !karl_load_bytes(loader, KARL_GET(spec, "capacity"), "storage", &volume.capacity) ||
        !karl_load_modes(loader, spec, &volume.access_modes, &volume.is_block)) {
        return false;
    }
    // One that is kept for a claim need not be Available, unless an earlier claim has left it.
    volume.is_available =
        phase->kind == KARL_NULL || karl_value_is_text(phase, KARL_STR("Available")) ||
        (volume.claim_name != KARL_SYMBOL_EMPTY && karl_value_is_text(phase, KARL_STR("Pending")));
    // Applying a volume again leaves it bound as it is.
    return (loader->is_manifest &&
            karl_cluster_get(cluster, KARL_PERSISTENT_VOLUME, KARL_SYMBOL_EMPTY,
                             karl_symbol(cluster, object->name))) ||
           karl_load_put(loader, object, KARL_PERSISTENT_VOLUME, &volume, sizeof volume);
}

static const karl_kept_field FIELDS[] = {
    KARL_KEEP_IN("metadata",
                 KARL_KEEP_IN("annotations", KARL_KEEP("volume.beta.kubernetes.io/storage-class")),
                 KARL_KEEP("labels"), KARL_KEEP("deletionTimestamp")),
    KARL_KEEP_IN("spec", KARL_KEEP("storageClassName"), KARL_KEEP("volumeAttributesClassName"),
                 KARL_KEEP("nodeAffinity"),
                 KARL_KEEP_IN("csi", KARL_KEEP("driver"), KARL_KEEP("volumeHandle")),
                 KARL_KEEP_IN("claimRef", KARL_KEEP("namespace"), KARL_KEEP("name")),
                 KARL_KEEP("capacity"), KARL_KEEP("accessModes"), KARL_KEEP("volumeMode"),
                 KARL_DISK_FIELDS),
    KARL_KEEP_IN("status", KARL_KEEP("phase")), KARL_END_OF_FIELDS};

const karl_object_kind KARL_PERSISTENT_VOLUME_KIND = {
    "",
    "v1",
    "PersistentVolume",
    "persistentvolumes",
    KARL_PERSISTENT_VOLUME,
    load,
    .fields = FIELDS,
    .joins_with_workloads = true,
};
