// JSON: whatever is read can be written, and then reads as the same value. The webhook answers
// any body, or refuses it.
#include "laws.h"

#include "doc/json_reader.h"
#include "doc/json_sink.h"

static bool read_json(karl_call *call, karl_str text, karl_value *value) {
    karl_json_reader json = {.call = call, .text = text, .cursor = text.data};
    return karl_json_read(&json, value);
}

void fuzz(karl_call *call, karl_str text) {
    karl_value body = karl_value_of_str(text);
    answer review = check_call(call, "review", (karl_value[]){body, KARL_ABSENT}, NULL);
    karl_value value;
    if (is_refused(call, read_json(call, text, &value))) {
        LAW(call, review.code != KARL_NO_ERROR);
        return;
    }
    karl_value again;
    LAW(call,
        read_json(call, (karl_str){text.data + value.start, value.end - value.start}, &again));
    LAW(call, karl_value_equal(&value, &again));

    karl_json_sink json;
    karl_json_sink_init(&json, &call->arena, KARL_JSON_COMPACT);
    // Only a number past the range of a double is refused.
    if (!is_refused(call, karl_sink_value(call, &json.sink, KARL_NO_NAME, &value))) {
        LAW(call, read_json(call, karl_buffer_str(&json.text), &again));
        LAW(call, karl_value_equal(&value, &again));
    }
}
