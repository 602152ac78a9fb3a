// What the what-if functions share.
#ifndef KARL_API_WHATIF_H
#define KARL_API_WHATIF_H

#include "api/cluster.h"
#include "whatif/whatif.h"

// Makes the state, reads the options `seed` and `progress`, and opens the report.
bool karl_whatif_begin(karl_whatif *ask, karl_cluster *copy, karl_arg options, const char *stage);
// Adds the copy as the report's `cluster`, and closes it.
bool karl_whatif_end(karl_whatif *ask);

#endif
