// Writes one YAML document in block style, through libyaml.
#ifndef KARL_DOC_YAML_SINK_H
#define KARL_DOC_YAML_SINK_H

#include "base/limits.h"
#include "doc/sink.h"

#include <yaml.h>

typedef struct {
    karl_sink sink;
    karl_buffer text;
    yaml_emitter_t emitter;
    size_t depth;
    bool is_map[KARL_MAX_DEPTH];
} karl_yaml_sink;

// Always pair the two: libyaml holds memory of its own in between. Strings must be UTF-8, so that
// the only failure is a lack of memory, which shows in the arena.
void karl_yaml_sink_begin(karl_yaml_sink *yaml, karl_arena *arena);
void karl_yaml_sink_end(karl_yaml_sink *yaml);

#endif
