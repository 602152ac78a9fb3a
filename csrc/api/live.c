// What a binding needs to read a running cluster.
#include "api/arguments.h"
#include "load/snapshot.h"

static void emit_text(karl_sink *sink, const char *key, const char *text) {
    karl_sink_key(sink, karl_str_of(key));
    karl_sink_string(sink, KARL_NO_NAME, karl_str_of(text));
}

static void emit_kind(karl_sink *sink, const karl_object_kind *kind) {
    karl_sink_open_map(sink, KARL_NO_NAME, 5);
    emit_text(sink, "kind", kind->kind);
    emit_text(sink, "group", kind->group);
    emit_text(sink, "version", kind->version);
    emit_text(sink, "resource", kind->resource);
    karl_sink_key(sink, KARL_STR("is_custom"));
    karl_sink_boolean(sink, KARL_NO_NAME, kind->is_custom);
    karl_sink_close(sink);
}

KARL_FUNCTION(cluster_kinds, karl_arg essential) {
    bool wants_essential = false;
    if (!karl_read_flag(call, essential, "essential", &wants_essential)) {
        return;
    }
    const karl_object_kind *chosen[KARL_OBJECT_TYPE_COUNT];
    size_t count = 0;
    for (size_t type = 0; type < KARL_OBJECT_TYPE_COUNT; type++) {
        const karl_object_kind *kind = KARL_OBJECT_KINDS[type];
        if (kind->resource && kind->is_essential == wants_essential) {
            chosen[count++] = kind;
        }
    }
    karl_sink_open_list(result, KARL_NO_NAME, count);
    for (size_t i = 0; i < count; i++) {
        emit_kind(result, chosen[i]);
    }
    karl_sink_close(result);
}

KARL_FUNCTION(cluster_snapshot, karl_arg kind, karl_arg page) {
    karl_object example = {0};
    karl_str text = KARL_STR("");
    karl_str items;
    if (!karl_read_string(call, kind, "kind", &example.kind) ||
        !karl_read_string(call, page, "page", &text)) {
        return;
    }
    const karl_object_kind *found = karl_object_kind_of(&example);
    if (!found) {
        karl_error_set(call, KARL_INVALID_ARGUMENT, kind, "a cluster loads no such kind");
    } else if (karl_check_memory(call, karl_snapshot_page(call, found, text, &items))) {
        karl_sink_bytes(result, KARL_NO_NAME, items);
    }
}
