#include "doc/stream.h"

#include "base/limits.h"
#include "doc/json_reader.h"

bool karl_value_is_stream(const karl_value *value) {
    return karl_value_is_input(value) || KARL_GET(value, "$read")->kind == KARL_CALLBACK;
}

static void show(karl_stream *stream, karl_str text) {
    stream->window.input.text = text;
    stream->window.locator = (karl_locator){text, text.data, stream->line, stream->column};
}

bool karl_stream_open(karl_progress *progress, karl_arena *arena, const karl_value *value,
                      karl_stream *stream) {
    *stream = (karl_stream){progress, .buffer = karl_buffer_in(arena), .line = 1, .column = 1,
                            .passed = progress->done};
    karl_input *input = &stream->window.input;
    if (!karl_value_is_input(value)) {
        stream->reader = KARL_GET(value, "$read");
        *input = (karl_input){KARL_STR(""), karl_value_str_or_empty(KARL_GET(value, "$file")),
                              KARL_UTF8};
    } else if (!karl_input_read(progress->call, value, input)) {
        return false;
    }
    show(stream, input->text);
    return true;
}

// How many bytes have these `bits` under the `mask`.
static inline size_t count_bytes(const char *text, size_t size, unsigned char mask,
                                 unsigned char bits) {
    enum { RUN = 240 }; // a byte can count this many, which lets the compiler use wide vectors
    size_t count = 0;
    for (size_t start = 0; start < size; start += RUN) {
        size_t end = size - start < RUN ? size : start + RUN;
        unsigned char in_run = 0;
        for (size_t i = start; i < end; i++) {
            in_run = (unsigned char)(in_run + ((text[i] & mask) == bits));
        }
        count += in_run;
    }
    return count;
}

static void drop_used_text(karl_stream *stream) {
    karl_buffer *buffer = &stream->buffer;
    size_t lines = count_bytes(buffer->data, stream->at, 0xFF, '\n');
    size_t line_start = lines > 0 ? stream->at : 0;
    while (line_start > 0 && buffer->data[line_start - 1] != '\n') {
        line_start--;
    }
    // A column counts characters, so not the bytes that continue one.
    size_t width = stream->at - line_start;
    width -= count_bytes(buffer->data + line_start, width, 0xC0, 0x80);
    stream->line += lines;
    stream->column = (lines > 0 ? 1 : stream->column) + width;
    stream->passed += stream->at;
    buffer->size -= stream->at;
    memmove(buffer->data, buffer->data + stream->at, buffer->size);
    stream->at = 0;
}

// At least doubles the unused text, so that reading a long value again and again stays linear.
static bool read_more(karl_stream *stream) {
    karl_call *call = stream->progress->call;
    karl_buffer *buffer = &stream->buffer;
    if (stream->may_drop && stream->at > 0) {
        drop_used_text(stream);
    }
    if (buffer->size > KARL_MAX_TEXT_BYTES) {
        karl_fail_text_size(call);
        call->error.place.file = karl_input_file(call, &stream->window.input);
        return false;
    }
    size_t wanted = buffer->size < KARL_MAX_TEXT_BYTES / 2 ? buffer->size * 2 : KARL_MAX_TEXT_BYTES;
    while (stream->reader && buffer->size <= wanted) {
        karl_str piece;
        if (!karl_progress_read(stream->progress, stream->reader, &piece)) {
            return false;
        }
        if (piece.size > KARL_MAX_TEXT_BYTES) {
            return karl_fail_text_size(call);
        }
        karl_buffer_add(buffer, piece);
        if (buffer->arena->exhausted) {
            return false;
        }
        stream->reader = piece.size > 0 ? stream->reader : NULL;
    }
    show(stream, karl_buffer_str(buffer));
    return true;
}

typedef bool reading(karl_stream *stream, karl_json_reader *json, karl_value *value);

// Tries `read` until the window has been long enough for it.
static bool attempt(karl_stream *stream, reading *read, karl_value *value) {
    enum { LONGEST_TOKEN = 16 }; // an escape or a constant that is cut short fails at its start
    karl_call *call = stream->progress->call;
    for (;;) {
        karl_str text = stream->window.input.text;
        karl_json_reader json = {.call = call, .text = text, .cursor = text.data + stream->at};
        bool is_read = read(stream, &json, value);
        if (call->arena.exhausted) {
            return false;
        }
        if (!stream->reader || karl_str_end(text) - json.cursor > LONGEST_TOKEN) {
            stream->at = (size_t)(json.cursor - text.data);
            stream->progress->done = stream->passed + stream->at;
            return is_read;
        }
        call->error.code = KARL_NO_ERROR;
        if (!read_more(stream)) {
            return false;
        }
    }
}

static bool read_key(karl_json_reader *json, karl_value *key) {
    if (!karl_json_has_more(json) || *json->cursor != '"') {
        return karl_json_expect(json, '"', "a key in double quotes");
    }
    return karl_json_read(json, key) && karl_json_expect(json, ':', "\":\"");
}

static bool items_have_kind(const karl_value *head, karl_json_reader *json) {
    karl_str kind = karl_value_str_or_empty(KARL_GET(head, "kind"));
    if (kind.size > 0 && !karl_str_equal(kind, KARL_STR("List"))) {
        return karl_str_ends_with(kind, KARL_STR("List"));
    }
    const char *start = json->cursor;
    karl_value item;
    if (!karl_json_read(json, &item) || KARL_GET(&item, "kind")->kind != KARL_STRING) {
        return false;
    }
    json->cursor = start;
    return true;
}

// Text that is anything else is no error here.
static bool read_head(karl_stream *stream, karl_json_reader *json, karl_value *head) {
    (void)stream;
    karl_arena *arena = &json->call->arena;
    karl_values members = {0};
    karl_value key = KARL_ABSENT;
    karl_value value = KARL_ABSENT;
    *head = KARL_ABSENT;
    for (bool more = karl_json_accept(json, '{'); more && read_key(json, &key);) {
        if (karl_value_is_text(&key, KARL_STR("items"))) {
            value = (karl_value){.kind = KARL_MAP};
            if (karl_tree_close(arena, &members, 0, &value) && karl_json_accept(json, '[') &&
                items_have_kind(&value, json)) {
                *head = value;
            }
            break;
        }
        more = karl_json_read(json, &value) && KARL_APPEND(arena, &members, key) &&
               KARL_APPEND(arena, &members, value) && karl_json_accept(json, ',');
    }
    json->call->error.code = KARL_NO_ERROR;
    return true;
}

bool karl_stream_enter_list(karl_stream *stream, karl_value *head) {
    size_t start = stream->at;
    stream->may_drop = false;
    if (!attempt(stream, read_head, head)) {
        return false;
    }
    stream->is_first = stream->may_drop = head->kind == KARL_MAP;
    stream->at = head->kind == KARL_MAP ? stream->at : start;
    return true;
}

// Gives a value without a span for the end of the list.
static bool read_item(karl_stream *stream, karl_json_reader *json, karl_value *item) {
    if (!karl_json_accept(json, ']')) {
        return (stream->is_first || karl_json_expect(json, ',', "\",\" or \"]\"")) &&
               karl_json_read(json, item);
    }
    while (karl_json_accept(json, ',')) {
        if (!read_key(json, item)) {
            return false;
        }
        if (karl_value_is_text(item, KARL_STR("items"))) {
            return karl_fail(json->call, KARL_DUPLICATE_KEY, json->text.data + item->start,
                             "\"items\" is given twice");
        }
        if (!karl_json_read(json, item)) {
            return false;
        }
    }
    *item = KARL_ABSENT;
    return karl_json_expect(json, '}', "\",\" or \"}\"");
}

bool karl_stream_next_item(karl_stream *stream, karl_value *item, bool *is_over) {
    if (attempt(stream, read_item, item)) {
        stream->is_first = false;
        *is_over = item->end == 0;
        return true;
    }
    karl_call *call = stream->progress->call;
    return karl_text_fail_at(call, &stream->window, call->error.origin);
}

bool karl_stream_rest(karl_stream *stream, karl_input *rest) {
    while (stream->reader) {
        if (!read_more(stream)) {
            return false;
        }
    }
    *rest = stream->window.input;
    stream->progress->done = stream->passed + rest->text.size;
    rest->text = karl_str_between(rest->text.data + stream->at, karl_str_end(rest->text));
    karl_call *call = stream->progress->call;
    if (!karl_decode(call, &rest->text, &rest->encoding)) {
        call->error.place.file = karl_input_file(call, rest);
        return false;
    }
    return true;
}

void karl_stream_place_rest(karl_stream *stream, karl_place *place) {
    karl_locator *locator = &stream->window.locator;
    if (place->line > 0) {
        karl_locator_move(locator, stream->window.input.text.data + stream->at);
        place->column += place->line == 1 ? locator->column - 1 : 0;
        place->line += locator->line - 1;
    }
}
