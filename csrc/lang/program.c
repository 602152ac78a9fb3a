#include "lang/program.h"

#include "base/invisible.h"
#include "base/limits.h"
#include "base/lines.h"
#include "lang/lexer.h"
#include "lang/parser.h"

bool karl_program_next(const karl_program *program, karl_statement *statement) {
    const karl_rule *rule = statement->rules_seen < program->rules.count
                                ? &program->rules.items[statement->rules_seen]
                                : NULL;
    bool is_section = statement->sections_seen < program->sections.count &&
                      (!rule || rule->section > statement->sections_seen);
    statement->section = is_section ? &program->sections.items[statement->sections_seen++] : NULL;
    statement->rule = is_section ? NULL : rule;
    statement->rules_seen += statement->rule != NULL;
    return statement->rule || statement->section;
}

static karl_lexer first_token(karl_str text) {
    karl_lexer lexer = karl_lexer_on(text);
    while (lexer.kind != KARL_TOKEN_END && karl_lexer_at_rule_end(&lexer)) {
        karl_lexer_advance(&lexer);
    }
    return lexer;
}

bool karl_opens_like_rules(karl_str text) {
    karl_lexer lexer = first_token(text);
    if (lexer.kind != KARL_TOKEN_WORD) {
        return lexer.kind == KARL_TOKEN_END;
    }
    // A verb that is no key opens a rule too, however the rest is mistyped.
    bool is_verb = karl_verb_find(karl_lexer_take_word(&lexer).text) != KARL_VERB_COUNT;
    return (is_verb && lexer.kind != KARL_TOKEN_COLON) ||
           (karl_lexer_accept(&lexer, KARL_TOKEN_WORD) && lexer.kind == KARL_TOKEN_OPEN_PAREN);
}

// Where a file begins or ends, the rules that follow are for every workload again.
static bool end_section_at_file(karl_call *call, karl_program *program, const karl_input *input) {
    karl_lexer first = first_token(input->text);
    if (first.kind == KARL_TOKEN_END || karl_lexer_at_keyword(&first, KARL_STR("for"))) {
        return true;
    }
    // Back over the texts without statements, to the one with the last.
    const karl_input *before = input - 1;
    while (before->file.size == 0 && first_token(before->text).kind == KARL_TOKEN_END) {
        before--;
    }
    return (input->file.size == 0 && before->file.size == 0) ||
           karl_sections_add(call, &program->sections, first.start);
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
    if (program->sections.count > 0 && !end_section_at_file(call, program, input)) {
        return false;
    }
    return karl_parse_rules(call, input->text, &program->rules, &program->sections) ||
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

bool karl_policy_read(karl_call *call, const karl_value *argument, karl_program *policy) {
    *policy = (karl_program){0};
    return read_argument(call, argument, policy);
}

KARL_COLD static bool fail_policy(karl_call *call, const karl_section *first) {
    karl_error_set(call, KARL_UNEXPECTED_POLICY, first->origin,
                   "FOR makes this a policy, which chooses rules for each workload; here the rules "
                   "of one placement belong");
    return karl_hint(call, "leave the FOR lines out, or give the policy and manifests to apply");
}

bool karl_program_read(karl_call *call, const karl_value *argument, karl_program *program) {
    return karl_policy_read(call, argument, program) &&
           (program->sections.count == 0 || fail_policy(call, program->sections.items));
}

karl_rules karl_rules_take_section(karl_rules *rest) {
    uint32_t count = 1;
    while (count < rest->count && rest->items[count].section == rest->items->section) {
        count++;
    }
    karl_rules taken = {rest->items, count, count};
    *rest = (karl_rules){rest->items + count, rest->count - count, rest->count - count};
    return taken;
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
