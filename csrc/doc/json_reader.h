// A strict reader of JSON (RFC 8259). libyaml is no substitute: it refuses some valid JSON, and is
// several times slower.
#ifndef KARL_DOC_JSON_READER_H
#define KARL_DOC_JSON_READER_H

#include "doc/host.h"
#include "doc/tree.h"

// Start with `call`, `text`, the cursor at its beginning, and zeros.
typedef struct {
    karl_call *call;
    karl_str text;
    const char *cursor;
    karl_values stack;
    karl_buffer unescaped; // the string that is being read
    int depth;
    karl_progress *progress; // in bytes; or NULL
} karl_json_reader;

// Skips white space. False at the end of the text.
bool karl_json_has_more(karl_json_reader *json);
// Each skips white space, and then `byte` if that is next. If not, the second fails.
bool karl_json_accept(karl_json_reader *json, char byte);
bool karl_json_expect(karl_json_reader *json, char byte, const char *expected);
// Reads the value at the cursor, which borrows from the text. An error's origin is in the text.
bool karl_json_read(karl_json_reader *json, karl_value *value);

#endif
