// Characters of UTF-8 text.
#ifndef KARL_BASE_UTF8_H
#define KARL_BASE_UTF8_H

#include "base/buffer.h"

#include <stdint.h>

enum { KARL_NOT_A_CHARACTER = -1, KARL_REPLACEMENT_CHARACTER = 0xFFFD, KARL_BOM = 0xFEFF };

#define KARL_NO_BREAK_SPACE KARL_STR("\xC2\xA0")

// Reads the character at `*cursor`, which is before `end`, and steps past it. A byte that begins
// no well-formed character reads as KARL_NOT_A_CHARACTER.
int32_t karl_utf8_next(const char **cursor, const char *end);
size_t karl_utf8_length(karl_str text);
void karl_utf8_add(karl_buffer *buffer, int32_t character);

// Whether every byte is printable ASCII other than a double quote or a backslash. It has no early
// exit, so that compilers vectorise it.
static inline bool karl_text_is_plain(karl_str text) {
    unsigned char is_special = 0;
    for (size_t i = 0; i < text.size; i++) {
        unsigned char byte = (unsigned char)text.data[i];
        is_special |= (byte < ' ') | (byte > '~') | (byte == '"') | (byte == '\\');
    }
    return !is_special;
}

// A blank within a line. A BOM is one, because joining files leaves them in the middle.
bool karl_character_is_space(int32_t character);
bool karl_character_is_curly_quote(int32_t character);
// False for what would move the cursor, reorder the line or not show in a terminal.
bool karl_character_is_printable(int32_t character);

#endif
