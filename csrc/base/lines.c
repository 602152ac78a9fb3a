#include "base/lines.h"

#include "base/utf8.h"

// In characters: a longer line is shown as a window, with this much context before the caret.
enum { EXCERPT_WIDTH = 110, CONTEXT_BEFORE = 70 };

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
    size_t count = 0;
    while (text.size > 0) {
        karl_str line = karl_line_take(&text);
        count += karl_str_end(line) != text.data;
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

static void draw_excerpt(karl_call *call, karl_str line, size_t marked_length, karl_place *place) {
    size_t before = place->column - 1;
    bool is_cut = karl_utf8_length(line) > EXCERPT_WIDTH && before > CONTEXT_BEFORE;
    size_t skipped = is_cut ? before - CONTEXT_BEFORE : 0;
    karl_str ellipsis = is_cut ? KARL_STR("...") : KARL_STR("");

    karl_buffer excerpt = karl_buffer_in(&call->arena);
    karl_buffer_add(&excerpt, ellipsis);
    const char *cursor = line.data;
    size_t count = 0;
    for (; cursor < karl_str_end(line) && count < skipped + EXCERPT_WIDTH; count++) {
        int32_t character = karl_utf8_next(&cursor, karl_str_end(line));
        if (count >= skipped) {
            karl_utf8_add(&excerpt, visible(character));
        }
    }
    karl_buffer_add_text(&excerpt, cursor < karl_str_end(line) ? "..." : "");
    place->excerpt = karl_buffer_text(&excerpt);

    size_t shown = count > before ? count - before : 0;
    size_t width = marked_length < shown ? marked_length : shown;
    karl_buffer caret = karl_buffer_in(&call->arena);
    karl_buffer_repeat(&caret, ' ', ellipsis.size + before - skipped);
    karl_buffer_repeat(&caret, '^', width > 0 ? width : 1);
    place->caret = karl_buffer_text(&caret);
}

karl_place karl_place_in_text(karl_call *call, karl_str text, karl_str marked) {
    const char *line_start = marked.data;
    while (line_start > text.data && !karl_is_line_break(line_start[-1])) {
        line_start--;
    }
    karl_place place = {
        .line = 1 + karl_line_breaks(karl_str_between(text.data, line_start)),
        .column = 1 + karl_utf8_length(karl_str_between(line_start, marked.data)),
    };
    karl_str rest = karl_str_between(line_start, karl_str_end(text));
    draw_excerpt(call, karl_line_take(&rest), karl_utf8_length(marked), &place);
    return place;
}
