#include "lang/parser.h"

#include "lang/grammar.h"
#include "lang/parse_list.h"
#include "lang/syntax_error.h"

static inline bool parse_target(karl_call *call, karl_lexer *lexer, karl_rule *rule) {
    karl_target target = lexer->kind == KARL_TOKEN_WORD ? karl_target_find(karl_lexer_token(lexer))
                                                        : KARL_TARGET_COUNT;
    if (target == KARL_TARGET_COUNT) {
        return karl_fail_target(call, lexer, rule);
    }
    if (!karl_rule_set_target(call, rule, target, lexer->start)) {
        return false;
    }
    karl_origin origin = karl_lexer_take_word(lexer).origin;
    if (target == KARL_TAINTS) {
        return karl_parse_taints(call, lexer, rule);
    }
    karl_selector *selector = karl_rule_add_alternative(call, rule, origin);
    karl_selected selected = target == KARL_NODES ? KARL_AMONG_NODES : KARL_AMONG_PODS;
    return selector && karl_parse_selector(call, lexer, selected, selector);
}

static void skip_line_breaks(karl_lexer *lexer) {
    while (karl_lexer_accept(lexer, KARL_TOKEN_LINE_BREAK)) {
    }
}

// Moves to an `or` on this line or at the start of the next, if there is one.
static inline bool seek_or(karl_lexer *lexer) {
    if (lexer->kind != KARL_TOKEN_LINE_BREAK) {
        return karl_lexer_at_keyword(lexer, KARL_STR("or"));
    }
    karl_lexer ahead = *lexer;
    skip_line_breaks(&ahead);
    if (!karl_lexer_at_keyword(&ahead, KARL_STR("or"))) {
        return false;
    }
    *lexer = ahead;
    return true;
}

static bool parse_alternative(karl_call *call, karl_lexer *lexer, karl_rule *rule) {
    karl_selector *selector = karl_rule_add_alternative(call, rule, lexer->start);
    if (!selector) {
        return false;
    }
    karl_lexer_advance(lexer);
    skip_line_breaks(lexer);
    if (!karl_lexer_at_keyword(lexer, KARL_TARGET_NAMES[KARL_NODES])) {
        return karl_fail_unexpected(call, lexer, KARL_INVALID_TARGET, "nodes(...) after \"or\"",
                                    NULL);
    }
    selector->origin = karl_lexer_take_word(lexer).origin;
    return karl_parse_selector(call, lexer, KARL_AMONG_NODES, selector);
}

static inline bool parse_topology(karl_call *call, karl_lexer *lexer, karl_rule *rule) {
    if (!karl_lexer_at_keyword(lexer, KARL_STR("on"))) {
        return rule->target != KARL_PODS || karl_fail_missing_on(call, lexer);
    }
    karl_lexer_advance(lexer);
    if (lexer->kind == KARL_TOKEN_QUOTED) {
        rule->topology = karl_topology_of_key(karl_lexer_take_word(lexer));
        return true;
    }
    if (lexer->kind != KARL_TOKEN_WORD) {
        return karl_fail_unexpected(call, lexer, KARL_MISSING_TOPOLOGY, "a topology",
                                    "add node, zone, region, rack or a node label's key");
    }
    return karl_topology_read(call, karl_lexer_take_word(lexer), &rule->topology);
}

static bool parse_scalar_option(karl_call *call, karl_lexer *lexer, karl_option *option) {
    const karl_option_info *info = &KARL_OPTIONS[option->id];
    bool is_policy = info->type == KARL_TAKES_POLICY;
    if (!karl_lexer_at_word(lexer)) {
        return karl_fail_missing_word(call, lexer, is_policy ? "Honor or Ignore" : "a number",
                                      NULL);
    }
    karl_word word = karl_lexer_take_word(lexer);
    if (is_policy) {
        return karl_inclusion_policy_read(call, word, &option->policy);
    }
    option->number.origin = word.origin;
    return karl_str_to_integer(word.text, &option->number.value) ||
           karl_fail(call, KARL_INVALID_NUMBER, word.origin, "%s must be a whole number%s, not %s",
                     info->name.data, word.text.size > 18 ? " that fits in 64 bits" : "",
                     karl_quote(call, word.text));
}

static bool parse_option(karl_call *call, karl_lexer *lexer, karl_rule *rule) {
    karl_option_id id = lexer->kind == KARL_TOKEN_WORD ? karl_option_find(karl_lexer_token(lexer))
                                                       : KARL_OPTION_COUNT;
    if (id == KARL_OPTION_COUNT) {
        return karl_fail_after_rule(call, lexer, rule);
    }
    karl_option *option = karl_rule_add_option(call, rule, id, karl_lexer_take_word(lexer).origin);
    if (!option) {
        return false;
    }
    if (!karl_lexer_accept(lexer, KARL_TOKEN_EQUALS)) {
        return karl_fail_unexpected(call, lexer, KARL_SYNTAX, "\"=\"", "write name=value");
    }
    switch (KARL_OPTIONS[id].type) {
    case KARL_TAKES_WORDS:
        return karl_parse_words(call, lexer, &option->words);
    case KARL_TAKES_SELECTOR:
        return karl_parse_selector(call, lexer, KARL_AMONG_PODS, &option->selector);
    default:
        return parse_scalar_option(call, lexer, option);
    }
}

// A line that begins with no verb can only open a section.
KARL_NOINLINE static bool parse_section(karl_call *call, karl_lexer *lexer,
                                        karl_sections *sections) {
    if (!karl_lexer_at_keyword(lexer, KARL_STR("for"))) {
        return karl_lexer_at_keyword(lexer, KARL_STR("or"))
                   ? karl_fail(call, KARL_SYNTAX, lexer->start,
                               "this \"or\" follows no REQUIRE nodes(...) that it could continue")
                   : karl_fail_verb(call, lexer);
    }
    karl_section *section = karl_sections_add(call, sections, karl_lexer_take_word(lexer).origin);
    if (!section) {
        return false;
    }
    if (!karl_lexer_at_keyword(lexer, KARL_STR("workloads"))) {
        return karl_fail_no_workloads(call, lexer);
    }
    karl_lexer_advance(lexer);
    if (!karl_parse_selector(call, lexer, KARL_AMONG_WORKLOADS, &section->workloads)) {
        return false;
    }
    section->text_end = lexer->previous_end;
    return karl_lexer_at_rule_end(lexer) ? karl_section_check(call, section)
                                         : karl_fail_after_section(call, lexer);
}

static inline bool parse_line(karl_call *call, karl_lexer *lexer, karl_rules *rules,
                              karl_sections *sections) {
    karl_verb verb =
        lexer->kind == KARL_TOKEN_WORD ? karl_verb_find(karl_lexer_token(lexer)) : KARL_VERB_COUNT;
    if (verb == KARL_VERB_COUNT) {
        return parse_section(call, lexer, sections);
    }
    karl_rule *rule = karl_rules_add(call, rules, verb, karl_lexer_take_word(lexer).origin);
    if (!rule || !parse_target(call, lexer, rule)) {
        return false;
    }
    while (rule->target != KARL_TAINTS && seek_or(lexer)) {
        if (!parse_alternative(call, lexer, rule)) {
            return false;
        }
    }
    if (!parse_topology(call, lexer, rule)) {
        return false;
    }
    while (!karl_lexer_at_rule_end(lexer)) {
        if (!parse_option(call, lexer, rule)) {
            return false;
        }
    }
    rule->text_end = lexer->previous_end;
    rule->section = sections->count;
    return karl_rule_check(call, rule);
}

bool karl_parse_rules(karl_call *call, karl_str text, karl_rules *rules, karl_sections *sections) {
    karl_lexer lexer;
    karl_lexer_start(&lexer, text);
    while (lexer.kind != KARL_TOKEN_END) {
        if (karl_lexer_at_rule_end(&lexer)) {
            karl_lexer_advance(&lexer);
        } else if (!parse_line(call, &lexer, rules, sections)) {
            return false;
        }
    }
    return true;
}
