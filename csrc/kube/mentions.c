#include "kube/mentions.h"

typedef struct {
    karl_arena *arena;
    const karl_object *object;
    const karl_intern *read;
    karl_buffer pointer;
    karl_mentions *found;
} search;

static bool is_one_of(karl_str word, const char *const *words) {
    while (*words && !karl_str_equal(word, karl_str_of(*words))) {
        words++;
    }
    return *words != NULL;
}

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
    return is_one_of(path->key, KEYS) || karl_str_starts_with(path->key, KARL_STR("karl/")) ||
           (path->parent == in->object->path && karl_str_equal(path->key, KARL_STR("status")));
}

// A Service's and an Ingress's affinity is about requests.
static bool is_about_sessions(karl_str key) {
    return karl_str_starts_with(key, KARL_STR("sessionAffinity")) ||
           karl_str_contains(key, KARL_STR("ingress.kubernetes.io/"));
}

// What a kustomization takes in through these may change any workload's placement.
static bool brings_patches(const search *in, const karl_path *path) {
    static const char *const KEYS[] = {
        "patches", "patchesStrategicMerge", "patchesJson6902", "components", "transformers", NULL,
    };
    const karl_object *object = in->object;
    return path->parent == object->path && is_one_of(path->key, KEYS) &&
           (karl_str_equal(object->group, KARL_STR("kustomize.config.k8s.io")) ||
            (object->text &&
             karl_str_contains(object->text->input.file, KARL_STR("ustomization"))));
}

// A step of a JSON Patch, or one of Helm's parameters.
static bool sets_placement(const karl_value *map) {
    const karl_value *field = karl_value_find(map, KARL_STR("op"))      ? KARL_GET(map, "path")
                              : karl_value_find(map, KARL_STR("value")) ? KARL_GET(map, "name")
                                                                        : &KARL_ABSENT;
    return karl_text_mentions_placement(karl_value_str_or_empty(field));
}

static bool is_mention(const search *in, const karl_path *path) {
    if (karl_str_equal(path->key, KARL_STR("nodeName")) || brings_patches(in, path) ||
        (karl_text_mentions_placement(path->key) && !is_about_sessions(path->key))) {
        return true;
    }
    karl_str text = karl_value_str_or_empty(path->value);
    bool may_be_document = karl_str_has(text, '\n') || karl_str_has(text, '{');
    return may_be_document ? karl_text_mentions_placement(text) : sets_placement(path->value);
}

// Charts list every setting that they have, with nothing in it.
static bool is_blank(const karl_value *value) {
    bool has_count =
        value->kind == KARL_STRING || value->kind == KARL_LIST || value->kind == KARL_MAP;
    return value->kind == KARL_EMPTY_TABLE || (has_count && value->count == 0);
}

// A lasting copy of the steps below the object, which are on the stack.
static const karl_path *keep(const search *in, const karl_path *path) {
    if (path == in->object->path) {
        return path;
    }
    karl_path step = *path;
    step.parent = keep(in, path->parent);
    return karl_path_keep(in->arena, step);
}

static bool add_unless_read(search *in, const karl_path *path) {
    in->pointer.size = 0;
    karl_path_add_pointer(&in->pointer, in->object->path, path);
    return is_blank(path->value) ||
           karl_intern_find(in->read, karl_buffer_str(&in->pointer)) != KARL_NO_ID ||
           KARL_APPEND(in->arena, in->found, keep(in, path));
}

static bool search_below(search *in, const karl_path *path) {
    const karl_value *value = path->value;
    uint32_t count = value->kind == KARL_MAP || value->kind == KARL_LIST ? value->count : 0;
    for (uint32_t i = 0; i < count; i++) {
        karl_path step = {.parent = path, .index = i};
        if (value->kind == KARL_LIST) {
            step.value = &value->items[i];
        } else {
            step.value = &value->members[i].value;
            step.key = karl_value_str_or_empty(&value->members[i].key);
        }
        if (!is_passed_over(in, &step) &&
            !(is_mention(in, &step) ? add_unless_read(in, &step) : search_below(in, &step))) {
            return false;
        }
    }
    return true;
}

bool karl_find_mentions(karl_arena *arena, const karl_object *object, const karl_intern *read,
                        karl_mentions *mentions) {
    // One describes fields, and the other's affinity is for no pod.
    static const char *const UNRELATED[] = {"CustomResourceDefinition", "PersistentVolume", NULL};
    search in = {arena, object, read, karl_buffer_in(arena), mentions};
    return (is_one_of(object->kind, UNRELATED) ||
            (sets_placement(object->path->value) ? add_unless_read(&in, object->path)
                                                 : search_below(&in, object->path))) &&
           !arena->exhausted;
}
