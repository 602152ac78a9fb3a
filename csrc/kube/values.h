// Placement in the values of a Helm chart: a document of their own, or part of an object such as a
// Flux HelmRelease. The chart decides what they mean, so karl reads only what has Kubernetes'
// shape.
#ifndef KARL_KUBE_VALUES_H
#define KARL_KUBE_VALUES_H

#include "kube/placement.h"
#include "kube/workload.h"

// For a mapping without an apiVersion: whether it is values, and no object or part of a pod spec.
bool karl_is_values_document(const karl_object *object);
// Whether the placement is in a file that was only met in a folder, and that shows no sign of Helm.
bool karl_may_be_other_settings(const karl_workload *workload);
// Whether the object is values, or of a kind that has some.
bool karl_carries_values(const karl_object *object);

// Adds the placements in its values. Unless `all` is set, those are only what is taken for pods
// anywhere: a mapping with `containers`, and the top of a document.
bool karl_find_in_values(karl_call *call, const karl_object *object, bool all,
                         karl_workload_list *workloads);
// The placement at a JSON Pointer into its values. Its holder is NULL if there is none.
bool karl_follow_into_values(karl_call *call, const karl_object *object, karl_str pointer,
                             karl_workload *workload);

// karl_decode_placement(), for a workload in values. A string that is no YAML is found as one, so
// that it hides no other, and fails here.
bool karl_decode_values(karl_call *call, const karl_workload *workload, karl_placement *placement);

#endif
