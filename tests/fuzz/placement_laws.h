// What must be true of the cluster that a question leaves, however the simulator got there. These
// know Kubernetes' rules from the scenario's numbers, and read only reports.
#ifndef KARL_FUZZ_PLACEMENT_LAWS_H
#define KARL_FUZZ_PLACEMENT_LAWS_H

#include "scenario.h"

// `given` is the report on `asked` of the cluster `before`, and holds a cluster.
void check_placement_laws(karl_call *call, const scenario *world, karl_value before,
                          const question *asked, const report *given);

#endif
