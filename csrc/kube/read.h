// What a workload says: its placement, its pods' labels, and what `self` means for it.
#ifndef KARL_KUBE_READ_H
#define KARL_KUBE_READ_H

#include "kube/validate.h"
#include "kube/workload.h"

// The placement as its author wrote it: for a stored Pod, without what the API server merged into
// its selectors. An error has its place.
bool karl_workload_read(karl_call *call, const karl_workload *workload, karl_rigour rigour,
                        karl_placement *placement);

// The mapping with the labels of its pods, or KARL_ABSENT.
const karl_value *karl_workload_labels(const karl_workload *workload);
// Its `spec.selector`, which has no requirements if there is none.
bool karl_workload_selector(karl_call *call, const karl_workload *workload,
                            karl_selector *selector);
// That selector; or else its pods' labels, less those that controllers add. An error has its place.
bool karl_workload_self(karl_call *call, const karl_workload *workload, karl_selector *self);

// Whether it is a Pod that the API server has stored.
bool karl_workload_is_stored_pod(const karl_workload *workload);
// Whether controllers set this label, for one pod or one revision.
bool karl_is_controller_label(karl_str key);

#endif
