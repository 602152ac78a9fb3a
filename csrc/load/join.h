// A generated cluster as the source of another.
#ifndef KARL_LOAD_JOIN_H
#define KARL_LOAD_JOIN_H

#include "load/kinds.h"

// Adds the nodes of the cluster behind a handle. Fails if it holds more than generated nodes.
bool karl_join_generated(karl_loader *loader, const karl_value *handle);

#endif
