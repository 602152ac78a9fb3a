// Checks that each entry of a placement is sound: that the API server accepts it and the pods made
// from it, and that the scheduler can evaluate it. Rule text, the builder and manifests share this.
#ifndef KARL_KUBE_VALIDATE_H
#define KARL_KUBE_VALIDATE_H

#include "kube/placement.h"

// A selector of pods or namespaces.
bool karl_validate_label_selector(karl_call *call, const karl_selector *selector);
bool karl_validate_node_selector(karl_call *call, const karl_selector *selector);
bool karl_validate_weight(karl_call *call, karl_number weight);
bool karl_validate_topology(karl_call *call, const karl_topology *topology);
bool karl_validate_pod_term(karl_call *call, const karl_pod_term *term);
bool karl_validate_toleration(karl_call *call, const karl_toleration *toleration);
bool karl_validate_spread(karl_call *call, const karl_spread *spread);
// No two spread constraints may share both their key and their hardness.
bool karl_validate_distinct_spreads(karl_call *call, const karl_spreads *spreads);

typedef enum {
    KARL_SOUND,
    // Also allows what the API server stores but the scheduler can't evaluate: a bound that is no
    // number, a malformed value in a preferred node term, and a malformed key to spread on.
    KARL_ACCEPTED,
    // Also a malformed value in a required node term, which was stored before Kubernetes 1.33.
    KARL_ONCE_ACCEPTED,
} karl_rigour;

// Every entry of a placement that was not made by karl_lower().
bool karl_validate_placement(karl_call *call, const karl_placement *placement, karl_rigour rigour);

#endif
