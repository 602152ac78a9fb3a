// Adds the objects of sources to a draft: Nodes, Pods, Namespaces, and the Services, ReplicaSets,
// StatefulSets and ReplicationControllers that the default spread looks at. Others are passed over.
#ifndef KARL_LOAD_LOAD_H
#define KARL_LOAD_LOAD_H

#include "cluster/labels.h"
#include "doc/host.h"
#include "kube/source.h"

typedef struct {
    karl_call *call; // its arena is rewound after each object
    karl_cluster *cluster;
    karl_arena *lasting;              // for the whole load
    karl_intern placements;           // the fields of those that were seen, as bytes
    karl_ids rules;                   // by placement
    size_t used_count, skipped_count; // of objects
    karl_progress progress;
} karl_loader;

// `sources` is a list of sources, streams (doc/stream.h) and tables (load/table.h). Seals the
// draft.
bool karl_cluster_load(karl_call *call, karl_cluster *cluster, const karl_value *sources,
                       const karl_value *progress);

// `list` is topologySpreadConstraints without selectors, as kube-scheduler's defaultConstraints.
bool karl_cluster_set_default_spreads(karl_call *call, karl_cluster *cluster,
                                      const karl_value *list);

// The parts of loading. An error of these has no place yet.
bool karl_load_object(karl_loader *loader, const karl_object *object);
bool karl_load_pod(karl_loader *loader, const karl_object *object);
// Adds the object if it is a Namespace or a Service, and says so in `*is_used`.
bool karl_load_surroundings(karl_call *call, karl_cluster *cluster, const karl_object *object,
                            karl_id default_namespace, bool *is_used);
// Sets the pod's `owner` and `workload` from its ownerReferences. Its identity must be set.
void karl_read_owner(karl_cluster *cluster, karl_arena *scratch, const karl_value *metadata,
                     karl_pod *pod);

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

#endif
