#include "webhook/review.h"

#include "doc/json_reader.h"
#include "doc/json_sink.h"
#include "doc/patch.h"

#define API_VERSION "admission.k8s.io/v1"

const karl_value *karl_review_read(karl_call *call, karl_str text) {
    karl_json_reader json = {.call = call, .text = text, .cursor = text.data};
    karl_value review = {0};
    if (!karl_json_read(&json, &review)) {
        return NULL;
    }
    const karl_value *request = KARL_GET(&review, "request");
    const karl_value *object = KARL_GET(request, "object");
    if (karl_json_has_more(&json) ||
        !karl_value_is_text(KARL_GET(&review, "apiVersion"), KARL_STR(API_VERSION)) ||
        !karl_value_is_text(KARL_GET(&review, "kind"), KARL_STR("AdmissionReview")) ||
        KARL_GET(request, "uid")->kind != KARL_STRING ||
        (object->kind != KARL_MAP && object->kind != KARL_NULL)) {
        karl_error_set(call, KARL_INVALID_DOCUMENT, NULL,
                       "expected one AdmissionReview of " API_VERSION ", with request.uid");
        return NULL;
    }
    return request;
}

// Three bytes as four digits of base64.
static KARL_INLINE void encode_group(const unsigned char bytes[3], char digits[4]) {
    static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    unsigned group = bytes[0] << 16 | bytes[1] << 8 | bytes[2];
    for (int i = 0; i < 4; i++) {
        digits[i] = DIGITS[group >> (18 - 6 * i) & 63];
    }
}

static void add_base64(karl_buffer *buffer, karl_str bytes) {
    size_t groups = bytes.size / 3;
    size_t left = bytes.size % 3;
    char *out = karl_buffer_reserve(buffer, (groups + 1) * 4);
    if (!out) {
        return;
    }
    for (size_t i = 0; i < groups; i++) {
        encode_group((const unsigned char *)bytes.data + i * 3, out + i * 4);
    }
    unsigned char last[3] = {0};
    memcpy(last, bytes.data + groups * 3, left);
    encode_group(last, out + groups * 4);
    memset(out + groups * 4 + left + 1, '=', 3 - left);
    buffer->size += (groups + (left > 0)) * 4;
}

static karl_str patch_of(karl_call *call, karl_verdict *verdict) {
    karl_json_sink json;
    karl_json_sink_init(&json, &call->arena, KARL_JSON_COMPACT);
    karl_error error;
    if (!karl_emit_json_patch(call, verdict->admission.draft, false, &json.sink) &&
        karl_call_recover(call, &error)) {
        karl_verdict_deny(&call->arena, verdict, &error);
    }
    return karl_buffer_str(&json.text);
}

static void add_warning(karl_buffer *out, size_t *count, karl_str warning) {
    karl_buffer_add_text(out, (*count)++ == 0 ? ",\"warnings\":[" : ",");
    karl_json_add_string(out, warning);
}

static void add_warnings(karl_buffer *out, const karl_verdict *verdict) {
    const char *own[] = {verdict->admission.warning, verdict->admission.policy.warning};
    size_t count = 0;
    for (size_t i = 0; i < KARL_COUNT(own); i++) {
        if (own[i]) {
            add_warning(out, &count, karl_str_of(own[i]));
        }
    }
    karl_buffer line = karl_buffer_in(out->arena);
    KARL_EACH (const karl_report_entry, finding, verdict->findings) {
        line.size = 0;
        karl_add_finding_line(&line, finding);
        add_warning(out, &count, karl_buffer_str(&line));
    }
    karl_buffer_add_text(out, count > 0 ? "]" : "");
}

karl_str karl_review_answer(karl_call *call, const karl_value *request, karl_verdict *verdict) {
    karl_str patch = karl_verdict_has_patch(verdict) ? patch_of(call, verdict) : KARL_STR("");
    karl_buffer out = karl_buffer_in(&call->arena);
    (void)karl_buffer_reserve(&out, 2 * patch.size);
    karl_buffer_add_text(&out, "{\"apiVersion\":\"" API_VERSION
                               "\",\"kind\":\"AdmissionReview\",\"response\":{\"uid\":");
    karl_json_add_string(&out, karl_value_str(KARL_GET(request, "uid")));
    if (verdict->denial) {
        karl_buffer_add_text(&out, ",\"allowed\":false,\"status\":{\"code\":422,\"message\":");
        karl_json_add_string(&out, karl_str_of(verdict->denial));
        karl_buffer_add_byte(&out, '}');
    } else if (verdict->admission.draft) {
        karl_buffer_add_text(&out, ",\"allowed\":true,\"patchType\":\"JSONPatch\",\"patch\":\"");
        add_base64(&out, patch);
        karl_buffer_add_byte(&out, '"');
    } else {
        karl_buffer_add_text(&out, ",\"allowed\":true");
    }
    add_warnings(&out, verdict);
    karl_buffer_add_text(&out, "}}");
    return karl_buffer_str(&out);
}
