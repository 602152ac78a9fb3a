// YAML in a string of another document, such as the `values` of an Argo CD Application.
#ifndef KARL_DOC_EMBEDDED_H
#define KARL_DOC_EMBEDDED_H

#include "doc/path.h"
#include "doc/text.h"

// The list of the documents in `string`, or NULL. `outer` is the string's text, or NULL for a host
// value. Their spans are in `outer`: exact under "|", and else the whole string's.
const karl_value *karl_embedded_read(karl_call *call, karl_text *outer, const karl_value *string);

// `step` leads to a string, and the result to its first document. NULL if it can't be read.
const karl_path *karl_embedded_open(karl_call *call, karl_text *outer, const karl_path *step);
// The step after `base`, on the way to `path`, that was opened so; or NULL.
const karl_path *karl_embedded_step(const karl_path *base, const karl_path *path);

// The same steps as from `base` to `path`, taken from `new_base`, and into the same strings.
const karl_path *karl_path_retrace(karl_call *call, karl_text *outer, const karl_path *base,
                                   const karl_path *path, const karl_path *new_base);

#endif
