// The labels that Kubernetes gives to nodes.
#ifndef KARL_KUBE_KNOWN_KEYS_H
#define KARL_KUBE_KNOWN_KEYS_H

#include "lang/topology.h"

typedef struct {
    karl_str prefix, name; // the prefix may be empty
} karl_key_parts;

karl_key_parts karl_key_split(karl_str key);

// The key that replaced a deprecated one. Empty for any other.
karl_str karl_key_successor(karl_str key);
// The well-known key that this one is a slip for. Empty if there is none.
karl_str karl_key_meant(karl_str key);

// Whether each domain of `narrow` lies in one domain of `wide`, as a node does in a zone.
bool karl_topology_lies_within(const karl_topology *narrow, const karl_topology *wide);
// Whether it is a rack, zone or region.
bool karl_topology_holds_many_nodes(const karl_topology *topology);

#endif
