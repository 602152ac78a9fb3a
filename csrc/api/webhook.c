// The admission webhook.
#include "api/arguments.h"
#include "webhook/event.h"
#include "webhook/review.h"

static bool read_policy(karl_call *call, karl_arg argument, karl_program *policy) {
    return karl_value_is_input(argument) ? karl_read_policy(call, argument, policy)
                                         : karl_fail_argument(call, argument, "policy", "text");
}

KARL_FUNCTION(webhook, karl_arg options) {
    static const char *const OPTIONS[] = {"policy", "mode", "deny", NULL};
    static const char *const MODES[] = {"add", "default", NULL};
    static const char *const DENIALS[] = {"none", "errors", NULL};
    karl_arg text = KARL_GET(options, "policy");
    bool has_policy = text->kind != KARL_NULL;
    karl_program policy;
    int mode = 0;
    int denial = 0;
    if (!karl_check_options(call, options, OPTIONS) ||
        !karl_read_one_of(call, KARL_GET(options, "mode"), "mode", MODES, &mode) ||
        !karl_read_one_of(call, KARL_GET(options, "deny"), "deny", DENIALS, &denial) ||
        (has_policy && !read_policy(call, text, &policy))) {
        return;
    }
    karl_webhook_settings settings = {
        .policy = {has_policy ? &policy : NULL, mode == 0 ? KARL_EDIT_ADD : KARL_EDIT_DEFAULT},
        .denies_errors = denial > 0,
    };
    karl_handle *handle = karl_webhook_keep(call, &settings);
    if (handle) {
        karl_sink_handle(result, KARL_NO_NAME, handle);
    }
}

KARL_FUNCTION(review, karl_arg body, karl_arg webhook) {
    static const karl_webhook_settings DEFAULTS = {0};
    const karl_webhook_settings *settings =
        webhook->kind == KARL_NULL ? &DEFAULTS : karl_webhook_settings_of(webhook);
    if (!settings) {
        (void)karl_fail_argument(call, webhook, "webhook", "a webhook");
        return;
    }
    if (body->kind != KARL_STRING) {
        karl_error_set_type(call, KARL_INVALID_ARGUMENT, body, "the body", "a string");
        return;
    }
    const karl_value *request = karl_review_read(call, karl_value_str(body));
    karl_verdict verdict = {0};
    if (!request || !karl_judge(call, request, settings, &verdict)) {
        return;
    }
    karl_str answer = karl_review_answer(call, request, &verdict);
    karl_str log = karl_event_log(call, request, &verdict);
    karl_str series[KARL_MOST_SERIES];
    size_t count = karl_event_series(&call->arena, request, &verdict, series);
    karl_sink_open_list(result, KARL_NO_NAME, 2 + count);
    karl_sink_string(result, KARL_NO_NAME, answer);
    karl_sink_string(result, KARL_NO_NAME, log);
    for (size_t i = 0; i < count; i++) {
        karl_sink_string(result, KARL_NO_NAME, series[i]);
    }
    karl_sink_close(result);
}
