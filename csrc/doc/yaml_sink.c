#include "doc/yaml_sink.h"

#include "doc/yaml_scalar.h"

#include <stdio.h>

static int write_text(void *data, unsigned char *bytes, size_t size) {
    karl_buffer_add(data, (karl_str){(const char *)bytes, size});
    return 1;
}

// `is_made` is what initialising the event returned. The emitter takes the event over.
static void emit(karl_yaml_sink *yaml, int is_made, yaml_event_t *event) {
    karl_arena *arena = yaml->text.arena;
    if (is_made && arena->exhausted) {
        yaml_event_delete(event);
    } else if (!is_made || !yaml_emitter_emit(&yaml->emitter, event)) {
        karl_arena_exhaust(arena);
    }
}

static void emit_scalar(karl_yaml_sink *yaml, karl_str text, bool is_plain) {
    yaml_event_t event;
    yaml_scalar_style_t style =
        is_plain ? YAML_PLAIN_SCALAR_STYLE : YAML_DOUBLE_QUOTED_SCALAR_STYLE;
    yaml_char_t *bytes = (yaml_char_t *)(text.size > 0 ? text.data : "");
    emit(yaml, yaml_scalar_event_initialize(&event, NULL, NULL, bytes, (int)text.size, 1, 1, style),
         &event);
}

static karl_yaml_sink *begin_value(karl_sink *sink, karl_name key) {
    karl_yaml_sink *yaml = (karl_yaml_sink *)sink;
    if (key != KARL_NO_NAME) {
        emit_scalar(yaml, KARL_NAME_TEXTS[key], true);
    }
    return yaml;
}

static void on_open_map(karl_sink *sink, karl_name key, size_t size_hint) {
    (void)size_hint;
    karl_yaml_sink *yaml = begin_value(sink, key);
    yaml_event_t event;
    emit(yaml, yaml_mapping_start_event_initialize(&event, NULL, NULL, 1, YAML_BLOCK_MAPPING_STYLE),
         &event);
    yaml->is_map[yaml->depth++] = true;
}

static void on_open_list(karl_sink *sink, karl_name key, size_t exact_size) {
    (void)exact_size;
    karl_yaml_sink *yaml = begin_value(sink, key);
    yaml_event_t event;
    emit(yaml,
         yaml_sequence_start_event_initialize(&event, NULL, NULL, 1, YAML_BLOCK_SEQUENCE_STYLE),
         &event);
    yaml->is_map[yaml->depth++] = false;
}

static void on_close(karl_sink *sink) {
    karl_yaml_sink *yaml = (karl_yaml_sink *)sink;
    yaml_event_t event;
    emit(yaml,
         yaml->is_map[--yaml->depth] ? yaml_mapping_end_event_initialize(&event)
                                     : yaml_sequence_end_event_initialize(&event),
         &event);
}

static void on_string(karl_sink *sink, karl_name key, karl_str value) {
    emit_scalar(begin_value(sink, key), value, karl_yaml_reads_as_string(value));
}

static void on_key(karl_sink *sink, karl_str key) {
    on_string(sink, KARL_NO_NAME, key);
}

static void on_name(karl_sink *sink, karl_name key, karl_name value) {
    emit_scalar(begin_value(sink, key), KARL_NAME_TEXTS[value], true);
}

static void on_integer(karl_sink *sink, karl_name key, long long value) {
    char digits[sizeof "-9223372036854775808"];
    int size = snprintf(digits, sizeof digits, "%lld", value);
    emit_scalar(begin_value(sink, key), (karl_str){digits, (size_t)size}, true);
}

static void on_scalar(karl_sink *sink, karl_name key, const karl_value *value) {
    karl_yaml_sink *yaml = begin_value(sink, key);
    karl_buffer text = karl_buffer_in(yaml->text.arena);
    karl_buffer_add_scalar(&text, value);
    emit_scalar(yaml, karl_buffer_str(&text), true);
}

void karl_yaml_sink_begin(karl_yaml_sink *yaml, karl_arena *arena) {
    static const karl_sink_methods METHODS = {
        .open_map = on_open_map,
        .open_list = on_open_list,
        .close = on_close,
        .key = on_key,
        .name = on_name,
        .string = on_string,
        .bytes = on_string,
        .integer = on_integer,
        .scalar = on_scalar,
    };
    yaml->sink.methods = &METHODS;
    yaml->text = karl_buffer_for_document(arena);
    yaml->depth = 0;
    if (!yaml_emitter_initialize(&yaml->emitter)) {
        karl_arena_exhaust(arena);
        return;
    }
    yaml_emitter_set_output(&yaml->emitter, write_text, &yaml->text);
    yaml_emitter_set_width(&yaml->emitter, -1);
    yaml_emitter_set_unicode(&yaml->emitter, 1);
    yaml_event_t event;
    emit(yaml, yaml_stream_start_event_initialize(&event, YAML_UTF8_ENCODING), &event);
    emit(yaml, yaml_document_start_event_initialize(&event, NULL, NULL, NULL, 1), &event);
}

void karl_yaml_sink_end(karl_yaml_sink *yaml) {
    yaml_event_t event;
    emit(yaml, yaml_document_end_event_initialize(&event, 1), &event);
    emit(yaml, yaml_stream_end_event_initialize(&event), &event);
    yaml_emitter_delete(&yaml->emitter);
}
