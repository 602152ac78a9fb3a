// The ResourceQuota admission plugin. Each function adds the API server's words to `refusal`, if it
// refuses.
#ifndef KARL_CONTROL_QUOTA_H
#define KARL_CONTROL_QUOTA_H

#include "cluster/pod_spec.h"
#include "cluster/quota.h"
#include "control/simulation.h"

// A quota on CPU or memory needs each container to state its own.
void karl_check_quota_needs(const karl_cluster *cluster, const karl_pod *pod,
                            const karl_pod_spec *spec, karl_buffer *refusal);

// For one more pod. False when memory ran out.
bool karl_check_pod_quotas(karl_simulation *sim, const karl_pod *pod, karl_buffer *refusal);

// The same for one more claim.
bool karl_check_claim_quotas(karl_simulation *sim, karl_id namespace_name, const karl_claim *claim,
                             karl_buffer *refusal);

// The same for one more of the objects that an item counts, of which `used` are known.
void karl_check_object_count(const karl_cluster *cluster, karl_id quota,
                             const karl_quota_item *item, double used, karl_buffer *refusal);

#endif
