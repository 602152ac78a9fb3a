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
    karl_str bytes = karl_paged_string(&cluster->mounts, id);
    uint32_t count = (uint32_t)(bytes.size / sizeof(karl_mount));
    return (karl_mounts){count > 0 ? (karl_mount *)(void *)bytes.data : NULL, count, count};
}

static inline const karl_mount *karl_mount_at(const karl_cluster *cluster, karl_id id,
                                              uint32_t index) {
    return (const karl_mount *)(const void *)karl_paged_string(&cluster->mounts, id).data + index;
}

// The id of a list, which is 0 for an empty one. A lack of memory shows in the cluster.
karl_id karl_mounts_keep(karl_cluster *cluster, const karl_mounts *mounts);

enum {
    KARL_READ_WRITE_ONCE = 1 << 0,
    KARL_READ_ONLY_MANY = 1 << 1,
    KARL_READ_WRITE_MANY = 1 << 2,
    KARL_READ_WRITE_ONCE_POD = 1 << 3,
};

// Of nodes: one must match, unless there are none.
typedef KARL_ARRAY(karl_matcher) karl_topology_terms;

bool karl_topology_allows(const karl_cluster *cluster, const karl_topology_terms *terms,
                          karl_id node);

typedef struct {
    karl_id class_name; // KARL_NO_ID if it leaves that to the default
    karl_id volume_name, selected_node, attributes_class;
    karl_matcher selector; // `is_none` when absent
    double request;
    unsigned access_modes;
    bool is_block, is_bound, is_lost, is_terminating;
    bool is_new;     // no controller has seen it yet
    bool is_applied; // with a manifest; it is admitted once a pod needs it
} karl_claim;

typedef struct {
    karl_label_set labels;
    karl_topology_terms affinity;
    karl_id class_name, attributes_class;
    karl_id driver, handle;              // if it is attached to a node
    karl_id claim_namespace, claim_name; // that it is bound to, or kept for
    karl_id guessed_on; // the node that karl made it for, if it can't tell which others reach it
    double capacity;
    unsigned access_modes;
    bool is_block, is_terminating;
    bool is_bound;     // when it was loaded
    bool is_available; // to any claim, or to the one that it is kept for
} karl_volume;

typedef struct {
    karl_id provisioner; // a CSI driver, for one that has become that; empty if it makes no volumes
    karl_topology_terms allowed;
    uint32_t created;
    bool waits_for_pod, is_default;
    bool deletes_volumes; // with their claims
    bool is_zonal;        // its provisioner is known to make disks that stay in one zone
} karl_storage_class;

typedef struct {
    karl_id name;
    int32_t limit; // of attached volumes; -1 for none
    karl_ids topology_keys;
} karl_node_driver;

// Under the name of its node.
typedef KARL_ARRAY(karl_node_driver) karl_csi_node;

typedef struct {
    bool reports_capacity, must_be_installed;
} karl_csi_driver;

// Kept with the name of its class for a namespace.
typedef struct {
    karl_matcher nodes;
    double capacity, largest_volume;
    double size_limit; // which `largest_volume` does not pass as room is freed
    bool has_capacity; // and not only a largest volume
} karl_storage_capacity;

// Kept with the name of its node for a namespace, under that of its volume.
typedef struct {
    karl_id driver;
} karl_attachment;

// A claim and what it leads to. Each pointer is NULL for what the cluster lacks.
typedef struct {
    karl_id namespace_name, name;
    const karl_claim *claim;
    const karl_volume *volume;
    karl_id class_name; // with the default filled in
    const karl_storage_class *class;
} karl_claim_view;

karl_claim_view karl_view_claim(const karl_cluster *cluster, karl_id namespace_name, karl_id name);

// The newest class that says so, or empty.
karl_id karl_default_storage_class(const karl_cluster *cluster);

// Whether the claim could be bound to the volume, on a node that reaches that.
bool karl_volume_suits(const karl_cluster *cluster, const karl_volume *volume,
                       const karl_claim_view *view);

// Whether a new claim gets the volume that it names. Its selector then has no say.
bool karl_named_volume_suits(const karl_cluster *cluster, const karl_claim_view *view);

// NULL if the node does not have it.
const karl_node_driver *karl_find_node_driver(const karl_cluster *cluster, karl_id node,
                                              karl_id driver);

#endif
