// Reads JSON from a stream: a list one item at a time, and any other value whole.
#ifndef KARL_DOC_STREAM_JSON_H
#define KARL_DOC_STREAM_JSON_H

#include "doc/stream.h"

// Text that is something else is no error for either of these, but leaves the cursor anywhere.

// Opens the list at the cursor, if it is an array, or an object with an array `items`.
bool karl_stream_open_json_list(karl_stream *stream, karl_open_list *list);
// Reads the value at the cursor, which lies in the window.
bool karl_stream_read_json(karl_stream *stream, karl_value *value, bool *is_json);

#endif
