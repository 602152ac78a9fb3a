// The workloads that a cluster has the objects of, read back as if from a manifest.
#ifndef KARL_CONTROL_STORED_H
#define KARL_CONTROL_STORED_H

#include "cluster/workloads.h"
#include "control/template.h"

// Its cut-down object, in the call's arena.
bool karl_stored_manifest(karl_call *call, const karl_stored_workload *stored,
                          karl_value *manifest);

// `object` is an index in the cluster's `objects`, of the type KARL_WORKLOAD.
bool karl_stored_template(karl_call *call, karl_cluster *cluster, karl_id object,
                          karl_template *template);

// Whether the text has the form of "deploy/api" or "shop/Deployment/api".
bool karl_is_workload_name(karl_str text);
// Fails unless the cluster has that workload. `*home` is the namespace for a name without one, and
// is set to the workload's.
bool karl_pick_stored_workload(karl_call *call, karl_cluster *cluster, karl_str name, karl_id *home,
                               const karl_stored_workload **stored);

#endif
