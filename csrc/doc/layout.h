// Finds one's way around the text of values that have been read. Positions are byte offsets.
#ifndef KARL_DOC_LAYOUT_H
#define KARL_DOC_LAYOUT_H

#include "doc/value.h"

uint32_t karl_line_start_at(karl_str text, uint32_t at);
// Where the next line starts. That is `at` itself at a line's start, where a block scalar ends.
uint32_t karl_line_after(karl_str text, uint32_t at);
bool karl_on_one_line(karl_str text, uint32_t from, uint32_t to);
// The blanks that the line begins with.
karl_str karl_margin_at(karl_str text, uint32_t at);

static inline size_t karl_column_at(karl_str text, uint32_t at) {
    return at - karl_line_start_at(text, at);
}

static inline bool karl_begins_line(karl_str text, uint32_t at) {
    return karl_margin_at(text, at).size == karl_column_at(text, at);
}

// NUL past the end.
static inline char karl_byte_at(karl_str text, uint32_t at) {
    return (char)(at < text.size ? text.data[at] : '\0');
}

uint32_t karl_skip_blanks_at(karl_str text, uint32_t at);
// Whether only blanks and a comment are left on the line.
bool karl_ends_line(karl_str text, uint32_t at);
// Skips white space, comments, anchors and tags.
uint32_t karl_skip_trivia_at(karl_str text, uint32_t at);
// The first key or item of a container that has some; in a block list, the first dash.
uint32_t karl_first_part_at(karl_str text, const karl_value *container);

// Whether the value is a string that is written under "|".
bool karl_is_literal(karl_str text, const karl_value *value);
// The text from the first line of such a string on.
karl_str karl_literal_lines(karl_str text, const karl_value *literal);

#endif
