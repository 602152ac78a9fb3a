// Before any webhook sees a new pod, the API server has it tolerate a failed node for 300 s, unless
// it has a toleration of its own for that.
#ifndef KARL_KUBE_DEFAULT_TOLERATIONS_H
#define KARL_KUBE_DEFAULT_TOLERATIONS_H

#include "kube/record.h"

// Adds the rules of a pod's annotation as though they had been there first. Otherwise the API
// server's tolerations would hide those of the rules.
bool karl_add_rules_before_defaults(karl_call *call, karl_recorded *pod);

#endif
