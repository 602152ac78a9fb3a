// Reads the arguments that several functions share.
#ifndef KARL_API_ARGUMENTS_H
#define KARL_API_ARGUMENTS_H

#include "karl.h"
#include "kube/workload.h"
#include "lang/program.h"

// Among the names of options: those after it are for karl's own bindings and command, so no hint
// offers them.
#define KARL_INTERNAL ""

// Fails unless `options` is left out, or is a map with no keys but `names`, which end with NULL.
bool karl_check_options(karl_call *call, karl_arg options, const char *const *names);

// Says that the argument of this name must be what is `expected`.
static inline bool karl_fail_argument(karl_call *call, karl_arg argument, const char *name,
                                      const char *expected) {
    return karl_fail(call, KARL_INVALID_ARGUMENT, argument,
                     KARL_ARGUMENT("%s") " must be %s, not %s", name, expected,
                     karl_value_describe(call, argument));
}

// A flag that is left out is false.
static inline bool karl_read_flag(karl_call *call, karl_arg argument, const char *name,
                                  bool *flag) {
    *flag = karl_value_is_true(argument);
    return argument->kind == KARL_BOOLEAN || argument->kind == KARL_NULL ||
           karl_fail_argument(call, argument, name, "true or false");
}

// Leaves `*integer` as it is when the argument is left out.
bool karl_read_integer(karl_call *call, karl_arg argument, const char *name, long long least,
                       long long most, long long *integer);

// The option `threads`, which is 1 unless the caller asks for more.
bool karl_read_threads(karl_call *call, karl_arg options, uint32_t *threads);

bool karl_read_given_labels(karl_call *call, karl_arg argument, karl_selector *labels);

// The labels as a selector, which has no requirements when they are left out.
static inline bool karl_read_labels(karl_call *call, karl_arg argument, karl_selector *labels) {
    *labels = (karl_selector){0};
    return argument->kind == KARL_NULL || karl_read_given_labels(call, argument, labels);
}

// Leaves `*text` as it is when the argument is left out.
bool karl_read_string(karl_call *call, karl_arg argument, const char *name, karl_str *text);
// One of `words`, which end with NULL, by its index. The first is the default.
bool karl_read_one_of(karl_call *call, karl_arg argument, const char *name,
                      const char *const *words, int *index);

// Reads rules, and checks all that does not depend on `self`. An error has its place.
bool karl_read_checked_rules(karl_call *call, karl_arg rules, karl_program *program);
// The same, for rules that may be a policy.
bool karl_read_policy(karl_call *call, karl_arg rules, karl_program *policy);
// The options `name` and `at`.
bool karl_read_workload_choice(karl_call *call, karl_arg options, karl_choice *choice);
// The one workload of a source that those options leave.
bool karl_read_one_workload(karl_call *call, karl_arg argument, karl_arg options,
                            karl_source *source, karl_workload *workload);

#endif
