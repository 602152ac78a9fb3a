// The fields of a manifest to a placement. Each list keeps the manifest's order, so an entry's
// index is its index there too.
#ifndef KARL_KUBE_DECODE_H
#define KARL_KUBE_DECODE_H

#include "kube/placement.h"
#include "kube/workload.h"

// Checks only the shape: fields, types, and the values that an operator takes. The rest is for
// karl_validate_placement().
bool karl_decode_placement(karl_call *call, const karl_workload *workload,
                           karl_placement *placement);
// A null selector `is_none`.
bool karl_decode_label_selector(karl_call *call, const karl_value *value, karl_selector *selector);
// Adds each item of a list of topologySpreadConstraints.
bool karl_decode_spreads(karl_call *call, const karl_value *list, karl_spreads *spreads);

#endif
