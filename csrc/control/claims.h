// The claims that are made with a pod: for its ephemeral volumes, and from a StatefulSet's
// templates.
#ifndef KARL_CONTROL_CLAIMS_H
#define KARL_CONTROL_CLAIMS_H

#include "cluster/storage.h"
#include "control/simulation.h"
#include "sched/volumes.h"

typedef struct {
    karl_str volume; // its name in the pod
    karl_claim claim;
    bool is_ephemeral;
} karl_claim_template;

// All that the pods of a template mount.
typedef struct {
    karl_mounts shared;
    KARL_ARRAY(karl_claim_template) claims;
} karl_volume_template;

// From a pod spec and a list of volumeClaimTemplates, in the call's arena. Adds notes for what is
// not modelled.
bool karl_volume_template_read(karl_call *call, karl_cluster *cluster, const karl_value *spec,
                               const karl_value *claim_templates, karl_volume_template *volumes,
                               unsigned *notes);

// Makes the claims that the pod of this name lacks, and sets its `mounts`. A new claim that does
// not wait for a pod is bound at once, if a volume suits it. A quota or a LimitRange may refuse a
// new claim, and add to `refusal`.
bool karl_make_claims(karl_simulation *sim, const karl_volume_template *volumes, karl_str pod_name,
                      karl_pod *pod, karl_buffer *refusal);

#endif
