// How a file was saved, so that it can be read as UTF-8 and written back as it was.
#ifndef KARL_BASE_ENCODING_H
#define KARL_BASE_ENCODING_H

#include "base/error.h"

// Only a byte order mark selects an encoding; nothing is guessed.
typedef enum { KARL_UTF8, KARL_UTF8_BOM, KARL_UTF16_LE, KARL_UTF16_BE } karl_encoding;

enum { KARL_LONGEST_BOM = 3 };

static inline bool karl_is_utf16(karl_encoding encoding) {
    return encoding == KARL_UTF16_LE || encoding == KARL_UTF16_BE;
}

// Takes the byte order mark, if there is one, off the first bytes of a file.
karl_encoding karl_take_bom(karl_str *bytes);
// Turns the bytes of a whole file, in `text`, into UTF-8 without a byte order mark.
bool karl_decode(karl_call *call, karl_str *text, karl_encoding *encoding);
// Appends a piece of a UTF-16 file to `text`, as UTF-8. A character that the piece's end cuts in
// two is left in `bytes`, unless the piece is the last.
bool karl_decode_utf16(karl_call *call, karl_encoding encoding, karl_str *bytes, bool is_last,
                       karl_buffer *text);
// The reverse of karl_decode().
bool karl_encode(karl_call *call, karl_encoding encoding, karl_str *text);

#endif
