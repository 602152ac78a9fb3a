// Text from the caller: a string, or a file as the map {"$file": name, "$content": bytes}.
#ifndef KARL_DOC_INPUT_H
#define KARL_DOC_INPUT_H

#include "base/encoding.h"
#include "doc/value.h"

typedef struct {
    karl_str text; // UTF-8, without a byte order mark
    karl_str file; // empty for a string
    karl_encoding encoding;
} karl_input;

static inline bool karl_value_is_input(const karl_value *value) {
    return value->kind == KARL_STRING ||
           karl_value_get(value, KARL_STR("$content"))->kind == KARL_STRING;
}

bool karl_input_read_file(karl_call *call, const karl_value *file, karl_input *input);

// `value` must be an input.
static inline bool karl_input_read(karl_call *call, const karl_value *value, karl_input *input) {
    if (value->kind != KARL_STRING) {
        return karl_input_read_file(call, value, input);
    }
    input->file = KARL_STR("");
    input->text = karl_value_str(value);
    return karl_decode(call, &input->text, &input->encoding);
}

// Its file's name, safe to print, or NULL.
const char *karl_input_file(karl_call *call, const karl_input *input);

// Whether `origin` points into the text, or just past it.
static inline bool karl_input_holds(const karl_input *input, karl_origin origin) {
    return origin && (uintptr_t)origin - (uintptr_t)input->text.data <= input->text.size;
}

#endif
