#include "doc/layout.h"

#include "base/lines.h"

uint32_t karl_line_start_at(karl_str text, uint32_t at) {
    return (uint32_t)(karl_line_start(text, text.data + at) - text.data);
}

uint32_t karl_line_after(karl_str text, uint32_t at) {
    karl_str rest = karl_str_between(text.data + at, karl_str_end(text));
    if (at == 0 || !karl_is_line_break(text.data[at - 1])) {
        karl_line_take(&rest);
    }
    return (uint32_t)(rest.data - text.data);
}

bool karl_on_one_line(karl_str text, uint32_t from, uint32_t to) {
    while (from < to && !karl_is_line_break(text.data[from])) {
        from++;
    }
    return from >= to;
}

uint32_t karl_skip_blanks_at(karl_str text, uint32_t at) {
    while (karl_byte_at(text, at) == ' ' || karl_byte_at(text, at) == '\t') {
        at++;
    }
    return at;
}

karl_str karl_margin_at(karl_str text, uint32_t at) {
    uint32_t start = karl_line_start_at(text, at);
    return (karl_str){text.data + start, karl_skip_blanks_at(text, start) - start};
}

bool karl_ends_line(karl_str text, uint32_t at) {
    char next = karl_byte_at(text, karl_skip_blanks_at(text, at));
    return next == '#' || next == '\0' || karl_is_line_break(next);
}

uint32_t karl_skip_trivia_at(karl_str text, uint32_t at) {
    while (at < text.size) {
        char byte = text.data[at];
        if (byte == '#') {
            at = karl_line_after(text, at + 1);
        } else if (byte == '&' || byte == '!') {
            while ((unsigned char)karl_byte_at(text, at) > ' ') {
                at++;
            }
        } else if ((unsigned char)byte <= ' ') {
            at++;
        } else {
            break;
        }
    }
    return at;
}

uint32_t karl_first_part_at(karl_str text, const karl_value *container) {
    if (container->kind == KARL_LIST) {
        return container->style & KARL_FLOW ? container->items->start
                                            : karl_skip_trivia_at(text, container->start);
    }
    // After a merge the members are not in the order of the text.
    uint32_t first = container->members->key.start;
    for (uint32_t i = 1; i < container->count; i++) {
        uint32_t start = container->members[i].key.start;
        first = start < first ? start : first;
    }
    return first;
}

bool karl_is_literal(karl_str text, const karl_value *value) {
    return (value->style & (KARL_BLOCK_SCALAR | KARL_ALIAS)) == KARL_BLOCK_SCALAR &&
           karl_byte_at(text, karl_skip_trivia_at(text, value->start)) == '|';
}

karl_str karl_literal_lines(karl_str text, const karl_value *literal) {
    return karl_str_from(text,
                         karl_line_after(text, karl_skip_trivia_at(text, literal->start) + 1));
}
