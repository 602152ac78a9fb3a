// Adds up a pod's containers, as each release does.
#ifndef KARL_CLUSTER_DEMAND_H
#define KARL_CLUSTER_DEMAND_H

#include "cluster/pod_spec.h"

// What the containers request or are limited to together, in thousandths. -1 if none names the
// resource.
int64_t karl_containers_total(const karl_pod_spec *spec, karl_id resource, bool of_limits);

// Gives a pod that has resources of its own the requests that it lacks, as the API server does.
void karl_fill_pod_level_requests(karl_arena *arena, karl_pod_spec *spec);

// The same, but only if it has limits: that much every release does.
void karl_default_pod_level(karl_arena *arena, karl_pod_spec *spec);

// Whether the two ask the same of a node's resources, and are scored by the same.
bool karl_requests_are_equal(const karl_demand *a, const karl_demand *b);

// The id of the spec's demand, which follows the cluster's release whenever that is sealed.
bool karl_demand_make(karl_call *call, karl_cluster *cluster, const karl_pod_spec *spec,
                      karl_id *id);

// That of a pod of which nothing is known, with these notes.
bool karl_demand_of_unknown(karl_call *call, karl_cluster *cluster, unsigned notes, karl_id *id);

// The id of a demand that is the same in every release.
bool karl_demand_keep(karl_call *call, karl_cluster *cluster, karl_demand *demand, karl_id *id);

#endif
