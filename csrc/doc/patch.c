#include "doc/patch.h"

#include "base/limits.h"

typedef struct {
    karl_name op;
    const karl_path *path; // its value is the new one
    bool is_append;
} operation;

typedef KARL_ARRAY(operation) operations;

static bool add_operations(karl_arena *arena, const karl_draft *draft, const karl_path *path,
                           operations *out) {
    bool is_list = draft->value.kind == KARL_LIST;
    uint32_t old_left = draft->old->count;
    uint32_t index = 0;
    for (uint32_t i = 0; i < draft->parts.count; i++) {
        const karl_draft *part = draft->parts.items[i];
        karl_path step = {path, &part->value, .index = index};
        step.key = is_list ? step.key : karl_value_str_or_empty(&part->key);
        index += part->state != KARL_DRAFT_REMOVED;
        old_left -= part->old != NULL;
        if (part->state == KARL_DRAFT_KEPT) {
            continue;
        }
        // "add" also replaces a field, and works where the API server has dropped an empty one.
        operation change = {part->state == KARL_DRAFT_REMOVED ? KARL_NAME_REMOVE
                            : is_list && part->old            ? KARL_NAME_REPLACE
                                                              : KARL_NAME_ADD,
                            karl_path_keep(arena, step), is_list && !part->old && old_left == 0};
        if (!change.path ||
            !(part->state == KARL_DRAFT_OPENED ? add_operations(arena, part, change.path, out)
                                               : KARL_APPEND(arena, out, change))) {
            return false;
        }
    }
    return true;
}

static void emit_steps(karl_sink *sink, const karl_path *path, size_t steps_after) {
    if (!path->parent) {
        karl_sink_open_list(sink, KARL_NAME_PATH, steps_after);
        return;
    }
    emit_steps(sink, path->parent, steps_after + 1);
    if (path->key.data) {
        karl_sink_string(sink, KARL_NO_NAME, path->key);
    } else {
        karl_sink_integer(sink, KARL_NO_NAME, path->index);
    }
}

bool karl_emit_json_patch(karl_call *call, const karl_draft *draft, bool splits_paths,
                          karl_sink *sink) {
    const karl_path root = {.value = &draft->value};
    operations changes = {0};
    operation whole = {KARL_NAME_REPLACE, &root, false};
    if ((draft->state == KARL_DRAFT_OPENED &&
         !add_operations(&call->arena, draft, &root, &changes)) ||
        (draft->state == KARL_DRAFT_SET && !KARL_APPEND(&call->arena, &changes, whole))) {
        return false;
    }
    karl_buffer pointer = karl_buffer_in(&call->arena);
    karl_sink_open_list(sink, KARL_NO_NAME, changes.count);
    KARL_EACH (const operation, change, changes) {
        karl_sink_open_map(sink, KARL_NO_NAME, 3);
        karl_sink_name(sink, KARL_NAME_OP, change->op);
        if (splits_paths) {
            emit_steps(sink, change->path, 0);
            karl_sink_close(sink);
        } else {
            pointer.size = 0;
            karl_path_add_pointer(&pointer, &root,
                                  change->is_append ? change->path->parent : change->path);
            karl_buffer_add_text(&pointer, change->is_append ? "/-" : "");
            karl_sink_string(sink, KARL_NAME_PATH, karl_buffer_str(&pointer));
        }
        if (change->op != KARL_NAME_REMOVE &&
            !karl_sink_value(call, sink, KARL_NAME_VALUE, change->path->value)) {
            return false;
        }
        karl_sink_close(sink);
    }
    karl_sink_close(sink);
    return true;
}

// A map is merged into the old one, so each old key that it lacks needs a null.
static bool emit_replacement(karl_call *call, const karl_value *old, const karl_value *value,
                             karl_sink *sink) {
    if (old->kind != KARL_MAP || value->kind != KARL_MAP) {
        return karl_sink_value(call, sink, KARL_NO_NAME, value);
    }
    karl_intern kept = {0};
    karl_sink_open_map(sink, KARL_NO_NAME, value->count);
    for (uint32_t i = 0; i < value->count; i++) {
        const karl_member *member = &value->members[i];
        karl_str key = karl_value_str_or_empty(&member->key);
        karl_intern_add(&call->arena, &kept, key);
        karl_sink_key(sink, key);
        const karl_value *was =
            member->value.kind == KARL_MAP ? karl_value_get(old, key) : &KARL_ABSENT;
        if (!emit_replacement(call, was, &member->value, sink)) {
            return false;
        }
    }
    for (uint32_t i = 0; i < old->count; i++) {
        karl_str key = karl_value_str_or_empty(&old->members[i].key);
        if (karl_intern_find(&kept, key) == KARL_NO_ID) {
            karl_sink_key(sink, key);
            karl_sink_null(sink, KARL_NO_NAME);
        }
    }
    karl_sink_close(sink);
    return true;
}

static bool emit_changes(karl_call *call, const karl_draft *draft, karl_sink *sink) {
    if (draft->state == KARL_DRAFT_REMOVED) {
        karl_sink_null(sink, KARL_NO_NAME);
        return true;
    }
    if (draft->state == KARL_DRAFT_SET || draft->value.kind == KARL_LIST) {
        return emit_replacement(call, draft->old ? draft->old : &KARL_ABSENT, &draft->value, sink);
    }
    karl_sink_open_map(sink, KARL_NO_NAME, 1);
    for (uint32_t i = 0; i < draft->parts.count; i++) {
        const karl_draft *part = draft->parts.items[i];
        if (part->state != KARL_DRAFT_KEPT) {
            karl_sink_key(sink, karl_value_str_or_empty(&part->key));
            if (!emit_changes(call, part, sink)) {
                return false;
            }
        }
    }
    karl_sink_close(sink);
    return true;
}

static bool fits_in_levels(const karl_value *value, int levels) {
    if (value->kind != KARL_LIST && !karl_value_is_map(value)) {
        return true;
    }
    bool fits = levels > 0;
    for (uint32_t i = 0; fits && i < value->count; i++) {
        fits = fits_in_levels(
            value->kind == KARL_LIST ? &value->items[i] : &value->members[i].value, levels - 1);
    }
    return fits;
}

bool karl_emit_merge_patch(karl_call *call, const karl_draft *draft, karl_sink *sink) {
    // It repeats the way to each change, so new fields may lie deeper than a sink has room for.
    if (!fits_in_levels(&draft->value, KARL_MAX_DEPTH)) {
        karl_fail_depth(call, NULL);
        return karl_hint(call, "ask for a JSON Patch instead");
    }
    return emit_changes(call, draft, sink);
}
