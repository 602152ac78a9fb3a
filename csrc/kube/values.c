#include "kube/values.h"

#include "doc/embedded.h"
#include "kube/chart_shapes.h"
#include "kube/decode.h"
#include "kube/strays.h"

#define ARGO_SOURCES(spec, rest) spec "/source/" rest, spec "/sources/*/" rest
#define ARGO_VALUES(spec) ARGO_SOURCES(spec, "helm/valuesObject"), ARGO_SOURCES(spec, "helm/values")

// Where objects keep values, as a mapping or as a string of YAML.
static const struct carrier {
    karl_str kind;
    const char *group;
    const char *places[5];
} CARRIERS[] = {
    {KARL_STR_INIT("HelmRelease"), "helm.toolkit.fluxcd.io", {"spec/values"}},
    {KARL_STR_INIT("Application"), "argoproj.io", {ARGO_VALUES("spec")}},
    {KARL_STR_INIT("ApplicationSet"), "argoproj.io", {ARGO_VALUES("spec/template/spec")}},
    {KARL_STR_INIT("Kustomization"), "kustomize.config.k8s.io", {"helmCharts/*/valuesInline"}},
    {KARL_STR_INIT("Component"), "kustomize.config.k8s.io", {"helmCharts/*/valuesInline"}},
    {KARL_STR_INIT("HelmChart"), "helm.cattle.io", {"spec/valuesContent"}},
    {KARL_STR_INIT("HelmChartConfig"), "helm.cattle.io", {"spec/valuesContent"}},
    // Where a HelmRelease's valuesFrom looks by default.
    {KARL_STR_INIT("ConfigMap"), "", {"data/values.yaml"}},
};

static const struct carrier *carrier_of(const karl_object *object) {
    for (size_t i = 0; i < KARL_COUNT(CARRIERS); i++) {
        if (karl_str_equal(object->kind, CARRIERS[i].kind) &&
            (!object->has_group || karl_str_equal(object->group, karl_str_of(CARRIERS[i].group)))) {
            return &CARRIERS[i];
        }
    }
    return NULL;
}

bool karl_carries_values(const karl_object *object) {
    return object->is_values || carrier_of(object);
}

static bool has(const karl_value *map, const char *key) {
    return karl_value_find(map, karl_str_of(key)) != NULL;
}

static bool is_named_values(const karl_object *object) {
    karl_str file = object->text ? object->text->input.file : KARL_STR("");
    return karl_str_contains(karl_str_take_last(&file, '/'), KARL_STR("values"));
}

bool karl_is_values_document(const karl_object *object) {
    const karl_value *map = object->path->value;
    bool is_object = has(map, "metadata") || has(map, "spec") || has(map, "template");
    if (has(map, "apiVersion") || has(map, "items")) {
        return false;
    }
    if (object->kind.size > 0) { // a switch of the chart, as between Deployment and DaemonSet
        return !is_object && has(map, "kind") && map->count > 1 &&
               (karl_kind_of(object) || is_named_values(object));
    }
    if (is_named_values(object)) {
        return true;
    }
    const karl_value *containers = KARL_GET(map, "containers");
    if (is_object || (containers->kind == KARL_LIST && containers->count > 0)) {
        return false;
    }
    for (uint32_t i = 0; i < map->count; i++) {
        if (!karl_belongs_in_pod_spec(&map->members[i].key)) {
            return true;
        }
    }
    return false;
}

static bool has_key_of_charts(const karl_value *value) {
    static const char *const KEYS[] = {
        "enabled",      "fullnameOverride", "global",        "image",        "ingress",
        "nameOverride", "podAnnotations",   "podLabels",     "replicaCount", "replicas",
        "resources",    "service",          "serviceAccount"};
    bool is_found = false;
    for (size_t i = 0; value->kind == KARL_MAP && i < KARL_COUNT(KEYS); i++) {
        is_found = is_found || has(value, KEYS[i]);
    }
    return is_found;
}

bool karl_may_be_other_settings(const karl_workload *workload) {
    static const char *const NAMES[] = {"values", "helm", "chart", NULL};
    const karl_object *object = workload->object;
    bool is_unmarked = object->is_values && object->is_met &&
                       !karl_str_contains_any(object->text->input.file, NAMES);
    for (const karl_path *path = workload->holder; is_unmarked && path; path = path->parent) {
        is_unmarked = !has_key_of_charts(path->value);
    }
    return is_unmarked;
}

typedef struct {
    karl_call *call;
    const karl_object *object;
    bool all;
    karl_workload_list *found;
} search;

static karl_workload workload_at(const karl_object *object, const karl_path *holder) {
    karl_workload workload = {object, .holder = holder, .nature = KARL_VALUES};
    karl_read_chart_shape(&workload);
    return workload;
}

static bool add(const search *in, const karl_path *holder) {
    return holder && karl_check_placement_count(in->call, in->object, in->found) &&
           KARL_APPEND(&in->call->arena, in->found, workload_at(in->object, holder));
}

static bool is_wanted(const search *in, const karl_path *path) {
    bool is_top = path == in->object->path;
    return karl_value_is_list(KARL_GET(path->value, "containers")) ||
           (is_top && path->value->count == 0) ||
           ((in->all || is_top) && karl_holds_chart_placement(path->value));
}

// A JSON Schema names the fields too, under `properties`. An affinity of the chart's own may hold
// the other fields, as CloudNativePG's does.
static bool may_hold_placement(const karl_member *member) {
    if (karl_value_is_text(&member->key, KARL_STR("affinity"))) {
        return karl_is_charts_own(KARL_FIELD_AFFINITY, &member->value);
    }
    return member->key.kind == KARL_STRING && !karl_placement_field_like(&member->key) &&
           !karl_value_is_text(&member->key, KARL_STR("properties"));
}

// The steps after `base` are on the stack.
static bool search_below(const search *in, const karl_path *base, const karl_path *path) {
    const karl_value *value = path->value;
    if (karl_value_is_map(value) && is_wanted(in, path) &&
        !add(in, karl_path_keep_steps(&in->call->arena, base, path))) {
        return false;
    }
    for (uint32_t i = 0; karl_value_has_parts(value) && i < value->count; i++) {
        karl_path step = karl_path_part(path, i);
        if (karl_value_has_parts(step.value) &&
            (value->kind == KARL_LIST || may_hold_placement(&value->members[i])) &&
            !search_below(in, base, &step)) {
            return false;
        }
    }
    return true;
}

static bool find_places(karl_arena *arena, const karl_object *object, karl_paths *places) {
    if (object->is_values) {
        return KARL_APPEND(arena, places, object->path);
    }
    for (const char *const *place = carrier_of(object)->places; *place; place++) {
        if (!karl_path_match(arena, object->path, karl_str_of(*place), places)) {
            return false;
        }
    }
    return true;
}

// Argo CD reads `values` only in the absence of `valuesObject`.
static bool is_overruled(const karl_path *place) {
    return place->value->kind == KARL_STRING &&
           KARL_GET(place->parent->value, "valuesObject")->kind != KARL_NULL;
}

// Sets `*values` to NULL for a string that is no YAML.
static bool open_place(karl_call *call, const karl_object *object, const karl_path *place,
                       const karl_path **values) {
    karl_error error;
    *values =
        place->value->kind == KARL_STRING ? karl_embedded_open(call, object->text, place) : place;
    return *values || karl_call_recover(call, &error);
}

static bool search_place(const search *in, const karl_path *place) {
    const karl_path *values = NULL;
    if (place->value->kind == KARL_STRING && (!in->all || is_overruled(place))) {
        return true;
    }
    if (!open_place(in->call, in->object, place, &values)) {
        return false;
    }
    if (!values) {
        return karl_holds_template(place->value) || add(in, place);
    }
    return values->value->kind == KARL_LIST || search_below(in, values, values);
}

bool karl_find_in_values(karl_call *call, const karl_object *object, bool all,
                         karl_workload_list *workloads) {
    search in = {call, object, all, workloads};
    karl_paths places = {0};
    bool is_searched = find_places(&call->arena, object, &places);
    for (uint32_t i = 0; is_searched && i < places.count; i++) {
        is_searched = search_place(&in, places.items[i]);
    }
    return is_searched;
}

bool karl_follow_into_values(karl_call *call, const karl_object *object, karl_str pointer,
                             karl_workload *workload) {
    karl_paths places = {0};
    workload->holder = NULL;
    bool is_followed = find_places(&call->arena, object, &places);
    karl_buffer prefix = karl_buffer_in(&call->arena);
    for (uint32_t i = 0; is_followed && i < places.count; i++) {
        const karl_path *path = places.items[i];
        prefix.size = 0;
        karl_path_add_pointer(&prefix, object->path, path);
        if (is_overruled(path) || !karl_str_starts_with(pointer, karl_buffer_str(&prefix)) ||
            (pointer.size > prefix.size && pointer.data[prefix.size] != '/')) {
            continue;
        }
        is_followed = open_place(call, object, path, &path) &&
                      (!path || path->value == &KARL_ABSENT ||
                       karl_path_follow(call, path, karl_str_from(pointer, prefix.size), &path));
        if (is_followed && path && path->value != &KARL_ABSENT) {
            *workload = workload_at(object, path);
        }
    }
    return is_followed;
}

bool karl_decode_values(karl_call *call, const karl_workload *workload, karl_placement *placement) {
    const karl_value *holder = workload->holder->value;
    if ((holder->kind == KARL_STRING &&
         !karl_embedded_read(call, workload->object->text, holder)) ||
        !karl_decode_placement(call, workload, placement)) {
        return false;
    }
    // A null takes a label out of the chart's defaults.
    karl_requirements *labels = &placement->node_selector.requirements;
    uint32_t kept = 0;
    KARL_EACH (const karl_requirement, label, *labels) {
        const karl_value *value = label->values.items->origin;
        labels->items[kept] = *label;
        kept += value->kind != KARL_NULL;
    }
    labels->count = kept;
    return true;
}
