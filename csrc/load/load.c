#include "load/load.h"

#include "doc/stream.h"
#include "load/table.h"

static bool load_objects(karl_loader *loader, const karl_source *source) {
    karl_call *call = loader->call;
    KARL_EACH (const karl_object, object, source->objects) {
        karl_arena_mark mark = karl_arena_mark_here(&call->arena);
        if (!karl_load_object(loader, object) || !karl_progress_step(&loader->progress)) {
            if (call->error.code != KARL_NO_ERROR) {
                karl_object_locate(call, object, object->path, &call->error);
            }
            return false;
        }
        if (karl_cluster_exhausted(loader->cluster) || call->arena.exhausted) {
            return false;
        }
        karl_arena_rewind(&call->arena, mark);
    }
    return true;
}

static bool load_value(karl_loader *loader, const karl_object *context, const karl_value *value) {
    karl_source source = {0};
    karl_path root = {.value = value};
    return karl_source_add(loader->call, context, &root, &source) && load_objects(loader, &source);
}

// The items of a PodList don't say that they are Pods.
static karl_object context_of_list(karl_loader *loader, karl_text *window, const karl_value *head) {
    karl_object context = {.text = window, .group = KARL_STR(""), .kind = KARL_STR("")};
    karl_str kind = karl_value_str_or_empty(KARL_GET(head, "kind"));
    if (kind.size > strlen("List")) {
        context.kind =
            karl_arena_copy(loader->lasting, (karl_str){kind.data, kind.size - strlen("List")});
    }
    return context;
}

static bool load_items(karl_loader *loader, karl_stream *stream, const karl_value *head) {
    karl_arena *scratch = &loader->call->arena;
    karl_object context = context_of_list(loader, &stream->window, head);
    for (bool is_over = false; !is_over;) {
        karl_arena_mark mark = karl_arena_mark_here(scratch);
        karl_value item;
        if (!karl_stream_next_item(stream, &item, &is_over) ||
            (item.kind != KARL_NULL && !load_value(loader, &context, &item))) {
            return false;
        }
        karl_arena_rewind(scratch, mark);
    }
    return true;
}

// YAML, tables, and JSON that is no list of objects are read whole.
static bool load_rest(karl_loader *loader, karl_stream *stream) {
    karl_text text;
    if (!karl_stream_rest(stream, &text.input)) {
        return false;
    }
    karl_object context = {.text = &text, .group = KARL_STR(""), .kind = KARL_STR("")};
    if (karl_is_table(text.input.text)
            ? karl_load_table(loader, &text.input)
            : karl_text_read(loader->call, &text) && load_value(loader, &context, &text.roots)) {
        return true;
    }
    karl_stream_place_rest(stream, &loader->call->error.place);
    return false;
}

static bool load_stream(karl_loader *loader, const karl_value *value) {
    karl_stream stream;
    karl_arena *window = karl_arena_child(&loader->call->arena);
    if (!window || !karl_stream_open(&loader->progress, window, value, &stream)) {
        return false;
    }
    for (;;) {
        karl_value head;
        if (!karl_stream_enter_list(&stream, &head)) {
            return false;
        }
        if (head.kind == KARL_NULL) {
            return load_rest(loader, &stream);
        }
        if (!load_items(loader, &stream, &head)) {
            return false;
        }
    }
}

static bool load_source(karl_loader *loader, const karl_value *source, bool is_top) {
    if (source->kind == KARL_LIST) {
        for (uint32_t i = 0; i < source->count; i++) {
            // An empty document is a null in the list that a YAML library made.
            bool is_empty = source->items[i].kind == KARL_NULL && !is_top;
            if (!is_empty && !load_source(loader, &source->items[i], false)) {
                return false;
            }
        }
        return true;
    }
    karl_arena_mark mark = karl_arena_mark_here(&loader->call->arena);
    karl_object context = {.group = KARL_STR(""), .kind = KARL_STR("")};
    if (source->kind != KARL_EMPTY_TABLE &&
        !(karl_value_is_stream(source) ? load_stream(loader, source)
                                       : load_value(loader, &context, source))) {
        return false;
    }
    karl_arena_rewind(&loader->call->arena, mark);
    return true;
}

static size_t size_of(const karl_value *source) {
    size_t size = 0;
    for (uint32_t i = 0; source->kind == KARL_LIST && i < source->count; i++) {
        size += size_of(&source->items[i]);
    }
    const karl_value *given = KARL_GET(source, "$size");
    return size + karl_value_str_or_empty(source).size +
           karl_value_str_or_empty(KARL_GET(source, "$content")).size +
           (given->kind == KARL_INTEGER && given->integer > 0 ? (size_t)given->integer : 0);
}

bool karl_cluster_load(karl_call *call, karl_cluster *cluster, const karl_value *sources,
                       const karl_value *progress) {
    karl_loader loader = {call, cluster, karl_arena_child(&call->arena),
                          .default_namespace = KARL_SYMBOL_DEFAULT};
    if (!loader.lasting || !karl_progress_begin(call, progress, "load", &loader.progress)) {
        return false;
    }
    loader.progress.total = size_of(sources);
    if (!load_source(&loader, sources, true) || loader.lasting->exhausted) {
        return false;
    }
    if (loader.used_count == 0 && loader.skipped_count > 0) {
        karl_error_set(call, KARL_NOT_FOUND, NULL,
                       "found no Node, Pod, Namespace or Service for the cluster");
        return karl_hint(call, "`kubectl get nodes,pods,namespaces -A -o json` prints them; to run "
                               "a workload, use place");
    }
    return karl_cluster_seal(cluster) && karl_progress_end(&loader.progress);
}
