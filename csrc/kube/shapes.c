#include "kube/shapes.h"

#include "kube/annotation.h"
#include "kube/operators.h"
#include "kube/strays.h"
#include "kube/values.h"

// Kubernetes' own kinds, and policy engines, whose objects hold patterns of placement.
static bool may_hold_placement(const karl_object *object) {
    static const karl_str OTHERS[] = {
        KARL_STR_INIT("apiextensions.k8s.io"), KARL_STR_INIT("admissionregistration.k8s.io"),
        KARL_STR_INIT("config.k8s.io"),        KARL_STR_INIT("node.k8s.io"),
        KARL_STR_INIT("resource.k8s.io"),      KARL_STR_INIT("kyverno.io"),
        KARL_STR_INIT("gatekeeper.sh"),
    };
    if (!karl_str_has(object->group, '.') || object->kind.size == 0) {
        return false;
    }
    for (size_t i = 0; i < KARL_COUNT(OTHERS); i++) {
        if (karl_str_ends_with(object->group, OTHERS[i])) {
            return false;
        }
    }
    // An annotation says itself where the placement is.
    return !karl_object_is_annotated(object) && !karl_kind_of(object) &&
           !karl_is_operated(object) && !karl_carries_values(object) && !object->is_patch;
}

// Whether another program is yet to fill something in.
static bool has_parameter(const karl_value *value) {
    karl_str text = karl_value_str_or_empty(value);
    bool has = karl_str_has(text, '$') || karl_str_contains(text, KARL_STR("{{"));
    for (uint32_t i = 0; !has && value->kind == KARL_LIST && i < value->count; i++) {
        has = has_parameter(&value->items[i]);
    }
    for (uint32_t i = 0; !has && value->kind == KARL_MAP && i < value->count; i++) {
        const karl_member *member = &value->members[i];
        has = member->key.kind == KARL_MAP || has_parameter(&member->key) ||
              has_parameter(&member->value);
    }
    return has;
}

// A label selector, which Cilium has under this name, holds mappings and lists.
static bool is_node_selector(const karl_value *value) {
    for (uint32_t i = 0; value->kind == KARL_MAP && i < value->count; i++) {
        karl_kind kind = value->members[i].value.kind;
        if (kind == KARL_NULL || kind >= KARL_LIST) {
            return false;
        }
    }
    return value->kind == KARL_MAP && value->count > 0;
}

static bool has_terms(const karl_value *value) {
    for (uint32_t i = 0; value->kind == KARL_MAP && i < value->count; i++) {
        if (karl_str_contains(karl_value_str_or_empty(&value->members[i].key),
                              KARL_STR("DuringScheduling"))) {
            return true;
        }
    }
    return false;
}

// With `is_alone`, the mapping may hold nothing else.
static bool has_affinities(const karl_value *map, bool is_alone) {
    bool has = false;
    for (uint32_t i = 0; map->kind == KARL_MAP && i < map->count; i++) {
        const karl_value *value = &map->members[i].value;
        karl_name name = karl_placement_field_like(&map->members[i].key);
        bool is_affinity = name >= KARL_NAME_NODE_AFFINITY && name <= KARL_NAME_POD_ANTI_AFFINITY;
        bool is_empty = value->kind == KARL_NULL || (karl_value_is_map(value) && value->count == 0);
        if (is_affinity ? !is_empty && !has_terms(value) : is_alone) {
            return false;
        }
        has = has || (is_affinity && !is_empty);
    }
    return has;
}

// Whether it is a list of mappings, each of which has one of the two fields.
static bool lists(const karl_value *list, karl_name first, karl_name second) {
    for (uint32_t i = 0; list->kind == KARL_LIST && i < list->count; i++) {
        if (!karl_value_find(&list->items[i], KARL_NAME_TEXTS[first]) &&
            !karl_value_find(&list->items[i], KARL_NAME_TEXTS[second])) {
            return false;
        }
    }
    return list->kind == KARL_LIST && list->count > 0;
}

// Many operators fill in the selector, or default the other fields, of a constraint that lacks
// them.
static bool are_spreads(const karl_value *list) {
    return lists(list, KARL_NAME_LABEL_SELECTOR, KARL_NAME_LABEL_SELECTOR) &&
           lists(list, KARL_NAME_WHEN_UNSATISFIABLE, KARL_NAME_WHEN_UNSATISFIABLE);
}

static bool has_shape(karl_field field, const karl_value *value) {
    bool has = field == KARL_FIELD_NODE_SELECTOR ? is_node_selector(value)
               : field == KARL_FIELD_AFFINITY    ? has_affinities(value, true)
               : field == KARL_FIELD_TOLERATIONS ? lists(value, KARL_NAME_KEY, KARL_NAME_OPERATOR)
                                                 : are_spreads(value);
    return has && !has_parameter(value);
}

static const karl_value *field_of(const karl_value *map, karl_field field) {
    return karl_value_get(map, KARL_NAME_TEXTS[KARL_POD_SPEC_LAYOUT.fields[field]]);
}

// Sets the layout and the foreign fields. False if no field has its shape.
static bool recognise(const karl_value *map, karl_workload *workload) {
    for (karl_field field = 0; field < KARL_FIELD_COUNT; field++) {
        workload->foreign |= has_shape(field, field_of(map, field)) ? 0 : 1U << field;
    }
    bool is_bare = karl_is_foreign(workload, KARL_FIELD_AFFINITY) && has_affinities(map, false);
    for (size_t i = 0; is_bare && i < KARL_AFFINITY_COUNT; i++) {
        is_bare = !has_parameter(karl_value_get(map, KARL_NAME_TEXTS[KARL_AFFINITY_FIELDS[i]]));
    }
    workload->layout = is_bare ? &KARL_FLAT_LAYOUT : &KARL_POD_SPEC_LAYOUT;
    workload->foreign &= is_bare ? ~(1U << KARL_FIELD_AFFINITY) : ~0U;
    return workload->foreign != (1U << KARL_FIELD_COUNT) - 1;
}

static bool search(karl_call *call, const karl_object *object, const karl_path *path,
                   karl_workload_list *found) {
    const karl_value *value = path->value;
    if ((value->kind != KARL_MAP && value->kind != KARL_LIST) ||
        karl_value_is_list(KARL_GET(value, "containers")) ||
        karl_value_find(value, KARL_STR("accessModes"))) { // a volume has a nodeAffinity too
        return true;
    }
    karl_workload workload = {object, .nature = KARL_LOOKALIKE};
    bool is_holder = value->kind == KARL_MAP && recognise(value, &workload);
    if (is_holder && !(karl_check_placement_count(call, object, found) &&
                       (workload.holder = karl_path_keep_steps(&call->arena, object->path, path)) &&
                       KARL_APPEND(&call->arena, found, workload))) {
        return false;
    }
    for (uint32_t i = 0; i < value->count; i++) {
        karl_path step = karl_path_part(path, i);
        bool is_read = is_holder && workload.layout == &KARL_POD_SPEC_LAYOUT &&
                       !karl_is_foreign(&workload, KARL_FIELD_AFFINITY) &&
                       karl_str_equal(step.key, KARL_STR("affinity"));
        bool is_status = path == object->path && karl_str_equal(step.key, KARL_STR("status"));
        if (!is_read && !is_status && !search(call, object, &step, found)) {
            return false;
        }
    }
    return true;
}

bool karl_find_lookalikes(karl_call *call, const karl_object *object, karl_workload_list *found) {
    return !may_hold_placement(object) || search(call, object, object->path, found);
}
