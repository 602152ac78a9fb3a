// The pods that an operator runs already. They belong to StatefulSets and the like that it made, so
// only their labels tell whose they are.
#ifndef KARL_CONTROL_OPERAND_RUNNING_H
#define KARL_CONTROL_OPERAND_RUNNING_H

#include "control/template.h"

// Sets the `change` of each operand's template.
bool karl_compare_operands(karl_call *call, karl_cluster *cluster, karl_templates *templates);
// Whether the pod has the template's rules and requests.
bool karl_operand_pod_is_alike(karl_arena *scratch, const karl_cluster *cluster,
                               const karl_template *template, const karl_pod *pod);

#endif
