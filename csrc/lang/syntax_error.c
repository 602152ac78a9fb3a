#include "lang/syntax_error.h"

#include "base/spelling.h"
#include "base/utf8.h"
#include "lang/section.h"

static const char SEPARATE_RULES[] = "put \";\" or a line break between two rules";

static const char *describe_token(karl_call *call, const karl_lexer *lexer) {
    switch (lexer->kind) {
    case KARL_TOKEN_END:
        return "the end of the text";
    case KARL_TOKEN_LINE_BREAK:
        return "the end of the line";
    default:
        return karl_quote(call, karl_lexer_token(lexer));
    }
}

static const char *stray_hint(int32_t character) {
    if (karl_character_is_curly_quote(character)) {
        return "replace curly quotes with straight ones";
    }
    if ((character >= 0x2010 && character <= 0x2015) || character == 0x2212) {
        return "replace this dash with a plain \"-\"";
    }
    switch (character) {
    case '&':
        return "put \",\" between selectors, and \";\" between rules";
    case '|':
        return "write key in [a,b] for either value, and REQUIRE nodes(...) or nodes(...) for "
               "either selector";
    case '\\':
        return "a rule continues on the next line only inside brackets, or at \"or\"";
    default:
        return character < 0x80 ? NULL : "rules are written in ASCII; retype this character";
    }
}

bool karl_fail_unexpected(karl_call *call, const karl_lexer *lexer, karl_error_code code,
                          const char *expected, const char *hint) {
    if (karl_starts_template(karl_str_between(lexer->start, lexer->text_end))) {
        return karl_fail_template(call, lexer->start);
    }
    if (lexer->kind == KARL_TOKEN_UNCLOSED_QUOTE) {
        return karl_fail(call, KARL_SYNTAX, lexer->start, "this quote is not closed on its line");
    }
    if (lexer->kind == KARL_TOKEN_STRAY) {
        const char *cursor = lexer->start;
        int32_t character = karl_utf8_next(&cursor, lexer->cursor);
        const char *own_hint = stray_hint(character);
        code = KARL_SYNTAX;
        hint = own_hint ? own_hint : hint;
    }
    bool is_at_end = lexer->kind == KARL_TOKEN_END || lexer->kind == KARL_TOKEN_LINE_BREAK;
    karl_error_set(call, code, is_at_end ? lexer->previous_end : lexer->start,
                   "expected %s, found %s", expected, describe_token(call, lexer));
    return hint && karl_hint(call, "%s", hint);
}

static bool at_verb(const karl_lexer *lexer) {
    return lexer->kind == KARL_TOKEN_WORD &&
           karl_verb_find(karl_lexer_token(lexer)) != KARL_VERB_COUNT;
}

static bool at_option(const karl_lexer *lexer) {
    return lexer->kind == KARL_TOKEN_WORD &&
           karl_option_find(karl_lexer_token(lexer)) != KARL_OPTION_COUNT;
}

// For text that begins no rule, and is no misspelt verb.
static const char *no_verb_hint(const karl_lexer *lexer) {
    karl_str rest = karl_str_between(lexer->start, lexer->text_end);
    if (karl_str_ends_with(karl_lexer_token(lexer), KARL_STR(".karl"))) {
        return "a string is the text of the rules; read the file, or in Python pass a path object";
    }
    if (karl_str_starts_with(rest, KARL_STR("---")) || karl_str_starts_with(rest, KARL_STR("{")) ||
        (lexer->kind == KARL_TOKEN_WORD && karl_lexer_peek(lexer).kind == KARL_TOKEN_COLON)) {
        return "this looks like a manifest, but rules belong here; decompile gives its rules";
    }
    return "a rule begins with REQUIRE, PREFER, AVOID, REPEL, SELECT, SPREAD, BALANCE or TOLERATE";
}

bool karl_fail_verb(karl_call *call, const karl_lexer *lexer) {
    karl_str word = karl_lexer_token(lexer);
    if (lexer->kind == KARL_TOKEN_QUOTED) {
        return karl_fail_unexpected(call, lexer, KARL_SYNTAX, "a rule", "remove the outer quotes");
    }
    if (lexer->kind != KARL_TOKEN_WORD) {
        return karl_fail_unexpected(call, lexer, KARL_SYNTAX, "a rule", no_verb_hint(lexer));
    }
    if (karl_str_starts_with(word, KARL_STR("//"))) {
        return karl_fail_unexpected(call, lexer, KARL_SYNTAX, "a rule",
                                    "a comment begins with \"#\"");
    }
    if (at_option(lexer) || karl_lexer_at_keyword(lexer, KARL_STR("on"))) {
        return karl_fail_unexpected(call, lexer, KARL_SYNTAX, "a rule",
                                    "a line break or \";\" ends a rule, so move this before it");
    }
    karl_spelling spelling = {.written = word};
    for (karl_verb verb = 0; verb < KARL_VERB_COUNT; verb++) {
        karl_spelling_consider(&spelling, KARL_VERB_NAMES[verb]);
    }
    karl_lexer next = karl_lexer_peek(lexer);
    if (karl_lexer_at_keyword(&next, KARL_STR("workloads"))) {
        spelling.best = KARL_STR("FOR");
    }
    karl_error_set(call, KARL_UNKNOWN_VERB, lexer->start, "unknown verb %s",
                   karl_quote(call, word));
    return karl_spelling_hint(call, &spelling, no_verb_hint(lexer));
}

bool karl_fail_target(karl_call *call, const karl_lexer *lexer, const karl_rule *rule) {
    const char *expected = rule->verb == KARL_TOLERATE ? "taints(...)" : "pods(...) or nodes(...)";
    karl_fail_unexpected(call, lexer, KARL_INVALID_TARGET, expected, NULL);
    if (lexer->kind != KARL_TOKEN_WORD) {
        return false;
    }
    karl_str word = karl_lexer_token(lexer);
    karl_name key = karl_topology_find(word);
    if (key != KARL_NO_NAME && key != KARL_NAME_HOSTNAME_LABEL) {
        karl_lexer open = karl_lexer_peek(lexer);
        karl_lexer value = karl_lexer_peek(&open);
        bool has_value = open.kind == KARL_TOKEN_OPEN_PAREN && value.kind == KARL_TOKEN_WORD;
        karl_str domain = has_value ? karl_lexer_token(&value) : KARL_STR("NAME");
        return karl_hint(call, "a %.*s is a node label: write nodes(%s=%.*s)", KARL_STR_ARGS(word),
                         KARL_NAME_TEXTS[key].data, KARL_STR_ARGS(domain));
    }
    karl_spelling spelling = {.written = word};
    for (karl_target target = 0; target < KARL_TARGET_COUNT; target++) {
        karl_spelling_consider(&spelling, KARL_TARGET_NAMES[target]);
    }
    if (karl_lexer_at_keyword(lexer, KARL_STR("node"))) {
        spelling.best = KARL_STR("nodes");
    }
    return karl_spelling_hint(call, &spelling, "a rule reads like AVOID pods(app=web) on node");
}

bool karl_fail_missing_on(karl_call *call, const karl_lexer *lexer) {
    karl_fail_unexpected(call, lexer, KARL_MISSING_TOPOLOGY, "\"on\" and a topology",
                         at_option(lexer) ? "put \"on node\" or another topology before the options"
                                          : "add on node, on zone, on region or on rack");
    karl_str word = karl_lexer_token(lexer);
    if (lexer->kind == KARL_TOKEN_WORD && karl_topology_find(word) != KARL_NO_NAME) {
        karl_error_set_hint(call, "did you mean \"on %.*s\"?", KARL_STR_ARGS(word));
    }
    return false;
}

static bool fail_option(karl_call *call, const karl_lexer *lexer, const karl_rule *rule) {
    karl_spelling spelling = {.written = karl_lexer_token(lexer)};
    karl_buffer known = karl_buffer_in(&call->arena);
    for (karl_option_id id = 0; id < KARL_OPTION_COUNT; id++) {
        const karl_option_info *info = &KARL_OPTIONS[id];
        karl_spelling_consider(&spelling, info->name);
        if (karl_rule_takes(rule, id)) {
            karl_buffer_printf(&known, "%s%s", known.size > 0 ? ", " : "this rule takes ",
                               info->name.data);
        }
    }
    if (karl_lexer_at_keyword(lexer, KARL_STR("tolerationSeconds"))) {
        spelling.best = KARL_OPTIONS[KARL_OPTION_SECONDS].name;
    }
    karl_error_set(call, KARL_UNKNOWN_OPTION, lexer->start, "unknown option %s",
                   karl_quote(call, spelling.written));
    return karl_spelling_hint(
        call, &spelling, known.size > 0 ? karl_buffer_text(&known) : "this rule takes no options");
}

bool karl_fail_after_rule(karl_call *call, const karl_lexer *lexer, const karl_rule *rule) {
    karl_lexer next = karl_lexer_peek(lexer);
    if (lexer->kind == KARL_TOKEN_WORD && next.kind == KARL_TOKEN_EQUALS) {
        return fail_option(call, lexer, rule);
    }
    const char *hint = NULL;
    if (karl_lexer_at_keyword(lexer, KARL_STR("for"))) {
        hint = "FOR workloads(...) stands on a line of its own, above the rules that it is for";
    } else if (at_verb(lexer) || at_verb(&next)) {
        hint = SEPARATE_RULES;
    } else if (karl_lexer_at_keyword(lexer, KARL_STR("or"))) {
        hint = "\"or\" stands only between the alternatives of REQUIRE nodes(...) or nodes(...)";
    } else if (karl_lexer_at_keyword(lexer, KARL_STR("and"))) {
        hint = "every rule holds, so write another rule, after \";\" or a line break";
    } else if (karl_lexer_at_keyword(lexer, KARL_STR("on"))) {
        hint = "a rule has one topology, before its options";
    } else if (lexer->kind == KARL_TOKEN_COMMA) {
        hint = "spaces alone separate options, and \";\" separates rules";
    }
    return karl_fail_unexpected(call, lexer, KARL_SYNTAX, "an option or the end of the rule", hint);
}

bool karl_fail_field(karl_call *call, karl_word field, bool is_after_for) {
    karl_error_set(call, KARL_INVALID_SELECTOR, field.origin, "unknown field %s",
                   karl_quote(call, field.text));
    if (!is_after_for) {
        return karl_hint(call, "the only field that Kubernetes can test is @name");
    }
    karl_spelling spelling = {.written = field.text};
    for (karl_workload_field known = 0; known < KARL_AT_COUNT; known++) {
        karl_spelling_consider(&spelling, KARL_WORKLOAD_FIELDS[known]);
    }
    return karl_spelling_hint(call, &spelling,
                              "a workload has @kind, @namespace, @name and @replicas");
}

bool karl_fail_no_workloads(karl_call *call, const karl_lexer *lexer) {
    return karl_fail_unexpected(call, lexer, KARL_INVALID_TARGET, "workloads(...) after FOR",
                                "a section begins like FOR workloads(@kind=Deployment, app=web)");
}

bool karl_fail_after_section(karl_call *call, const karl_lexer *lexer) {
    const char *hint = "the rules of a section stand on the lines below it, or after \";\"";
    if (karl_lexer_at_keyword(lexer, KARL_STR("or"))) {
        hint = "write key in [a,b] for either value, or a section for each selector";
    }
    return karl_fail_unexpected(call, lexer, KARL_SYNTAX, "the end of the FOR line", hint);
}

bool karl_fail_operator(karl_call *call, const karl_lexer *lexer, karl_word key) {
    const char *name = karl_printable(call, key.text);
    if (lexer->kind == KARL_TOKEN_COMMA || lexer->kind == KARL_TOKEN_CLOSE_PAREN) {
        karl_error_set(call, KARL_SYNTAX, key.origin, "%s alone is not a selector",
                       karl_quote(call, key.text));
        return karl_hint(call, "write \"has %s\" if any value will do, or %s=VALUE", name, name);
    }
    karl_fail_unexpected(call, lexer, KARL_SYNTAX, "an operator",
                         "write key=value, key in [a,b], key not in [a,b], has key or not has key");
    karl_lexer next = karl_lexer_peek(lexer);
    if (lexer->kind == KARL_TOKEN_COLON && karl_lexer_at_word(&next)) {
        karl_error_set_hint(call, "write %s=%s", name,
                            karl_printable(call, karl_lexer_token(&next)));
    } else if (karl_lexer_at_keyword(lexer, KARL_STR("in"))) {
        karl_fail_unexpected(call, &next, KARL_SYNTAX, "\"[\"", "write key in [a,b]");
    }
    return false;
}

bool karl_fail_in_list(karl_call *call, const karl_lexer *lexer, const char *opener) {
    const char *closer = *opener == '(' ? ")" : "]";
    if (karl_lexer_at_rule_end(lexer) || karl_lexer_at_keyword(lexer, KARL_STR("on"))) {
        karl_error_set(call, KARL_SYNTAX, opener, "this \"%c\" is not closed", *opener);
        return karl_hint(call, "add \"%s\" before %s", closer, describe_token(call, lexer));
    }
    const char *hint = NULL;
    if (karl_lexer_at_keyword(lexer, KARL_STR("or"))) {
        hint = stray_hint('|');
    } else if (karl_lexer_at_word(lexer)) {
        hint = "put \",\" between items; a key or value can't hold a space";
    } else if (lexer->kind == KARL_TOKEN_STAR) {
        hint = "labels have no wildcards; list the values, as in key in [a,b]";
    } else if (lexer->start == lexer->previous_end && lexer->kind != KARL_TOKEN_CLOSE_PAREN &&
               lexer->kind != KARL_TOKEN_CLOSE_BRACKET) {
        hint = "a value may hold letters, digits, \"-\", \"_\" and \".\"";
    }
    return karl_fail_unexpected(call, lexer, KARL_SYNTAX,
                                *opener == '(' ? "\",\" or \")\"" : "\",\" or \"]\"", hint);
}

bool karl_fail_missing_word(karl_call *call, const karl_lexer *lexer, const char *expected,
                            const char *empty_hint) {
    bool is_empty = lexer->kind == KARL_TOKEN_COMMA || lexer->kind == KARL_TOKEN_CLOSE_PAREN ||
                    lexer->kind == KARL_TOKEN_CLOSE_BRACKET || lexer->kind == KARL_TOKEN_COLON ||
                    (karl_lexer_at_rule_end(lexer) && lexer->depth == 0);
    if (!is_empty) {
        const char *hint =
            lexer->kind == KARL_TOKEN_STAR ? "write \"has key\" for any value" : NULL;
        if (lexer->kind == KARL_TOKEN_OPEN_BRACKET) {
            hint = "write key in [a,b] for several values";
        }
        return karl_fail_unexpected(call, lexer, KARL_SYNTAX, expected, hint);
    }
    karl_fail_unexpected(call, lexer, KARL_EMPTY_VALUE, expected, NULL);
    return karl_hint(call, "was a template variable empty?%s%s", empty_hint ? " If not, " : "",
                     empty_hint ? empty_hint : "");
}
