#include "kube/patches.h"

#include "doc/embedded.h"
#include "doc/tree.h"
#include "kube/kinds.h"
#include "kube/kustomize.h"

typedef KARL_ARRAY(karl_member) members;

static karl_value map_of(const karl_value *like, members parts) {
    return (karl_value){KARL_MAP, .count = parts.count, .members = parts.items,
                        .start = like->start, .end = like->end};
}

static void add_unless_given(karl_arena *arena, const karl_value *map, members *parts,
                             karl_name key, karl_value value) {
    karl_member member = {karl_value_of_str(KARL_NAME_TEXTS[key]), value};
    if (karl_value_get(map, KARL_NAME_TEXTS[key])->kind == KARL_NULL) {
        (void)KARL_APPEND(arena, parts, member);
    }
}

// A spread constraint merges into the base's, which has the rest.
static void complete_spread(karl_arena *arena, const karl_value *spread, members *parts) {
    add_unless_given(arena, spread, parts, KARL_NAME_MAX_SKEW,
                     (karl_value){KARL_INTEGER, .integer = 1});
    add_unless_given(arena, spread, parts, KARL_NAME_WHEN_UNSATISFIABLE,
                     karl_value_of_str(KARL_NAME_TEXTS[KARL_NAME_DO_NOT_SCHEDULE]));
    add_unless_given(arena, spread, parts, KARL_NAME_LABEL_SELECTOR,
                     (karl_value){.kind = KARL_MAP});
}

static bool is_deleted(const karl_value *value) {
    return value->kind == KARL_NULL ||
           karl_value_is_text(KARL_GET(value, "$patch"), KARL_STR("delete"));
}

// `key` is that of the value, or of the list that it is an item of.
static karl_value what_is_set(karl_arena *arena, karl_str key, const karl_value *value) {
    karl_values items = {0};
    members parts = {0};
    for (uint32_t i = 0; value->kind == KARL_LIST && i < value->count; i++) {
        const karl_value *item = &value->items[i];
        if (!is_deleted(item) && !(item->count == 1 && KARL_GET(item, "$patch") != &KARL_ABSENT)) {
            karl_value set = what_is_set(arena, key, item);
            (void)KARL_APPEND(arena, &items, set);
        }
    }
    for (uint32_t i = 0; value->kind == KARL_MAP && i < value->count; i++) {
        karl_member member = value->members[i];
        karl_str name = karl_value_str_or_empty(&member.key);
        // An empty nodeSelector may have lost its labels to a slip in their indentation.
        bool is_kept = member.value.kind == KARL_NULL
                           ? karl_str_equal(name, KARL_NAME_TEXTS[KARL_NAME_NODE_SELECTOR])
                           : !is_deleted(&member.value);
        if (is_kept && !karl_is_patch_directive(name)) {
            member.value = what_is_set(arena, name, &member.value);
            (void)KARL_APPEND(arena, &parts, member);
        }
    }
    if (value->kind == KARL_MAP) {
        if (karl_str_equal(key, KARL_NAME_TEXTS[KARL_NAME_SPREAD_CONSTRAINTS]) &&
            karl_value_find(value, KARL_STR("topologyKey"))) {
            complete_spread(arena, value, &parts);
        }
        return map_of(value, parts);
    }
    karl_value set = *value;
    if (value->kind == KARL_LIST) {
        set.items = items.items;
        set.count = items.count;
    }
    return set;
}

// `value` under the steps of a JSON Pointer, as a merge patch would have it. A step into a list
// must be the last, or the rest of that item is unknown; then this gives a null.
static karl_value nest(karl_arena *arena, karl_str pointer, const karl_value *value, int depth) {
    enum { DEEPEST = 16 };
    if (pointer.size == 0) {
        return *value;
    }
    karl_str step = karl_path_take_segment(arena, &pointer);
    long long index = 0;
    karl_value nested = {KARL_LIST, .count = 1, .items = value, .start = value->start,
                         .end = value->end};
    if (karl_str_equal(step, KARL_STR("-")) || karl_str_to_integer(step, &index) ||
        depth == DEEPEST) {
        return pointer.size == 0 ? nested : KARL_ABSENT;
    }
    karl_member member = {karl_value_of_str(step), nest(arena, pointer, value, depth + 1)};
    member.key.start = value->start;
    member.key.end = value->end;
    nested.kind = KARL_MAP;
    nested.members = karl_array_copy(arena, &member, sizeof member);
    return nested.members && member.value.kind != KARL_NULL ? nested : KARL_ABSENT;
}

static bool open_patch(karl_arena *arena, karl_object *object) {
    karl_path root = *object->path;
    karl_value *set = karl_array_copy(arena, root.value, sizeof *set);
    if (!set) {
        return false;
    }
    if (karl_is_patch_operation(set)) {
        // The kind of its target is unknown, so it is searched and read as values are.
        karl_str pointer = karl_value_str(KARL_GET(set, "path"));
        bool is_test = karl_value_is_text(KARL_GET(set, "op"), KARL_STR("test"));
        *set = nest(arena, pointer, is_test ? &KARL_ABSENT : KARL_GET(set, "value"), 0);
        object->is_values = true;
    } else {
        *set = what_is_set(arena, KARL_STR(""), set);
    }
    root.value = set;
    return (object->path = karl_path_keep(arena, root)) != NULL;
}

static bool find_inline_patches(karl_arena *arena, const karl_object *object, karl_paths *found) {
    static const struct {
        karl_str kind;
        const char *place;
    } PLACES[] = {
        {KARL_STR_INIT("Kustomization"), "spec/patches/*/patch"}, // Flux's
        {KARL_STR_INIT("HelmRelease"), "spec/postRenderers/*/kustomize/patches/*/patch"},
        {KARL_STR_INIT("Application"), "spec/source/kustomize/patches/*/patch"},
    };
    for (size_t i = 0; i < KARL_COUNT(PLACES); i++) {
        if (karl_str_equal(object->kind, PLACES[i].kind)) {
            karl_path_match(arena, object->path, karl_str_of(PLACES[i].place), found);
        }
    }
    if (karl_is_kustomization(object)) {
        karl_path_match(arena, object->path, KARL_STR("patches/*/patch"), found);
        karl_path_match(arena, object->path, KARL_STR("patchesJson6902/*/patch"), found);
        karl_path_match(arena, object->path, KARL_STR("patchesStrategicMerge/*"), found);
    }
    return !arena->exhausted;
}

// A string that holds no objects is a file's name, or a fault that Kustomize reports.
static bool add_inline_patch(karl_call *call, karl_text *text, const karl_value *string,
                             karl_source *source) {
    karl_object context = {
        .text = text, .group = KARL_STR(""), .kind = KARL_STR(""), .is_patch = true};
    karl_path root = {.value = karl_embedded_read(call, text, string)};
    karl_error error;
    return (root.value &&
            karl_source_add(call, &context, karl_path_keep(&call->arena, root), source)) ||
           karl_call_recover(call, &error);
}

bool karl_open_patches(karl_call *call, karl_source *source) {
    for (uint32_t i = 0; i < source->objects.count; i++) {
        karl_object *object = &source->objects.items[i];
        karl_text *text = object->text;
        karl_paths strings = {0};
        if (object->is_patch ? !open_patch(&call->arena, object)
                             : !find_inline_patches(&call->arena, object, &strings)) {
            return false;
        }
        for (uint32_t j = 0; j < strings.count; j++) {
            const karl_value *string = strings.items[j]->value;
            if (string->kind == KARL_STRING && karl_str_has(karl_value_str(string), ':') &&
                !add_inline_patch(call, text, string, source)) {
                return false;
            }
        }
    }
    return true;
}
