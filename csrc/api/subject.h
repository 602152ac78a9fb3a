// The `source_or_rules` argument: what a call compares, checks or places.
#ifndef KARL_API_SUBJECT_H
#define KARL_API_SUBJECT_H

#include "api/arguments.h"
#include "kube/policy.h"
#include "kube/subject.h"

// Whether the argument is rules: text is, if it opens like a rule or holds nothing but comments.
bool karl_argument_is_rules(karl_call *call, karl_arg argument, bool *is_rules);

// Adds a subject for the rules, or for each section of a policy. `more_rules` may be null. Without
// `labels`, `self` stays unresolved.
bool karl_read_rule_sets(karl_call *call, karl_arg rules, karl_arg more_rules, karl_arg labels,
                         karl_subjects *subjects);

typedef struct {
    karl_rigour rigour;
    bool with_values, with_lookalikes; // as in a karl_choice
    karl_policy_context context;       // what the options and the source don't tell, such as `home`
    bool may_put_off;                  // plain workloads that get no rules may be left `is_unread`
} karl_reading;

// Adds one subject for rules, or one for each workload of a source, with the rules of its
// annotations. The source's objects go to `source`, which starts as zeros. A fault in one workload
// is kept in its subject, and any other fails the call. Of `options`, these count:
// - `rules` are added to each workload, or a policy's to each that matches, by `replicas` if given;
// - `labels` say what `self` means, and are the labels of bare rules;
// - `name` and `at` choose workloads.
bool karl_read_subjects(karl_call *call, karl_arg argument, karl_arg options, karl_reading how,
                        karl_subjects *subjects, karl_source *source);
// The same, for a source that has been read.
bool karl_read_subjects_in(karl_call *call, const karl_source *source, karl_arg options,
                           karl_reading how, karl_subjects *subjects);

#endif
