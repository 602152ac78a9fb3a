// What a picture needs of a cluster: a few values for each node, and nothing for each pod.
#ifndef KARL_WHATIF_OVERVIEW_H
#define KARL_WHATIF_OVERVIEW_H

#include "cluster/cluster.h"
#include "doc/sink.h"

// Writes members of a map that is open. These are lists with an item for each node: `nodes` (their
// names), `regions`, `zones`, `pools`, `cordoned`, `taints` (as one string), and `requested` and
// `allocatable` under "cpu", "memory", "gpus" and "pods". What is not known to be allocatable is 0.
// `pods` and `pending` are counts, and `notes` are the cluster's.
//
// With a `key`, which is a label's, "@workload" or "@namespace", `groups` has for each node how
// many of its pods have each value.
bool karl_emit_overview(karl_call *call, karl_sink *sink, const karl_cluster *cluster,
                        karl_str key);

#endif
