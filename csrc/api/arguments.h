// Reads the arguments that several functions share.
#ifndef KARL_API_ARGUMENTS_H
#define KARL_API_ARGUMENTS_H

#include "karl.h"
#include "lang/selector.h"

// A flag that is left out is false.
static inline bool karl_read_flag(karl_call *call, karl_arg argument, const char *name,
                                  bool *flag) {
    *flag = argument->kind == KARL_BOOLEAN && argument->boolean;
    return argument->kind == KARL_BOOLEAN || argument->kind == KARL_NULL ||
           karl_fail_type(call, KARL_INVALID_ARGUMENT, argument, name, "true or false");
}

// Leaves `*integer` as it is when the argument is left out.
bool karl_read_integer(karl_call *call, karl_arg argument, const char *name, long long least,
                       long long most, long long *integer);

bool karl_read_given_labels(karl_call *call, karl_arg argument, karl_selector *labels);

// The labels as a selector, which has no requirements when they are left out.
static inline bool karl_read_labels(karl_call *call, karl_arg argument, karl_selector *labels) {
    *labels = (karl_selector){0};
    return argument->kind == KARL_NULL || karl_read_given_labels(call, argument, labels);
}

#endif
