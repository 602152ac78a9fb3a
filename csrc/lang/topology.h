// The node label whose value groups nodes into domains.
#ifndef KARL_LANG_TOPOLOGY_H
#define KARL_LANG_TOPOLOGY_H

#include "doc/names.h"

typedef struct {
    karl_word key;        // its origin is NULL when a rule names no topology
    karl_name well_known; // the key, if KARL has a short name for it
} karl_topology;

karl_topology karl_topology_of_key(karl_word key);
// Reads what stands unquoted after `on`: a short name, or a key that holds "/" or ".".
bool karl_topology_read(karl_call *call, karl_word word, karl_topology *topology);
// Whether karl_topology_read() takes `text` for a key.
bool karl_topology_looks_like_key(karl_str text);
// The well-known key with this short name, or KARL_NO_NAME.
karl_name karl_topology_find(karl_str short_name);
// The short name of a well-known topology.
karl_str karl_topology_short_name(const karl_topology *topology);

#endif
