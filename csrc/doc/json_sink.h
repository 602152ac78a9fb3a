// Writes JSON.
#ifndef KARL_DOC_JSON_SINK_H
#define KARL_DOC_JSON_SINK_H

#include "base/limits.h"
#include "doc/sink.h"

enum { KARL_JSON_COMPACT = -1 };

typedef struct {
    karl_sink sink;
    karl_buffer text;
    int indent;
    size_t depth;
    bool is_first; // nothing is in the open container yet
    bool has_key;  // karl_sink_key() has begun the next entry
    char closers[KARL_MAX_DEPTH];
} karl_json_sink;

// `indent` is the spaces a level, or KARL_JSON_COMPACT.
void karl_json_sink_init(karl_json_sink *json, karl_arena *arena, int indent);

// Adds `text` in double quotes, in a form that YAML reads too.
KARL_NOINLINE void karl_json_add_string(karl_buffer *out, karl_str text);

#endif
