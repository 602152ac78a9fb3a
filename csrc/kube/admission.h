// Works out what a mutating admission webhook changes in one object.
#ifndef KARL_KUBE_ADMISSION_H
#define KARL_KUBE_ADMISSION_H

#include "doc/draft.h"
#include "kube/edit.h"
#include "kube/subject.h"

typedef struct {
    const karl_program *program; // NULL if the cluster has no policy
    karl_edit_mode mode;
} karl_cluster_policy;

typedef enum {
    KARL_POLICY_IDLE,     // it has nothing to say, or holds already
    KARL_POLICY_APPLIED,  // to new pods
    KARL_POLICY_DEFERRED, // it would change the placement, but the pods are not changing
    KARL_POLICY_FAILED,   // the object goes on without it
} karl_policy_result;

typedef struct {
    karl_policy_result result;
    karl_str rules;      // those that the object has of the policy
    const char *warning; // or NULL
    karl_error error;    // if it failed
} karl_policy_outcome;

typedef struct {
    const karl_object *object;  // as it was sent; NULL if the request is none of karl's business
    const karl_draft *draft;    // of the object; NULL leaves it alone
    const char *warning;        // or NULL
    karl_subject outcome;       // what its pods will get; without an object if that is not new
    karl_subjects own_outcomes; // the same, of each placement that has an annotation to itself
    karl_policy_outcome policy;
} karl_admission;

// `request` is that of an AdmissionReview, and `admission` starts as zeros. A failure is a denial.
bool karl_admit(karl_call *call, const karl_value *request, const karl_cluster_policy *policy,
                karl_admission *admission);

static inline bool karl_request_is_update(const karl_value *request) {
    return KARL_GET(request, "oldObject")->kind != KARL_NULL;
}

// The object itself may name none. Empty if neither does.
karl_str karl_request_namespace(const karl_value *request);

// Whether two versions of the workload's object agree in all that its pods are made from.
bool karl_same_template(karl_call *call, const karl_workload *workload, const karl_value *a,
                        const karl_value *b);

#endif
