// What to_dict() of the official Python client gives: every field in snake case, null if unset.
#ifndef KARL_KUBE_SNAKE_CASE_H
#define KARL_KUBE_SNAKE_CASE_H

#include "doc/value.h"

// It takes the client's full set of fields to tell: one `match_labels` in a manifest is a mistake.
bool karl_is_snake_case(const karl_value *object);
// The kind of an object that leaves it out, told by a field that only its spec has; or "".
karl_str karl_kind_of_snake_case(const karl_value *object);
// Rewrites `value` as the API would have sent it. Labels and other data keep their keys.
bool karl_from_snake_case(karl_arena *arena, karl_value *value);

#endif
