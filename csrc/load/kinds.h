// The kinds of object that a cluster loads, each described in a file of its own. A live cluster
// lists these, and a snapshot keeps their `fields`. Other kinds are passed over.
#ifndef KARL_LOAD_KINDS_H
#define KARL_LOAD_KINDS_H

#include "cluster/labels.h"
#include "cluster/objects.h"
#include "doc/host.h"
#include "kube/source.h"
#include "load/fields.h"

typedef struct {
    karl_call *call; // its arena is rewound after each object
    karl_cluster *cluster;
    karl_arena *lasting;              // for the whole load
    karl_id default_namespace;        // of objects that name none
    bool is_manifest;                 // the objects are being applied, and are not from a dump
    size_t used_count, skipped_count; // of objects
    karl_progress progress;
} karl_loader;

typedef struct {
    const char *group, *version, *kind;
    const char *resource; // as in the API's paths; NULL for a kind that no server lists
    karl_object_type type;
    // An error has no place yet.
    bool (*load)(karl_loader *loader, const karl_object *object);
    // All that `load` reads, besides apiVersion, kind, name and namespace.
    const karl_kept_field *fields;
    // Its pod template, of which a snapshot keeps a fingerprint. NULL if it has none.
    const karl_value *(*template_of)(const karl_value *object);
    bool is_essential;         // no answer is worth giving without these
    bool is_custom;            // few servers have it, so it is no news that one lists none
    bool joins_with_workloads; // in a manifest, it is added to the cluster before pods are made
} karl_object_kind;

extern const karl_object_kind *const KARL_OBJECT_KINDS[KARL_OBJECT_TYPE_COUNT];

// NULL for a kind that is not loaded.
const karl_object_kind *karl_object_kind_of(const karl_object *object);

// An error has no place yet.
bool karl_load_object(karl_loader *loader, const karl_object *object);

// Adds those of a manifest's objects that join the cluster with its workloads.
bool karl_load_beside_workloads(karl_call *call, karl_cluster *cluster, const karl_source *source,
                                karl_id default_namespace);

// `list` is topologySpreadConstraints without selectors, as kube-scheduler's defaultConstraints.
bool karl_cluster_set_default_spreads(karl_call *call, karl_cluster *cluster,
                                      const karl_value *list);

// The one of its ownerReferences that is its controller, or NULL.
const karl_value *karl_find_controller(const karl_value *metadata);

// Sets the pod's `owner` and `workload` from its ownerReferences. Its identity must be set.
void karl_read_owner(karl_cluster *cluster, karl_arena *scratch, const karl_value *metadata,
                     karl_pod *pod);

// Sets the pod's `since`, `status` and `is_preempted` from a Pod. The rest of it must be set.
bool karl_read_pod_status(karl_cluster *cluster, const karl_value *object, karl_pod *pod);

static inline bool karl_object_is(const karl_object *object, const char *group, const char *kind) {
    return karl_str_equal(object->kind, karl_str_of(kind)) &&
           (!object->has_group || karl_str_equal(object->group, karl_str_of(group)));
}

static inline karl_id karl_object_namespace(karl_cluster *cluster, const karl_object *object,
                                            karl_id otherwise) {
    return object->namespace_name.size > 0 ? karl_symbol(cluster, object->namespace_name)
                                           : otherwise;
}

// Fails if the object has none.
bool karl_require_name(karl_call *call, const karl_object *object);

static inline const karl_value *karl_object_labels(const karl_object *object) {
    return KARL_GET(KARL_GET(object->path->value, "metadata"), "labels");
}

#endif
