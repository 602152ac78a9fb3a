// What became of pods that lost their node, to a drain or to preemption.
#ifndef KARL_WHATIF_MOVES_H
#define KARL_WHATIF_MOVES_H

#include "control/drain.h"
#include "whatif/report.h"

// Once nothing moves, fills in each one's `node`, `outcome` and `message`, if that is open.
bool karl_judge_moves(karl_simulation *sim, karl_moves *moves);

// The same for the simulation's victims, which it adds. `*are_unharmed` is whether all run again,
// apart from those of negative priority, which are there to make way.
bool karl_judge_victims(karl_simulation *sim, karl_moves *victims, bool *are_unharmed);

// Gives `blockers` to the first Pending pod of each of the first few workloads. Each costs a pass
// over the nodes, so fewer get them the more `losses` the question tries. The drainer's nodes are
// out of service, so they don't count.
bool karl_explain_moves(const karl_drainer *drainer, karl_moves *moves, uint32_t losses);

// A list of maps with a pod's identity, `node`, `former_node`, `outcome` and `message`; and for a
// victim the pod that it was preempted `by`, or else the `budget` that blocks it. One that is
// Pending after a drain has `blockers`.
void karl_emit_moves(karl_sink *sink, karl_name key, const karl_cluster *cluster,
                     const karl_moves *moves);

// Judges the victims, and writes them as `preempted`.
bool karl_emit_preempted(const karl_whatif *ask, bool *are_unharmed);

#endif
