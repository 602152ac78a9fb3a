#include "lang/program.h"

#include "base/invisible.h"
#include "base/limits.h"
#include "base/lines.h"
#include "lang/lexer.h"
#include "lang/parser.h"

bool karl_opens_like_rules(karl_str text) {
    karl_lexer lexer = karl_lexer_on(text);
    while (lexer.kind != KARL_TOKEN_END && karl_lexer_at_rule_end(&lexer)) {
        karl_lexer_advance(&lexer);
    }
    if (lexer.kind != KARL_TOKEN_WORD) {
        return lexer.kind == KARL_TOKEN_END;
    }
    // A verb that is no key opens a rule too, however the rest is mistyped.
    bool is_verb = karl_verb_find(karl_lexer_take_word(&lexer).text) != KARL_VERB_COUNT;
    return (is_verb && lexer.kind != KARL_TOKEN_COLON) ||
           (karl_lexer_accept(&lexer, KARL_TOKEN_WORD) && lexer.kind == KARL_TOKEN_OPEN_PAREN);
}

static bool read_input(karl_call *call, const karl_value *value, karl_program *program) {
    karl_input *input = KARL_PUSH(&call->arena, &program->inputs);
    if (!input || !karl_input_read(call, value, input)) {
        return false;
    }
    program->size += input->text.size;
    if (program->size > KARL_MAX_RULE_BYTES) {
        karl_error_set(call, KARL_LIMIT_EXCEEDED, NULL, "the rule text is past the limit of 1 MiB");
        call->error.place.file = karl_input_file(call, input);
        return false;
    }
    return karl_parse_rules(call, input->text, &program->rules) ||
           karl_name_invisible_at_error(call, input->text);
}

static bool read_argument(karl_call *call, const karl_value *value, karl_program *program) {
    if (karl_value_is_input(value)) {
        return read_input(call, value, program);
    }
    if (!karl_value_is_list(value)) {
        return karl_fail_type(call, KARL_INVALID_ARGUMENT, value, "rules",
                              "text, a rule or a list of them");
    }
    for (uint32_t i = 0; i < value->count; i++) {
        if (!read_argument(call, &value->items[i], program)) {
            return false;
        }
    }
    return true;
}

bool karl_program_read(karl_call *call, const karl_value *argument, karl_program *program) {
    *program = (karl_program){0};
    return read_argument(call, argument, program);
}

void karl_program_locate(karl_call *call, const karl_program *program, karl_error *error) {
    size_t lines_before = 0;
    KARL_EACH (const karl_input, input, program->inputs) {
        karl_str text = input->text;
        if (karl_input_holds(input, error->origin)) {
            karl_lexer token = karl_lexer_on(karl_str_between(error->origin, karl_str_end(text)));
            const char *end = token.start == error->origin ? token.cursor : error->origin;
            karl_locator locator = karl_locator_in(text);
            error->place = karl_locator_place(call, &locator, karl_str_between(error->origin, end));
            error->place.file = karl_input_file(call, input);
            error->place.line += error->place.file ? 0 : lines_before;
            return;
        }
        if (input->file.size == 0) {
            bool is_ended = text.size > 0 && karl_is_line_break(text.data[text.size - 1]);
            lines_before += karl_line_breaks(text) + (is_ended ? 0 : 1);
        }
    }
}
