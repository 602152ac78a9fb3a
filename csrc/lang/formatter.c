#include "lang/formatter.h"

#include "base/lines.h"
#include "base/utf8.h"
#include "lang/lexer.h"
#include "lang/printer.h"

typedef struct {
    karl_buffer *out;
    karl_str line_ending;
    const karl_rules *rules;
    uint32_t next_rule;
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

static void begin_line(formatter *format) {
    for (int i = format->has_gap ? 2 : 1; i > 0 && format->out->size > 0; i--) {
        karl_buffer_add(format->out, format->line_ending);
    }
    format->has_gap = false;
}

// The next rule to print, if it begins in `input` before `end`.
static const karl_rule *rule_before(const formatter *format, const karl_input *input,
                                    const char *end) {
    if (format->next_rule == format->rules->count) {
        return NULL;
    }
    const karl_rule *rule = &format->rules->items[format->next_rule];
    return karl_input_holds(input, rule->origin) && (const char *)rule->origin < end ? rule : NULL;
}

static void format_line(formatter *format, const karl_input *input, karl_str line) {
    const char *end = karl_str_end(line);
    uint32_t first_rule = format->next_rule;
    const karl_rule *rule = rule_before(format, input, end);
    for (; rule && rule->text_end <= end; rule = rule_before(format, input, end)) {
        begin_line(format);
        karl_print_rule(format->out, rule);
        format->next_rule++;
    }
    bool is_inside_rule = rule != NULL;
    karl_str comment = comment_of(line);
    if (comment.size > 0) {
        if (format->next_rule > first_rule && !is_inside_rule) {
            karl_buffer_add_text(format->out, "  ");
        } else {
            begin_line(format);
        }
        karl_buffer_add(format->out, comment);
    } else if (!is_inside_rule && karl_lexer_on(line).kind == KARL_TOKEN_END) {
        format->has_gap = true;
    }
}

void karl_format_program(const karl_program *program, karl_str line_ending, karl_buffer *out) {
    formatter format = {.out = out, .line_ending = line_ending, .rules = &program->rules};
    KARL_EACH (const karl_input, input, program->inputs) {
        for (karl_str rest = input->text; rest.size > 0;) {
            format_line(&format, input, karl_line_take(&rest));
        }
    }
    if (out->size > 0) {
        karl_buffer_add(out, line_ending);
    }
}
