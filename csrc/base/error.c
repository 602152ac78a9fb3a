#include "base/error.h"

#include "base/utf8.h"

enum { LONGEST_QUOTE = 70 };

const char *karl_error_code_name(karl_error_code code) {
#define SPELLING(id, spelling) [id] = (spelling),
    static const char *const NAMES[] = {KARL_ERROR_CODES(SPELLING)};
#undef SPELLING
    return NAMES[code];
}

static karl_buffer format_text(karl_call *call, const char *format, va_list arguments) {
    karl_buffer text = karl_buffer_in(&call->arena);
    va_list copy;
    va_copy(copy, arguments);
    karl_buffer_vprintf(&text, format, copy);
    va_end(copy);
    return text;
}

static const char *quote_marks(karl_call *call, const char *format) {
    karl_buffer quoted = karl_buffer_in(&call->arena);
    for (const char *byte = format; *byte; byte++) {
        karl_buffer_add(&quoted, (karl_str){strchr(KARL_ARGUMENT(""), *byte) ? "\"" : byte, 1});
    }
    return call->arena.exhausted ? "" : karl_buffer_text(&quoted);
}

// The two texts differ at the format's marks and nowhere else, whatever bytes filled them.
static void spell_as_options(karl_buffer *marked, karl_str quoted) {
    char *name = NULL;
    for (size_t i = 0; i < quoted.size; i++) {
        char *byte = &marked->data[i];
        if (*byte != quoted.data[i] && !name) {
            name = byte + 1;
        } else if (*byte != quoted.data[i]) {
            memmove(name + 1, name, (size_t)(byte - name));
            name[-1] = name[0] = '-';
            name = NULL;
        } else if (name && *byte == '_') {
            *byte = '-';
        }
    }
}

static const char *format_sentence(karl_call *call, const char *format, va_list arguments,
                                   const char **for_command) {
    karl_buffer text = format_text(call, format, arguments);
    *for_command = NULL;
    if (!strpbrk(format, KARL_ARGUMENT(""))) {
        return karl_buffer_text(&text);
    }
    karl_buffer quoted = format_text(call, quote_marks(call, format), arguments);
    if (!call->arena.exhausted) {
        spell_as_options(&text, karl_buffer_str(&quoted));
        *for_command = karl_buffer_text(&text);
    }
    return karl_buffer_text(&quoted);
}

void karl_error_set(karl_call *call, karl_error_code code, karl_origin origin, const char *format,
                    ...) {
    karl_error error = {.code = code, .origin = origin};
    va_list arguments;
    va_start(arguments, format);
    error.message = format_sentence(call, format, arguments, &error.command_message);
    va_end(arguments);
    call->error = error;
}

void karl_error_set_hint(karl_call *call, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    call->error.hint = format_sentence(call, format, arguments, &call->error.command_hint);
    va_end(arguments);
}

karl_error karl_error_for_command(const karl_error *error) {
    karl_error shown = *error;
    shown.message = error->command_message ? error->command_message : error->message;
    shown.hint = error->command_hint ? error->command_hint : error->hint;
    return shown;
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
