#include "doc/json_reader.h"

#include "base/label.h"
#include "base/utf8.h"

#include <limits.h>
#include <math.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#define EACH_BYTE(byte) (0x0101010101010101U * (uint64_t)(byte))

static KARL_INLINE const char *end_of(const karl_json_reader *json) {
    return karl_str_end(json->text);
}

static KARL_INLINE uint64_t eight_bytes(const char *at) {
    uint64_t bytes = 0;
    memcpy(&bytes, at, sizeof bytes);
    return bytes;
}

// How many of eight bytes come before the first that is not zero; where that is slow to tell, 0.
static KARL_INLINE size_t zeros_before(uint64_t bytes) {
#if defined(__GNUC__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    return (size_t)__builtin_ctzll(bytes) / 8;
#else
    (void)bytes;
    return 0;
#endif
}

// The next byte that is no white space, or NUL at the end.
static KARL_INLINE char peek(karl_json_reader *json) {
    const char *cursor = json->cursor;
    const char *end = end_of(json);
    while (cursor < end) {
        char byte = *cursor;
        if (byte > ' ' || (byte != ' ' && byte != '\n' && byte != '\r' && byte != '\t')) {
            json->cursor = cursor;
            return byte;
        }
        cursor++;
        for (; byte == '\n' && end - cursor >= 8; cursor += 8) { // the indentation
            uint64_t others = eight_bytes(cursor) ^ EACH_BYTE(' ');
            if (others) {
                cursor += zeros_before(others);
                break;
            }
        }
    }
    json->cursor = end;
    return '\0';
}

bool karl_json_has_more(karl_json_reader *json) {
    peek(json);
    return json->cursor < end_of(json);
}

KARL_COLD static bool fail_expected(karl_json_reader *json, const char *expected) {
    const char *next = json->cursor;
    if (next == end_of(json)) {
        karl_error_set(json->call, KARL_INVALID_DOCUMENT, next,
                       "invalid JSON: expected %s, found the end of the text", expected);
        return karl_hint(json->call, "was the file cut short?");
    }
    if (karl_starts_template(karl_str_between(next, end_of(json)))) {
        return karl_fail_template(json->call, next);
    }
    karl_utf8_next(&next, end_of(json));
    return karl_fail(json->call, KARL_INVALID_DOCUMENT, json->cursor,
                     "invalid JSON: expected %s, found %s", expected,
                     karl_quote(json->call, karl_str_between(json->cursor, next)));
}

// Skips ASCII that stands for itself.
static KARL_INLINE const char *skip_plain(const char *cursor, const char *end) {
#ifdef __SSE2__
    for (; end - cursor >= 16; cursor += 16) {
        // As signed numbers, the bytes past ASCII are below a space too.
        __m128i bytes = _mm_loadu_si128((const void *)cursor);
        int special = _mm_movemask_epi8(_mm_cmplt_epi8(bytes, _mm_set1_epi8(' ')) |
                                        _mm_cmpeq_epi8(bytes, _mm_set1_epi8('"')) |
                                        _mm_cmpeq_epi8(bytes, _mm_set1_epi8('\\')));
        if (special) {
            return cursor + __builtin_ctz((unsigned)special);
        }
    }
#else
    for (; end - cursor >= 8; cursor += 8) {
        // Subtraction borrows into the high bit of a byte that is too small, or zero after XOR.
        uint64_t bytes = eight_bytes(cursor);
        uint64_t special =
            (bytes | (bytes - EACH_BYTE(' ')) | ((bytes ^ EACH_BYTE('"')) - EACH_BYTE(1)) |
             ((bytes ^ EACH_BYTE('\\')) - EACH_BYTE(1))) &
            EACH_BYTE(0x80);
        if (special) {
#if defined(__GNUC__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
            return cursor + __builtin_ctzll(special) / 8;
#else
            break;
#endif
        }
    }
#endif
    while (cursor < end && (signed char)*cursor >= ' ' && *cursor != '"' && *cursor != '\\') {
        cursor++;
    }
    return cursor;
}

// The value of \uXXXX at `at`, or -1.
static int32_t unit_at(const char *at, const char *end) {
    static const char DIGITS[] = "0123456789abcdef";
    if (end - at < 6 || at[0] != '\\' || at[1] != 'u') {
        return -1;
    }
    int32_t unit = 0;
    for (int i = 2; i < 6; i++) {
        const char *digit = memchr(DIGITS, at[i] >= 'A' ? at[i] | 0x20 : at[i], sizeof DIGITS - 1);
        if (!digit) {
            return -1;
        }
        unit = unit << 4 | (int32_t)(digit - DIGITS);
    }
    return unit;
}

// Reads \uXXXX at `*cursor`, or gives -1. Half a surrogate pair reads as U+FFFD, as in Go.
static int32_t read_unicode_escape(const char **cursor, const char *end) {
    int32_t unit = unit_at(*cursor, end);
    *cursor += unit < 0 ? 0 : 6;
    if (unit < 0xD800 || unit > 0xDFFF) {
        return unit;
    }
    int32_t low = unit_at(*cursor, end);
    if (unit >= 0xDC00 || low < 0xDC00 || low > 0xDFFF) {
        return KARL_REPLACEMENT_CHARACTER;
    }
    *cursor += 6;
    return 0x10000 + ((unit - 0xD800) << 10 | (low - 0xDC00));
}

static bool add_escape(karl_json_reader *json, karl_buffer *out) {
    static const char MEANINGS[UCHAR_MAX + 1] = {
        ['"'] = '"',  ['\\'] = '\\', ['/'] = '/',  ['b'] = '\b',
        ['f'] = '\f', ['n'] = '\n',  ['r'] = '\r', ['t'] = '\t',
    };
    if (end_of(json) - json->cursor > 1 && MEANINGS[(unsigned char)json->cursor[1]]) {
        karl_buffer_add_byte(out, MEANINGS[(unsigned char)json->cursor[1]]);
        json->cursor += 2;
        return true;
    }
    int32_t character = read_unicode_escape(&json->cursor, end_of(json));
    if (character < 0) {
        return karl_fail(json->call, KARL_INVALID_DOCUMENT, json->cursor,
                         "invalid JSON: unknown escape");
    }
    karl_utf8_add(out, character);
    return true;
}

// Steps over a character that is not plain ASCII, and neither a quote nor a backslash.
static bool skip_rare_character(karl_json_reader *json) {
    const char *next = json->cursor;
    if (next == end_of(json) || (unsigned char)*next < ' ') {
        return fail_expected(json, "a closing quote");
    }
    if (karl_utf8_next(&next, end_of(json)) == KARL_NOT_A_CHARACTER) {
        return karl_fail(json->call, KARL_INVALID_ENCODING, json->cursor,
                         "the byte 0x%02X is not UTF-8 text", (unsigned char)*json->cursor);
    }
    json->cursor = next;
    return true;
}

// Reads on to the closing quote. Only a string that has escapes is copied.
KARL_NOINLINE static bool read_rare_string(karl_json_reader *json, karl_str *text) {
    const char *end = end_of(json);
    const char *uncopied = text->data;
    karl_buffer *out = &json->unescaped;
    out->arena = &json->call->arena;
    out->size = 0;
    for (; json->cursor == end || *json->cursor != '"';
         json->cursor = skip_plain(json->cursor, end)) {
        if (json->cursor < end && *json->cursor == '\\') {
            karl_buffer_add(out, karl_str_between(uncopied, json->cursor));
            if (!add_escape(json, out)) {
                return false;
            }
            uncopied = json->cursor;
        } else if (!skip_rare_character(json)) {
            return false;
        }
    }
    bool has_escapes = uncopied != text->data;
    *text = karl_str_between(uncopied, json->cursor);
    if (has_escapes) {
        karl_buffer_add(out, *text);
        *text = karl_arena_copy(out->arena, karl_buffer_str(out));
    }
    return !out->arena->exhausted;
}

static KARL_INLINE bool read_string(karl_json_reader *json, karl_value *value) {
    const char *start = json->cursor + 1;
    json->cursor = skip_plain(start, end_of(json));
    karl_str text = karl_str_between(start, json->cursor);
    if ((json->cursor == end_of(json) || *json->cursor != '"') && !read_rare_string(json, &text)) {
        return false;
    }
    json->cursor++;
    *value = karl_value_of_str(text);
    return true;
}

static bool accept(karl_json_reader *json, char byte) {
    bool is_there = json->cursor < end_of(json) && *json->cursor == byte;
    json->cursor += is_there;
    return is_there;
}

bool karl_json_accept(karl_json_reader *json, char byte) {
    peek(json);
    return accept(json, byte);
}

bool karl_json_expect(karl_json_reader *json, char byte, const char *expected) {
    return karl_json_accept(json, byte) || fail_expected(json, expected);
}

static bool read_digits(karl_json_reader *json) {
    const char *start = json->cursor;
    while (json->cursor < end_of(json) && *json->cursor >= '0' && *json->cursor <= '9') {
        json->cursor++;
    }
    return json->cursor > start || fail_expected(json, "a digit");
}

static bool read_number(karl_json_reader *json, karl_value *value) {
    const char *start = json->cursor;
    bool is_negative = accept(json, '-');
    if ((!accept(json, '0') && !read_digits(json)) || (accept(json, '.') && !read_digits(json))) {
        return false;
    }
    if (accept(json, 'e') || accept(json, 'E')) {
        (void)(accept(json, '+') || accept(json, '-'));
        if (!read_digits(json)) {
            return false;
        }
    }
    karl_str digits = karl_str_between(start, json->cursor);
    *value = (karl_value){.kind = KARL_INTEGER};
    if (!karl_str_to_integer(digits, &value->integer)) {
        value->kind = KARL_FLOAT;
        if (!karl_str_to_float(digits, &value->number)) {
            value->number = is_negative ? -HUGE_VAL : HUGE_VAL;
        }
    }
    return true;
}

static bool accept_word(karl_json_reader *json, karl_str word) {
    bool is_there = karl_str_starts_with(karl_str_between(json->cursor, end_of(json)), word);
    json->cursor += is_there ? word.size : 0;
    return is_there;
}

static bool read_constant(karl_json_reader *json, char first, karl_value *value) {
    if (first == '-' || (first >= '0' && first <= '9')) {
        return read_number(json, value);
    }
    *value = (karl_value){first == 'n' ? KARL_NULL : KARL_BOOLEAN, .boolean = first == 't'};
    return accept_word(json, KARL_STR("true")) || accept_word(json, KARL_STR("false")) ||
           accept_word(json, KARL_STR("null")) || fail_expected(json, "a value");
}

static bool read_container(karl_json_reader *json, karl_kind kind, karl_value *container);

static KARL_INLINE bool read_value(karl_json_reader *json, karl_value *value) {
    char first = peek(json);
    const char *start = json->cursor;
    bool is_read = first == '"'   ? read_string(json, value)
                   : first == '{' ? read_container(json, KARL_MAP, value)
                   : first == '[' ? read_container(json, KARL_LIST, value)
                                  : read_constant(json, first, value);
    value->start = (uint32_t)(start - json->text.data);
    value->end = (uint32_t)(json->cursor - json->text.data);
    return is_read;
}

// Most values are strings, which are read straight into their place on the stack.
static KARL_INLINE bool push_string(karl_json_reader *json) {
    uint32_t start = (uint32_t)(json->cursor - json->text.data);
    karl_value *value = KARL_PUSH(&json->call->arena, &json->stack);
    if (!value || !read_string(json, value)) {
        return false;
    }
    value->start = start;
    value->end = (uint32_t)(json->cursor - json->text.data);
    return true;
}

static KARL_INLINE bool push_value(karl_json_reader *json) {
    if (peek(json) == '"') {
        return push_string(json);
    }
    karl_value value;
    return read_value(json, &value) && KARL_APPEND(&json->call->arena, &json->stack, value);
}

static KARL_INLINE bool push_key(karl_json_reader *json) {
    if (peek(json) != '"') {
        return fail_expected(json, "a key in double quotes");
    }
    if (!push_string(json)) {
        return false;
    }
    if (peek(json) != ':') {
        return fail_expected(json, "\":\"");
    }
    json->cursor++;
    return true;
}

static bool read_container(karl_json_reader *json, karl_kind kind, karl_value *container) {
    if (++json->depth > KARL_MAX_DEPTH) {
        return karl_fail_depth(json->call, json->cursor);
    }
    json->cursor++;
    char closer = kind == KARL_MAP ? '}' : ']';
    uint32_t first = json->stack.count;
    for (bool more = peek(json) != closer; more;) {
        if ((kind == KARL_MAP && !push_key(json)) || !push_value(json)) {
            return false;
        }
        char next = peek(json);
        more = next == ',';
        if (!more && next != closer) {
            return fail_expected(json, kind == KARL_MAP ? "\",\" or \"}\"" : "\",\" or \"]\"");
        }
        json->cursor += more;
    }
    json->cursor++;
    json->depth--;
    *container = (karl_value){.kind = kind, .style = KARL_FLOW};
    return karl_tree_close(&json->call->arena, &json->stack, first, container) &&
           karl_progress_reach(json->progress, (size_t)(json->cursor - json->text.data));
}

bool karl_json_read(karl_json_reader *json, karl_value *value) {
    return read_value(json, value);
}
