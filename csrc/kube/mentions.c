#include "kube/mentions.h"

#include "doc/embedded.h"
#include "kube/kustomize.h"

typedef struct {
    karl_call *call;
    const karl_object *object;
    const karl_intern *read;
    karl_buffer pointer;
    karl_paths *found;
    bool is_in_string;
} search;

bool karl_text_mentions_placement(karl_str text) {
    // Without their first letters, which may be capitals.
    static const karl_str WORDS[] = {
        KARL_STR_INIT("ffinity"),      KARL_STR_INIT("olerations"),    KARL_STR_INIT("odeSelector"),
        KARL_STR_INIT("ode-selector"), KARL_STR_INIT("opologySpread"), KARL_STR_INIT("odeName:"),
        KARL_STR_INIT("/nodeName"),    KARL_STR_INIT("karl/rules"),
    };
    for (size_t i = 0; i < KARL_COUNT(WORDS); i++) {
        if (karl_str_contains(text, WORDS[i])) {
            return true;
        }
    }
    return false;
}

// Labels hold any words, and the others are what a server or the webhook has noted.
static bool is_passed_over(const search *in, const karl_path *path) {
    static const char *const KEYS[] = {
        "labels",
        "matchLabels",
        "managedFields",
        "kubectl.kubernetes.io/last-applied-configuration",
        NULL,
    };
    return karl_str_is_listed(path->key, KEYS) ||
           karl_str_starts_with(path->key, KARL_STR("karl/")) ||
           (path->parent == in->object->path && karl_str_equal(path->key, KARL_STR("status")));
}

// A Service's and an Ingress's affinity is about requests.
static bool is_about_sessions(karl_str key) {
    return karl_str_starts_with(key, KARL_STR("sessionAffinity")) ||
           karl_str_contains(key, KARL_STR("ingress.kubernetes.io/"));
}

// Whether a list has an item other than a patch that is written out, and so can be judged itself.
static bool refers_to_files(const karl_value *list) {
    for (uint32_t i = 0; list->kind == KARL_LIST && i < list->count; i++) {
        if (!karl_value_find(&list->items[i], KARL_STR("patch"))) {
            return true;
        }
    }
    return false;
}

// What a kustomization takes in through these may change any workload's placement.
static bool brings_patches(const search *in, const karl_path *path) {
    static const char *const KEYS[] = {
        "patches", "patchesStrategicMerge", "patchesJson6902", "components", "transformers", NULL,
    };
    return path->parent == in->object->path && karl_str_is_listed(path->key, KEYS) &&
           karl_is_kustomization(in->object) && refers_to_files(path->value);
}

// A step of a JSON Patch, one of Helm's parameters, or a patch beside its target.
static bool sets_placement(const karl_value *map) {
    const karl_value *field = karl_value_find(map, KARL_STR("op"))      ? KARL_GET(map, "path")
                              : karl_value_find(map, KARL_STR("value")) ? KARL_GET(map, "name")
                                                                        : KARL_GET(map, "patch");
    return karl_text_mentions_placement(karl_value_str_or_empty(field));
}

static bool is_mention(const search *in, const karl_path *path) {
    return karl_str_equal(path->key, KARL_STR("nodeName")) || brings_patches(in, path) ||
           (karl_text_mentions_placement(path->key) && !is_about_sessions(path->key)) ||
           sets_placement(path->value);
}

// Charts list every setting that they have, with nothing in it.
static bool is_blank(const karl_value *value) {
    bool has_count =
        value->kind == KARL_STRING || value->kind == KARL_LIST || value->kind == KARL_MAP;
    return value->kind == KARL_EMPTY_TABLE || (has_count && value->count == 0);
}

static bool add_unless_read(search *in, const karl_path *path) {
    karl_arena *arena = &in->call->arena;
    in->pointer.size = 0;
    karl_path_add_pointer(&in->pointer, in->object->path, path);
    return is_blank(path->value) ||
           karl_intern_find(in->read, karl_buffer_str(&in->pointer)) != KARL_NO_ID ||
           KARL_APPEND(arena, in->found, karl_path_keep_steps(arena, in->object->path, path));
}

static bool search_at(search *in, const karl_path *path);

static bool search_below(search *in, const karl_path *path) {
    for (uint32_t i = 0; karl_value_has_parts(path->value) && i < path->value->count; i++) {
        karl_path step = karl_path_part(path, i);
        if (!is_passed_over(in, &step) && !search_at(in, &step)) {
            return false;
        }
    }
    return true;
}

// One mapping of YAML is searched like any other, so that the rest of it may change unremarked.
static bool search_string(search *in, const karl_path *path) {
    karl_str text = karl_value_str(path->value);
    if (!(karl_str_has(text, '\n') || karl_str_has(text, '{')) ||
        !karl_text_mentions_placement(text)) {
        return true;
    }
    const karl_value *documents = in->is_in_string || karl_str_contains(text, KARL_STR("{{"))
                                      ? NULL
                                      : karl_embedded_read(in->call, in->object->text, path->value);
    if (!documents || documents->count != 1 || documents->items->kind != KARL_MAP) {
        karl_error error;
        return karl_call_recover(in->call, &error) && add_unless_read(in, path);
    }
    karl_path opened = *path;
    opened.value = documents->items;
    in->is_in_string = true;
    bool is_searched = search_below(in, &opened);
    in->is_in_string = false;
    return is_searched;
}

static bool search_at(search *in, const karl_path *path) {
    if (is_mention(in, path)) {
        return add_unless_read(in, path);
    }
    return path->value->kind == KARL_STRING ? search_string(in, path) : search_below(in, path);
}

bool karl_find_mentions(karl_call *call, const karl_object *object, const karl_intern *read,
                        karl_paths *mentions) {
    // One describes fields, and the other's affinity is for no pod.
    static const char *const UNRELATED[] = {"CustomResourceDefinition", "PersistentVolume", NULL};
    search in = {call, object, read, karl_buffer_in(&call->arena), .found = mentions};
    return (karl_str_is_listed(object->kind, UNRELATED) ||
            (sets_placement(object->path->value) ? add_unless_read(&in, object->path)
                                                 : search_below(&in, object->path))) &&
           !call->arena.exhausted;
}
