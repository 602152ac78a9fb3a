#include "lang/parse_list.h"

#include "lang/grammar.h"
#include "lang/section.h"
#include "lang/syntax_error.h"

static const char EMPTY_VALUE_HINT[] = "write \"\" for the empty value";

static inline bool at_opener(const karl_lexer *lexer) {
    return lexer->kind == KARL_TOKEN_OPEN_PAREN || lexer->kind == KARL_TOKEN_OPEN_BRACKET;
}

static inline bool at_item_end(const karl_lexer *lexer) {
    return lexer->kind == KARL_TOKEN_COMMA || lexer->kind == KARL_TOKEN_CLOSE_PAREN;
}

// Steps over what follows an item of the list that `opener` began, and says if another comes.
static inline bool end_item(karl_call *call, karl_lexer *lexer, const char *opener, bool *more) {
    bool has_comma = karl_lexer_accept(lexer, KARL_TOKEN_COMMA);
    *more = !karl_lexer_accept(lexer,
                               *opener == '(' ? KARL_TOKEN_CLOSE_PAREN : KARL_TOKEN_CLOSE_BRACKET);
    return !*more || has_comma || karl_fail_in_list(call, lexer, opener);
}

static inline bool parse_word(karl_call *call, karl_lexer *lexer, karl_word *word,
                              const char *expected, const char *empty_hint) {
    if (!karl_lexer_at_word(lexer)) {
        return karl_fail_missing_word(call, lexer, expected, empty_hint);
    }
    *word = karl_lexer_take_word(lexer);
    return true;
}

static inline bool parse_value(karl_call *call, karl_lexer *lexer, karl_words *values,
                               const char *empty_hint) {
    karl_word *value = KARL_PUSH(&call->arena, values);
    return value && parse_word(call, lexer, value, "a value", empty_hint);
}

static bool parse_values(karl_call *call, karl_lexer *lexer, karl_words *values,
                         const char *empty_hint) {
    if (!at_opener(lexer)) {
        return karl_fail_unexpected(call, lexer, KARL_SYNTAX, "\"[\"", "write a list as [a,b]");
    }
    const char *opener = lexer->start;
    karl_lexer_advance(lexer);
    for (bool more = true; more;) {
        if (!parse_value(call, lexer, values, empty_hint) ||
            !end_item(call, lexer, opener, &more)) {
            return false;
        }
    }
    return true;
}

bool karl_parse_words(karl_call *call, karl_lexer *lexer, karl_words *words) {
    return parse_values(call, lexer, words, NULL);
}

static bool parse_field(karl_call *call, karl_lexer *lexer, karl_selected selected,
                        karl_requirement *requirement) {
    karl_word word = karl_lexer_take_word(lexer);
    karl_workload_field field = karl_workload_field_find(word.text);
    if (field == KARL_AT_COUNT || (field != KARL_AT_NAME && selected != KARL_AMONG_WORKLOADS)) {
        return karl_fail_field(call, word, selected == KARL_AMONG_WORKLOADS);
    }
    requirement->key = (karl_word){KARL_WORKLOAD_FIELDS[field], word.origin};
    requirement->on_name = true;
    return true;
}

static inline bool parse_key(karl_call *call, karl_lexer *lexer, karl_selected selected,
                             karl_requirement *requirement) {
    return lexer->kind == KARL_TOKEN_FIELD
               ? parse_field(call, lexer, selected, requirement)
               : parse_word(call, lexer, &requirement->key, "a label key", NULL);
}

// Steps over `in`, `notin` or `not in`. As a key may be called "in", the first two count only
// before a bracket.
static bool accept_set_operator(karl_lexer *lexer, karl_operator *op) {
    bool is_in = karl_lexer_at_keyword(lexer, KARL_STR("in"));
    if (is_in || karl_lexer_at_keyword(lexer, KARL_STR("notin"))) {
        karl_lexer next = karl_lexer_peek(lexer);
        if (at_opener(&next)) {
            *op = is_in ? KARL_IN : KARL_NOT_IN;
            *lexer = next;
            return true;
        }
    } else if (karl_lexer_at_keyword(lexer, KARL_STR("not"))) {
        karl_lexer next = karl_lexer_peek(lexer);
        if (karl_lexer_at_keyword(&next, KARL_STR("in"))) {
            *op = KARL_NOT_IN;
            *lexer = karl_lexer_peek(&next);
            return true;
        }
    }
    return false;
}

static bool parse_comparison(karl_call *call, karl_lexer *lexer, karl_requirement *requirement) {
    if (karl_starts_template(karl_str_between(lexer->start, lexer->text_end))) {
        return karl_fail_template(call, lexer->start);
    }
    requirement->op = lexer->kind == KARL_TOKEN_GREATER ? KARL_GREATER : KARL_LESS;
    karl_word sign = karl_lexer_take_word(lexer);
    if (lexer->kind == KARL_TOKEN_EQUALS) {
        karl_error_set(call, KARL_SYNTAX, sign.origin, "%s has no \"%c=\"",
                       requirement->on_name ? "a selector" : "Kubernetes", *sign.text.data);
        return karl_hint(call, requirement->op == KARL_GREATER ? "for \">= 8\", write \"> 7\""
                                                               : "for \"<= 8\", write \"< 9\"");
    }
    return parse_value(call, lexer, &requirement->values, NULL);
}

// Whether the key that was just read is the bare `keyword`.
static inline bool key_is(const karl_requirement *requirement, karl_str keyword) {
    return requirement->key.origin == requirement->key.text.data &&
           karl_str_is_keyword(requirement->key.text, keyword);
}

// No operator follows the first word, so that word must be a keyword.
static bool parse_keyword_test(karl_call *call, karl_lexer *lexer, karl_selected selected,
                               karl_requirement *requirement) {
    if (key_is(requirement, KARL_STR("has")) && lexer->kind != KARL_TOKEN_COLON) {
        requirement->op = KARL_EXISTS;
        return parse_key(call, lexer, selected, requirement);
    }
    if (key_is(requirement, KARL_STR("not")) && karl_lexer_at_keyword(lexer, KARL_STR("has"))) {
        karl_lexer_advance(lexer);
        requirement->op = KARL_MISSING;
        return parse_key(call, lexer, selected, requirement);
    }
    if (key_is(requirement, KARL_STR("self")) && lexer->kind != KARL_TOKEN_COLON) {
        requirement->op = KARL_SELF;
        requirement->key.text = KARL_STR("self");
        return true;
    }
    return karl_fail_operator(call, lexer, requirement->key);
}

static inline bool parse_requirement(karl_call *call, karl_lexer *lexer, karl_selected selected,
                                     karl_requirement *requirement) {
    *requirement = (karl_requirement){.op = KARL_EQUALS};
    if (karl_lexer_accept(lexer, KARL_TOKEN_BANG)) {
        requirement->op = KARL_MISSING;
        return parse_key(call, lexer, selected, requirement);
    }
    if (!parse_key(call, lexer, selected, requirement)) {
        return false;
    }
    if (lexer->kind == KARL_TOKEN_EQUALS || lexer->kind == KARL_TOKEN_NOT_EQUALS) {
        requirement->op = lexer->kind == KARL_TOKEN_EQUALS ? KARL_EQUALS : KARL_NOT_IN;
        karl_lexer_advance(lexer);
        return parse_value(call, lexer, &requirement->values, EMPTY_VALUE_HINT);
    }
    if (lexer->kind == KARL_TOKEN_GREATER || lexer->kind == KARL_TOKEN_LESS) {
        return parse_comparison(call, lexer, requirement);
    }
    if (accept_set_operator(lexer, &requirement->op)) {
        return parse_values(call, lexer, &requirement->values, EMPTY_VALUE_HINT);
    }
    return parse_keyword_test(call, lexer, selected, requirement);
}

static inline bool at_all_or_none(const karl_lexer *lexer) {
    if (karl_lexer_at_keyword(lexer, KARL_STR("none"))) {
        karl_lexer next = karl_lexer_peek(lexer);
        return at_item_end(&next);
    }
    return lexer->kind == KARL_TOKEN_STAR;
}

static bool parse_all_or_none(karl_call *call, karl_lexer *lexer, const char *opener,
                              karl_selector *selector) {
    selector->is_none = lexer->kind != KARL_TOKEN_STAR;
    selector->origin = karl_lexer_take_word(lexer).origin;
    bool more = false;
    return end_item(call, lexer, opener, &more) &&
           ((!more && selector->requirements.count == 0) ||
            karl_fail_not_alone(call, selector->origin, selector->is_none));
}

static inline bool open_paren(karl_call *call, karl_lexer *lexer) {
    return karl_lexer_accept(lexer, KARL_TOKEN_OPEN_PAREN) ||
           karl_fail_unexpected(call, lexer, KARL_SYNTAX, "\"(\"", NULL);
}

bool karl_parse_selector(karl_call *call, karl_lexer *lexer, karl_selected selected,
                         karl_selector *selector) {
    const char *opener = lexer->start;
    if (!open_paren(call, lexer)) {
        return false;
    }
    if (at_item_end(lexer)) {
        return karl_fail_missing_word(call, lexer, "a selector",
                                      selected != KARL_AMONG_NODES ? "write * to match all" : NULL);
    }
    for (bool more = true; more;) {
        if (at_all_or_none(lexer)) {
            return parse_all_or_none(call, lexer, opener, selector);
        }
        karl_requirement *requirement = KARL_PUSH(&call->arena, &selector->requirements);
        if (!requirement || !parse_requirement(call, lexer, selected, requirement) ||
            !end_item(call, lexer, opener, &more)) {
            return false;
        }
    }
    return true;
}

static bool parse_taint(karl_call *call, karl_lexer *lexer, karl_taint_pattern *taint) {
    *taint = (karl_taint_pattern){.key.origin = lexer->start};
    taint->any_key = karl_lexer_accept(lexer, KARL_TOKEN_STAR);
    if (!taint->any_key &&
        !parse_word(call, lexer, &taint->key, "a taint", "write * to tolerate every taint")) {
        return false;
    }
    taint->any_value = !karl_lexer_accept(lexer, KARL_TOKEN_EQUALS);
    if (!taint->any_value && lexer->kind == KARL_TOKEN_STAR) {
        return karl_fail_unexpected(call, lexer, KARL_SYNTAX, "a value",
                                    "leave out \"=*\": a key alone tolerates every value");
    }
    if (!taint->any_value && !parse_word(call, lexer, &taint->value, "a value", EMPTY_VALUE_HINT)) {
        return false;
    }
    karl_word effect = {0};
    return !karl_lexer_accept(lexer, KARL_TOKEN_COLON) ||
           (parse_word(call, lexer, &effect, "an effect", "leave out \":\" for every effect") &&
            karl_effect_read(call, effect, &taint->effect));
}

bool karl_parse_taints(karl_call *call, karl_lexer *lexer, karl_rule *rule) {
    const char *opener = lexer->start;
    if (!open_paren(call, lexer)) {
        return false;
    }
    for (bool more = true; more;) {
        karl_taint_pattern *taint = KARL_PUSH(&call->arena, &rule->taints);
        if (!taint || !parse_taint(call, lexer, taint) || !end_item(call, lexer, opener, &more)) {
            return false;
        }
    }
    return true;
}
