// Quotas on the number of objects, other than pods and claims, that a release adds.
#ifndef KARL_CONTROL_OBJECT_QUOTA_H
#define KARL_CONTROL_OBJECT_QUOTA_H

#include "cluster/quota.h"
#include "control/template.h"

// What a release has asked for so far. Starts as zeros, but for the first two.
typedef struct {
    karl_arena *arena; // where a lack of memory shows
    const karl_cluster *cluster;
    karl_quota_ledger *ledger; // made when a quota first counts one of its objects
} karl_object_tally;

// Counts a workload that has no pods yet, or gives its `change` a refusal or a note.
void karl_tally_new_workload(karl_object_tally *tally, karl_template *template);
// After those: counts the ReplicaSet or the Job that a change may lead to, or gives that a note.
void karl_tally_owned_workload(karl_object_tally *tally, karl_template *template);

// Counts the source's other objects, any of which may be there already. Whether a quota is past its
// limit if none is.
bool karl_others_may_exceed_quota(karl_object_tally *tally, const karl_source *source,
                                  karl_id default_namespace);

#endif
