#include "doc/stream_json.h"

#include "doc/json_reader.h"

typedef bool reading(karl_json_reader *json, const karl_open_list *list, karl_list_part *part);

// Tries `read` until the window has been wide enough for it. A fault in the JSON leaves its error
// in the call and `*is_read` false; only a fault in getting the text gives false.
static bool attempt(karl_stream *stream, reading *read, const karl_open_list *list,
                    karl_list_part *part, bool *is_read) {
    enum { LONGEST_TOKEN = 16 }; // an escape or a constant that is cut short fails at its start
    karl_call *call = stream->progress->call;
    for (;;) {
        karl_str text = stream->window.input.text;
        karl_json_reader json = {.call = call, .text = text, .cursor = text.data + stream->at};
        *part = (karl_list_part){&stream->window, .items = {.kind = KARL_LIST}};
        *is_read = read(&json, list, part);
        if (call->arena.exhausted) {
            return false;
        }
        if (!stream->reader || karl_str_end(text) - json.cursor > LONGEST_TOKEN) {
            stream->at = (size_t)(json.cursor - text.data);
            return true;
        }
        call->error.code = KARL_NO_ERROR;
        if (!karl_stream_read_more(stream)) {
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

static bool add_member(karl_json_reader *json, karl_value key, karl_values *members) {
    karl_arena *arena = &json->call->arena;
    karl_value value;
    return karl_json_read(json, &value) && KARL_APPEND(arena, members, key) &&
           KARL_APPEND(arena, members, value);
}

static bool close_fields(karl_json_reader *json, karl_values *members, karl_list_part *part) {
    part->fields.kind = KARL_MAP;
    return karl_tree_close(&json->call->arena, members, 0, &part->fields);
}

static bool read_head(karl_json_reader *json, const karl_open_list *list, karl_list_part *part) {
    (void)list;
    karl_values members = {0};
    karl_value key = KARL_ABSENT;
    if (!karl_json_accept(json, '{')) {
        return karl_json_accept(json, '[');
    }
    while (read_key(json, &key)) {
        if (karl_value_is_text(&key, KARL_STR("items"))) {
            return karl_json_accept(json, '[') && close_fields(json, &members, part);
        }
        // No list has a spec, and so most single objects need not be read twice.
        if (karl_value_is_text(&key, KARL_STR("spec")) || !add_member(json, key, &members) ||
            !karl_json_accept(json, ',')) {
            break;
        }
    }
    return false;
}

static bool read_tail(karl_json_reader *json, karl_list_part *part) {
    karl_values members = {0};
    karl_value key = KARL_ABSENT;
    while (karl_json_accept(json, ',')) {
        if (!read_key(json, &key)) {
            return false;
        }
        if (karl_value_is_text(&key, KARL_STR("items"))) {
            return karl_fail(json->call, KARL_DUPLICATE_KEY, json->text.data + key.start,
                             "\"items\" is given twice");
        }
        if (!add_member(json, key, &members)) {
            return false;
        }
    }
    return karl_json_expect(json, '}', "\",\" or \"}\"") && close_fields(json, &members, part);
}

static bool read_item(karl_json_reader *json, const karl_open_list *list, karl_list_part *part) {
    (void)list;
    karl_value *item = KARL_NEW(&json->call->arena, karl_value, 1);
    part->items = (karl_value){KARL_LIST, .count = 1, .items = item};
    return item && karl_json_read(json, item);
}

static bool read_part(karl_json_reader *json, const karl_open_list *list, karl_list_part *part) {
    part->is_last = karl_json_accept(json, ']');
    if (part->is_last) {
        return list->head.kind == KARL_NULL || read_tail(json, part);
    }
    return (!list->has_begun || karl_json_expect(json, ',', "\",\" or \"]\"")) &&
           read_item(json, list, part);
}

static bool next_part(karl_stream *stream, karl_open_list *list, karl_list_part *part) {
    karl_call *call = stream->progress->call;
    bool is_read = false;
    if (!attempt(stream, read_part, list, part, &is_read)) {
        return false;
    }
    list->has_begun = true;
    return is_read || karl_text_fail_at(call, &stream->window, call->error.origin);
}

bool karl_stream_open_json_list(karl_stream *stream, karl_open_list *list) {
    karl_list_part head;
    bool is_list = false;
    if (!attempt(stream, read_head, NULL, &head, &is_list)) {
        return false;
    }
    stream->progress->call->error.code = KARL_NO_ERROR;
    *list = (karl_open_list){
        .next = is_list ? next_part : NULL, .head = head.fields, .head_text = head.text};
    return true;
}

bool karl_stream_read_json(karl_stream *stream, karl_value *value, bool *is_json) {
    karl_list_part part;
    if (!attempt(stream, read_item, NULL, &part, is_json)) {
        return false;
    }
    stream->progress->call->error.code = KARL_NO_ERROR;
    *value = *is_json ? *part.items.items : KARL_ABSENT;
    return true;
}
