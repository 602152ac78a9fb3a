// A placement together with where it came from: a workload, or bare rules.
#ifndef KARL_KUBE_SUBJECT_H
#define KARL_KUBE_SUBJECT_H

#include "kube/read.h"
#include "lang/program.h"

typedef struct {
    karl_workload workload;      // its object is NULL for bare rules
    const karl_program *program; // NULL for a workload
    karl_selector given_labels;  // the caller's `labels`, as equalities
    karl_placement placement;
    karl_error error; // if its code is set, the placement is not to be used
} karl_subject;

typedef KARL_ARRAY(karl_subject) karl_subjects;

// Gives an error, or a finding, the place of its origin.
static inline void karl_subject_locate(karl_call *call, const karl_subject *subject,
                                       karl_error *error) {
    if (subject->program) {
        karl_program_locate(call, subject->program, error);
    } else {
        karl_workload_locate(call, &subject->workload, error);
    }
}

// Fails the call with the subject's error, if it has one.
static inline bool karl_subject_check(karl_call *call, const karl_subject *subject) {
    if (subject->error.code != KARL_NO_ERROR) {
        call->error = subject->error;
    }
    return subject->error.code == KARL_NO_ERROR;
}

#endif
