// What a picture needs of a cluster: a few values for each node, and nothing for each pod.
#ifndef KARL_WHATIF_OVERVIEW_H
#define KARL_WHATIF_OVERVIEW_H

#include "cluster/cluster.h"
#include "doc/sink.h"

// Writes members of a map that is open. These are lists with an item for each node: `nodes` (their
// names), `place_ids`, `cordoned`, `taints` (as one string), and under "cpu", "memory", "gpus" and
// "pods" what is `requested` and `allocatable` (0 if unknown) and their `percents`, of which
// `fullest` is the highest. Each of `places` has a `region`, a `zone` and a `pool`. `pods` and
// `pending` are counts, and `notes` are the cluster's.
//
// With a `key`, which is a label's, "@workload" or "@namespace", `groups` has for each node how
// many of its pods have each value. Those of DaemonSets, which tell no node apart, are left out.
bool karl_emit_overview(karl_call *call, karl_sink *sink, const karl_cluster *cluster,
                        karl_str key);

#endif
