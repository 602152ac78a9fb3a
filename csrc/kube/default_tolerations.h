// Before any webhook sees a new pod, the API server has it tolerate a failed node for 300 s, unless
// it has a toleration of its own for that.
#ifndef KARL_KUBE_DEFAULT_TOLERATIONS_H
#define KARL_KUBE_DEFAULT_TOLERATIONS_H

#include "kube/record.h"

// Rules are added between these two, as though they had been there first. Otherwise the API
// server's tolerations would hide those of the rules. `defaults` starts as zeros.
bool karl_take_out_default_tolerations(karl_call *call, karl_recorded *pod,
                                       karl_placement *defaults);
// Puts back those that the API server would still add.
bool karl_put_back_default_tolerations(karl_call *call, karl_recorded *pod,
                                       const karl_placement *defaults);

#endif
