#include "harness.h"

#include "base/lines.h"
#include "doc/error_report.h"
#include "doc/json_sink.h"

#include <stdlib.h>

#define STRING_VALUE(literal) \
    { .kind = KARL_STRING, .count = sizeof(literal) - 1, .text = (literal) }

static const karl_value ABSENT = {.kind = KARL_NULL};
static const karl_value YES = {.kind = KARL_BOOLEAN, .boolean = true};
static const karl_member OWN_LABEL = {STRING_VALUE("own"), STRING_VALUE("label")};
static const karl_member OPTIONS[] = {
    {STRING_VALUE("labels"), {.kind = KARL_MAP, .count = 1, .members = &OWN_LABEL}},
    {STRING_VALUE("match_labels"), {.kind = KARL_BOOLEAN, .boolean = true}},
    {STRING_VALUE("indent"), {.kind = KARL_INTEGER, .integer = 2}},
};
static const karl_value ONLY_LABELS = {.kind = KARL_MAP, .count = 1, .members = OPTIONS};
static const karl_value ALL_OPTIONS = {.kind = KARL_MAP, .count = 3, .members = OPTIONS};

void call_compile(karl_call *call, karl_sink *result, karl_arg input) {
    karl_compile(call, result, input, &ONLY_LABELS);
}

void call_affinity(karl_call *call, karl_sink *result, karl_arg input) {
    karl_affinity(call, result, input, &ONLY_LABELS);
}

void call_to_json(karl_call *call, karl_sink *result, karl_arg input) {
    karl_to_json(call, result, input, &ALL_OPTIONS);
}

void call_to_yaml(karl_call *call, karl_sink *result, karl_arg input) {
    karl_to_yaml(call, result, input, &ONLY_LABELS);
}

void call_parse(karl_call *call, karl_sink *result, karl_arg input) {
    karl_parse(call, result, input, &ABSENT);
}

void call_relax(karl_call *call, karl_sink *result, karl_arg input) {
    karl_format(call, result, input, &YES, &YES);
}

void call_format(karl_call *call, karl_sink *result, karl_arg input) {
    karl_format(call, result, input, &ABSENT, &ABSENT);
}

// With `padding` NULs after it.
static char *copy_of(karl_str text, size_t padding) {
    // NOLINTNEXTLINE(clang-analyzer-optin.portability.UnixAPI): no byte of empty text may be read
    char *copy = calloc(text.size + padding, 1);
    if (!copy) {
        abort();
    }
    return memcpy(copy, text.data, text.size);
}

// Content in any encoding has no form in JSON, so it is kept beside it.
typedef struct {
    karl_json_sink json;
    karl_str bytes;
} recording_sink;

static void record_bytes(karl_sink *sink, karl_name key, karl_str value) {
    (void)key;
    ((recording_sink *)sink)->bytes = value;
}

outcome run(entry_point *function, karl_str text) {
    char *exact = copy_of(text, 0);
    karl_value input = {.kind = KARL_STRING, .count = (uint32_t)text.size, .text = exact};
    karl_call call;
    karl_call_init(&call, NULL, 0);

    // As in a binding, the result has memory of its own: a function may rewind the call's.
    karl_arena result_arena;
    karl_arena_init(&result_arena, NULL, 0);
    recording_sink result = {.bytes = KARL_STR("")};
    karl_json_sink_init(&result.json, &result_arena, KARL_JSON_COMPACT);
    karl_sink_methods methods = *result.json.sink.methods;
    methods.bytes = record_bytes;
    result.json.sink.methods = &methods;

    function(&call, &result.json.sink, &input);
    assert_false(call.arena.exhausted);
    if (karl_call_failed(&call)) {
        karl_json_sink_init(&result.json, &call.arena, KARL_JSON_COMPACT);
        karl_report_error(&call, &call.error, KARL_NO_NAME, &result.json.sink);
    }
    outcome kept = {
        .code = call.error.code,
        .line = karl_call_failed(&call) ? call.error.place.line : 0,
        .json = copy_of(karl_buffer_str(&result.json.text), 1),
        .bytes = copy_of(result.bytes, 1),
        .byte_count = result.bytes.size,
    };
    karl_arena_free(&call.arena);
    karl_arena_free(&result_arena);
    free(exact);
    return kept;
}

void outcome_free(outcome *result) {
    free(result->json);
    free(result->bytes);
}

static void expect(bool holds, const char *law, karl_str text, const outcome *result) {
    if (!holds) {
        fail_msg("broken: %s\ninput: %.*s\ngave: %.500s", law,
                 (int)(text.size < 400 ? text.size : 400), text.data, result->json);
    }
}

static karl_error_code code_of(entry_point *function, karl_str text) {
    outcome result = run(function, text);
    outcome_free(&result);
    return result.code;
}

static void check_error(karl_str text, const outcome *failed) {
    bool may_lack_place =
        failed->code == KARL_LIMIT_EXCEEDED || failed->code == KARL_INVALID_ENCODING;
    expect(failed->line > 0 || may_lack_place, "an error has a line", text, failed);
    expect(failed->line <= karl_line_breaks(text) + 1, "the line is in the text", text, failed);
    expect(!strstr(failed->json, "\\u001b"), "a report is safe to print", text, failed);
}

static void check_formatting(karl_str text, const outcome *compiled) {
    outcome once = run(call_format, text);
    expect(once.code == KARL_NO_ERROR, "what compiles can be formatted", text, &once);
    karl_str formatted = {once.bytes, once.byte_count};
    // Canonical text may be the longer, and so pass the limit on size.
    if (formatted.size <= KARL_MAX_RULE_BYTES) {
        outcome twice = run(call_format, formatted);
        outcome again = run(call_compile, formatted);
        expect(karl_str_equal(formatted, (karl_str){twice.bytes, twice.byte_count}),
               "formatting twice changes nothing", text, &twice);
        expect(strcmp(again.json, compiled->json) == 0, "formatting keeps meaning", text, &again);
        outcome_free(&twice);
        outcome_free(&again);
    }
    outcome_free(&once);
}

karl_error_code check_laws(karl_str text) {
    outcome compiled = run(call_compile, text);
    bool compiles = compiled.code == KARL_NO_ERROR;
    bool parses = code_of(call_parse, text) == KARL_NO_ERROR;
    bool relaxes = code_of(call_relax, text) == KARL_NO_ERROR;
    karl_error_code as_affinity = code_of(call_affinity, text);

    expect(code_of(call_to_json, text) == compiled.code, "JSON fares alike", text, &compiled);
    expect(code_of(call_to_yaml, text) == compiled.code, "YAML fares alike", text, &compiled);
    expect(as_affinity == compiled.code || as_affinity == KARL_NOT_AFFINITY,
           "the affinity fares alike", text, &compiled);
    expect(parses || !relaxes, "what relaxes parses", text, &compiled);
    if (compiles) {
        expect(parses, "what compiles parses", text, &compiled);
        check_formatting(text, &compiled);
    } else {
        check_error(text, &compiled);
    }
    outcome_free(&compiled);
    return compiled.code;
}
