#include "load/dump.h"

#include "doc/stream_json.h"
#include "doc/stream_yaml.h"
#include "load/origin.h"
#include "load/table.h"

#define LIST_SUFFIX KARL_STR("List")

typedef struct {
    karl_call *call;
    karl_loader *loader;
    karl_pages *pages;
    karl_stream stream;
    karl_str kind; // of objects that name none
    bool has_content;
} dump;

bool karl_hint_at_dump(karl_call *call) {
    return karl_hint(call, "`kubectl get nodes,pods,namespaces -A -o json` prints a dump");
}

static bool load_object(karl_loader *loader, const karl_object *object) {
    karl_call *call = loader->call;
    const karl_value *value = object->path->value;
    if (karl_object_is_origin(object)) {
        return karl_load_origin(loader, object);
    }
    // What curl saves in place of a list that the server refuses to give.
    if (karl_object_is(object, "", "Status")) {
        return karl_fail(call, KARL_INVALID_DOCUMENT, value,
                         "the dump holds an error from the API server: %s",
                         karl_printable(call, karl_value_str_or_empty(KARL_GET(value, "message"))));
    }
    return karl_load_object(loader, object) || (object->kind.size == 0 && karl_hint_at_dump(call));
}

// `text` is the one that the value lies in, or NULL. `kind` is that of objects that name none.
static bool load_value(dump *in, karl_text *text, karl_str kind, const karl_value *value) {
    karl_call *call = in->call;
    karl_object context = {.text = text, .group = KARL_STR(""), .kind = kind};
    karl_source source = {0};
    karl_path root = {.value = value};
    if (!karl_source_add(call, &context, &root, &source)) {
        return false;
    }
    for (uint32_t i = 0; i < source.lists.count; i++) {
        const karl_value *list = source.lists.items[i];
        karl_page page = {karl_value_str_or_empty(KARL_GET(list, "kind")),
                          .item_count = KARL_GET(list, "items")->count};
        karl_page_read_metadata(KARL_GET(list, "metadata"), &page);
        if (!karl_pages_add(in->pages, &page, text ? text->input.file : KARL_STR(""))) {
            return false;
        }
    }
    KARL_EACH (const karl_object, object, source.objects) {
        karl_arena_mark mark = karl_arena_mark_here(&call->arena);
        if (!load_object(in->loader, object) || !karl_progress_step(&in->loader->progress)) {
            if (call->error.code != KARL_NO_ERROR) {
                karl_object_locate(call, object, object->path, &call->error);
            }
            return false;
        }
        if (karl_cluster_exhausted(in->loader->cluster) || call->arena.exhausted) {
            return false;
        }
        karl_arena_rewind(&call->arena, mark);
    }
    return true;
}

bool karl_load_dump_value(karl_loader *loader, karl_pages *pages, const karl_value *value) {
    dump in = {loader->call, loader, pages, .kind = KARL_STR("")};
    return load_value(&in, NULL, in.kind, value);
}

// What is known so far of a list that is read a part at a time.
typedef struct {
    karl_page page;
    karl_str item_kind;   // of the items that name none
    bool is_kind_assumed; // that comes from the first item's fields, and not from the list
    bool needs_kind;      // it is YAML with an apiVersion, so only `kind` shows that it is complete
} list_so_far;

static bool note_fields(dump *in, karl_text *text, const karl_value *fields, list_so_far *list) {
    karl_page_read_metadata(KARL_GET(fields, "metadata"), &list->page);
    for (uint32_t i = 0; fields->kind == KARL_MAP && i < fields->count; i++) {
        const karl_member *field = &fields->members[i];
        if (!karl_value_is_text(&field->key, KARL_STR("kind"))) {
            continue;
        }
        if (list->page.kind.size > 0) {
            return karl_fail_joined_documents(in->call, text, &field->key);
        }
        karl_str kind = karl_value_str_or_empty(&field->value);
        list->page.kind = karl_arena_copy(in->stream.buffer.arena, kind);
    }
    return !in->call->arena.exhausted;
}

karl_str karl_kind_of_items(karl_str kind) {
    bool is_list = karl_str_ends_with(kind, LIST_SUFFIX);
    return (karl_str){kind.data, is_list ? kind.size - LIST_SUFFIX.size : 0};
}

// With its keys in order, a PodList says what it is only after its items, which don't say at all.
// The kinds that come in great numbers are known by a field instead, and checked at the list's end.
static karl_str kind_by_fields(const karl_value *item) {
    return karl_value_find(KARL_GET(item, "spec"), KARL_STR("containers"))   ? KARL_STR("Pod")
           : karl_value_find(KARL_GET(item, "status"), KARL_STR("nodeInfo")) ? KARL_STR("Node")
           : karl_value_find(item, KARL_STR("involvedObject"))               ? KARL_STR("Event")
                                                                             : KARL_STR("");
}

// Whether the items can be loaded as they come, given the first part of their list.
static bool knows_items(const dump *in, const karl_list_part *first, list_so_far *list) {
    karl_str kind = list->page.kind;
    list->item_kind = karl_kind_of_items(kind).size > 0 ? karl_kind_of_items(kind) : in->kind;
    if (kind.size > 0 && !karl_str_ends_with(kind, LIST_SUFFIX) && !first->is_last) {
        return false;
    }
    if (first->is_last || list->item_kind.size > 0 ||
        KARL_GET(first->items.items, "kind")->kind == KARL_STRING) {
        return true;
    }
    list->item_kind = kind_by_fields(first->items.items);
    list->is_kind_assumed = true;
    return kind.size == 0 && list->item_kind.size > 0;
}

static bool check_end(dump *in, const karl_list_part *last, const list_so_far *list) {
    karl_str kind = list->page.kind;
    if (list->needs_kind && !karl_str_ends_with(kind, LIST_SUFFIX)) {
        return karl_fail_cut_short(in->call, last->text);
    }
    if (list->is_kind_assumed && !karl_str_equal(karl_kind_of_items(kind), list->item_kind)) {
        karl_error_set(in->call, KARL_MISSING_FIELD, NULL,
                       "the items of a list name no kind, and it is no %.*sList",
                       KARL_STR_ARGS(list->item_kind));
        in->call->error.place.file = karl_input_file(in->call, &last->text->input);
        return karl_hint_at_dump(in->call);
    }
    return true;
}

static bool has_kind_line(karl_str text) {
    bool is_found = false;
    while (text.size > 0 && !is_found) {
        is_found = karl_str_starts_with(karl_line_take(&text), KARL_STR("kind:"));
    }
    return is_found;
}

static bool read_part(dump *in, karl_open_list *open, list_so_far *list, karl_list_part *part) {
    if (open->next(&in->stream, open, part)) {
        return note_fields(in, part->text, &part->fields, list);
    }
    // A cut in the middle of a line is a syntax error first.
    return list->needs_kind && part->is_last && !in->call->arena.exhausted &&
           !has_kind_line(part->text->input.text) && karl_fail_cut_short(in->call, part->text);
}

// Leaves `*is_loaded` false, and releases no text, if the document has to be read whole.
static bool load_list(dump *in, karl_open_list *open, bool *is_loaded) {
    karl_arena *scratch = &in->call->arena;
    list_so_far list = {.page.kind = KARL_STR("")};
    list.needs_kind = open->is_yaml && karl_value_find(&open->head, KARL_STR("apiVersion")) &&
                      !karl_value_find(&open->head, KARL_STR("kind"));
    if (!note_fields(in, open->head_text, &open->head, &list)) {
        return false;
    }
    for (karl_list_part part = {0}; !part.is_last;) {
        karl_arena_mark mark = karl_arena_mark_here(scratch);
        if (!read_part(in, open, &list, &part)) {
            // What begins like JSON may be YAML in brackets.
            karl_error error;
            return !*is_loaded && !open->is_yaml && in->call->error.code == KARL_INVALID_DOCUMENT &&
                   karl_call_recover(in->call, &error);
        }
        if (!*is_loaded && !knows_items(in, &part, &list)) {
            return true;
        }
        *is_loaded = in->has_content = true;
        if ((part.is_last && !check_end(in, &part, &list)) ||
            !load_value(in, part.text, list.item_kind, &part.items)) {
            return false;
        }
        list.page.item_count += part.items.count;
        karl_stream_release(&in->stream);
        karl_arena_rewind(scratch, mark);
    }
    return karl_pages_add(in->pages, &list.page, in->stream.window.input.file);
}

static bool load_text(dump *in) {
    karl_text text;
    if (!karl_stream_take_document(&in->stream, &text)) {
        return false;
    }
    if (karl_is_table(text.input.text)) {
        in->has_content = true;
        return karl_load_table(in->loader, &text);
    }
    if (!karl_text_read_part(in->call, &text)) {
        return false;
    }
    in->stream.weight = text.weight;
    for (uint32_t i = 0; i < text.roots.count; i++) {
        in->has_content |= text.roots.items[i].kind != KARL_NULL;
    }
    return load_value(in, &text, in->kind, &text.roots);
}

static bool load_document(dump *in, bool may_be_json) {
    karl_stream *stream = &in->stream;
    karl_open_list list;
    bool is_loaded = false;
    if (!(may_be_json ? karl_stream_open_json_list : karl_stream_open_yaml_list)(stream, &list) ||
        (list.next && !load_list(in, &list, &is_loaded))) {
        return false;
    }
    if (is_loaded) {
        return true;
    }
    karl_stream_rewind(stream);
    karl_value value;
    bool is_json = false;
    if (may_be_json && !karl_stream_read_json(stream, &value, &is_json)) {
        return false;
    }
    if (is_json) {
        in->has_content = true;
        return load_value(in, &stream->window, in->kind, &value);
    }
    karl_stream_rewind(stream);
    return load_text(in);
}

// The cursor is at the line that begins a container's log.
static bool skip_log(dump *in) {
    karl_stream *stream = &in->stream;
    karl_str line;
    if (!karl_stream_peek_line(stream, &line)) {
        return false;
    }
    // A log may hold anything, such as another dump, so only its own end will do.
    karl_str title = karl_str_from(karl_line_take(&line), KARL_LOG_START.size);
    karl_buffer end = karl_buffer_in(&in->call->arena);
    karl_buffer_add_text(&end, "==== END logs for ");
    karl_buffer_add(&end, title);
    bool is_found = false;
    if (in->call->arena.exhausted ||
        !karl_stream_skip_past(stream, karl_buffer_str(&end), &is_found)) {
        return false;
    }
    if (!is_found) {
        karl_error_set(in->call, KARL_INVALID_DOCUMENT, NULL,
                       "the dump is cut short: it ends within a container's log");
        in->call->error.place.file = karl_input_file(in->call, &stream->window.input);
    }
    return is_found;
}

// `next` is the text that follows the white space at the cursor.
static bool load_next(dump *in, karl_str next) {
    karl_stream *stream = &in->stream;
    bool is_log = karl_str_starts_with(next, KARL_LOG_START);
    if (is_log || karl_str_starts_with(next, KARL_DUMP_END)) {
        stream->at += (size_t)(next.data - karl_stream_ahead(stream).data);
        karl_str line = KARL_STR("");
        bool is_skipped = is_log ? skip_log(in) : karl_stream_peek_line(stream, &line);
        stream->at += line.size;
        return is_skipped;
    }
    if (karl_str_starts_with(next, KARL_STR("Name:  "))) {
        karl_error_set(in->call, KARL_INVALID_DOCUMENT, NULL,
                       "this is the output of `kubectl describe`, which karl can't read");
        karl_hint_at_dump(in->call);
        in->call->error.place.file = karl_input_file(in->call, &stream->window.input);
        return false;
    }
    return load_document(in, *next.data == '{' || *next.data == '[');
}

bool karl_load_dump(karl_loader *loader, karl_pages *pages, const karl_value *stream,
                    karl_str kind) {
    karl_call *call = loader->call;
    dump in = {call, loader, pages, .kind = kind};
    karl_arena *window = karl_arena_child(&call->arena);
    karl_str next;
    if (!window || !karl_stream_open(&loader->progress, window, stream, &in.stream)) {
        return false;
    }
    while (karl_stream_peek(&in.stream, &next) && next.size > 0) {
        karl_arena_mark mark = karl_arena_mark_here(&call->arena);
        if (!load_next(&in, next) || !karl_progress_step(&loader->progress)) {
            return false;
        }
        karl_stream_release(&in.stream);
        karl_arena_rewind(&call->arena, mark);
    }
    loader->progress.done = in.stream.bytes_read;
    if (!karl_call_failed(call) && !in.has_content) {
        karl_error_set(call, KARL_INVALID_DOCUMENT, NULL, "the dump is empty");
        call->error.place.file = karl_input_file(call, &in.stream.window.input);
        return karl_hint(call, "did the command that wrote it fail?");
    }
    return !karl_call_failed(call);
}
