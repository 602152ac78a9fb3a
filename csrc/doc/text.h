// A text of YAML or JSON, read whole.
#ifndef KARL_DOC_TEXT_H
#define KARL_DOC_TEXT_H

#include "base/lines.h"
#include "doc/input.h"
#include "doc/yaml_reader.h"

typedef struct {
    karl_input input;
    karl_value roots; // a list, with one item for each document
    karl_aliases aliases;
    karl_yaml_weight weight; // of its file so far
    bool has_anchors;
    bool is_json;
    karl_locator locator;
    const char *_Atomic clean;           // see karl_line_may_hold_credentials()
    KARL_ARRAY(karl_locator) milestones; // see karl_text_share()
} karl_text;

// Reads `text->input`. Like kubectl, it takes for YAML whatever turns out not to be JSON.
bool karl_text_read(karl_call *call, karl_text *text);
// The same for a part of a file. Its `locator` and `weight` stand at its start; all else is zeros.
bool karl_text_read_part(karl_call *call, karl_text *text);
// Marks places all along the text. From then on finding one changes nothing, and is as quick in any
// order, as threads and aliases need it to be. False when memory ran out.
bool karl_text_share(karl_arena *arena, karl_text *text);
// For a key that a mapping has twice, because two documents lack the "---" between them.
KARL_COLD bool karl_fail_joined_documents(karl_call *call, karl_text *text, const karl_value *key);
// Completes the error of a text that can't be read past the byte `at`, with its cause and place.
KARL_COLD bool karl_text_fail_at(karl_call *call, karl_text *text, karl_origin at);
// The file, line and caret of a value of this text.
karl_place karl_text_place(karl_call *call, karl_text *text, const karl_value *value);

#endif
