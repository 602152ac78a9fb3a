// The parts of an object that speak of placement, whatever their schema: a chart's presets, a JSON
// Patch, values in a string. karl can't read them as rules, but it can see that they change.
#ifndef KARL_KUBE_MENTIONS_H
#define KARL_KUBE_MENTIONS_H

#include "base/intern.h"
#include "kube/source.h"

bool karl_text_mentions_placement(karl_str text);

// Adds the outermost ones. `read` holds the JSON Pointers of the fields to pass over.
bool karl_find_mentions(karl_call *call, const karl_object *object, const karl_intern *read,
                        karl_paths *mentions);

#endif
