#include "kube/workload.h"

#include "base/limits.h"
#include "kube/decode.h"
#include "kube/operators.h"
#include "kube/shapes.h"
#include "kube/strays.h"
#include "kube/values.h"

enum { MOST_LISTED = 12 };

static bool add(karl_call *call, karl_workload_list *workloads, karl_workload workload) {
    workload.nature = workload.object->is_patch ? KARL_PATCH : workload.nature;
    return workload.holder && KARL_APPEND(&call->arena, workloads, workload);
}

static bool is_pod_spec(const karl_value *value) {
    return karl_value_is_list(KARL_GET(value, "containers"));
}

bool karl_check_placement_count(karl_call *call, const karl_object *object,
                                const karl_workload_list *found) {
    if (found->count < KARL_MAX_PLACEMENTS ||
        found->items[found->count - KARL_MAX_PLACEMENTS].object != object) {
        return true;
    }
    karl_error_set(call, KARL_LIMIT_EXCEEDED, object->path->value,
                   "one object is past the limit of 1,000 placements");
    karl_object_locate(call, object, object->path, &call->error);
    return karl_hint(call, "if it only wraps a list of objects, pass that list");
}

// Adds a workload for each outermost mapping at or below `path` that passes `test`.
static bool search(karl_call *call, const karl_object *object, const karl_path *path,
                   bool (*test)(const karl_value *), karl_workload_list *found) {
    const karl_value *value = path->value;
    if (value->kind != KARL_MAP && value->kind != KARL_LIST) {
        return true;
    }
    if (test(value)) {
        const karl_path *holder = karl_path_keep_steps(&call->arena, object->path, path);
        return karl_check_placement_count(call, object, found) &&
               add(call, found,
                   (karl_workload){object, NULL, &KARL_POD_SPEC_LAYOUT, .holder = holder});
    }
    for (uint32_t i = 0; i < value->count; i++) {
        karl_path step = karl_path_part(path, i);
        bool is_status = path == object->path && karl_str_equal(step.key, KARL_STR("status"));
        if (!is_status && !search(call, object, &step, test, found)) {
            return false;
        }
    }
    return true;
}

static bool is_affinity(const karl_value *value) {
    return !is_pod_spec(value) && !karl_value_find(value, KARL_STR("affinity")) &&
           karl_holds_affinity_fields(value);
}

static bool holds_placement(const karl_value *value) {
    return is_affinity(value) || karl_holds_placement_fields(value);
}

// The spec of a PersistentVolume has a nodeAffinity of its own, which places no pod.
static bool is_volume_spec(const karl_value *spec) {
    return karl_value_find(spec, KARL_STR("accessModes")) ||
           karl_value_find(spec, KARL_STR("capacity"));
}

// A mapping without a kind: a fragment, an affinity, or a pod or template that leaves it out.
static bool add_fragment(karl_call *call, const karl_object *object,
                         karl_workload_list *workloads) {
    karl_workload fragment = {object, NULL, &KARL_POD_SPEC_LAYOUT, .holder = object->path};
    const karl_value *value = object->path->value;
    if (is_affinity(value)) {
        fragment.layout = &KARL_AFFINITY_LAYOUT;
    } else if (value->count > 0 && !karl_holds_placement_fields(value)) {
        fragment.holder = karl_path_to_keys(&call->arena, object->path, "spec.template.spec");
        if (fragment.holder && fragment.holder->value == &KARL_ABSENT) {
            fragment.holder = fragment.holder->parent->parent;
            const karl_value *spec = fragment.holder->value;
            bool is_empty = karl_value_is_map(spec) && spec->count == 0;
            if (is_volume_spec(spec) || (!holds_placement(spec) && !is_empty)) {
                return true;
            }
        }
    }
    return add(call, workloads, fragment);
}

// Adds every placement of the object that can be found without `at`.
static bool add_workloads_of(karl_call *call, const karl_object *object, bool with_values,
                             karl_workload_list *workloads) {
    const karl_kind_info *kind = karl_kind_of(object);
    if (!kind && karl_carries_values(object)) {
        return karl_find_in_values(call, object, with_values, workloads);
    }
    if (!kind) {
        uint32_t before = workloads->count;
        if (!karl_find_operands(call, object, workloads) || workloads->count > before) {
            return !karl_call_failed(call);
        }
        return search(call, object, object->path, is_pod_spec, workloads) &&
               (workloads->count > before || object->kind.size > 0 ||
                add_fragment(call, object, workloads));
    }
    const karl_path *holder = karl_path_to_keys(&call->arena, object->path, kind->holder);
    if (kind->runs == KARL_RUNS_PLAN) {
        return add(call, workloads,
                   (karl_workload){object, kind, &KARL_PLAN_LAYOUTS[0], .holder = holder}) &&
               add(call, workloads,
                   (karl_workload){object, kind, &KARL_PLAN_LAYOUTS[1], .holder = holder});
    }
    // An Argo Rollout may borrow its template from another object.
    return karl_value_is_map(KARL_GET(KARL_GET(object->path->value, "spec"), "workloadRef")) ||
           add(call, workloads,
               (karl_workload){object, kind, &KARL_POD_SPEC_LAYOUT, .holder = holder});
}

void karl_workload_add_at(karl_buffer *out, const karl_workload *workload) {
    if (workload->layout->alias) {
        karl_buffer_add_text(out, workload->layout->alias);
    } else {
        karl_path_add_pointer(out, workload->object->path, workload->holder);
    }
}

void karl_workload_locate(karl_call *call, const karl_workload *workload, karl_error *error) {
    karl_object_locate(call, workload->object, workload->holder, error);
    // A node pool inherits rules that stand in its Kafka.
    const karl_object *kafka = workload->operand ? workload->operand->kafka : NULL;
    if (kafka && !error->place.path) {
        karl_object_locate(call, kafka, kafka->path, error);
    }
}

static bool has_name(const karl_object *object, karl_str wanted) {
    karl_str name = karl_str_take_last(&wanted, '/');
    karl_str kind = karl_str_take_last(&wanted, '/');
    return karl_str_equal(name, object->name) &&
           (kind.size == 0 || karl_str_is_keyword(kind, object->kind)) &&
           (wanted.size == 0 || karl_str_equal(wanted, object->namespace_name));
}

static const karl_layout *layout_at(const karl_path *holder) {
    if (karl_str_equal(holder->key, KARL_STR("affinity"))) {
        return &KARL_AFFINITY_LAYOUT;
    }
    return is_affinity(holder->value) ? &KARL_FLAT_LAYOUT : &KARL_POD_SPEC_LAYOUT;
}

static bool add_at_pointer(karl_call *call, const karl_object *object, karl_str pointer,
                           karl_workload_list *workloads) {
    karl_workload in_values = {0};
    if (karl_carries_values(object) &&
        !karl_follow_into_values(call, object, pointer, &in_values)) {
        return false;
    }
    if (in_values.holder) {
        return add(call, workloads, in_values);
    }
    const karl_path *holder = NULL;
    return karl_path_follow(call, object->path, pointer, &holder) &&
           (!holder || add(call, workloads,
                           (karl_workload){object, NULL, layout_at(holder), .holder = holder}));
}

static bool add_at(karl_call *call, const karl_object *object, karl_str at,
                   karl_workload_list *workloads) {
    karl_workload_list known = {0};
    if (!add_workloads_of(call, object, false, &known)) {
        return false;
    }
    karl_buffer own_at = karl_buffer_in(&call->arena);
    KARL_EACH (const karl_workload, workload, known) {
        own_at.size = 0;
        karl_workload_add_at(&own_at, workload);
        if (workload->layout->nests_in_affinity && at.size > own_at.size) {
            karl_buffer_add_text(&own_at, "/affinity");
        }
        if (karl_str_equal(karl_buffer_str(&own_at), at)) {
            return add(call, workloads, *workload);
        }
    }
    // A built-in kind has room for placement nowhere else.
    bool is_pointer = at.size == 0 || at.data[0] == '/';
    return !is_pointer || karl_kind_of(object) || add_at_pointer(call, object, at, workloads);
}

static bool collect(karl_call *call, const karl_source *source, karl_choice choice,
                    karl_workload_list *workloads) {
    KARL_EACH (const karl_object, object, source->objects) {
        if ((!choice.name.data || has_name(object, choice.name)) &&
            !(choice.at.data ? add_at(call, object, choice.at, workloads)
                             : add_workloads_of(call, object, choice.with_values, workloads) &&
                                   (!choice.with_lookalikes ||
                                    karl_find_lookalikes(call, object, workloads)))) {
            return false;
        }
    }
    return karl_link_node_pools(call, source, workloads);
}

// The workloads as `name` and `at` would choose each.
static const char *list_choices(karl_call *call, const karl_workload_list *workloads) {
    karl_buffer list = karl_buffer_in(&call->arena);
    for (uint32_t i = 0; i < workloads->count && i < MOST_LISTED; i++) {
        const karl_workload *workload = &workloads->items[i];
        const karl_object *object = workload->object;
        const char *title = karl_object_title(call, object);
        karl_buffer_add_text(&list, i > 0 ? ", " : "");
        if (title && object->namespace_name.size > 0 && object->kind.size > 0) {
            karl_buffer_printf(&list, "%.*s/", KARL_STR_ARGS(object->namespace_name));
        }
        karl_buffer_add_text(&list, title ? title : "a mapping");
        if ((!workload->kind || workload->layout->alias) && workload->holder != object->path) {
            karl_buffer_add_text(&list, " at ");
            karl_workload_add_at(&list, workload);
        }
    }
    if (workloads->count > MOST_LISTED) {
        karl_buffer_printf(&list, " and %u more", (unsigned)(workloads->count - MOST_LISTED));
    }
    return karl_printable(call, karl_buffer_str(&list));
}

static void blame_file(karl_call *call, const karl_source *source) {
    if (source->texts.count == 1) {
        call->error.place.file = karl_input_file(call, &source->texts.items[0]->input);
    }
}

// Adds what `at` could reach in the object. Fields of the same names but another schema don't
// count.
static bool add_reachable(karl_call *call, const karl_object *object,
                          karl_workload_list *reachable) {
    karl_workload_list found = {0};
    bool is_searched = search(call, object, object->path, holds_placement, &found);
    KARL_EACH (karl_workload, workload, found) {
        karl_placement placement;
        karl_error error;
        workload->layout = layout_at(workload->holder);
        is_searched = is_searched && (karl_decode_placement(call, workload, &placement)
                                          ? add(call, reachable, *workload)
                                          : karl_call_recover(call, &error));
    }
    return is_searched;
}

// What there is to choose: the workloads, or where an object has none, whatever `at` could reach.
static bool list_candidates(karl_call *call, const karl_source *source, karl_choice choice,
                            karl_workload_list *candidates) {
    KARL_EACH (const karl_object, object, source->objects) {
        uint32_t before = candidates->count;
        if ((!choice.name.data || has_name(object, choice.name)) &&
            (!add_workloads_of(call, object, true, candidates) ||
             (candidates->count == before && !add_reachable(call, object, candidates)))) {
            return false;
        }
    }
    return true;
}

bool karl_fail_no_workload(karl_call *call, const karl_source *source, karl_choice choice) {
    karl_workload_list candidates = {0};
    if (!list_candidates(call, source, choice, &candidates) ||
        (candidates.count == 0 && !list_candidates(call, source, (karl_choice){0}, &candidates))) {
        return false;
    }
    karl_error_set(call, KARL_NOT_FOUND, NULL, "found no workload%s%s%s%s",
                   choice.name.data ? " named " : "",
                   choice.name.data ? karl_quote(call, choice.name) : "",
                   choice.at.data ? " at " : "", choice.at.data ? karl_quote(call, choice.at) : "");
    blame_file(call, source);
    if (candidates.count > 0) {
        bool needs_name = choice.name.data || source->objects.count > 1;
        return karl_hint(call,
                         needs_name
                             ? KARL_ARGUMENT("name") " and " KARL_ARGUMENT("at") " can choose %s"
                             : KARL_ARGUMENT("at") " can choose %s",
                         list_choices(call, &candidates));
    }
    if (source->objects.count == 0) {
        return karl_hint(call, "the input is empty");
    }
    if (source->objects.count == 1 && karl_carries_values(source->objects.items) &&
        !karl_str_equal(source->objects.items->kind, KARL_STR("ConfigMap"))) {
        return karl_hint(call,
                         "values don't tell where their chart reads placement; write an empty "
                         "field there, such as \"tolerations: []\", or give " KARL_ARGUMENT(
                             "at") " a JSON Pointer to that mapping");
    }
    return karl_hint(call, KARL_ARGUMENT("at") " takes a JSON Pointer to a mapping that exists");
}

bool karl_find_workloads(karl_call *call, const karl_source *source, karl_choice choice,
                         karl_workload_list *workloads) {
    uint32_t before = workloads->count;
    return collect(call, source, choice, workloads) &&
           (workloads->count > before || (!choice.name.data && !choice.at.data) ||
            karl_fail_no_workload(call, source, choice));
}

bool karl_pick_workload(karl_call *call, const karl_source *source, karl_choice choice,
                        karl_workload *workload) {
    karl_workload_list found = {0};
    karl_choice wider = choice;
    wider.with_values = true;
    if (!collect(call, source, choice, &found) ||
        (found.count == 0 && !collect(call, source, wider, &found))) {
        return false;
    }
    if (found.count == 0) {
        return karl_fail_no_workload(call, source, choice);
    }
    if (found.count > 1) {
        karl_error_set(call, KARL_AMBIGUOUS, NULL, "there are %u placements: %s",
                       (unsigned)found.count, list_choices(call, &found));
        blame_file(call, source);
        bool is_one_object = found.items[0].object == found.items[found.count - 1].object;
        return karl_hint(call, "choose one with " KARL_ARGUMENT("%s"),
                         is_one_object ? "at" : "name");
    }
    *workload = *found.items;
    return true;
}
