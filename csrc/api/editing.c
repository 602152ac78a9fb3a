#include "api/arguments.h"
KARL_FUNCTION(equivalent, karl_arg first, karl_arg second, karl_arg options) {
    (void)call, (void)result, (void)first, (void)second, (void)options;
}
KARL_FUNCTION(apply, karl_arg manifest, karl_arg rules, karl_arg options) {
    karl_equivalent(call, result, manifest, rules, options);
}
KARL_FUNCTION(patch, karl_arg manifest, karl_arg rules, karl_arg options) {
    karl_equivalent(call, result, manifest, rules, options);
}
