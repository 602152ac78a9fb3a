#include "doc/stream_yaml.h"

#define ITEMS_KEY KARL_STR("items:")

static size_t indent_of(karl_str line) {
    size_t indent = 0;
    while (indent < line.size && line.data[indent] == ' ') {
        indent++;
    }
    return indent;
}

static bool is_blank_or_comment(karl_str line) {
    karl_str text = karl_str_from(line, indent_of(line));
    return text.size == 0 || *text.data == '#' || karl_is_line_break(*text.data);
}

static bool starts_with_token(karl_str text, karl_str token) {
    return karl_str_starts_with(text, token) &&
           (text.size == token.size || (unsigned char)text.data[token.size] <= ' ');
}

static bool starts_item(karl_str line) {
    return starts_with_token(karl_str_from(line, indent_of(line)), KARL_STR("-"));
}

static bool is_directive(karl_str line) {
    return starts_with_token(line, KARL_STR("%YAML")) || starts_with_token(line, KARL_STR("%TAG"));
}

static bool is_past_document(karl_str line) {
    return line.size == 0 || starts_with_token(line, KARL_STR("---")) || is_directive(line) ||
           karl_str_starts_with(line, KARL_LOG_START) || karl_str_starts_with(line, KARL_DUMP_END);
}

static bool is_past_document_or_items_key(karl_str line) {
    return is_past_document(line) || (starts_with_token(line, ITEMS_KEY) &&
                                      is_blank_or_comment(karl_str_from(line, ITEMS_KEY.size)));
}

static bool is_content(karl_str line) {
    return !is_blank_or_comment(line);
}

static bool is_past_directives(karl_str line) {
    return is_content(line) && !is_directive(line);
}

// Moves the cursor to the first line that passes `test`, or to the end, and sets `*line` to that.
static bool skip_until(karl_stream *stream, bool (*test)(karl_str line), karl_str *line) {
    for (; karl_stream_peek_line(stream, line); stream->at += line->size) {
        if (line->size == 0 || test(*line)) {
            return true;
        }
    }
    return false;
}

// Moves the cursor past the directives and the "---" that may begin a document.
static bool skip_document_start(karl_stream *stream, karl_str *line) {
    if (!skip_until(stream, is_past_directives, line)) {
        return false;
    }
    stream->at += starts_with_token(*line, KARL_STR("---")) ? strlen("---") : 0;
    return skip_until(stream, is_content, line);
}

// Offsets in the window change as it moves, but not those from its kept text.
static size_t position(const karl_stream *stream) {
    return stream->at - stream->kept;
}

static karl_text *text_since(karl_stream *stream, size_t start) {
    karl_text *text = KARL_NEW(&stream->progress->call->arena, karl_text, 1);
    if (text) {
        *text = karl_stream_text_behind(stream, position(stream) - start);
    }
    return text;
}

static bool read_one_document(karl_call *call, karl_text *text) {
    if (!karl_text_read_part(call, text)) {
        return false;
    }
    // libyaml also ends a line at U+0085, U+2028 and U+2029, and a "---" could follow one.
    if (text->roots.count > 1) {
        karl_error_set(call, KARL_INVALID_DOCUMENT, NULL, "a document begins within a line");
        return karl_text_fail_at(call, text, text->input.text.data + text->roots.items[1].start);
    }
    return true;
}

// Puts the line "items:" before the text, which makes it a mapping again with the fields at its
// end.
static bool restore_items_key(karl_arena *arena, karl_text *text) {
    karl_buffer mapping = karl_buffer_in(arena);
    karl_buffer_add(&mapping, ITEMS_KEY);
    karl_buffer_add_byte(&mapping, '\n');
    karl_buffer_add(&mapping, text->input.text);
    text->input.text = karl_buffer_str(&mapping);
    text->locator = (karl_locator){text->input.text, mapping.data, text->locator.line - 1, 1};
    return !arena->exhausted;
}

// Reads all from `start` to the end of the document.
static bool read_rest(karl_stream *stream, const karl_open_list *list, size_t start,
                      karl_list_part *part) {
    karl_call *call = stream->progress->call;
    bool is_bare = list->head.kind == KARL_NULL;
    karl_str line;
    if (!skip_until(stream, is_past_document, &line)) {
        return false;
    }
    *part = (karl_list_part){text_since(stream, start), .is_last = true};
    if (!part->text || (!is_bare && !restore_items_key(&call->arena, part->text)) ||
        !read_one_document(call, part->text)) {
        return false;
    }
    stream->weight = part->text->weight;
    const karl_value *root = part->text->roots.items;
    if (is_bare) {
        part->items = *root;
        return true;
    }
    part->fields = *root;
    part->items = root->members->value;
    const karl_member *items = karl_value_find(root, KARL_STR("items"));
    return items == root->members || karl_fail_joined_documents(call, part->text, &items->key);
}

static bool next_part(karl_stream *stream, karl_open_list *list, karl_list_part *part) {
    karl_call *call = stream->progress->call;
    size_t start = position(stream);
    karl_str line;
    *part = (karl_list_part){0};
    if (!karl_stream_peek_line(stream, &line)) {
        return false;
    }
    do {
        stream->at += line.size;
        if (!skip_until(stream, is_content, &line)) {
            return false;
        }
    } while (indent_of(line) > list->indent);
    if (indent_of(line) < list->indent || !starts_item(line)) {
        return read_rest(stream, list, start, part);
    }
    karl_text *text = text_since(stream, start);
    if (text && read_one_document(call, text) && !text->has_anchors) {
        stream->weight = text->weight;
        *part = (karl_list_part){text, *text->roots.items, .is_last = false};
        return true;
    }
    // A quote or a bracket that is still open at the item's end may be closed further on.
    if (!text || (karl_call_failed(call) && call->error.origin != karl_str_end(text->input.text))) {
        return false;
    }
    call->error.code = KARL_NO_ERROR;
    return read_rest(stream, list, start, part);
}

// Reads the document up to the cursor, which stands after the line "items:". The head stays a null
// if that line is no key after all, or if the items may refer to an anchor.
static bool read_head(karl_stream *stream, karl_open_list *list) {
    karl_call *call = stream->progress->call;
    karl_text *text = text_since(stream, 0);
    if (text && read_one_document(call, text) && !text->has_anchors &&
        karl_value_find(text->roots.items, KARL_STR("items")) &&
        KARL_GET(text->roots.items, "items")->kind == KARL_NULL) {
        list->head = *text->roots.items;
        list->head_text = text;
    }
    call->error.code = KARL_NO_ERROR;
    return !call->arena.exhausted;
}

bool karl_stream_open_yaml_list(karl_stream *stream, karl_open_list *list) {
    karl_str line;
    *list = (karl_open_list){.is_yaml = true};
    if (!skip_document_start(stream, &line)) {
        return false;
    }
    bool is_bare = starts_item(line);
    if (!is_bare) {
        if (!skip_until(stream, is_past_document_or_items_key, &line)) {
            return false;
        }
        if (is_past_document(line)) {
            return true;
        }
        stream->at += line.size;
        if (!skip_until(stream, is_content, &line)) {
            return false;
        }
    }
    if (!starts_item(line)) {
        return true;
    }
    if (!is_bare && !read_head(stream, list)) {
        return false;
    }
    list->indent = indent_of(line);
    list->next = is_bare || list->head.kind == KARL_MAP ? next_part : NULL;
    return true;
}

bool karl_stream_take_document(karl_stream *stream, karl_text *text) {
    size_t start = position(stream);
    karl_str line;
    if (!skip_document_start(stream, &line) || !skip_until(stream, is_past_document, &line)) {
        return false;
    }
    *text = karl_stream_text_behind(stream, position(stream) - start);
    return true;
}
