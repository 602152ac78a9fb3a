#include "base/utf8.h"

int32_t karl_utf8_next(const char **cursor, const char *end) {
    static const int32_t SMALLEST[] = {0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)(*cursor)++;
    if (bytes[0] < 0x80) {
        return bytes[0];
    }
    int following = (bytes[0] >= 0xC0) + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    if (following == 0 || bytes[0] > 0xF4 || following > end - *cursor) {
        return KARL_NOT_A_CHARACTER;
    }
    int32_t character = bytes[0] & (0x3F >> following);
    for (int i = 1; i <= following; i++) {
        if ((bytes[i] & 0xC0) != 0x80) {
            return KARL_NOT_A_CHARACTER;
        }
        character = character << 6 | (bytes[i] & 0x3F);
    }
    bool is_surrogate = character >= 0xD800 && character <= 0xDFFF;
    if (character < SMALLEST[following] || character > 0x10FFFF || is_surrogate) {
        return KARL_NOT_A_CHARACTER;
    }
    *cursor += following;
    return character;
}

size_t karl_utf8_length(karl_str text) {
    char all_bits = 0;
    for (size_t i = 0; i < text.size; i++) {
        all_bits = (char)(all_bits | text.data[i]);
    }
    if (!(all_bits & 0x80)) {
        return text.size;
    }
    size_t length = 0;
    for (const char *cursor = text.data; cursor < karl_str_end(text); length++) {
        karl_utf8_next(&cursor, karl_str_end(text));
    }
    return length;
}

void karl_utf8_add(karl_buffer *buffer, int32_t character) {
    static const int32_t LEAD[] = {0, 0xC0, 0xE0, 0xF0};
    int following = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    karl_buffer_add_byte(buffer, (char)(LEAD[following] | character >> (6 * following)));
    while (following-- > 0) {
        karl_buffer_add_byte(buffer, (char)(0x80 | (character >> (6 * following) & 0x3F)));
    }
}

static bool in_range(int32_t character, int32_t first, int32_t last) {
    return character >= first && character <= last;
}

bool karl_character_is_space(int32_t character) {
    return character == ' ' || character == '\t' || character == '\f' || character == 0xA0 ||
           in_range(character, 0x2000, 0x200A) || character == 0x202F || character == 0x205F ||
           character == 0x3000 || character == KARL_BOM;
}

bool karl_character_is_curly_quote(int32_t character) {
    return in_range(character, 0x2018, 0x201F) || character == 0xAB || character == 0xBB;
}

bool karl_character_is_printable(int32_t character) {
    return character >= ' ' && !in_range(character, 0x7F, 0x9F) && character != 0xAD &&
           character != 0x61C && !in_range(character, 0x200B, 0x200F) &&
           !in_range(character, 0x2028, 0x202E) && !in_range(character, 0x2060, 0x2069) &&
           character != KARL_BOM;
}
