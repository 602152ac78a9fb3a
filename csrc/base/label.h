// The syntax that Kubernetes requires of labels and names.
#ifndef KARL_BASE_LABEL_H
#define KARL_BASE_LABEL_H

#include "base/error.h"

enum {
    KARL_BYTE_LOWER_OR_DIGIT = 1,
    KARL_BYTE_UPPER = 2,
    KARL_BYTE_DASH = 4,
    KARL_BYTE_DOT = 8,
    KARL_BYTE_UNDERSCORE = 16,
    KARL_BYTE_SLASH = 32,
};

// The class of each byte that a label key can hold, and 0 for the others.
extern const unsigned char KARL_BYTE_CLASS[256];

// `role` names the word in a message: "label key", "taint key".
bool karl_check_key(karl_call *call, const karl_word *key, const char *role);
bool karl_check_value(karl_call *call, const karl_word *value, const char *role);
bool karl_check_node_name(karl_call *call, const karl_word *name);
bool karl_check_object_name(karl_call *call, const karl_word *name);
bool karl_check_namespace(karl_call *call, const karl_word *name);

// Whether `text` begins with a placeholder of Jinja, Go templates or the shell.
bool karl_starts_template(karl_str text);
bool karl_fail_template(karl_call *call, karl_origin origin);

#endif
