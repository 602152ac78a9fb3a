// The placement in a source that a simulation can't play, since nothing says which pods it is for.
#ifndef KARL_CONTROL_LEFT_OUT_H
#define KARL_CONTROL_LEFT_OUT_H

#include "cluster/cluster.h"
#include "kube/subject.h"

// Drops the operands that have no count, and with `is_all` looks for other objects that place pods.
// The cluster gets a note that names each. It is an error if that leaves no subject.
bool karl_leave_out(karl_call *call, karl_cluster *cluster, const karl_source *source, bool is_all,
                    karl_subjects *subjects);

#endif
