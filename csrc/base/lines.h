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

// Finds lines and columns in one text. It walks from the last place that it found, so that many
// places near each other cost one pass.
typedef struct {
    karl_str text;
    const char *at;
    size_t line;
    size_t column;
} karl_locator;

static inline karl_locator karl_locator_in(karl_str text) {
    return (karl_locator){text, text.data, 1, 1};
}

void karl_locator_move(karl_locator *locator, const char *at);
// The line, column, excerpt and caret of `marked`, which lies within the text.
karl_place karl_locator_place(karl_call *call, karl_locator *locator, karl_str marked);

// Where the line that holds `at` begins.
const char *karl_line_start(karl_str text, const char *at);
// That line, without its line break.
karl_str karl_line_around(karl_str text, const char *at);

#endif
