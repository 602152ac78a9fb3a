// An AdmissionReview in, its answer out, both as JSON text.
#include "api/arguments.h"
#include "doc/error_report.h"
#include "doc/json_reader.h"
#include "doc/json_sink.h"
#include "doc/patch.h"
#include "kube/admission.h"
#include "lint/lint.h"
#include "lint/own_pods.h"

#define API_VERSION "admission.k8s.io/v1"

static bool read_review(karl_call *call, karl_arg body, karl_value *review) {
    if (body->kind != KARL_STRING) {
        return karl_fail_type(call, KARL_INVALID_ARGUMENT, body, "the body", "a string");
    }
    karl_str text = karl_value_str(body);
    karl_json_reader json = {.call = call, .text = text, .cursor = text.data};
    if (!karl_json_read(&json, review)) {
        return false;
    }
    const karl_value *request = KARL_GET(review, "request");
    const karl_value *object = KARL_GET(request, "object");
    return (!karl_json_has_more(&json) &&
            karl_value_is_text(KARL_GET(review, "apiVersion"), KARL_STR(API_VERSION)) &&
            karl_value_is_text(KARL_GET(review, "kind"), KARL_STR("AdmissionReview")) &&
            KARL_GET(request, "uid")->kind == KARL_STRING &&
            (object->kind == KARL_MAP || object->kind == KARL_NULL)) ||
           karl_fail(call, KARL_INVALID_DOCUMENT, NULL,
                     "expected one AdmissionReview of " API_VERSION ", with request.uid");
}

static void encode_group(const unsigned char bytes[3], char digits[4]) {
    static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    unsigned group = bytes[0] << 16 | bytes[1] << 8 | bytes[2];
    for (int i = 0; i < 4; i++) {
        digits[i] = DIGITS[group >> (18 - 6 * i) & 63];
    }
}

static karl_str base64_of(karl_arena *arena, karl_str bytes) {
    size_t groups = bytes.size / 3;
    size_t left = bytes.size % 3;
    char *out = KARL_NEW(arena, char, (groups + 1) * 4);
    if (!out) {
        return KARL_STR("");
    }
    for (size_t i = 0; i < groups; i++) {
        encode_group((const unsigned char *)bytes.data + i * 3, out + i * 4);
    }
    unsigned char last[3] = {0};
    memcpy(last, bytes.data + groups * 3, left);
    encode_group(last, out + groups * 4);
    memset(out + groups * 4 + left + 1, '=', 3 - left);
    return (karl_str){out, (groups + (left > 0)) * 4};
}

static void write_text(karl_sink *sink, const char *key, karl_str value) {
    karl_sink_key(sink, karl_str_of(key));
    karl_sink_string(sink, KARL_NO_NAME, value);
}

static bool encode_patch(karl_call *call, const karl_draft *draft, karl_str *patch) {
    karl_json_sink json;
    karl_json_sink_init(&json, &call->arena, KARL_JSON_COMPACT);
    if (!karl_emit_json_patch(call, draft, false, &json.sink)) {
        return false;
    }
    *patch = base64_of(&call->arena, karl_buffer_str(&json.text));
    return true;
}

static void write_warnings(karl_arena *arena, const char *warning,
                           const karl_report_entries *findings, karl_sink *sink) {
    size_t count = findings->count + (warning != NULL);
    if (count == 0) {
        return;
    }
    karl_sink_key(sink, KARL_STR("warnings"));
    karl_sink_open_list(sink, KARL_NO_NAME, count);
    if (warning) {
        karl_sink_string(sink, KARL_NO_NAME, karl_str_of(warning));
    }
    karl_buffer line = karl_buffer_in(arena);
    KARL_EACH (const karl_report_entry, finding, *findings) {
        const char *hint = finding->sentences.hint;
        const char *fix = finding->sentences.fix;
        const char *parts[] = {"karl ",
                               finding->code.data,
                               ": ",
                               finding->sentences.message,
                               hint ? "; " : "",
                               hint ? hint : "",
                               fix ? ": " : "",
                               fix ? fix : ""};
        line.size = 0;
        for (size_t i = 0; i < KARL_COUNT(parts); i++) {
            karl_buffer_add_text(&line, parts[i]);
        }
        karl_sink_string(sink, KARL_NO_NAME, karl_buffer_str(&line));
    }
    karl_sink_close(sink);
}

static void write_denial(karl_arena *arena, const karl_error *error, karl_sink *sink) {
    enum { UNPROCESSABLE = 422 };
    karl_sink_key(sink, KARL_STR("status"));
    karl_sink_open_map(sink, KARL_NO_NAME, 2);
    karl_sink_integer(sink, KARL_NAME_CODE, UNPROCESSABLE);
    karl_sink_string(sink, KARL_NAME_MESSAGE, karl_str_of(karl_error_text(arena, error)));
    karl_sink_close(sink);
}

static bool lint_outcomes(karl_call *call, const karl_admission *admission,
                          karl_report_entries *findings) {
    karl_lint_options options = {.replicas = KARL_UNKNOWN_COUNT, .omits_places = true};
    KARL_EACH (const karl_subject, own, admission->own_outcomes) {
        if (!karl_lint_subject(call, &options, own, findings)) {
            return false;
        }
    }
    const karl_subject *outcome = &admission->outcome;
    return !outcome->workload.object || karl_lint_subject(call, &options, outcome, findings);
}

static void write_response(karl_call *call, const karl_value *request, karl_sink *sink) {
    karl_admission admission = {0};
    karl_report_entries findings = {0};
    karl_str patch = {0};
    karl_error denial;
    bool is_allowed = karl_admit(call, request, &admission) &&
                      lint_outcomes(call, &admission, &findings) &&
                      (!admission.draft || encode_patch(call, admission.draft, &patch));
    if (!is_allowed && !karl_call_recover(call, &denial)) {
        return;
    }
    karl_sink_key(sink, KARL_STR("response"));
    karl_sink_open_map(sink, KARL_NO_NAME, 5);
    write_text(sink, "uid", karl_value_str(KARL_GET(request, "uid")));
    karl_sink_key(sink, KARL_STR("allowed"));
    karl_sink_boolean(sink, KARL_NO_NAME, is_allowed);
    if (!is_allowed) {
        write_denial(&call->arena, &denial, sink);
    } else if (admission.draft) {
        write_text(sink, "patchType", KARL_STR("JSONPatch"));
        write_text(sink, "patch", patch);
    }
    write_warnings(&call->arena, admission.warning, &findings, sink);
    karl_sink_close(sink);
}

KARL_FUNCTION(review, karl_arg body) {
    karl_value review = {0};
    if (!read_review(call, body, &review)) {
        return;
    }
    karl_json_sink json;
    karl_json_sink_init(&json, &call->arena, KARL_JSON_COMPACT);
    karl_sink_open_map(&json.sink, KARL_NO_NAME, 3);
    write_text(&json.sink, "apiVersion", KARL_STR(API_VERSION));
    write_text(&json.sink, "kind", KARL_STR("AdmissionReview"));
    write_response(call, KARL_GET(&review, "request"), &json.sink);
    karl_sink_close(&json.sink);
    karl_sink_string(result, KARL_NO_NAME, karl_buffer_str(&json.text));
}
