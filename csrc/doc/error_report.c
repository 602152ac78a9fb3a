#include "doc/error_report.h"

const char *karl_error_text(karl_arena *arena, const karl_error *error) {
    const karl_place *place = &error->place;
    karl_buffer text = karl_buffer_in(arena);
    if (place->file && place->line) {
        karl_buffer_printf(&text, "%s:%zu:%zu: ", place->file, place->line, place->column);
    } else if (place->file) {
        karl_buffer_printf(&text, "%s: ", place->file);
    } else if (place->line) {
        karl_buffer_printf(&text, "line %zu, column %zu: ", place->line, place->column);
    }
    karl_buffer_add_text(&text, error->message);
    if (place->excerpt) {
        karl_buffer_printf(&text, "\n    %s\n    %s", place->excerpt, place->caret);
    }
    if (place->path && (place->object || *place->path)) {
        karl_buffer_printf(&text, "\nat: %s%s%s", place->object ? place->object : "",
                           place->object && *place->path ? ": " : "", place->path);
    }
    if (error->hint) {
        karl_buffer_printf(&text, "\nhint: %s", error->hint);
    }
    return karl_buffer_text(&text);
}

static void write_text(karl_sink *sink, karl_name key, const char *text) {
    if (text) {
        karl_sink_string(sink, key, karl_str_of(text));
    }
}

void karl_report_error(karl_call *call, const karl_error *error, karl_name key, karl_sink *sink) {
    static const karl_error NO_MEMORY = {.code = KARL_OUT_OF_MEMORY, .message = "out of memory"};
    const char *text = call->arena.exhausted ? NULL : karl_error_text(&call->arena, error);
    const char *command_text = NULL;
    if (!call->arena.exhausted && (error->command_message || error->command_hint)) {
        karl_error shown = karl_error_for_command(error);
        command_text = karl_error_text(&call->arena, &shown);
    }
    if (call->arena.exhausted) {
        error = &NO_MEMORY;
        command_text = NULL;
        text = NO_MEMORY.message;
    }
    karl_sink_open_map(sink, key, 9);
    write_text(sink, KARL_NAME_CODE, karl_error_code_name(error->code));
    write_text(sink, KARL_NAME_MESSAGE, error->message);
    write_text(sink, KARL_NAME_HINT, error->hint);
    write_text(sink, KARL_NAME_FILE, error->place.file);
    if (error->place.line) {
        karl_sink_integer(sink, KARL_NAME_LINE, (long long)error->place.line);
        karl_sink_integer(sink, KARL_NAME_COLUMN, (long long)error->place.column);
    }
    write_text(sink, KARL_NAME_PATH, error->place.path);
    write_text(sink, KARL_NAME_TEXT, text);
    if (command_text) {
        karl_sink_key(sink, KARL_STR("_command_text"));
        karl_sink_string(sink, KARL_NO_NAME, karl_str_of(command_text));
    }
    karl_sink_close(sink);
}
