// Lints all the subjects of one call.
#ifndef KARL_LINT_EACH_H
#define KARL_LINT_EACH_H

#include "doc/host.h"
#include "lint/lint.h"

typedef struct {
    karl_progress *progress; // counts subjects
    uint32_t threads;
    bool separately; // so the error of one subject is a finding, and does not fail the call
} karl_lint_batch;

// Adds their findings, in the order of the subjects.
bool karl_lint_each(karl_call *call, const karl_lint_options *options,
                    const karl_subjects *subjects, karl_lint_batch batch,
                    karl_report_entries *report);

#endif
