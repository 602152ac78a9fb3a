// Decides one request to a mutating admission webhook.
#ifndef KARL_API_ADMISSION_H
#define KARL_API_ADMISSION_H

#include "doc/draft.h"
#include "lint/report.h"

typedef struct {
    const karl_draft *draft; // of the object; NULL leaves it alone
    const char *warning;     // or NULL
    karl_report_entries findings;
} karl_admission;

// `request` is that of an AdmissionReview, and `admission` starts as zeros. A failure is a denial.
bool karl_admit(karl_call *call, const karl_value *request, karl_admission *admission);

#endif
