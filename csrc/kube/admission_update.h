// One request to the webhook. Private to kube/admission*.c.
#ifndef KARL_KUBE_ADMISSION_UPDATE_H
#define KARL_KUBE_ADMISSION_UPDATE_H

#include "kube/admission.h"
#include "kube/record.h"

typedef struct {
    const karl_value *request;
    karl_str manager;   // the field manager that the client names, or empty
    karl_recorded sent; // the object that is to be stored
    karl_recorded old;  // the one that is stored now, if `has_old`
    bool has_old;
    bool keeps_annotations; // those that give the placement its rules are as they were
} karl_update;

// Each sets all of `admission` but its `object`. The first goes by the object's annotations alone.
bool karl_admit_annotated(karl_call *call, const karl_value *request, const karl_object *object,
                          karl_admission *admission);
bool karl_admit_under_policy(karl_call *call, const karl_value *request,
                             const karl_cluster_policy *policy, karl_admission *admission);

static inline karl_str karl_request_manager(const karl_value *request) {
    return karl_value_str_or_empty(KARL_GET(KARL_GET(request, "options"), "fieldManager"));
}

// `kubectl rollout undo` gives a DaemonSet or a StatefulSet an earlier pod template, but leaves it
// the later `karl/rules`. If the update is such, sets `record` to that of the earlier template;
// else its `home` is KARL_UNRECORDED.
bool karl_recognize_undo(karl_call *call, const karl_update *update, karl_record *record);

// Whether it is an update of a Job whose placement has to stay, or is asked to.
bool karl_is_fixed_job(karl_arena *arena, const karl_update *update);
// Even a suspended Job can change only its rules about nodes and taints. Other kinds pass.
bool karl_check_job_change(karl_call *call, const karl_update *update,
                           const karl_placement *placement);

// Fails if a Job or a pod made from the object would be denied. Adds their rules to `outcome`.
bool karl_check_templates(karl_call *call, const karl_value *request, const karl_source *source,
                          karl_subject *outcome);

// Whether the object was made by changing the stored one, and not from a manifest.
static inline bool karl_update_is_of_stored(const karl_update *update) {
    const karl_value *metadata = KARL_GET(KARL_GET(update->request, "object"), "metadata");
    return update->has_old && KARL_GET(metadata, "uid")->kind != KARL_NULL;
}

#endif
