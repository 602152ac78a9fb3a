#include "lint/silence.h"

#include "base/lines.h"
#include "base/spelling.h"
#include "lang/lexer.h"

static bool is_separator(char byte) {
    return byte == ' ' || byte == '\t' || byte == ',' || byte == ':' || karl_is_line_break(byte);
}

// Empty at the end of `rest`.
static karl_str take_word(karl_str *rest) {
    const char *end = karl_str_end(*rest);
    const char *start = rest->data;
    while (start < end && is_separator(*start)) {
        start++;
    }
    const char *cursor = start;
    while (cursor < end && !is_separator(*cursor)) {
        cursor++;
    }
    *rest = karl_str_between(cursor, end);
    return karl_str_between(start, cursor);
}

static karl_code_set code_named(karl_str word) {
    for (int code = 0; code < KARL_LINT_CODE_COUNT; code++) {
        if (karl_str_equal(word, KARL_LINT_CODE_NAMES[code])) {
            return (karl_code_set)1 << code;
        }
    }
    return 0;
}

static karl_code_set codes_in(karl_str text) {
    karl_code_set codes = 0;
    for (karl_str word; (word = take_word(&text)).size > 0;) {
        codes |= code_named(word);
    }
    return codes;
}

KARL_COLD static bool fail_unknown_code(karl_call *call, const karl_value *argument,
                                        karl_str word) {
    karl_spelling spelling = {.written = word};
    for (int code = 0; code < KARL_LINT_CODE_COUNT; code++) {
        karl_spelling_consider(&spelling, KARL_LINT_CODE_NAMES[code]);
    }
    karl_error_set(call, KARL_INVALID_ARGUMENT, argument, "%s is no lint code",
                   karl_quote(call, word));
    return karl_spelling_hint(call, &spelling,
                              "give the code of a check, such as rollout-deadlock");
}

bool karl_read_ignored_codes(karl_call *call, const karl_value *argument, karl_code_set *codes) {
    if (karl_value_is_list(argument)) {
        for (uint32_t i = 0; i < argument->count; i++) {
            if (!karl_read_ignored_codes(call, &argument->items[i], codes)) {
                return false;
            }
        }
        return true;
    }
    if (argument->kind != KARL_STRING && argument->kind != KARL_NULL) {
        return karl_fail_type(call, KARL_INVALID_ARGUMENT, argument, "ignore",
                              "a lint code or a list of them");
    }
    karl_str rest = karl_value_str_or_empty(argument);
    for (karl_str word; (word = take_word(&rest)).size > 0;) {
        if (!code_named(word)) {
            return fail_unknown_code(call, argument, word);
        }
        *codes |= code_named(word);
    }
    return true;
}

karl_code_set karl_codes_ignored_by(const karl_object *object) {
    const karl_value *annotations =
        KARL_GET(KARL_GET(object->path->value, "metadata"), "annotations");
    return codes_in(karl_value_str_or_empty(KARL_GET(annotations, "karl/ignore")));
}

// No valid key or value holds a "#", so the first one on a line starts its comment.
static karl_code_set codes_in_comment(karl_str line) {
    karl_str rest = karl_str_cut(&line, '#');
    return rest.data && karl_str_is_keyword(take_word(&rest), KARL_STR("karl")) &&
                   karl_str_is_keyword(take_word(&rest), KARL_STR("ignore"))
               ? codes_in(rest)
               : 0;
}

// `next` is the first rule that does not end before the input. Returns the first that is after it.
static uint32_t read_comments_of(karl_linter *linter, const karl_input *input, uint32_t next) {
    karl_lint_rule *rules = linter->rules.items;
    uint32_t end = next;
    // The same text may be given twice, so a rule that starts over belongs to the next input.
    while (
        end < linter->rules.count && karl_input_holds(input, rules[end].rule->origin) &&
        (end == next || (const char *)rules[end].rule->origin >= rules[end - 1].rule->text_end)) {
        end++;
    }
    for (karl_str rest = input->text; rest.size > 0;) {
        karl_str line = karl_line_take(&rest);
        karl_code_set codes = codes_in_comment(line);
        while (next < end && rules[next].rule->text_end <= line.data) {
            next++;
        }
        uint32_t last = next;
        for (; codes && last < end && (const char *)rules[last].rule->origin < karl_str_end(line);
             last++) {
            rules[last].ignored |= codes;
        }
        // In a policy, a comment may stand beside a rule of another section.
        linter->ignored |=
            codes && last == next && karl_lexer_on(line).kind == KARL_TOKEN_END ? codes : 0;
    }
    return end;
}

void karl_lint_read_comments(karl_linter *linter) {
    uint32_t next = 0;
    KARL_EACH (const karl_input, input, linter->subject->program->inputs) {
        next = read_comments_of(linter, input, next);
    }
}
