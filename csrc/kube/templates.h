// What a text tells of the templates that it is, or was rendered from.
#ifndef KARL_KUBE_TEMPLATES_H
#define KARL_KUBE_TEMPLATES_H

#include "kube/source.h"

// The chart's template that `helm template` names above the object, or "".
karl_str karl_template_named_above(const karl_object *object);

// Whether the value is a string with a template's variable in it, or an unquoted {{ name }}.
bool karl_is_variable(const karl_value *value);
// Whether these are the bytes of a file that git-crypt has locked.
bool karl_is_encrypted(karl_str content);

// What a text is, if it can't be read as YAML or JSON.
typedef enum {
    KARL_BROKEN_TEXT,       // meant to be read, though perhaps a variable was left in it
    KARL_TEMPLATE_OF_PODS,  // meant to be rendered first, and then has pods or placement
    KARL_TEMPLATE_OF_OTHER, // has placeholders or is encrypted, and has nothing for karl
} karl_unread_text;

karl_unread_text karl_classify_unread(const karl_input *input);

#endif
