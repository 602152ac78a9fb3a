// What keeps a pod Pending, summed up over the nodes.
#ifndef KARL_WHATIF_BLOCKERS_H
#define KARL_WHATIF_BLOCKERS_H

#include "whatif/report.h"

// A rule, a taint or another reason. Its words are those of an objection to one node, `example`.
typedef struct {
    karl_str plugin, reason, rule, pod, taint, detail; // those that don't apply have no data
    karl_id example;
    uint32_t nodes, alone; // that it rejects, and that nothing else does
} karl_blocker;

// The most decisive first. They outlast the cycle, and a roll back.
typedef struct karl_blockers {
    karl_blocker *items;
    uint32_t count;
} karl_blockers;

// Those of the pod that the cycle has filtered, on all nodes but those `ignored`, which may be
// NULL. Gives NULL if the work must stop.
const karl_blockers *karl_find_blockers(karl_simulation *sim, const uint64_t *ignored);

// As `blockers`. NULL stands for none.
void karl_emit_blocker_list(karl_sink *sink, const karl_cluster *cluster,
                            const karl_blockers *blockers);

#endif
