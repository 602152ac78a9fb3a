// Rule text: printing, formatting and relaxing are fixed points. What compiles reads back, as JSON
// and as YAML, and can be linted.
#include "laws.h"

#include "doc/json_sink.h"
#include "doc/yaml_sink.h"
#include "kube/emit.h"
#include "kube/equivalent.h"
#include "kube/lower.h"
#include "kube/node_terms.h"
#include "lang/formatter.h"
#include "lang/relax.h"

static void check_reads_back(karl_call *call, karl_str text, const karl_placement *placement) {
    karl_source source;
    karl_workload workload;
    karl_placement read;
    LAW(call, read_source(call, text, &source));
    LAW(call, karl_pick_workload(call, &source, (karl_choice){0}, &workload));
    LAW(call, karl_workload_read(call, &workload, KARL_SOUND, &read));
    LAW(call, karl_placements_equivalent(&call->arena, placement, &read));
}

static void check_output(karl_call *call, const karl_placement *placement) {
    karl_json_sink json;
    karl_json_sink_init(&json, &call->arena, KARL_JSON_COMPACT);
    karl_emit_placement(&(karl_emitter){&json.sink, &call->arena, true}, KARL_NO_NAME, placement);
    check_reads_back(call, karl_buffer_str(&json.text), placement);

    karl_yaml_sink yaml;
    karl_yaml_sink_begin(&yaml, &call->arena);
    karl_emit_placement(&(karl_emitter){&yaml.sink, &call->arena, false}, KARL_NO_NAME, placement);
    karl_yaml_sink_end(&yaml);
    check_reads_back(call, karl_buffer_str(&yaml.text), placement);
}

static karl_program check_same_rules(karl_call *call, karl_str text, karl_str canonical) {
    karl_program again;
    LAW(call, read_rules(call, text, &again));
    LAW(call, karl_str_equal(text_of_rules(call, &again.rules), canonical));
    return again;
}

static karl_str format(karl_call *call, const karl_program *program) {
    karl_buffer formatted = karl_buffer_in(&call->arena);
    karl_format_program(program, KARL_STR("\n"), &formatted);
    return karl_buffer_str(&formatted);
}

static void check_relaxing(karl_call *call, const karl_rules *rules) {
    karl_rules once = {0};
    karl_rules twice = {0};
    karl_error error;
    if (is_refused(call, karl_relax_rules(call, rules, &once))) {
        LAW(call, karl_call_recover(call, &error));
        return;
    }
    LAW(call, karl_relax_rules(call, &once, &twice));
    LAW(call, karl_str_equal(text_of_rules(call, &once), text_of_rules(call, &twice)));
}

void fuzz(karl_call *call, karl_str text) {
    enum { MOST_WORDS_TO_FOLLOW = 2000 }; // more only slows the search
    karl_program program;
    if (is_refused(call, read_rules(call, text, &program))) {
        LAW(call, call->error.place.line > 0 || call->error.code == KARL_INVALID_ENCODING);
        karl_value arguments[] = {karl_value_of_str(text), KARL_ABSENT};
        LAW(call, check_call(call, "parse", arguments, NULL).code == call->error.code);
        return;
    }
    karl_str canonical = text_of_rules(call, &program.rules);
    check_same_rules(call, canonical, canonical);
    karl_str formatted = format(call, &program);
    karl_program again = check_same_rules(call, formatted, canonical);
    LAW(call, karl_str_equal(formatted, format(call, &again)));
    check_relaxing(call, &program.rules);

    karl_placement placement;
    if (!is_refused(call, karl_lower(call, &program.rules, &(karl_selector){0}, &placement)) &&
        karl_node_terms_word_count(&placement.required_nodes) < MOST_WORDS_TO_FOLLOW) {
        check_output(call, &placement);
        check_round_trip(call, &placement);
        karl_value arguments[] = {karl_value_of_str(canonical), NO_OPTIONS};
        LAW(call, check_call(call, "lint", arguments, NULL).code == KARL_NO_ERROR);
    }
}
