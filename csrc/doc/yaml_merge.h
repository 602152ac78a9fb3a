// YAML's merge key, <<.
#ifndef KARL_DOC_YAML_MERGE_H
#define KARL_DOC_YAML_MERGE_H

#include "doc/value.h"

// Replaces each member whose key is marked KARL_MERGED with the members that it brings.
//
// kubectl applies entries in order, so a merge overrides even a key of the map's own that stands
// before it. That is rarely meant, so both stay, as a duplicate key.
bool karl_yaml_merge(karl_call *call, karl_str text, karl_value *map);

#endif
