#include "kube/kustomize.h"

#include "kube/kinds.h"

static bool names_kustomization(karl_str file) {
    karl_str name = karl_str_take_last(&file, '/');
    return karl_str_equal(name, KARL_STR("kustomization.yaml")) ||
           karl_str_equal(name, KARL_STR("kustomization.yml")) ||
           karl_str_equal(name, KARL_STR("Kustomization"));
}

bool karl_is_kustomization(const karl_object *object) {
    return karl_str_equal(object->group, KARL_STR("kustomize.config.k8s.io")) ||
           (object->kind.size == 0 && object->text &&
            names_kustomization(object->text->input.file));
}

// Follows `path` from the folder in `out`, without "." and, where it can, without "..".
static void add_steps(karl_buffer *out, karl_str path) {
    while (path.data) {
        karl_str step = path;
        path = karl_str_cut(&step, '/');
        karl_str parent = karl_buffer_str(out);
        bool is_up = karl_str_equal(step, KARL_STR(".."));
        if (is_up && out->size > 0 &&
            !karl_str_equal(karl_str_take_last(&parent, '/'), KARL_STR(".."))) {
            out->size = parent.size;
        } else if (step.size > 0 && !karl_str_equal(step, KARL_STR("."))) {
            karl_buffer_add_byte(out, '/');
            karl_buffer_add(out, step);
        }
    }
}

static karl_str plain_path(karl_arena *arena, karl_str folder, karl_str path) {
    karl_buffer out = karl_buffer_in(arena);
    add_steps(&out, folder);
    add_steps(&out, path);
    return karl_buffer_str(&out);
}

// Each item is a path, or has one.
static void add_files(karl_arena *arena, karl_str folder, const karl_value *list,
                      karl_intern *files) {
    for (uint32_t i = 0; list->kind == KARL_LIST && i < list->count; i++) {
        const karl_value *item = &list->items[i];
        const karl_value *path = item->kind == KARL_MAP ? KARL_GET(item, "path") : item;
        if (path->kind == KARL_STRING) {
            karl_intern_add(arena, files, plain_path(arena, folder, karl_value_str(path)));
        }
    }
}

bool karl_referrers_read(karl_call *call, const karl_value *argument, karl_referrers *referrers) {
    karl_arena *arena = &call->arena;
    for (uint32_t i = 0; argument->kind == KARL_LIST && i < argument->count; i++) {
        karl_referrers_read(call, &argument->items[i], referrers);
    }
    karl_str folder = karl_value_str_or_empty(KARL_GET(argument, "$file"));
    karl_text text;
    karl_error error;
    if (!names_kustomization(folder) || !karl_value_is_input(argument)) {
        return !arena->exhausted;
    }
    if (!karl_input_read(call, argument, &text.input) || !karl_text_read(call, &text)) {
        return karl_call_recover(call, &error);
    }
    karl_str_take_last(&folder, '/');
    const karl_value *root = text.roots.count > 0 ? text.roots.items : &KARL_ABSENT;
    add_files(arena, folder, KARL_GET(root, "patches"), &referrers->patches);
    add_files(arena, folder, KARL_GET(root, "patchesStrategicMerge"), &referrers->patches);
    add_files(arena, folder, KARL_GET(root, "patchesJson6902"), &referrers->patches);
    add_files(arena, folder, KARL_GET(root, "resources"), &referrers->resources);
    if (KARL_GET(root, "commonLabels")->count > 0 || KARL_GET(root, "labels")->count > 0) {
        add_files(arena, folder, KARL_GET(root, "resources"), &referrers->labelled);
    }
    return !arena->exhausted;
}

bool karl_is_patch_directive(karl_str key) {
    return karl_str_equal(key, KARL_STR("$patch")) ||
           karl_str_equal(key, KARL_STR("$retainKeys")) ||
           karl_str_starts_with(key, KARL_STR("$setElementOrder/"));
}

bool karl_is_patch_operation(const karl_value *map) {
    return KARL_GET(map, "op")->kind == KARL_STRING && KARL_GET(map, "path")->kind == KARL_STRING;
}

static bool holds_directive(const karl_value *value) {
    for (uint32_t i = 0; value->kind == KARL_LIST && i < value->count; i++) {
        if (holds_directive(&value->items[i])) {
            return true;
        }
    }
    for (uint32_t i = 0; value->kind == KARL_MAP && i < value->count; i++) {
        const karl_member *member = &value->members[i];
        if (karl_is_patch_directive(karl_value_str_or_empty(&member->key)) ||
            holds_directive(&member->value)) {
            return true;
        }
    }
    return false;
}

// Whether a named Deployment, or one of its kin, lacks what the API server demands.
static bool is_incomplete(const karl_object *object) {
    if (!karl_str_equal(object->group, KARL_STR("apps")) || object->name.size == 0) {
        return false;
    }
    const karl_value *spec = KARL_GET(object->path->value, "spec");
    const karl_value *containers =
        KARL_GET(KARL_GET(KARL_GET(spec, "template"), "spec"), "containers");
    for (uint32_t i = 0; containers->kind == KARL_LIST && i < containers->count; i++) {
        if (KARL_GET(&containers->items[i], "image") == &KARL_ABSENT) {
            return true;
        }
    }
    return containers == &KARL_ABSENT || KARL_GET(spec, "selector") == &KARL_ABSENT;
}

// What is known of all the objects in a text.
typedef struct {
    const karl_text *text;
    bool is_patch, is_resource, is_labelled;
    bool may_hold_directive;
} file_facts;

static file_facts facts_of(karl_arena *arena, const karl_referrers *referrers,
                           const karl_text *text) {
    file_facts facts = {text, .may_hold_directive = karl_str_has(text->input.text, '$')};
    if (text->input.file.size > 0) {
        karl_str path = plain_path(arena, KARL_STR(""), text->input.file);
        facts.is_patch = karl_intern_find(&referrers->patches, path) != KARL_NO_ID;
        facts.is_resource = karl_intern_find(&referrers->resources, path) != KARL_NO_ID;
        facts.is_labelled = karl_intern_find(&referrers->labelled, path) != KARL_NO_ID;
    }
    return facts;
}

bool karl_mark_patches(karl_call *call, const karl_referrers *referrers, karl_source *source) {
    const file_facts HOST_VALUE = {.may_hold_directive = true};
    file_facts file = HOST_VALUE;
    KARL_EACH (karl_object, object, source->objects) {
        if (object->text != file.text) {
            file = object->text ? facts_of(&call->arena, referrers, object->text) : HOST_VALUE;
        }
        const karl_value *value = object->path->value;
        bool lacks_fields = is_incomplete(object);
        bool has_signs =
            lacks_fields || (object->kind.size == 0 && karl_is_patch_operation(value)) ||
            (file.may_hold_directive && !karl_is_kustomization(object) && holds_directive(value));
        object->is_patch = file.is_patch || (!file.is_resource && has_signs);
        // What an incomplete resource lacks comes from an overlay.
        object->gets_labels = file.is_labelled || lacks_fields;
    }
    return !call->arena.exhausted;
}
