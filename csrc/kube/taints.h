// The taints that Kubernetes and its autoscalers put on nodes.
#ifndef KARL_KUBE_TAINTS_H
#define KARL_KUBE_TAINTS_H

#include "base/str.h"

// Whether a taint with this key says that the node is unwell, not yet ready, or on its way out.
// Tolerating one is never good advice.
bool karl_taint_marks_unfit_node(karl_str key);

#endif
