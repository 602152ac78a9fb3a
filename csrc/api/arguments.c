#include "api/arguments.h"

#include "kube/validate.h"
#include "lang/builder.h"

bool karl_read_integer(karl_call *call, karl_arg argument, const char *name, long long least,
                       long long most, long long *integer) {
    return argument->kind == KARL_NULL ||
           (karl_value_to_integer(argument, integer) && *integer >= least && *integer <= most) ||
           karl_fail(call, KARL_INVALID_ARGUMENT, argument,
                     "%s must be a whole number from %lld to %lld, not %s", name, least, most,
                     karl_value_describe(call, argument));
}

bool karl_read_given_labels(karl_call *call, karl_arg argument, karl_selector *labels) {
    if (!karl_value_is_map(argument)) {
        return karl_fail_type(call, KARL_INVALID_ARGUMENT, argument, "labels", "a mapping");
    }
    return karl_build_labels(call, argument, false, labels) &&
           karl_validate_label_selector(call, labels);
}
