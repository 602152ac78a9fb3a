// What a live cluster knows of itself besides its objects.
#ifndef KARL_LOAD_ORIGIN_H
#define KARL_LOAD_ORIGIN_H

#include "load/kinds.h"

// Takes the options `default_namespace`, for questions that name none, and `unlisted_kinds`, the
// names of the kinds that the server would not list. Each of those gives a note.
bool karl_cluster_set_origin(karl_call *call, karl_cluster *cluster, const karl_value *options);

#endif
