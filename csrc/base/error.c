#include "base/error.h"

#include "base/utf8.h"

enum { LONGEST_QUOTE = 70 };

const char *karl_error_code_name(karl_error_code code) {
#define SPELLING(id, spelling) [id] = (spelling),
    static const char *const NAMES[] = {KARL_ERROR_CODES(SPELLING)};
#undef SPELLING
    return NAMES[code];
}

static const char *format_text(karl_call *call, const char *format, va_list arguments) {
    karl_buffer text = karl_buffer_in(&call->arena);
    karl_buffer_vprintf(&text, format, arguments);
    return karl_buffer_text(&text);
}

void karl_error_set(karl_call *call, karl_error_code code, karl_origin origin, const char *format,
                    ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = format_text(call, format, arguments);
    va_end(arguments);
    call->error = (karl_error){.code = code, .message = message, .origin = origin};
}

void karl_error_set_hint(karl_call *call, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    call->error.hint = format_text(call, format, arguments);
    va_end(arguments);
}

static void add_escaped(karl_buffer *out, karl_str text, size_t most_characters) {
    if (text.size <= most_characters && karl_text_is_plain(text)) {
        karl_buffer_add(out, text);
        return;
    }
    const char *cursor = text.data;
    for (size_t count = 0; cursor < karl_str_end(text); count++) {
        if (count == most_characters) {
            karl_buffer_add_text(out, "...");
            return;
        }
        unsigned char byte = (unsigned char)*cursor;
        int32_t character = karl_utf8_next(&cursor, karl_str_end(text));
        if (karl_character_is_printable(character)) {
            karl_utf8_add(out, character);
        } else if (character == '\n') {
            karl_buffer_add_text(out, "\\n");
        } else if (character < 0x80) {
            karl_buffer_printf(out, "\\x%02x", byte);
        } else {
            karl_buffer_printf(out, "\\u%04x", (unsigned)character);
        }
    }
}

const char *karl_quote(karl_call *call, karl_str text) {
    karl_buffer out = karl_buffer_in(&call->arena);
    char quote = karl_str_has(text, '"') ? '\'' : '"';
    karl_buffer_add_byte(&out, quote);
    add_escaped(&out, text, LONGEST_QUOTE);
    karl_buffer_add_byte(&out, quote);
    return karl_buffer_text(&out);
}

const char *karl_printable(karl_call *call, karl_str text) {
    karl_buffer out = karl_buffer_in(&call->arena);
    add_escaped(&out, text, SIZE_MAX);
    return karl_buffer_text(&out);
}
