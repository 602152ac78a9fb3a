#include "lang/printer.h"

// Every valid key, value and name can stand bare, except the empty value.
static void print_word(karl_buffer *out, const karl_word *word) {
    karl_buffer_add(out, word->text.size > 0 ? word->text : KARL_STR("\"\""));
}

static void print_words(karl_buffer *out, const karl_words *words) {
    karl_buffer_add_byte(out, '[');
    KARL_EACH (const karl_word, word, *words) {
        karl_buffer_add_text(out, word == words->items ? "" : ",");
        print_word(out, word);
    }
    karl_buffer_add_byte(out, ']');
}

static void print_requirement(karl_buffer *out, const karl_requirement *requirement,
                              bool is_section) {
    static const struct {
        const char *before, *after;
    } AROUND_KEY[] = {
        [KARL_EQUALS] = {"", "="},         [KARL_IN] = {"", " in "},
        [KARL_NOT_IN] = {"", " not in "},  [KARL_EXISTS] = {"has ", ""},
        [KARL_MISSING] = {"not has ", ""}, [KARL_GREATER] = {"", " > "},
        [KARL_LESS] = {"", " < "},         [KARL_SELF] = {"", ""},
    };
    karl_buffer_add_text(out, AROUND_KEY[requirement->op].before);
    if (is_section && karl_workload_field_like(requirement->key.text)) {
        karl_buffer_printf(out, "\"%.*s\"", KARL_STR_ARGS(requirement->key.text));
    } else {
        print_word(out, &requirement->key);
    }
    karl_buffer_add_text(out, AROUND_KEY[requirement->op].after);
    if (requirement->op == KARL_IN || requirement->op == KARL_NOT_IN) {
        print_words(out, &requirement->values);
    } else if (requirement->values.count > 0) {
        print_word(out, requirement->values.items);
    }
}

static void print_selector(karl_buffer *out, const karl_selector *selector, bool is_section) {
    karl_buffer_add_byte(out, '(');
    if (selector->requirements.count == 0) {
        karl_buffer_add_text(out, selector->is_none ? "none" : "*");
    }
    KARL_EACH (const karl_requirement, requirement, selector->requirements) {
        karl_buffer_add_text(out, requirement == selector->requirements.items ? "" : ", ");
        print_requirement(out, requirement, is_section);
    }
    karl_buffer_add_byte(out, ')');
}

static void print_taints(karl_buffer *out, const karl_rule *rule) {
    KARL_EACH (const karl_taint_pattern, taint, rule->taints) {
        karl_buffer_add_text(out, taint == rule->taints.items ? " taints(" : ", ");
        karl_buffer_add(out, taint->any_key ? KARL_STR("*") : taint->key.text);
        if (!taint->any_value) {
            karl_buffer_add_byte(out, '=');
            print_word(out, &taint->value);
        }
        if (taint->effect != KARL_NO_NAME) {
            karl_buffer_add_byte(out, ':');
            karl_buffer_add(out, KARL_NAME_TEXTS[taint->effect]);
        }
    }
    karl_buffer_add_byte(out, ')');
}

static void print_topology(karl_buffer *out, const karl_topology *topology) {
    karl_buffer_add_text(out, " on ");
    if (topology->well_known != KARL_NO_NAME) {
        karl_buffer_add(out, karl_topology_short_name(topology));
    } else if (karl_topology_looks_like_key(topology->key.text)) {
        karl_buffer_add(out, topology->key.text);
    } else {
        karl_buffer_printf(out, "\"%.*s\"", KARL_STR_ARGS(topology->key.text));
    }
}

static void print_option(karl_buffer *out, const karl_option *option) {
    karl_buffer_add_byte(out, ' ');
    karl_buffer_add(out, KARL_OPTIONS[option->id].name);
    karl_buffer_add_byte(out, '=');
    switch (KARL_OPTIONS[option->id].type) {
    case KARL_TAKES_NUMBER:
        karl_buffer_add_integer(out, option->number.value);
        break;
    case KARL_TAKES_WORDS:
        print_words(out, &option->words);
        break;
    case KARL_TAKES_SELECTOR:
        print_selector(out, &option->selector, false);
        break;
    case KARL_TAKES_POLICY:
        karl_buffer_add(out, KARL_NAME_TEXTS[option->policy]);
        break;
    }
}

void karl_print_rule(karl_buffer *out, const karl_rule *rule) {
    static const karl_option DEFAULT_WEIGHT = {.id = KARL_OPTION_WEIGHT,
                                               .number = {KARL_DEFAULT_WEIGHT, NULL}};
    karl_buffer_add(out, KARL_VERB_NAMES[rule->verb]);
    KARL_EACH (const karl_selector, selector, rule->alternatives) {
        karl_buffer_add_text(out, selector == rule->alternatives.items ? " " : " or ");
        karl_buffer_add(out, KARL_TARGET_NAMES[rule->target]);
        print_selector(out, selector, false);
    }
    if (rule->target == KARL_TAINTS) {
        print_taints(out, rule);
    }
    if (rule->topology.key.origin) {
        print_topology(out, &rule->topology);
    }
    for (karl_option_id id = 0; id < KARL_OPTION_COUNT; id++) {
        const karl_option *option = karl_rule_option(rule, id);
        if (option) {
            print_option(out, option);
        } else if (id == KARL_OPTION_WEIGHT && karl_verb_has_weight(rule->verb)) {
            print_option(out, &DEFAULT_WEIGHT);
        }
    }
}

void karl_print_statement(karl_buffer *out, const karl_statement *statement) {
    if (statement->rule) {
        karl_print_rule(out, statement->rule);
    } else {
        karl_buffer_add_text(out, "FOR workloads");
        print_selector(out, &statement->section->workloads, true);
    }
}

void karl_emit_rule_texts(karl_arena *arena, const karl_rules *rules, karl_name key,
                          karl_sink *sink) {
    karl_emit_program_texts(arena, &(karl_program){.rules = *rules}, key, sink);
}

void karl_emit_program_texts(karl_arena *arena, const karl_program *program, karl_name key,
                             karl_sink *sink) {
    karl_buffer text = karl_buffer_in(arena);
    karl_sink_open_list(sink, key, program->rules.count + program->sections.count);
    for (karl_statement each = {0}; karl_program_next(program, &each);) {
        text.size = 0;
        karl_print_statement(&text, &each);
        karl_sink_string(sink, KARL_NO_NAME, karl_buffer_str(&text));
    }
    karl_sink_close(sink);
}
