// Holds the model against what the cluster itself recorded.
#ifndef KARL_CONTROL_RECORDED_H
#define KARL_CONTROL_RECORDED_H

#include "cluster/cluster.h"

// Tries each Pending pod that a dump calls unschedulable, as soon as it is loaded: after a change
// it would be no surprise to find it room. Sets the `verdict` of its status, and nothing else.
bool karl_check_recorded_verdicts(karl_call *call, karl_cluster *cluster);

#endif
