// The way from a root to a value, as a chain of steps. It becomes text only when it is shown.
#ifndef KARL_DOC_PATH_H
#define KARL_DOC_PATH_H

#include "doc/value.h"

typedef struct karl_path {
    const struct karl_path *parent; // NULL at the root
    const karl_value *value;        // KARL_ABSENT if the way leads nowhere yet
    karl_str key;                   // its data is NULL for a step into a list
    uint32_t index;
} karl_path;

static inline const karl_path *karl_path_root(const karl_path *path) {
    while (path->parent) {
        path = path->parent;
    }
    return path;
}

// A lasting copy of one step. NULL when memory ran out, or had for its parent.
const karl_path *karl_path_keep(karl_arena *arena, karl_path step);
const karl_path *karl_path_to_key(karl_arena *arena, const karl_path *map, karl_str key);
const karl_path *karl_path_to_item(karl_arena *arena, const karl_path *list, uint32_t index);
// A lasting copy of the steps after `base`, which are on the stack.
const karl_path *karl_path_keep_steps(karl_arena *arena, const karl_path *base,
                                      const karl_path *path);

// The step to a list's item or a map's member, by its index.
static inline karl_path karl_path_part(const karl_path *path, uint32_t index) {
    const karl_value *value = path->value;
    if (value->kind == KARL_LIST) {
        return (karl_path){path, &value->items[index], .index = index};
    }
    const karl_member *member = &value->members[index];
    return (karl_path){path, &member->value, karl_value_str_or_empty(&member->key), index};
}

typedef KARL_ARRAY(const karl_path *) karl_paths;

// Adds what is there at keys that are joined by "/", where "*" is each item of a list.
bool karl_path_match(karl_arena *arena, const karl_path *base, karl_str pattern, karl_paths *found);

// Takes the segment after the first "/" off a JSON Pointer.
karl_str karl_path_take_segment(karl_arena *arena, karl_str *rest);
// Follows a JSON Pointer (RFC 6901). `*found` is NULL if there is nothing at its end.
bool karl_path_follow(karl_call *call, const karl_path *base, karl_str pointer,
                      const karl_path **found);

// Writes the steps after `base`, as a JSON Pointer.
void karl_path_add_pointer(karl_buffer *out, const karl_path *base, const karl_path *path);
// Looks at and below `within` for the value or key that is `origin`, and writes the steps to it
// as in spec.tolerations[0].key.
bool karl_path_add_fields_of(karl_buffer *out, const karl_path *base, const karl_path *within,
                             karl_origin origin);

#endif
