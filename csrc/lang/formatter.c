#include "lang/formatter.h"

#include "base/lines.h"
#include "base/utf8.h"
#include "lang/lexer.h"
#include "lang/printer.h"

typedef struct {
    karl_buffer *out;
    karl_str line_ending;
    const karl_program *program;
    karl_statement next;
    bool is_in_section;
    bool has_gap; // blank lines have passed since the last printed one
} formatter;

// Valid rules hold no "#", not even in quotes, so the first one begins the comment.
static karl_str comment_of(karl_str line) {
    const char *start = line.size > 0 ? memchr(line.data, '#', line.size) : NULL;
    if (!start) {
        return KARL_STR("");
    }
    const char *end = start;
    for (const char *cursor = start; cursor < karl_str_end(line);) {
        if (!karl_character_is_space(karl_utf8_next(&cursor, karl_str_end(line)))) {
            end = cursor;
        }
    }
    return karl_str_between(start, end);
}

static void begin_line(formatter *format, bool is_indented) {
    for (int i = format->has_gap ? 2 : 1; i > 0 && format->out->size > 0; i--) {
        karl_buffer_add(format->out, format->line_ending);
    }
    format->has_gap = false;
    karl_buffer_add_text(format->out, is_indented && format->is_in_section ? "  " : "");
}

// Where the next statement ends, if it begins in `input` before `end`. Else NULL.
static const char *end_of_next(const formatter *format, const karl_input *input, const char *end) {
    const karl_rule *rule = format->next.rule;
    const karl_section *section = format->next.section;
    if (!rule && !section) {
        return NULL;
    }
    const char *start = rule ? rule->origin : section->origin;
    if (!karl_input_holds(input, start) || start >= end) {
        return NULL;
    }
    return rule ? rule->text_end : section->text_end;
}

static void print_next(formatter *format) {
    begin_line(format, format->next.rule != NULL);
    karl_print_statement(format->out, &format->next);
    format->is_in_section = format->is_in_section || format->next.section;
    karl_program_next(format->program, &format->next);
}

static void format_line(formatter *format, const karl_input *input, karl_str line) {
    const char *end = karl_str_end(line);
    bool has_printed = false;
    const char *next_end = end_of_next(format, input, end);
    for (; next_end && next_end <= end; next_end = end_of_next(format, input, end)) {
        print_next(format);
        has_printed = true;
    }
    bool is_inside = next_end != NULL;
    karl_str comment = comment_of(line);
    if (comment.size > 0) {
        if (has_printed && !is_inside) {
            karl_buffer_add_text(format->out, "  ");
        } else {
            // After a section's last rule, only its margin tells whether a comment is part of it.
            begin_line(format, format->next.rule || (!is_inside && comment.data > line.data));
        }
        karl_buffer_add(format->out, comment);
    } else if (!is_inside && karl_lexer_on(line).kind == KARL_TOKEN_END) {
        format->has_gap = true;
    }
}

void karl_format_program(const karl_program *program, karl_str line_ending, karl_buffer *out) {
    formatter format = {.out = out, .line_ending = line_ending, .program = program};
    karl_program_next(program, &format.next);
    KARL_EACH (const karl_input, input, program->inputs) {
        for (karl_str rest = input->text; rest.size > 0;) {
            format_line(&format, input, karl_line_take(&rest));
        }
    }
    if (out->size > 0) {
        karl_buffer_add(out, line_ending);
    }
}
