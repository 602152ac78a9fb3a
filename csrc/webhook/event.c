#include "webhook/event.h"

#include "doc/error_report.h"
#include "doc/json_sink.h"
#include "kube/annotation.h"

// In bytes, escapes included. A line stays under 2 kB, which a pipe takes in one piece.
enum { LONGEST_WORD = 64, LONGEST_NAME = 200, LONGEST_RULES = 250, LONGEST_REASON = 400 };

static const char *const POLICY_RESULTS[] = {
    [KARL_POLICY_APPLIED] = "applied",
    [KARL_POLICY_DEFERRED] = "deferred",
    [KARL_POLICY_FAILED] = "failed",
};

// `key` comes with its comma, quotes and colon.
static void add_field(karl_buffer *line, karl_str key, karl_str text, size_t longest) {
    if (text.size == 0) {
        return;
    }
    karl_buffer_add(line, key);
    size_t start = line->size;
    size_t size = text.size < longest ? text.size : longest;
    for (;; size = size * 7 / 8) {
        line->size = start;
        karl_json_add_string(line, (karl_str){text.data, size});
        if (line->size - start <= longest + 2) {
            break;
        }
    }
    if (size < text.size && line->size > start) {
        line->size--;
        karl_buffer_add_text(line, "...\"");
    }
}

#define KEY(name) KARL_STR(",\"" name "\":")

static void add_value(karl_buffer *line, karl_str key, const karl_value *value, size_t longest) {
    add_field(line, key, karl_value_str_or_empty(value), longest);
}

static const char *name_of(const karl_verdict *verdict) {
    return verdict->denial ? "denied" : verdict->admission.draft ? "patched" : "allowed";
}

karl_str karl_event_log(karl_call *call, const karl_value *request, const karl_verdict *verdict) {
    const karl_value *object = KARL_GET(request, "object");
    const karl_value *metadata = KARL_GET(object, "metadata");
    const karl_value *name = KARL_GET(metadata, "name");
    const karl_policy_outcome *policy = &verdict->admission.policy;
    if (!verdict->denial && !verdict->admission.draft && policy->result != KARL_POLICY_FAILED) {
        return KARL_STR("");
    }
    karl_buffer line = karl_buffer_in(&call->arena);
    karl_buffer_add_text(&line, "\"verdict\":\"");
    karl_buffer_add_text(&line, name_of(verdict));
    karl_buffer_add_byte(&line, '"');
    if (karl_value_is_true(KARL_GET(request, "dryRun"))) {
        karl_buffer_add_text(&line, ",\"dryRun\":true");
    }
    add_value(&line, KEY("operation"), KARL_GET(request, "operation"), LONGEST_WORD);
    add_value(&line, KEY("kind"), KARL_GET(object, "kind"), LONGEST_WORD);
    add_field(&line, KEY("namespace"), karl_request_namespace(request), LONGEST_WORD);
    add_value(&line, KEY("name"),
              name->kind == KARL_NULL ? KARL_GET(metadata, "generateName") : name, LONGEST_NAME);
    add_value(&line, KEY("user"), KARL_GET(KARL_GET(request, "userInfo"), "username"),
              LONGEST_NAME);
    add_value(&line, KEY("uid"), KARL_GET(request, "uid"), LONGEST_WORD);
    add_value(&line, KEY("rules"), karl_annotated_rules(object), LONGEST_RULES);
    add_field(&line, KEY("policy"), policy->rules, LONGEST_RULES);
    const char *reason = !verdict->denial && policy->result == KARL_POLICY_FAILED
                             ? karl_error_text(&call->arena, &policy->error)
                             : verdict->denial;
    add_field(&line, KEY("reason"), karl_str_of(reason ? reason : ""), LONGEST_REASON);
    return karl_buffer_str(&line);
}

// `start` ends with the opening quote of the label whose value this is.
static karl_str finish_series(karl_buffer *out, const char *start, karl_str value, bool is_dry) {
    karl_buffer_add_text(out, start);
    karl_buffer_add(out, value);
    karl_buffer_add(out,
                    is_dry ? KARL_STR("\",dry_run=\"true\"}") : KARL_STR("\",dry_run=\"false\"}"));
    karl_str series = karl_buffer_str(out);
    *out = karl_buffer_in(out->arena);
    return series;
}

size_t karl_event_series(karl_arena *arena, const karl_value *request, const karl_verdict *verdict,
                         karl_str series[KARL_MOST_SERIES]) {
    const karl_admission *admission = &verdict->admission;
    const karl_kind_info *kind = admission->object ? karl_kind_of(admission->object) : NULL;
    bool is_dry = karl_value_is_true(KARL_GET(request, "dryRun"));
    karl_buffer out = karl_buffer_in(arena);
    size_t count = 0;
    karl_buffer_add_text(&out, "reviews_total{kind=\"");
    karl_buffer_add(&out, kind ? kind->kind : KARL_STR("other"));
    series[count++] = finish_series(&out, "\",verdict=\"", karl_str_of(name_of(verdict)), is_dry);
    if (verdict->denial) {
        series[count++] = finish_series(&out, "denials_total{code=\"", verdict->code, is_dry);
    }
    if (admission->policy.result != KARL_POLICY_IDLE) {
        karl_str result = karl_str_of(POLICY_RESULTS[admission->policy.result]);
        series[count++] = finish_series(&out, "policy_reviews_total{result=\"", result, is_dry);
    }
    return count;
}
