#include "doc/embedded.h"

#include "doc/layout.h"

// Where the bytes of a string stand in the text around it.
typedef struct {
    karl_arena *arena;
    const karl_value *string;
    uint32_t *offsets; // by byte, and one for the end; NULL where only the whole has a place
} span_map;

// Each line of a literal scalar is the end of a line of the text.
static bool map_lines(span_map *map, karl_str text) {
    const karl_value *string = map->string;
    if (!(map->offsets = KARL_NEW(map->arena, uint32_t, (size_t)string->count + 1))) {
        return false;
    }
    karl_str written = karl_literal_lines(text, string);
    karl_str content = karl_value_str(string);
    map->offsets[string->count] = string->end;
    while (content.size > 0) {
        karl_str line = karl_line_take(&content);
        karl_str outer = karl_line_take(&written);
        if (!karl_str_ends_with(outer, line)) { // YAML has more line breaks than LF and CR
            map->offsets = NULL;
            return true;
        }
        uint32_t start = (uint32_t)(karl_str_end(outer) - line.size - text.data);
        for (uint32_t i = 0; line.data + i < content.data; i++) {
            map->offsets[line.data + i - string->text] = start + i;
        }
    }
    return true;
}

static void move_span(const span_map *map, karl_value *value) {
    value->start = map->offsets ? map->offsets[value->start] : map->string->start;
    value->end = map->offsets ? map->offsets[value->end] : map->string->end;
}

// The parts are copied, as an alias shares them with its anchor.
static bool move_spans(const span_map *map, karl_value *value) {
    move_span(map, value);
    if ((value->kind != KARL_LIST && value->kind != KARL_MAP) || value->count == 0) {
        return true;
    }
    size_t count = (size_t)value->count * (value->kind == KARL_MAP ? 2 : 1);
    karl_value *parts = karl_array_copy(map->arena, value->items, count * sizeof *parts);
    value->items = parts;
    for (size_t i = 0; parts && i < count; i++) {
        if (!move_spans(map, &parts[i])) {
            return false;
        }
    }
    return parts != NULL;
}

KARL_COLD static void place_error(karl_call *call, karl_text *outer, const karl_input *inner,
                                  const span_map *map) {
    karl_value at = {0};
    if (karl_input_holds(inner, call->error.origin)) {
        at.start = at.end = (uint32_t)((const char *)call->error.origin - inner->text.data);
    }
    move_span(map, &at);
    call->error.origin = NULL;
    call->error.place = outer ? karl_text_place(call, outer, &at) : (karl_place){0};
}

const karl_value *karl_embedded_read(karl_call *call, karl_text *outer, const karl_value *string) {
    span_map map = {&call->arena, string, NULL};
    karl_text inner = {.input.text = karl_value_str(string),
                       .locator = karl_locator_in(karl_value_str(string))};
    if (outer && karl_is_literal(outer->input.text, string) &&
        !map_lines(&map, outer->input.text)) {
        return NULL;
    }
    // What aliases add counts against the file as a whole.
    inner.weight = outer ? outer->weight : inner.weight;
    if (!karl_text_read_part(call, &inner)) {
        place_error(call, outer, &inner.input, &map);
        return NULL;
    }
    if (outer) {
        outer->weight = inner.weight;
    }
    karl_value *roots = karl_array_copy(&call->arena, &inner.roots, sizeof *roots);
    return roots && move_spans(&map, roots) ? roots : NULL;
}

const karl_path *karl_embedded_open(karl_call *call, karl_text *outer, const karl_path *step) {
    const karl_value *roots = karl_embedded_read(call, outer, step->value);
    karl_path opened = *step;
    opened.value = roots && roots->count > 0 ? roots->items : &KARL_ABSENT;
    return roots ? karl_path_keep(&call->arena, opened) : NULL;
}

const karl_path *karl_embedded_step(const karl_path *base, const karl_path *path) {
    for (; path != base; path = path->parent) {
        if (path->key.data && path->value->kind == KARL_MAP &&
            karl_value_get(path->parent->value, path->key)->kind == KARL_STRING) {
            return path;
        }
    }
    return NULL;
}

const karl_path *karl_path_retrace(karl_call *call, karl_text *outer, const karl_path *base,
                                   const karl_path *path, const karl_path *new_base) {
    if (path == base) {
        return new_base;
    }
    const karl_path *parent = karl_path_retrace(call, outer, base, path->parent, new_base);
    const karl_path *step = path->key.data ? karl_path_to_key(&call->arena, parent, path->key)
                                           : karl_path_to_item(&call->arena, parent, path->index);
    bool is_opened = step && step->value->kind == KARL_STRING && path->value->kind == KARL_MAP;
    return is_opened ? karl_embedded_open(call, outer, step) : step;
}
