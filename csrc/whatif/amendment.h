// What each change of a remedy does to rules, and how it reads.
#ifndef KARL_WHATIF_AMENDMENT_H
#define KARL_WHATIF_AMENDMENT_H

#include "sched/remedy.h"
#include "whatif/report.h"

// Makes all the changes to a copy of a placement. A lack of memory shows in the arena.
void karl_placement_amend(karl_arena *arena, const karl_cluster *cluster,
                          const karl_amendments *changes, karl_placement *placement);
// Makes the changes of requests and of priority to a copy of a demand, whose id it sets.
bool karl_demand_amend(karl_call *call, karl_cluster *cluster, const karl_amendments *changes,
                       karl_id *id);
// A change that is only words, in the same form as the next.
void karl_emit_plain_change(karl_sink *sink, const char *action, karl_str detail);
// Writes a map with `action`, `remove`, `add` and `detail`.
bool karl_emit_amendment(karl_whatif *ask, const karl_amendment *change,
                         const karl_placement *placement, bool is_vm);

#endif
