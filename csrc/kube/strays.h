// Placement fields that are misspelt, misplaced or repeated among the other fields of an object.
// Those other fields are not karl's to judge, but a stray one means rules that never take effect.
#ifndef KARL_KUBE_STRAYS_H
#define KARL_KUBE_STRAYS_H

#include "kube/workload.h"

// Whether a mapping has a field of a pod spec's placement, or of an affinity, even a misspelt one.
bool karl_holds_placement_fields(const karl_value *map);
bool karl_holds_affinity_fields(const karl_value *map);
// The one of those fields that the key is, or misses by a slip; else KARL_NO_NAME.
karl_name karl_placement_field_like(const karl_value *key);

// Whether the key is a field of a pod spec, or was meant for one of its placement.
bool karl_belongs_in_pod_spec(const karl_value *key);

// Checks the holder, and the way to it.
bool karl_check_strays(karl_call *call, const karl_workload *workload);
// Its part for an operand.
bool karl_check_operand_strays(karl_call *call, const karl_workload *workload);

#endif
