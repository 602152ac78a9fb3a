#include "doc/sink.h"

#include <math.h>

static bool write_members(karl_call *call, karl_sink *sink, const karl_value *map) {
    for (uint32_t i = 0; i < map->count; i++) {
        const karl_member *member = &map->members[i];
        if (member->key.kind != KARL_STRING) {
            return karl_fail_type(call, KARL_INVALID_KEY, &member->key, "a key", "a string");
        }
        karl_sink_key(sink, karl_value_str(&member->key));
        if (!karl_sink_value(call, sink, KARL_NO_NAME, &member->value)) {
            return false;
        }
    }
    return true;
}

bool karl_sink_value(karl_call *call, karl_sink *sink, karl_name key, const karl_value *value) {
    bool is_host_object =
        value->kind == KARL_FOREIGN || value->kind == KARL_HANDLE || value->kind == KARL_CALLBACK;
    if (is_host_object || (value->kind == KARL_FLOAT && !isfinite(value->number))) {
        karl_sink_null(sink, key); // a pending key must get a value
        return karl_fail(call, KARL_INVALID_FIELD, value, "JSON has no form for %s",
                         karl_value_describe(call, value));
    }
    if (value->kind == KARL_STRING) {
        karl_sink_string(sink, key, karl_value_str(value));
    } else if (value->kind == KARL_INTEGER) {
        karl_sink_integer(sink, key, value->integer);
    } else if (karl_value_is_map(value)) {
        karl_sink_open_map(sink, key, value->count);
        if (!write_members(call, sink, value)) {
            return false;
        }
        karl_sink_close(sink);
    } else if (value->kind == KARL_LIST) {
        karl_sink_open_list(sink, key, value->count);
        for (uint32_t i = 0; i < value->count; i++) {
            if (!karl_sink_value(call, sink, KARL_NO_NAME, &value->items[i])) {
                return false;
            }
        }
        karl_sink_close(sink);
    } else {
        sink->methods->scalar(sink, key, value);
    }
    return true;
}

void karl_buffer_add_scalar(karl_buffer *buffer, const karl_value *value) {
    if (value->kind == KARL_FLOAT) {
        karl_buffer_add_float(buffer, value->number);
    } else if (value->kind == KARL_BOOLEAN) {
        karl_buffer_add_text(buffer, value->boolean ? "true" : "false");
    } else {
        karl_buffer_add_text(buffer, "null");
    }
}
