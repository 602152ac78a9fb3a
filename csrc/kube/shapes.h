// Placement in the custom resources that karl knows nothing of. A field's name proves nothing
// there, so only what also has the shape of Kubernetes' field is taken for it.
#ifndef KARL_KUBE_SHAPES_H
#define KARL_KUBE_SHAPES_H

#include "kube/workload.h"

// Adds a KARL_LOOKALIKE for each mapping with such fields, but for those in the pod specs that
// karl_find_workloads() finds. It adds none for a kind that karl knows.
bool karl_find_lookalikes(karl_call *call, const karl_object *object, karl_workload_list *found);

#endif
