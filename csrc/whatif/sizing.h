// The questions of how many nodes a cluster needs. See whatif/whatif.h.
#ifndef KARL_WHATIF_SIZING_H
#define KARL_WHATIF_SIZING_H

#include "whatif/whatif.h"

// The templates have been through karl_compare_templates().
// `like` are the indexes of the nodes that may be copied, or NULL for any. Leaves `ask` with the
// simulation of the grown cluster.
bool karl_whatif_grow(karl_whatif *ask, const karl_templates *templates, const karl_ids *like);

// `candidates` are the indexes of the nodes that may go. Leaves the copy without those that can.
bool karl_whatif_shrink(karl_whatif *ask, const karl_ids *candidates, karl_race race);

#endif
