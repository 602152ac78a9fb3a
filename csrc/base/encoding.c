#include "base/encoding.h"

#include "base/utf8.h"

static const karl_str MARKS[] = {
    [KARL_UTF8] = KARL_STR_INIT(""),
    [KARL_UTF8_BOM] = KARL_STR_INIT("\xEF\xBB\xBF"),
    [KARL_UTF16_LE] = KARL_STR_INIT("\xFF\xFE"),
    [KARL_UTF16_BE] = KARL_STR_INIT("\xFE\xFF"),
};

enum { HIGH_SURROGATE = 0xD800, LOW_SURROGATE = 0xDC00, SURROGATE_MASK = 0xFC00 };

static int32_t read_unit(const char *at, karl_encoding encoding) {
    const unsigned char *bytes = (const unsigned char *)at;
    return encoding == KARL_UTF16_LE ? bytes[0] | bytes[1] << 8 : bytes[0] << 8 | bytes[1];
}

static void add_unit(karl_buffer *bytes, int32_t unit, karl_encoding encoding) {
    karl_buffer_add_byte(bytes, (char)(encoding == KARL_UTF16_LE ? unit & 0xFF : unit >> 8));
    karl_buffer_add_byte(bytes, (char)(encoding == KARL_UTF16_LE ? unit >> 8 : unit & 0xFF));
}

static bool decode_utf16(karl_call *call, karl_str *text, karl_encoding encoding) {
    karl_buffer decoded = karl_buffer_in(&call->arena);
    size_t at = 0;
    for (; at + 2 <= text->size; at += 2) {
        int32_t unit = read_unit(text->data + at, encoding);
        int32_t next = at + 4 <= text->size ? read_unit(text->data + at + 2, encoding) : 0;
        if ((unit & SURROGATE_MASK) == HIGH_SURROGATE && (next & SURROGATE_MASK) == LOW_SURROGATE) {
            unit = 0x10000 + ((unit - HIGH_SURROGATE) << 10 | (next - LOW_SURROGATE));
            at += 2;
        } else if (unit >= HIGH_SURROGATE && unit <= 0xDFFF) {
            break;
        }
        karl_utf8_add(&decoded, unit);
    }
    if (at != text->size) {
        karl_error_set(call, KARL_INVALID_ENCODING, NULL,
                       "the text starts as UTF-16, but is damaged at byte %zu", at + 2);
        return karl_hint(call, "save it as UTF-8");
    }
    *text = karl_buffer_str(&decoded);
    return !call->arena.exhausted;
}

bool karl_decode_marked(karl_call *call, karl_str *text, karl_encoding *encoding) {
    for (karl_encoding marked = KARL_UTF8_BOM; marked <= KARL_UTF16_BE; marked++) {
        if (karl_str_starts_with(*text, MARKS[marked])) {
            *encoding = marked;
            *text = karl_str_between(text->data + MARKS[marked].size, karl_str_end(*text));
            return marked == KARL_UTF8_BOM || decode_utf16(call, text, marked);
        }
    }
    return true;
}

void karl_encode(karl_str text, karl_encoding encoding, karl_buffer *bytes) {
    karl_buffer_add(bytes, MARKS[encoding]);
    if (encoding == KARL_UTF8 || encoding == KARL_UTF8_BOM) {
        karl_buffer_add(bytes, text);
        return;
    }
    for (const char *cursor = text.data; cursor < karl_str_end(text);) {
        int32_t character = karl_utf8_next(&cursor, karl_str_end(text));
        if (character >= 0x10000) {
            add_unit(bytes, HIGH_SURROGATE + ((character - 0x10000) >> 10), encoding);
            character = LOW_SURROGATE + (character & 0x3FF);
        }
        add_unit(bytes, character < 0 ? KARL_REPLACEMENT_CHARACTER : character, encoding);
    }
}
