// How the placement of workloads differs between two sets of manifests.
#ifndef KARL_KUBE_DIFF_H
#define KARL_KUBE_DIFF_H

#include "kube/sites.h"

typedef enum {
    KARL_CHANGE_CREATE,
    KARL_CHANGE_UPDATE,
    KARL_CHANGE_DELETE,
    KARL_CHANGE_MOVE, // to another file, while files are all that tells its namesakes apart
    KARL_CHANGE_UNREADABLE,
} karl_change_action;

typedef struct {
    karl_change_action action;
    karl_site *before, *after; // one may be NULL
    karl_rules removed, added;
} karl_placement_change;

typedef KARL_ARRAY(karl_placement_change) karl_placement_changes;

// In the order of `after`, and then what only `before` has.
bool karl_diff_sites(karl_call *call, karl_sites before, karl_sites after,
                     karl_placement_changes *changes);

#endif
