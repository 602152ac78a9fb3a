// Rules in, placement out.
#include "api/arguments.h"
#include "doc/json_sink.h"
#include "doc/yaml_sink.h"
#include "kube/emit.h"
#include "kube/lower.h"
#include "lang/program.h"

enum { MAX_INDENT = 16 };

typedef struct {
    karl_placement placement;
    bool match_labels;
    bool bare; // only the affinity is wanted
} compilation;

static bool compile(karl_call *call, karl_arg rules, karl_arg options, bool bare,
                    compilation *out) {
    karl_selector self;
    if (!karl_read_labels(call, KARL_GET(options, "labels"), &self) ||
        !karl_read_flag(call, KARL_GET(options, "match_labels"), "match_labels",
                        &out->match_labels)) {
        return false;
    }
    out->bare = bare;
    karl_program program;
    if (karl_program_read(call, rules, &program) &&
        karl_lower(call, &program.rules, &self, &out->placement) &&
        (!bare || karl_check_only_affinity(call, &program.rules))) {
        return true;
    }
    karl_program_locate(call, &program, &call->error);
    return false;
}

static void emit(karl_call *call, const compilation *compiled, karl_sink *sink) {
    karl_emitter emitter = {sink, &call->arena, compiled->match_labels};
    if (compiled->bare) {
        karl_emit_affinity(&emitter, KARL_NO_NAME, &compiled->placement);
    } else {
        karl_emit_placement(&emitter, KARL_NO_NAME, &compiled->placement);
    }
}

static const char *const COMPILE_OPTIONS[] = {"labels", "match_labels", NULL};

KARL_FUNCTION(compile, karl_arg rules, karl_arg options) {
    compilation compiled;
    if (karl_check_options(call, options, COMPILE_OPTIONS) &&
        compile(call, rules, options, false, &compiled)) {
        emit(call, &compiled, result);
    }
}

KARL_FUNCTION(affinity, karl_arg rules, karl_arg options) {
    compilation compiled;
    if (karl_check_options(call, options, COMPILE_OPTIONS) &&
        compile(call, rules, options, true, &compiled)) {
        emit(call, &compiled, result);
    }
}

KARL_FUNCTION(to_json, karl_arg rules, karl_arg options) {
    static const char *const OPTIONS[] = {"labels", "match_labels", "bare", "indent", NULL};
    compilation compiled;
    bool is_bare = false;
    long long spaces = KARL_JSON_COMPACT;
    if (karl_check_options(call, options, OPTIONS) &&
        karl_read_flag(call, KARL_GET(options, "bare"), "bare", &is_bare) &&
        karl_read_integer(call, KARL_GET(options, "indent"), "indent", 0, MAX_INDENT, &spaces) &&
        compile(call, rules, options, is_bare, &compiled)) {
        karl_json_sink json;
        karl_json_sink_init(&json, &call->arena, (int)spaces);
        emit(call, &compiled, &json.sink);
        karl_sink_string(result, KARL_NO_NAME, karl_buffer_str(&json.text));
    }
}

KARL_FUNCTION(to_yaml, karl_arg rules, karl_arg options) {
    static const char *const OPTIONS[] = {"labels", "match_labels", "bare", NULL};
    compilation compiled;
    bool is_bare = false;
    if (karl_check_options(call, options, OPTIONS) &&
        karl_read_flag(call, KARL_GET(options, "bare"), "bare", &is_bare) &&
        compile(call, rules, options, is_bare, &compiled)) {
        karl_yaml_sink yaml;
        karl_yaml_sink_begin(&yaml, &call->arena);
        emit(call, &compiled, &yaml.sink);
        karl_yaml_sink_end(&yaml);
        karl_sink_string(result, KARL_NO_NAME, karl_buffer_str(&yaml.text));
    }
}
