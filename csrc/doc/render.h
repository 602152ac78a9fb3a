// Writes a value as a piece of an existing text, in that text's style. libyaml can't: it writes
// whole documents, and indents lists in only one way.
#ifndef KARL_DOC_RENDER_H
#define KARL_DOC_RENDER_H

#include "doc/text.h"

typedef struct {
    karl_str line_ending;
    uint32_t map_indent;  // from a key to the keys under it
    uint32_t list_indent; // from a key to the dashes under it
    uint32_t item_indent; // from a dash to its item
    karl_str flow_indent; // a level inside brackets
    bool is_json;
    bool is_spaced; // a space follows ":" and ","
} karl_style;

// As `root`, a document of the text, has it; where that has no example, as kubectl has it.
karl_style karl_style_of(const karl_text *text, const karl_value *root);

// Whether it is a string of the characters that labels have, which no quoting has to escape.
bool karl_value_is_label_text(const karl_value *value);

// In block style. The first line is already indented to `column`, and the last is not ended.
void karl_render_block(karl_buffer *out, const karl_style *style, const karl_value *value,
                       size_t column);
// The whole lines of a value that has parts, under a key at `key_column`.
void karl_render_under_key(karl_buffer *out, const karl_style *style, const karl_value *value,
                           size_t key_column);
// In brackets. With `margin`, the indentation of its first line, JSON takes a line for each part.
void karl_render_flow(karl_buffer *out, const karl_style *style, const karl_value *value,
                      const karl_str *margin);
void karl_render_flow_key(karl_buffer *out, const karl_style *style, const karl_value *key);

#endif
