// Reads what pods, claims and volumes say about storage.
#ifndef KARL_LOAD_VOLUMES_H
#define KARL_LOAD_VOLUMES_H

#include "cluster/storage.h"
#include "load/read.h"

// The ids of the disks that Kubernetes once attached itself, among the `fields` of a volume.
#define KARL_DISK_FIELDS                                                               \
    KARL_KEEP_IN("awsElasticBlockStore", KARL_KEEP("volumeID")),                       \
        KARL_KEEP_IN("gcePersistentDisk", KARL_KEEP("pdName"), KARL_KEEP("readOnly")), \
        KARL_KEEP_IN("azureDisk", KARL_KEEP("diskURI")),                               \
        KARL_KEEP_IN("cinder", KARL_KEEP("volumeID")),                                 \
        KARL_KEEP_IN("vsphereVolume", KARL_KEEP("volumePath")),                        \
        KARL_KEEP_IN("portworxVolume", KARL_KEEP("volumeID"))

// Sets the `name` and `driver` of such a disk, if that is what a pod's volume or a
// PersistentVolume's spec holds.
bool karl_find_disk(const karl_loader *loader, const karl_value *volume, karl_mount *disk);

// A built-in provisioner becomes the CSI driver that has taken over from it.
void karl_set_provisioner(karl_cluster *cluster, karl_str name, karl_storage_class *class);

// Adds what one of a pod's volumes mounts, in the call's arena, and notes for what is not modelled.
bool karl_load_mount(const karl_loader *loader, const karl_value *volume, karl_str pod_name,
                     karl_mounts *mounts, unsigned *notes);

// Of a PersistentVolumeClaim, or of a template for one.
bool karl_load_claim(const karl_loader *loader, const karl_value *value, karl_claim *claim);

// The `accessModes` and `volumeMode` of a claim's or a volume's spec.
bool karl_load_modes(const karl_loader *loader, const karl_value *spec, unsigned *access_modes,
                     bool *is_block);

// The class in a claim or a volume, which an old annotation overrides.
bool karl_load_class_name(const karl_loader *loader, const karl_value *value, karl_id *name);

// Fails if a pod with so many claims and disks is past the limit.
bool karl_check_mount_count(karl_call *call, const karl_value *spec, size_t count);

#endif
