#include "doc/path.h"

#include "base/label.h"

const karl_path *karl_path_keep(karl_arena *arena, karl_path step) {
    karl_path *kept = arena->exhausted ? NULL : KARL_NEW(arena, karl_path, 1);
    if (kept) {
        *kept = step;
    }
    return kept;
}

const karl_path *karl_path_to_key(karl_arena *arena, const karl_path *map, karl_str key) {
    return map ? karl_path_keep(arena, (karl_path){map, karl_value_get(map->value, key), key, 0})
               : NULL;
}

const karl_path *karl_path_to_item(karl_arena *arena, const karl_path *list, uint32_t index) {
    return list ? karl_path_keep(arena,
                                 (karl_path){list, &list->value->items[index], .index = index})
                : NULL;
}

const karl_path *karl_path_keep_steps(karl_arena *arena, const karl_path *base,
                                      const karl_path *path) {
    if (path == base) {
        return base;
    }
    karl_path step = *path;
    step.parent = karl_path_keep_steps(arena, base, path->parent);
    return karl_path_keep(arena, step);
}

bool karl_path_match(karl_arena *arena, const karl_path *base, karl_str pattern,
                     karl_paths *found) {
    if (!base || base->value->kind == KARL_NULL) {
        return base != NULL;
    }
    if (!pattern.data) {
        return KARL_APPEND(arena, found, base);
    }
    karl_str rest = karl_str_cut(&pattern, '/');
    if (!karl_str_equal(pattern, KARL_STR("*"))) {
        return karl_path_match(arena, karl_path_to_key(arena, base, pattern), rest, found);
    }
    for (uint32_t i = 0; base->value->kind == KARL_LIST && i < base->value->count; i++) {
        if (!karl_path_match(arena, karl_path_to_item(arena, base, i), rest, found)) {
            return false;
        }
    }
    return true;
}

karl_str karl_path_take_segment(karl_arena *arena, karl_str *rest) {
    karl_buffer segment = karl_buffer_in(arena);
    size_t at = 1;
    for (; at < rest->size && rest->data[at] != '/'; at++) {
        char byte = rest->data[at];
        if (byte == '~' && at + 1 < rest->size &&
            (rest->data[at + 1] == '0' || rest->data[at + 1] == '1')) {
            byte = rest->data[++at] == '1' ? '/' : '~';
        }
        karl_buffer_add_byte(&segment, byte);
    }
    *rest = karl_str_between(rest->data + at, karl_str_end(*rest));
    return karl_buffer_str(&segment);
}

bool karl_path_follow(karl_call *call, const karl_path *base, karl_str pointer,
                      const karl_path **found) {
    const karl_path *path = base;
    while (path && pointer.size > 0) {
        karl_str segment = karl_path_take_segment(&call->arena, &pointer);
        long long index = 0;
        if (karl_value_find(path->value, segment)) {
            path = karl_path_to_key(&call->arena, path, segment);
        } else if (path->value->kind == KARL_LIST && karl_str_to_integer(segment, &index) &&
                   index >= 0 && index < path->value->count) {
            path = karl_path_to_item(&call->arena, path, (uint32_t)index);
        } else {
            path = NULL;
        }
    }
    *found = path;
    return !call->arena.exhausted;
}

void karl_path_add_pointer(karl_buffer *out, const karl_path *base, const karl_path *path) {
    if (path == base) {
        return;
    }
    karl_path_add_pointer(out, base, path->parent);
    karl_buffer_add_byte(out, '/');
    if (!path->key.data) {
        karl_buffer_add_integer(out, path->index);
        return;
    }
    if (!karl_str_has(path->key, '~') && !karl_str_has(path->key, '/')) {
        karl_buffer_add(out, path->key);
        return;
    }
    for (size_t i = 0; i < path->key.size; i++) {
        char byte = path->key.data[i];
        if (byte == '~' || byte == '/') {
            karl_buffer_add_text(out, byte == '~' ? "~0" : "~1");
        } else {
            karl_buffer_add_byte(out, byte);
        }
    }
}

static bool is_field_name(karl_str key) {
    for (size_t i = 0; i < key.size; i++) {
        if (!(KARL_BYTE_CLASS[(unsigned char)key.data[i]] & ~(KARL_BYTE_DOT | KARL_BYTE_SLASH))) {
            return false;
        }
    }
    return key.size > 0;
}

static void add_fields(karl_buffer *out, const karl_path *base, const karl_path *path) {
    if (path == base) {
        return;
    }
    add_fields(out, base, path->parent);
    if (!path->key.data) {
        karl_buffer_add_byte(out, '[');
        karl_buffer_add_integer(out, path->index);
        karl_buffer_add_byte(out, ']');
    } else if (is_field_name(path->key)) {
        karl_buffer_add_text(out, path->parent == base ? "" : ".");
        karl_buffer_add(out, path->key);
    } else {
        karl_buffer_add_byte(out, '[');
        karl_buffer_add(out, path->key);
        karl_buffer_add_byte(out, ']');
    }
}

static bool may_lead_to(const karl_value *value, karl_origin origin) {
    return value == origin || value->kind == KARL_LIST || value->kind == KARL_MAP;
}

bool karl_path_add_fields_of(karl_buffer *out, const karl_path *base, const karl_path *within,
                             karl_origin origin) {
    const karl_value *value = within->value;
    if (value == origin) {
        add_fields(out, base, within);
        return true;
    }
    for (uint32_t i = 0; value->kind == KARL_LIST && i < value->count; i++) {
        karl_path item = {within, &value->items[i], .index = i};
        if (may_lead_to(item.value, origin) && karl_path_add_fields_of(out, base, &item, origin)) {
            return true;
        }
    }
    for (uint32_t i = 0; value->kind == KARL_MAP && i < value->count; i++) {
        const karl_member *member = &value->members[i];
        karl_path entry = {within, &member->value, karl_value_str_or_empty(&member->key), 0};
        if (&member->key == origin) {
            add_fields(out, base, member->key.kind == KARL_STRING ? &entry : within);
            return true;
        }
        if (may_lead_to(entry.value, origin) &&
            karl_path_add_fields_of(out, base, &entry, origin)) {
            return true;
        }
    }
    return false;
}
