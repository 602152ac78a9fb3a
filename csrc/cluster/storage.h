// What pods mount, and the records of the objects behind that. A name that is absent is
// KARL_SYMBOL_EMPTY, unless it says otherwise.
#ifndef KARL_CLUSTER_STORAGE_H
#define KARL_CLUSTER_STORAGE_H

#include "cluster/cluster.h"

typedef enum {
    KARL_MOUNT_CLAIM,
    KARL_MOUNT_EPHEMERAL, // a claim that lasts as long as its pod
    KARL_MOUNT_DISK,      // one that the pod names itself
} karl_mount_kind;

typedef struct {
    karl_mount_kind kind;
    karl_id name;   // of the claim; or of the disk, as "SOURCE/ID"
    karl_id driver; // that attaches a disk
    enum { KARL_SHARED, KARL_SHARED_FOR_READING, KARL_UNSHARED } sharing; // of a disk, on one node
} karl_mount;

typedef KARL_ARRAY(karl_mount) karl_mounts;

static inline karl_mounts karl_mounts_at(const karl_cluster *cluster, karl_id id) {
    karl_str bytes = cluster->mounts.strings.items[id];
    uint32_t count = (uint32_t)(bytes.size / sizeof(karl_mount));
    return (karl_mounts){count > 0 ? (karl_mount *)(void *)bytes.data : NULL, count, count};
}

#endif
