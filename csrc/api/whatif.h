// What the functions that ask a question share.
#ifndef KARL_API_WHATIF_H
#define KARL_API_WHATIF_H

#include "api/cluster.h"

// Those of karl_read_templates().
#define KARL_POD_OPTIONS "rules", "labels", "name", "at", "namespace", "requests", "inventory"

// Reads a question's own arguments, calls karl_whatif_begin(), and asks it. `cluster` is a copy.
typedef bool karl_question(karl_whatif *ask, karl_cluster *cluster, karl_arg subject,
                           karl_arg options);

// The whole of such a function. `known` are its options' names, and end with NULL.
void karl_ask(karl_call *call, karl_sink *result, karl_question *question, const char *const *known,
              karl_arg cluster, karl_arg subject, karl_arg options);

// Starts the simulation, with the options `seed` and `progress`, and opens the report.
bool karl_whatif_begin(karl_whatif *ask, karl_cluster *cluster, karl_arg options,
                       const char *stage);

// The options `runs` and `seed`. A seed alone is one run.
bool karl_read_race(karl_call *call, karl_arg options, karl_race *race);

// Adds the `cluster` afterwards to the report.
bool karl_whatif_add_cluster(const karl_whatif *ask);

#endif
