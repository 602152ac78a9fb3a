#include "doc/json_sink.h"

#include "base/label.h"
#include "base/utf8.h"

KARL_NOINLINE static void break_line(karl_json_sink *json) {
    karl_buffer_add_byte(&json->text, '\n');
    karl_buffer_repeat(&json->text, ' ', json->depth * (size_t)json->indent);
}

// Each name in quotes, padded to one size. Copying a fixed size needs no call to memcpy().
#define QUOTED(id, spelling) [id] = "\"" spelling "\"",
static const char QUOTED_NAMES[KARL_NAME_COUNT][64] = {KARL_NAMES(QUOTED)};

static KARL_INLINE void add_name(karl_json_sink *json, karl_name name) {
    char *out = karl_buffer_reserve(&json->text, sizeof QUOTED_NAMES[name]);
    if (out) {
        memcpy(out, QUOTED_NAMES[name], sizeof QUOTED_NAMES[name]);
        json->text.size += KARL_NAME_TEXTS[name].size + 2;
    }
}

static inline bool needs_no_escape(char byte) {
    return KARL_BYTE_CLASS[(unsigned char)byte] ||
           (byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\');
}

// A byte gets its high bit by a borrow if it is below a space or zero after XOR, and by a carry if
// it is DEL.
static KARL_INLINE bool eight_need_no_escape(const char *at) {
    const uint64_t each = 0x0101010101010101U;
    uint64_t bytes = 0;
    memcpy(&bytes, at, sizeof bytes);
    uint64_t special = bytes | (bytes + each) | (bytes - each * ' ') |
                       ((bytes ^ each * '"') - each) | ((bytes ^ each * '\\') - each);
    return (special & each * 0x80) == 0;
}

// Copies bytes for as long as they need no escape, and says where that ended.
static KARL_INLINE const char *add_run(karl_buffer *out, const char *start, const char *end) {
    const char *cursor = start;
    while (end - cursor >= 8 && eight_need_no_escape(cursor)) {
        cursor += 8;
    }
    while (cursor < end && needs_no_escape(*cursor)) {
        cursor++;
    }
    karl_buffer_add(out, karl_str_between(start, cursor));
    return cursor;
}

void karl_json_add_string(karl_buffer *out, karl_str text) {
    karl_buffer_add_byte(out, '"');
    const char *cursor = text.data;
    while ((cursor = add_run(out, cursor, karl_str_end(text))) < karl_str_end(text)) {
        int32_t character = karl_utf8_next(&cursor, karl_str_end(text));
        if (character == KARL_NOT_A_CHARACTER) {
            karl_utf8_add(out, KARL_REPLACEMENT_CHARACTER);
        } else if (character == '"' || character == '\\') {
            karl_buffer_add_byte(out, '\\');
            karl_buffer_add_byte(out, (char)character);
        } else if (character == '\n') {
            karl_buffer_add_text(out, "\\n");
        } else if (!karl_character_is_printable(character) || character == 0xFFFE ||
                   character == 0xFFFF) {
            karl_buffer_printf(out, "\\u%04x", (unsigned)character);
        } else {
            karl_utf8_add(out, character);
        }
    }
    karl_buffer_add_byte(out, '"');
}

// Copies a text and says whether it needs no escape. The last eight bytes may overlap those before.
static KARL_INLINE bool copy_plain(char *out, karl_str text) {
    bool is_plain = true;
    if (text.size < 8) {
        for (size_t i = 0; i < text.size; i++) {
            is_plain &= needs_no_escape(out[i] = text.data[i]);
        }
        return is_plain;
    }
    for (size_t at = 0; at + 8 < text.size; at += 8) {
        is_plain &= eight_need_no_escape(memcpy(out + at, text.data + at, 8));
    }
    return eight_need_no_escape(memcpy(out + text.size - 8, karl_str_end(text) - 8, 8)) && is_plain;
}

static void add_string(karl_json_sink *json, karl_str text) {
    char *out = karl_buffer_reserve(&json->text, text.size + 2);
    if (out && copy_plain(out + 1, text)) {
        out[0] = out[text.size + 1] = '"';
        json->text.size += text.size + 2;
    } else if (out) {
        karl_json_add_string(&json->text, text);
    }
}

static KARL_INLINE void begin_entry(karl_json_sink *json) {
    if (!json->is_first) {
        karl_buffer_add_byte(&json->text, ',');
    }
    json->is_first = false;
    if (json->indent != KARL_JSON_COMPACT && json->depth > 0) {
        break_line(json);
    }
}

static KARL_INLINE void end_key(karl_json_sink *json) {
    karl_buffer_add_byte(&json->text, ':');
    if (json->indent != KARL_JSON_COMPACT) {
        karl_buffer_add_byte(&json->text, ' ');
    }
}

static KARL_INLINE karl_json_sink *begin_value(karl_sink *sink, karl_name key) {
    karl_json_sink *json = (karl_json_sink *)sink;
    if (json->has_key) {
        json->has_key = false;
        return json;
    }
    begin_entry(json);
    if (key != KARL_NO_NAME) {
        add_name(json, key);
        end_key(json);
    }
    return json;
}

static KARL_INLINE void open_container(karl_json_sink *json, char opener, char closer) {
    karl_buffer_add_byte(&json->text, opener);
    json->closers[json->depth++] = closer;
    json->is_first = true;
}

static void json_open_map(karl_sink *sink, karl_name key, size_t size_hint) {
    (void)size_hint;
    open_container(begin_value(sink, key), '{', '}');
}

static void json_open_list(karl_sink *sink, karl_name key, size_t exact_size) {
    (void)exact_size;
    open_container(begin_value(sink, key), '[', ']');
}

static void json_close(karl_sink *sink) {
    karl_json_sink *json = (karl_json_sink *)sink;
    json->depth--;
    if (json->indent != KARL_JSON_COMPACT && !json->is_first) {
        break_line(json);
    }
    karl_buffer_add_byte(&json->text, json->closers[json->depth]);
    json->is_first = false;
}

static void json_key(karl_sink *sink, karl_str key) {
    karl_json_sink *json = (karl_json_sink *)sink;
    begin_entry(json);
    add_string(json, key);
    end_key(json);
    json->has_key = true;
}

static void json_name(karl_sink *sink, karl_name key, karl_name value) {
    add_name(begin_value(sink, key), value);
}

static void json_string(karl_sink *sink, karl_name key, karl_str value) {
    add_string(begin_value(sink, key), value);
}

static void json_integer(karl_sink *sink, karl_name key, long long value) {
    karl_buffer_add_integer(&begin_value(sink, key)->text, value);
}

static void json_scalar(karl_sink *sink, karl_name key, const karl_value *value) {
    karl_buffer_add_scalar(&begin_value(sink, key)->text, value);
}

void karl_json_sink_init(karl_json_sink *json, karl_arena *arena, int indent) {
    static const karl_sink_methods METHODS = {
        .open_map = json_open_map,
        .open_list = json_open_list,
        .close = json_close,
        .key = json_key,
        .name = json_name,
        .string = json_string,
        .bytes = json_string,
        .integer = json_integer,
        .scalar = json_scalar,
    };
    json->sink.methods = &METHODS;
    json->text = karl_buffer_for_document(arena);
    json->indent = indent;
    json->depth = 0;
    json->is_first = true;
    json->has_key = false;
}
