#include "kube/source.h"

#include "kube/snake_case.h"
#include "kube/values.h"
#include "lang/program.h"

const char *karl_object_title(karl_call *call, const karl_object *object) {
    karl_buffer title = karl_buffer_in(&call->arena);
    karl_buffer_add(&title, object->kind);
    karl_buffer_add_text(&title, object->kind.size > 0 && object->name.size > 0 ? "/" : "");
    karl_buffer_add(&title, object->name);
    return title.size > 0 ? karl_printable(call, karl_buffer_str(&title)) : NULL;
}

void karl_object_locate(karl_call *call, const karl_object *object, const karl_path *near,
                        karl_error *error) {
    if (call->arena.exhausted || !error->origin || error->origin == &KARL_ABSENT) {
        return;
    }
    karl_buffer fields = karl_buffer_in(&call->arena);
    if (!karl_path_add_fields_of(&fields, object->path, near, error->origin) &&
        !karl_path_add_fields_of(&fields, object->path, object->path, error->origin)) {
        return;
    }
    const karl_value *value = error->origin;
    // A value that an edit made stands nowhere in the text.
    if (object->text && value->end > 0) {
        error->place = karl_text_place(call, object->text, value);
    } else if (object->text) {
        error->place.file = karl_input_file(call, &object->text->input);
    }
    error->place.object = karl_object_title(call, object);
    error->place.path = karl_printable(call, karl_buffer_str(&fields));
}

static void read_identity(karl_object *object) {
    const karl_value *value = object->path->value;
    const karl_value *version = KARL_GET(value, "apiVersion");
    if (version->kind == KARL_STRING) {
        const char *slash = memchr(version->text, '/', version->count);
        object->group = karl_str_between(version->text, slash ? slash : version->text);
        object->has_group = true;
    }
    const karl_value *kind = KARL_GET(value, "kind");
    object->kind = kind->kind == KARL_STRING ? karl_value_str(kind) : object->kind;
    const karl_value *metadata = KARL_GET(value, "metadata");
    object->name = karl_value_str_or_empty(KARL_GET(metadata, "name"));
    object->namespace_name = karl_value_str_or_empty(KARL_GET(metadata, "namespace"));
}

static bool convert_snake_case(karl_arena *arena, karl_object *object) {
    karl_value *converted = KARL_NEW(arena, karl_value, 1);
    if (!converted) {
        return false;
    }
    karl_path step = *object->path;
    *converted = *step.value;
    step.value = converted;
    object->was_snake_case = true;
    object->kind = object->kind.size > 0 ? object->kind : karl_kind_of_snake_case(converted);
    return karl_from_snake_case(arena, converted) && (object->path = karl_path_keep(arena, step));
}

// Two objects without "---" between them read as one, with every key twice.
static bool check_one_object(karl_call *call, const karl_object *object) {
    const karl_value *map = object->path->value;
    bool has_kind = false;
    for (uint32_t i = 0; object->text && i < map->count; i++) {
        const karl_value *key = &map->members[i].key;
        bool is_kind = karl_value_is_text(key, KARL_STR("kind"));
        if (is_kind && has_kind) {
            return karl_fail_joined_documents(call, object->text, key);
        }
        has_kind = has_kind || is_kind;
    }
    return true;
}

bool karl_fail_cut_short(karl_call *call, karl_text *text) {
    karl_error_set(call, KARL_INVALID_DOCUMENT, NULL,
                   "the list is cut short: it lacks the \"kind: List\" that kubectl writes last");
    karl_value end = {.start = (uint32_t)text->input.text.size};
    end.end = end.start;
    call->error.place = karl_text_place(call, text, &end);
    return karl_hint(call, "save it again; if it is whole, add that line");
}

// JSON that is cut short has a bracket open, but YAML may end after any line.
static bool is_cut_short(const karl_object *object) {
    const karl_value *map = object->path->value;
    return object->text && !(map->style & KARL_FLOW) && KARL_GET(map, "kind") == &KARL_ABSENT &&
           KARL_GET(map, "apiVersion") != &KARL_ABSENT &&
           karl_value_is_text(&map->members[map->count - 1].key, KARL_STR("items"));
}

static bool add_map(karl_call *call, const karl_object *context, const karl_path *path,
                    karl_source *source) {
    karl_object object = *context;
    object.path = path;
    if (karl_is_snake_case(path->value) && !convert_snake_case(&call->arena, &object)) {
        return false;
    }
    read_identity(&object);
    if (!check_one_object(call, &object)) {
        return false;
    }
    if (!object.has_group && karl_is_values_document(&object)) {
        object.is_values = true;
        object.kind = KARL_STR("");
    }
    if (is_cut_short(&object)) {
        return karl_fail_cut_short(call, object.text);
    }
    bool is_typed = karl_str_ends_with(object.kind, KARL_STR("List"));
    if (!karl_value_is_list(KARL_GET(object.path->value, "items")) ||
        !(is_typed || object.kind.size == 0)) {
        return KARL_APPEND(&call->arena, &source->objects, object);
    }
    if (!KARL_APPEND(&call->arena, &source->lists, object.path->value)) {
        return false;
    }
    object.kind.size -= is_typed ? strlen("List") : 0;
    object.has_group = object.has_group && object.kind.size > 0;
    const karl_path *items = karl_path_to_key(&call->arena, object.path, KARL_STR("items"));
    // Here Lua's {} is a list of nothing, not one empty object.
    return items && (items->value->count == 0 || karl_source_add(call, &object, items, source));
}

KARL_COLD static bool fail_not_object(karl_call *call, karl_text *text, const karl_value *value) {
    if (!text) {
        return karl_fail_type(call, KARL_INVALID_ARGUMENT, value, "a manifest", "a mapping");
    }
    // Callers pass over files that are no manifests, so one that may hold objects too is not such.
    bool may_hold_objects = karl_str_contains(text->input.text, KARL_STR("kind"));
    karl_error_set_type(call, may_hold_objects ? KARL_INVALID_DOCUMENT : KARL_NOT_A_MANIFEST, value,
                        "a manifest", "a mapping");
    karl_text_fail_at(call, text, text->input.text.data + value->start);
    karl_str word = karl_value_str_or_empty(value);
    bool is_file_name = karl_str_ends_with(word, KARL_STR(".yaml")) ||
                        karl_str_ends_with(word, KARL_STR(".yml")) ||
                        karl_str_ends_with(word, KARL_STR(".json"));
    return is_file_name &&
           karl_hint(
               call,
               "a string is the manifest's text; read the file, or in Python pass a path object");
}

bool karl_source_add(karl_call *call, const karl_object *context, const karl_path *path,
                     karl_source *source) {
    if (!path) {
        return false;
    }
    const karl_value *value = path->value;
    if (karl_value_is_map(value)) {
        return add_map(call, context, path, source);
    }
    if (value->kind != KARL_LIST) {
        // An empty document is a null, in a text or in the list that a YAML library made of one.
        return (value->kind == KARL_NULL && path->parent) ||
               fail_not_object(call, context->text, value);
    }
    for (uint32_t i = 0; i < value->count; i++) {
        if (!karl_source_add(call, context, karl_path_to_item(&call->arena, path, i), source)) {
            return false;
        }
    }
    return true;
}

static bool add_root(karl_call *call, karl_text *text, const karl_value *root,
                     karl_source *source) {
    karl_object context = {.text = text, .group = KARL_STR(""), .kind = KARL_STR("")};
    return karl_source_add(call, &context, karl_path_keep(&call->arena, (karl_path){.value = root}),
                           source);
}

static bool holds_input(const karl_value *value) {
    for (uint32_t i = 0; value->kind == KARL_LIST && i < value->count; i++) {
        if (holds_input(&value->items[i])) {
            return true;
        }
    }
    return karl_value_is_input(value);
}

KARL_COLD static bool hint_at_rules(karl_call *call, karl_str text) {
    karl_error_code code = call->error.code;
    return (code == KARL_INVALID_DOCUMENT || code == KARL_NOT_A_MANIFEST) &&
           karl_str_has(text, '(') && karl_opens_like_rules(text) &&
           karl_hint(call, "these look like rules, but a manifest belongs here");
}

bool karl_source_read(karl_call *call, const karl_value *argument, karl_source *source) {
    if (karl_value_is_input(argument)) {
        karl_text *text = KARL_NEW(&call->arena, karl_text, 1);
        return text && karl_input_read(call, argument, &text->input) &&
               ((karl_text_read(call, text) && KARL_APPEND(&call->arena, &source->texts, text) &&
                 add_root(call, text, &text->roots, source)) ||
                hint_at_rules(call, text->input.text));
    }
    if (!holds_input(argument)) {
        return add_root(call, NULL, argument, source);
    }
    for (uint32_t i = 0; i < argument->count; i++) {
        if (!karl_source_read(call, &argument->items[i], source)) {
            return false;
        }
    }
    return true;
}
