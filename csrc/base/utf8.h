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

// A blank within a line. A BOM is one, because joining files leaves them in the middle.
bool karl_character_is_space(int32_t character);
// False for what would move the cursor, reorder the line or not show in a terminal.
bool karl_character_is_printable(int32_t character);

#endif
