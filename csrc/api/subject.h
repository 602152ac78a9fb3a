// The `source_or_rules` argument: what a call compares, checks or places.
#ifndef KARL_API_SUBJECT_H
#define KARL_API_SUBJECT_H

#include "api/arguments.h"
#include "kube/subject.h"

// Whether the argument is rules: text is, if it opens like a rule or holds nothing but comments.
bool karl_argument_is_rules(karl_call *call, karl_arg argument, bool *is_rules);

// Adds a subject for the rules, or for each section of a policy. `more_rules` may be null. Without
// `labels`, `self` stays unresolved.
bool karl_read_rule_sets(karl_call *call, karl_arg rules, karl_arg more_rules, karl_arg labels,
                         karl_subjects *subjects);

// Adds one subject for rules, and one for each workload of a source, with the rules of its
// annotations. `options` is a map, of which
// these count: `rules` are added to each workload, or those of a policy to each that matches, by
// `namespace` and `replicas` too; `labels` say what `self` means, and are the labels of bare rules;
// `name` and `at` choose workloads. A fault in one workload is kept in its subject, and any other
// fails the call.
bool karl_read_subjects(karl_call *call, karl_arg argument, karl_arg options, karl_rigour rigour,
                        karl_subjects *subjects);
// The same, and adds all of the argument's objects to `source`, which starts as zeros.
bool karl_read_subjects_and_source(karl_call *call, karl_arg argument, karl_arg options,
                                   karl_rigour rigour, karl_subjects *subjects,
                                   karl_source *source);
// The same, for a source that has been read. `with_values` is as in a karl_choice.
bool karl_read_subjects_in(karl_call *call, const karl_source *source, karl_arg options,
                           karl_rigour rigour, bool with_values, karl_subjects *subjects);

#endif
