// What the pods of an operand are made of. See kube/operators.h.
#ifndef KARL_CONTROL_OPERAND_SPEC_H
#define KARL_CONTROL_OPERAND_SPEC_H

#include "cluster/labels.h"
#include "kube/operators.h"

// Adds the labels of its pods in the namespace `home`.
bool karl_read_operand_labels(karl_call *call, karl_cluster *cluster, const karl_workload *workload,
                              karl_id home, karl_label_set *labels);
// Makes the pod spec that the operator would, less its placement, and a list of claim templates.
bool karl_make_operand_spec(karl_call *call, const karl_workload *workload, karl_value *spec,
                            karl_value *claims);
// Those of its pods, which have this placement.
unsigned karl_operand_notes(const karl_workload *workload, const karl_placement *placement,
                            bool is_count_given);

#endif
