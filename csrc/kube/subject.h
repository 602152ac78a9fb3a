// A placement together with where it came from: a workload, or bare rules.
#ifndef KARL_KUBE_SUBJECT_H
#define KARL_KUBE_SUBJECT_H

#include "kube/read.h"
#include "lang/program.h"

typedef struct {
    karl_workload workload;       // its object is NULL for bare rules
    const karl_program *program;  // NULL for a workload
    karl_selector given_labels;   // the caller's `labels`, as equalities
    const karl_value *annotation; // `karl/rules`, if those are in the workload
    karl_placement placement;
    karl_error error; // if its code is set, the placement is not to be used
    bool is_template; // and the error is only that its text is not rendered
    bool is_unread;   // its placement is still to be read
} karl_subject;

typedef KARL_ARRAY(karl_subject) karl_subjects;

// Adds a subject for each workload that fits the choice, with the rules of its annotations in it,
// as the webhook would have them. The placement is not read yet. A fault in one workload is kept in
// its subject.
bool karl_find_subjects(karl_call *call, const karl_source *source, karl_choice choice,
                        karl_subjects *subjects);

// Gives an error, or a finding, the place of its origin.
void karl_subject_locate(karl_call *call, const karl_subject *subject, karl_error *error);

// Reads the placement, if it `is_unread`. A fault in that is kept in the subject.
bool karl_subject_finish(karl_call *call, karl_subject *subject, karl_rigour rigour);

// Fails the call with the subject's error, if it has one.
static inline bool karl_subject_check(karl_call *call, const karl_subject *subject) {
    if (subject->error.code != KARL_NO_ERROR) {
        call->error = subject->error;
    }
    return subject->error.code == KARL_NO_ERROR;
}

#endif
