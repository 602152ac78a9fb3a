#include "base/lines.h"

#include "base/utf8.h"

// In characters: a longer line is shown as a window around the caret.
enum { EXCERPT_WIDTH = 110, CONTEXT_BEFORE = 70, CONTEXT_AFTER = 10 };

karl_str karl_line_take(karl_str *rest) {
    const char *end = karl_str_end(*rest);
    const char *cursor = rest->data;
    while (cursor < end && !karl_is_line_break(*cursor)) {
        cursor++;
    }
    karl_str line = karl_str_between(rest->data, cursor);
    if (cursor < end) {
        cursor += karl_str_starts_with(karl_str_between(cursor, end), KARL_STR("\r\n")) ? 2 : 1;
    }
    *rest = karl_str_between(cursor, end);
    return line;
}

size_t karl_line_breaks(karl_str text) {
    enum { BLOCK = 240 };
    size_t count = 0;
    if (!karl_str_has(text, '\r')) {
        // A count of one byte lets the compiler take a whole vector of bytes at a step.
        for (size_t start = 0; start < text.size; start += BLOCK) {
            size_t end = text.size - start < BLOCK ? text.size : start + BLOCK;
            unsigned char in_block = 0;
            for (size_t i = start; i < end; i++) {
                in_block += text.data[i] == '\n';
            }
            count += in_block;
        }
        return count;
    }
    for (size_t i = 0; i < text.size; i++) {
        bool ends_crlf = text.data[i] == '\n' && i > 0 && text.data[i - 1] == '\r';
        count += karl_is_line_break(text.data[i]) && !ends_crlf;
    }
    return count;
}

karl_str karl_line_ending(karl_str text) {
    karl_str line = karl_line_take(&text);
    karl_str ending = karl_str_between(karl_str_end(line), text.data);
    return ending.size > 0 ? ending : KARL_STR("\n");
}

// One character for one, so that the caret stays under its mark.
static int32_t visible(int32_t character) {
    if (karl_character_is_space(character)) {
        return ' ';
    }
    return karl_character_is_printable(character) ? character : KARL_REPLACEMENT_CHARACTER;
}

const char *karl_line_start(karl_str text, const char *at) {
    while (at > text.data && !karl_is_line_break(at[-1])) {
        at--;
    }
    return at;
}

karl_str karl_line_around(karl_str text, const char *at) {
    karl_str rest = karl_str_between(karl_line_start(text, at), karl_str_end(text));
    return karl_line_take(&rest);
}

void karl_locator_move(karl_locator *locator, const char *at) {
    bool is_forward = at >= locator->at;
    karl_str passed =
        is_forward ? karl_str_between(locator->at, at) : karl_str_between(at, locator->at);
    size_t breaks = karl_line_breaks(passed);
    if (breaks > 0) {
        locator->line = is_forward ? locator->line + breaks : locator->line - breaks;
        locator->column =
            1 + karl_utf8_length(karl_str_between(karl_line_start(locator->text, at), at));
    } else {
        size_t length = karl_utf8_length(passed);
        locator->column = is_forward ? locator->column + length : locator->column - length;
    }
    locator->at = at;
}

// Adds up to `most` characters of the line from `*cursor` on, and returns how many.
static size_t add_visible(karl_buffer *out, const char **cursor, const char *end, size_t most) {
    size_t count = 0;
    for (; count < most && *cursor < end && !karl_is_line_break(**cursor); count++) {
        if (**cursor >= ' ' && **cursor <= '~') {
            karl_buffer_add_byte(out, *(*cursor)++);
        } else {
            karl_utf8_add(out, visible(karl_utf8_next(cursor, end)));
        }
    }
    return count;
}

// A block of YAML runs on to the next token, but its text ends sooner.
static karl_locator end_of(karl_locator start, karl_str marked) {
    const char *end = karl_str_end(marked);
    while (end > marked.data && (end[-1] == ' ' || karl_is_line_break(end[-1]))) {
        end--;
    }
    karl_locator_move(&start, end);
    start.column += end == marked.data; // as the caret does, it marks one character at least
    return start;
}

karl_place karl_locator_place(karl_call *call, karl_locator *locator, karl_str marked) {
    karl_locator_move(locator, marked.data);
    const char *end = karl_str_end(locator->text);
    const char *cursor = marked.data;
    size_t reach = locator->column <= EXCERPT_WIDTH - CONTEXT_AFTER ? SIZE_MAX : CONTEXT_BEFORE;
    for (; reach > 0 && cursor > locator->text.data && !karl_is_line_break(cursor[-1]); cursor--) {
        reach -= (cursor[-1] & 0xC0) != 0x80;
    }
    karl_str ellipsis = reach == 0 ? KARL_STR("...") : KARL_STR("");

    karl_buffer excerpt = karl_buffer_in(&call->arena);
    karl_buffer_add(&excerpt, ellipsis);
    size_t before = add_visible(&excerpt, &cursor, marked.data, EXCERPT_WIDTH);
    size_t width = add_visible(&excerpt, &cursor, karl_str_end(marked), EXCERPT_WIDTH - before);
    add_visible(&excerpt, &cursor, end, EXCERPT_WIDTH - before - width);
    karl_buffer_add_text(&excerpt, cursor < end && !karl_is_line_break(*cursor) ? "..." : "");

    karl_buffer caret = karl_buffer_in(&call->arena);
    karl_buffer_repeat(&caret, ' ', ellipsis.size + before);
    karl_buffer_repeat(&caret, '^', width > 0 ? width : 1);
    karl_locator last = end_of(*locator, marked);
    return (karl_place){.line = locator->line,
                        .column = locator->column,
                        .more_lines = (uint32_t)(last.line - locator->line),
                        .end_column = (uint32_t)last.column,
                        .excerpt = karl_buffer_text(&excerpt),
                        .caret = karl_buffer_text(&caret)};
}
