// How a file was saved, so that it can be read as UTF-8 and written back as it was.
#ifndef KARL_BASE_ENCODING_H
#define KARL_BASE_ENCODING_H

#include "base/error.h"

// Only a byte order mark selects an encoding; nothing is guessed.
typedef enum { KARL_UTF8, KARL_UTF8_BOM, KARL_UTF16_LE, KARL_UTF16_BE } karl_encoding;

bool karl_decode_marked(karl_call *call, karl_str *text, karl_encoding *encoding);

// Turns the bytes in `text` into UTF-8 without a byte order mark.
static inline bool karl_decode(karl_call *call, karl_str *text, karl_encoding *encoding) {
    *encoding = KARL_UTF8;
    return text->size < 2 || (unsigned char)text->data[0] < 0xEF ||
           karl_decode_marked(call, text, encoding);
}

// The reverse: appends `text` to `bytes`.
void karl_encode(karl_str text, karl_encoding encoding, karl_buffer *bytes);

#endif
