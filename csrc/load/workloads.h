// Keeps a workload as the API server would, so that a later release can be compared with it.
#ifndef KARL_LOAD_WORKLOADS_H
#define KARL_LOAD_WORKLOADS_H

#include "cluster/workloads.h"
#include "load/fingerprint.h"
#include "load/kinds.h"

// Whether objects of this kind have a karl_stored_workload.
static inline bool karl_is_stored_as_workload(const karl_object_kind *kind) {
    return kind && kind->template_of && kind->type != KARL_CONTROLLER_REVISION;
}

// The record for such an object. What it points to is in the store. An error has no place yet.
bool karl_workload_record(const karl_loader *loader, const karl_object *object,
                          karl_fingerprint template, karl_stored_workload *record);

// Adds the selector of a Service or a controller, for the default spread constraints.
bool karl_load_pod_group(karl_loader *loader, const karl_object *object);

#endif
