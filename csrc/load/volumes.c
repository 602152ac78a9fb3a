#include "load/volumes.h"

#include "cluster/notes.h"

static const struct {
    const char *source, *id_field, *provisioner, *driver;
    int sharing;
    bool is_zonal;
} DISKS[] = {
    {"awsElasticBlockStore", "volumeID", "kubernetes.io/aws-ebs", "ebs.csi.aws.com", KARL_UNSHARED,
     true},
    {"gcePersistentDisk", "pdName", "kubernetes.io/gce-pd", "pd.csi.storage.gke.io",
     KARL_SHARED_FOR_READING, true},
    {"azureDisk", "diskURI", "kubernetes.io/azure-disk", "disk.csi.azure.com", KARL_SHARED, true},
    {"cinder", "volumeID", "kubernetes.io/cinder", "cinder.csi.openstack.org", KARL_SHARED, true},
    {"vsphereVolume", "volumePath", "kubernetes.io/vsphere-volume", "csi.vsphere.vmware.com",
     KARL_SHARED, false},
    {"portworxVolume", "volumeID", "kubernetes.io/portworx-volume", "pxd.portworx.com", KARL_SHARED,
     false},
    {"iscsi", "iqn", "", "", KARL_SHARED_FOR_READING, false},
};

static karl_str text_of(const karl_value *map, const char *key) {
    return karl_value_str_or_empty(karl_value_get(map, karl_str_of(key)));
}

static karl_mount disk_of(const karl_loader *loader, const karl_value *source,
                          const karl_str *parts, size_t count, int sharing) {
    bool is_written =
        sharing == KARL_SHARED_FOR_READING && !karl_value_is_true(KARL_GET(source, "readOnly"));
    return (karl_mount){KARL_MOUNT_DISK,
                        karl_symbol_join(loader->cluster, &loader->call->arena, parts, count),
                        KARL_SYMBOL_EMPTY, is_written ? KARL_UNSHARED : sharing};
}

bool karl_find_disk(const karl_loader *loader, const karl_value *volume, karl_mount *disk) {
    for (size_t i = 0; i < KARL_COUNT(DISKS); i++) {
        const karl_value *source = karl_value_get(volume, karl_str_of(DISKS[i].source));
        if (source->kind != KARL_NULL) {
            karl_str parts[] = {karl_str_of(DISKS[i].source), text_of(source, DISKS[i].id_field)};
            *disk = disk_of(loader, source, parts, KARL_COUNT(parts), DISKS[i].sharing);
            disk->driver = karl_symbol(loader->cluster, karl_str_of(DISKS[i].driver));
            return true;
        }
    }
    return false;
}

void karl_set_provisioner(karl_cluster *cluster, karl_str name, karl_storage_class *class) {
    bool is_none = karl_str_equal(name, KARL_STR("kubernetes.io/no-provisioner"));
    for (size_t i = 0; i < KARL_COUNT(DISKS); i++) {
        if (karl_str_equal(name, karl_str_of(DISKS[i].provisioner)) ||
            karl_str_equal(name, karl_str_of(DISKS[i].driver))) {
            name = karl_str_of(DISKS[i].driver);
            class->is_zonal = DISKS[i].is_zonal;
        }
    }
    class->provisioner = is_none ? KARL_SYMBOL_EMPTY : karl_symbol(cluster, name);
}

// Two pods have the same image if they share any of its monitors, so each is a mount.
static void add_rbd(const karl_loader *loader, const karl_value *source, karl_mounts *mounts) {
    const karl_value *monitors = KARL_GET(source, "monitors");
    karl_str pool = text_of(source, "pool");
    for (uint32_t i = 0; monitors->kind == KARL_LIST && i < monitors->count; i++) {
        karl_str parts[] = {KARL_STR("rbd"), karl_value_str_or_empty(&monitors->items[i]),
                            pool.size > 0 ? pool : KARL_STR("rbd"), text_of(source, "image")};
        (void)KARL_APPEND(
            &loader->call->arena, mounts,
            disk_of(loader, source, parts, KARL_COUNT(parts), KARL_SHARED_FOR_READING));
    }
}

bool karl_load_mount(const karl_loader *loader, const karl_value *volume, karl_str pod_name,
                     karl_mounts *mounts, unsigned *notes) {
    karl_arena *arena = &loader->call->arena;
    const karl_value *claim = KARL_GET(volume, "persistentVolumeClaim");
    karl_mount mount = {.kind = KARL_MOUNT_CLAIM};
    if (claim->kind != KARL_NULL) {
        return karl_load_symbol(loader, claim, "claimName", &mount.name) &&
               KARL_APPEND(arena, mounts, mount);
    }
    if (KARL_GET(KARL_GET(volume, "ephemeral"), "volumeClaimTemplate")->kind != KARL_NULL) {
        karl_buffer name = karl_buffer_in(arena);
        karl_buffer_add(&name, pod_name);
        karl_buffer_add_byte(&name, '-');
        karl_buffer_add(&name, text_of(volume, "name"));
        return KARL_APPEND(
            arena, mounts,
            ((karl_mount){KARL_MOUNT_EPHEMERAL,
                          .name = karl_symbol(loader->cluster, karl_buffer_str(&name))}));
    }
    if (karl_find_disk(loader, volume, &mount)) {
        // A cloud's disk is in one zone, which the pod does not say.
        *notes |= mount.driver != KARL_SYMBOL_EMPTY ? KARL_NOTE_VOLUMES : 0;
        return KARL_APPEND(arena, mounts, mount);
    }
    add_rbd(loader, KARL_GET(volume, "rbd"), mounts);
    *notes |= KARL_GET(volume, "dataVolume")->kind != KARL_NULL ? KARL_NOTE_VOLUMES : 0;
    return !arena->exhausted;
}

bool karl_check_mount_count(karl_call *call, const karl_value *spec, size_t count) {
    return count <= KARL_MAX_VOLUMES ||
           karl_fail(call, KARL_LIMIT_EXCEEDED, spec,
                     "the pod is past the limit of 1,024 claims and disks");
}

bool karl_load_modes(const karl_loader *loader, const karl_value *spec, unsigned *access_modes,
                     bool *is_block) {
    static const char *const ACCESS_MODES[] = {"ReadWriteOnce", "ReadOnlyMany", "ReadWriteMany",
                                               "ReadWriteOncePod", NULL};
    static const char *const VOLUME_MODES[] = {"Filesystem", "Block", NULL};
    karl_values modes;
    int mode = 0;
    if (!karl_load_list(loader, spec, "accessModes", &modes)) {
        return false;
    }
    KARL_EACH (const karl_value, given, modes) {
        if (!karl_match_choice(loader, given, "an access mode", ACCESS_MODES, &mode)) {
            return false;
        }
        *access_modes |= 1U << mode;
    }
    mode = 0;
    bool is_read = karl_load_choice(loader, spec, "volumeMode", VOLUME_MODES, &mode);
    *is_block = mode == 1;
    return is_read;
}

bool karl_load_class_name(const karl_loader *loader, const karl_value *value, karl_id *name) {
    return karl_load_symbol(loader, KARL_GET(value, "spec"), "storageClassName", name) &&
           karl_load_symbol(loader, KARL_GET(KARL_GET(value, "metadata"), "annotations"),
                            "volume.beta.kubernetes.io/storage-class", name);
}

bool karl_load_claim(const karl_loader *loader, const karl_value *value, karl_claim *claim) {
    const karl_value *spec = NULL;
    const karl_value *resources = NULL;
    *claim = (karl_claim){.class_name = KARL_NO_ID, .is_applied = loader->is_manifest};
    return karl_load_map(loader, value, "spec", &spec) &&
           karl_load_class_name(loader, value, &claim->class_name) &&
           karl_load_symbol(loader, spec, "volumeName", &claim->volume_name) &&
           karl_load_symbol(loader, spec, "volumeAttributesClassName", &claim->attributes_class) &&
           karl_load_selector(loader, spec, "selector", &claim->selector) &&
           karl_load_map(loader, spec, "resources", &resources) &&
           karl_load_bytes(loader, KARL_GET(resources, "requests"), "storage", &claim->request) &&
           karl_load_modes(loader, spec, &claim->access_modes, &claim->is_block);
}
