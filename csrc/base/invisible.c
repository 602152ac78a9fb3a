#include "base/invisible.h"

#include "base/lines.h"
#include "base/utf8.h"

static const char *name_of(int32_t character) {
    switch (character) {
    case '\t':
        return "a tab";
    case 0x1B:
        return "an escape character";
    case 0xA0:
        return "a no-break space";
    case 0x200B:
        return "a zero-width space";
    case KARL_BOM:
        return "a byte order mark";
    default:
        return karl_character_is_space(character) ? "an unusual space" : "an invisible character";
    }
}

static bool is_invisible(int32_t character) {
    return character != ' ' && character != '\n' && character != '\r' &&
           (karl_character_is_space(character) || !karl_character_is_printable(character));
}

// Names the first such character that begins in `part` of the text. False if there is none.
static bool name_first(karl_call *call, karl_str text, karl_str part, const char *where) {
    for (const char *cursor = part.data; cursor < karl_str_end(part);) {
        const char *start = cursor;
        int32_t character = karl_utf8_next(&cursor, karl_str_end(text));
        if (character == KARL_NOT_A_CHARACTER || character == '\0') {
            karl_error_set(call, KARL_INVALID_ENCODING, start, "the byte 0x%02X is %s",
                           (unsigned char)*start, *start ? "not UTF-8 text" : "a NUL, not text");
            karl_error_set_hint(call,
                                "save the file as UTF-8, or as UTF-16 with a byte order mark");
            return true;
        }
        if (is_invisible(character)) {
            size_t column =
                1 + karl_utf8_length(karl_str_between(karl_line_start(text, start), start));
            karl_error_set_hint(call, "column %zu of %s has %s (U+%04X)", column, where,
                                name_of(character), (unsigned)character);
            return true;
        }
    }
    return false;
}

static bool failed_at_a_byte_of(const karl_call *call, karl_str text) {
    return !call->arena.exhausted && call->error.code != KARL_LIMIT_EXCEEDED &&
           call->error.origin && (uintptr_t)call->error.origin - (uintptr_t)text.data <= text.size;
}

static bool name_under_caret(karl_call *call, karl_str text) {
    const char *caret = call->error.origin;
    return caret < karl_str_end(text) && name_first(call, text, (karl_str){caret, 1}, "this line");
}

bool karl_name_invisible_at_error(karl_call *call, karl_str text) {
    if (failed_at_a_byte_of(call, text)) {
        name_under_caret(call, text);
    }
    return false;
}

bool karl_name_invisible_near_error(karl_call *call, karl_str text) {
    if (!failed_at_a_byte_of(call, text) || name_under_caret(call, text)) {
        return false;
    }
    karl_str line = karl_line_around(text, call->error.origin);
    const char *before = line.data;
    while (before > text.data && karl_is_line_break(before[-1])) {
        before--;
    }
    if (!name_first(call, text, line, "this line")) {
        name_first(call, text, karl_line_around(text, before), "the line before");
    }
    return false;
}
