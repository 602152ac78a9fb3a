// What an unquoted YAML scalar means.
#ifndef KARL_DOC_YAML_SCALAR_H
#define KARL_DOC_YAML_SCALAR_H

#include "doc/value.h"

// As kubectl reads it, which is YAML 1.1 without dates and base 60. A string borrows `text`.
karl_value karl_yaml_resolve(karl_arena *arena, karl_str text);
// kubectl turns every key into a string. Whether that is still `text`, as for `1` but not `on`.
bool karl_yaml_key_keeps_text(karl_str text, const karl_value *resolved);
// Whether every reader of YAML 1.1 or 1.2 takes `text`, unquoted, for a string.
bool karl_yaml_reads_as_string(karl_str text);

#endif
