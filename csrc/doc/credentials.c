#include "doc/credentials.h"

#include "base/lines.h"

// In bytes. How far a Secret's kind, or a value's key, is looked for on a long line.
enum { OBJECT_REACH = 8192, KEY_REACH = 256, BLOCK = 8192 };

static bool is_in_word(char byte) {
    return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z';
}

static bool has_word(karl_str text, karl_str word) {
    const char *end = karl_str_end(text);
    for (const char *at = text.data; (at = karl_str_find(karl_str_between(at, end), word));) {
        bool begins = at == text.data || !is_in_word(at[-1]);
        at += word.size;
        if (begins && (at == end || !is_in_word(at[-1]) || !is_in_word(*at))) {
            return true;
        }
    }
    return false;
}

static bool names_credentials(karl_str text) {
    static const karl_str WORDS[] = {
        KARL_STR_INIT("Secret"),   KARL_STR_INIT("SecretList"),      KARL_STR_INIT("stringData"),
        KARL_STR_INIT("contexts"), KARL_STR_INIT("client-key-data"), KARL_STR_INIT("PRIVATE KEY"),
    };
    for (size_t i = 0; i < KARL_COUNT(WORDS); i++) {
        if (has_word(text, WORDS[i])) {
            return true;
        }
    }
    return false;
}

// A part of the text, with so many more bytes on each side as there are.
static karl_str widen(karl_str text, karl_str part, ptrdiff_t before, ptrdiff_t after) {
    const char *end = karl_str_end(part);
    return karl_str_between(part.data - text.data < before ? text.data : part.data - before,
                            karl_str_end(text) - end < after ? karl_str_end(text) : end + after);
}

// The line of `at` and the one before it, as far as they are within reach.
static karl_str lines_near(karl_str text, const char *at) {
    karl_str near = widen(text, (karl_str){at, 0}, KEY_REACH, KEY_REACH);
    karl_str line = karl_line_around(near, at);
    const char *start = line.data;
    while (start > near.data && karl_is_line_break(start[-1])) {
        start--;
    }
    return karl_str_between(karl_line_start(near, start), karl_str_end(line));
}

// The places of one block share an answer, so that many findings on a long line cost few searches.
bool karl_line_may_hold_credentials(karl_str text, const char *at, const char *_Atomic *clean) {
    karl_str block = widen(text, (karl_str){at - (at - text.data) % BLOCK, 0}, 0, BLOCK);
    if (block.data == *clean) {
        return false;
    }
    karl_str near = widen(text, block, OBJECT_REACH, OBJECT_REACH);
    karl_str line =
        karl_str_has(near, '\n') || karl_str_has(near, '\r') ? karl_line_around(near, at) : near;
    if (names_credentials(line)) {
        return true;
    }
    if (line.data <= block.data && karl_str_end(line) >= karl_str_end(block)) {
        *clean = block.data;
    }
    return false;
}

// The YAML document around `at`. A fault may show only at the "---" that ends it.
static karl_str document_around(karl_str text, const char *at) {
    const char *start = text.data;
    for (karl_str rest = text; rest.size > 0;) {
        karl_str line = karl_line_take(&rest);
        if (karl_str_equal(line, KARL_STR("---"))) {
            if (karl_str_end(line) >= at) {
                return karl_str_between(start, line.data);
            }
            start = line.data;
        }
    }
    return karl_str_between(start, karl_str_end(text));
}

// In any case and within any key, as in DB_PASSWORD or adminToken.
static bool names_a_password(karl_str text) {
    static const karl_str PARTS[] = {
        KARL_STR_INIT("passw"),  KARL_STR_INIT("token"),   KARL_STR_INIT("secret"),
        KARL_STR_INIT("apikey"), KARL_STR_INIT("api_key"), KARL_STR_INIT("accesskey"),
    };
    for (size_t at = 0; at < text.size; at++) {
        for (size_t i = 0; i < KARL_COUNT(PARTS); i++) {
            if (PARTS[i].size <= text.size - at &&
                karl_str_is_keyword((karl_str){text.data + at, PARTS[i].size}, PARTS[i])) {
                return true;
            }
        }
    }
    return false;
}

bool karl_fault_may_hold_credentials(karl_str text, const char *at) {
    karl_str document = document_around(text, at);
    // kubectl writes `data` before `kind`, so a Secret that is cut short may not say what it is.
    bool has_data =
        has_word(document, KARL_STR("apiVersion")) &&
        (has_word(document, KARL_STR("data:")) || has_word(document, KARL_STR("\"data\":")));
    // The `name` of an environment variable stands on the line before its `value`.
    return has_data || names_credentials(document) || names_a_password(lines_near(text, at));
}

// A message quotes last what it found. Only punctuation, such as "," or "}", is karl's own.
void karl_error_withhold_text(karl_call *call) {
    karl_error *error = &call->error;
    error->place.excerpt = error->place.caret = NULL;
    const char *quote = strchr(error->message, '"');
    while (quote && quote[1] && strchr(",:]}", quote[1]) && quote[2] == '"') {
        quote = strchr(quote + 3, '"');
    }
    if (quote) {
        karl_buffer message = karl_buffer_in(&call->arena);
        karl_buffer_add(&message, karl_str_between(error->message, quote));
        karl_buffer_add_text(&message, "\"...\"");
        error->message = karl_buffer_text(&message);
    }
}
