// Decides one request to a mutating admission webhook.
#ifndef KARL_KUBE_ADMISSION_H
#define KARL_KUBE_ADMISSION_H

#include "doc/draft.h"
#include "kube/subject.h"

typedef struct {
    const karl_draft *draft;    // of the object; NULL leaves it alone
    const char *warning;        // or NULL
    karl_subject outcome;       // what its pods will get; without an object if that is not new
    karl_subjects own_outcomes; // the same, of each placement that has an annotation to itself
} karl_admission;

// `request` is that of an AdmissionReview, and `admission` starts as zeros. A failure is a denial.
bool karl_admit(karl_call *call, const karl_value *request, karl_admission *admission);

#endif
