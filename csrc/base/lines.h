// Lines of text, which end in LF, CRLF or a lone CR.
#ifndef KARL_BASE_LINES_H
#define KARL_BASE_LINES_H

#include "base/error.h"

static inline bool karl_is_line_break(char byte) {
    return byte == '\n' || byte == '\r';
}

// Takes the first line off `rest` and returns it without its line break.
karl_str karl_line_take(karl_str *rest);
size_t karl_line_breaks(karl_str text);
// The first line break in `text`, or LF if it has none.
karl_str karl_line_ending(karl_str text);

// The line, column, excerpt and caret of `marked`, which lies within `text`.
karl_place karl_place_in_text(karl_call *call, karl_str text, karl_str marked);

#endif
