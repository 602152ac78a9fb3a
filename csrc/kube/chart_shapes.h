// Tells Kubernetes' placement from what a Helm chart keeps under the same names: presets, template
// strings and schemas of its own. A slip in Kubernetes' shape is still Kubernetes', and so a fault.
#ifndef KARL_KUBE_CHART_SHAPES_H
#define KARL_KUBE_CHART_SHAPES_H

#include "kube/workload.h"

// Whether a mapping in values has a field of placement, in whichever shape.
bool karl_holds_chart_placement(const karl_value *map);
bool karl_is_charts_own(karl_field field, const karl_value *value);
// Sets the `layout` and the `foreign` fields of a workload in values.
void karl_read_chart_shape(karl_workload *workload);

// Whether a variable of Helm's, Argo CD's or Flux's stands anywhere in the value.
bool karl_holds_template(const karl_value *value);

// A template leaves out an empty value, whatever its type.
static inline bool karl_is_blank(const karl_value *value) {
    return value->kind == KARL_NULL || (value->kind >= KARL_STRING && value->count == 0);
}

#endif
