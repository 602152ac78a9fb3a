// What became of the workloads that were applied.
#ifndef KARL_WHATIF_WORKLOADS_H
#define KARL_WHATIF_WORKLOADS_H

#include "whatif/report.h"

// Why a rollout is stuck. Its data is NULL if it is not.
karl_str karl_stuck_reason(karl_arena *arena, const karl_rollout *rollout);

// `reason`, `refused`, `message` and `blockers`. Adds the doubts of a rollout that is stuck.
bool karl_emit_hindrance(karl_whatif *ask, const karl_rollout *rollout, bool has_blockers);

// By rollout, how many replicas its autoscaler would find nodes for. It needs the simulation's
// progress, so call it before that ends. NULL if the work must stop.
uint32_t *karl_try_autoscalers(karl_applied *applied);

// `workloads`. `raced` is NULL for one run, and then only the first few that are stuck get
// `blockers`. With it all do, and the first few get a `fix`.
bool karl_emit_workloads(karl_whatif *ask, const karl_applied *applied, const karl_raced *raced,
                         const uint32_t *room);

// `pods`: those of the workloads, each with the scheduler's `message`; and `freed`, likewise.
bool karl_emit_applied_pods(karl_whatif *ask, const karl_applied *applied);

// `refused`: the workloads whose pods are never made.
void karl_emit_refusals(const karl_whatif *ask, const karl_applied *applied);

#endif
