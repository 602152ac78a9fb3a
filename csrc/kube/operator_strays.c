// Placement that stands where an operator has no field for it, which the API server drops.
#include "kube/fields.h"
#include "kube/operators.h"
#include "kube/strays.h"

static bool has_room_for(const karl_layout *layout, karl_name name) {
    const karl_name *affinities = karl_affinity_fields_of(layout);
    for (karl_field field = 0; field < KARL_FIELD_COUNT; field++) {
        bool is_nested = layout->nests_in_affinity &&
                         (field == KARL_FIELD_NODE_SELECTOR || field == KARL_FIELD_TOLERATIONS);
        if (name == layout->fields[field] && !is_nested) {
            return true;
        }
    }
    for (size_t i = 0; layout->is_affinity && i < KARL_AFFINITY_COUNT; i++) {
        if (name == affinities[i]) {
            return true;
        }
    }
    return false;
}

static bool hint_at_room(karl_call *call, const karl_workload *workload, karl_name name) {
    const karl_layout *layout = workload->layout;
    bool is_affinity = name >= KARL_NAME_NODE_AFFINITY && name <= KARL_NAME_POD_ANTI_AFFINITY;
    if (!has_room_for(layout, KARL_NAME_TOLERATIONS) && !layout->nests_in_affinity) {
        return karl_hint(call, "a sidecar runs in other pods, and the operator refuses this");
    }
    if (layout->nests_in_affinity || (is_affinity && !layout->is_affinity)) {
        return karl_hint(call, "it belongs under affinity");
    }
    if (layout->overlay) {
        return karl_hint(call, "it belongs in spec.%s", layout->overlay);
    }
    if (name == KARL_NAME_NODE_SELECTOR) {
        return karl_hint(call, "use nodeAffinity, as the rule REQUIRE nodes(...) does");
    }
    return karl_hint(call, name == KARL_NAME_AFFINITY
                               ? "nodeAffinity stands here itself, with no affinity above it"
                               : "the operator's own settings decide that");
}

static bool check_holder(karl_call *call, const karl_workload *workload) {
    const karl_value *holder = workload->holder->value;
    for (uint32_t i = 0; holder->kind == KARL_MAP && i < holder->count; i++) {
        const karl_value *key = &holder->members[i].key;
        karl_name name = karl_placement_field_like(key);
        if (name == KARL_NO_NAME) {
            continue;
        }
        if (!has_room_for(workload->layout, name)) {
            karl_error_set(call, KARL_UNKNOWN_FIELD, key, "%s has no field %s here",
                           workload->operand->kind->kind, karl_quote(call, karl_value_str(key)));
            return hint_at_room(call, workload, name);
        }
        if (!karl_value_is_text(key, KARL_NAME_TEXTS[name])) {
            return karl_fail_unknown_field(call, key, workload->operand->kind->kind, &name, 1);
        }
        const karl_member *last = karl_value_find(holder, karl_value_str(key));
        if (&last->key != key) {
            return karl_fail_duplicate_key(call, &last->key);
        }
    }
    return true;
}

static bool check_no_placement(karl_call *call, const karl_workload *workload,
                               const karl_path *holder, const karl_value *map) {
    for (uint32_t i = 0; map->kind == KARL_MAP && i < map->count; i++) {
        const karl_value *key = &map->members[i].key;
        if (karl_placement_field_like(key)) {
            karl_buffer at = karl_buffer_in(&call->arena);
            karl_path_add_pointer(&at, workload->object->path, holder);
            karl_error_set(call, KARL_UNKNOWN_FIELD, key, "%s has no effect here",
                           karl_quote(call, karl_value_str(key)));
            return karl_hint(call, "the operator reads placement at %s",
                             karl_printable(call, karl_buffer_str(&at)));
        }
    }
    return true;
}

// Checks the steps after `base`. Those after `section` may hold no placement either.
static bool check_way(karl_call *call, const karl_workload *workload, const karl_path *base,
                      const karl_path *section, const karl_path *holder) {
    bool is_inside = holder != section;
    for (const karl_path *path = holder; path != base; path = path->parent) {
        const karl_value *parent = path->parent->value;
        bool is_map = path->value->kind == KARL_NULL || karl_value_is_map(path->value);
        if (path == holder && !is_map) {
            return karl_fail_type(call, KARL_INVALID_FIELD, path->value,
                                  path->key.data ? karl_quote(call, path->key) : "this item",
                                  "a mapping");
        }
        if (path->key.data && parent->kind != KARL_NULL && !karl_value_is_map(parent)) {
            return karl_fail_type(call, KARL_INVALID_FIELD, parent,
                                  path->parent->key.data ? karl_quote(call, path->parent->key)
                                                         : "this item",
                                  "a mapping");
        }
        if (is_inside && parent != workload->holder->value &&
            !check_no_placement(call, workload, holder, parent)) {
            return false;
        }
        is_inside = is_inside && path->parent != section;
    }
    return true;
}

bool karl_check_operand_strays(karl_call *call, const karl_workload *workload) {
    const karl_path *holder = workload->holder;
    if (!check_way(call, workload, workload->object->path, karl_operand_section(workload),
                   holder) ||
        !check_holder(call, workload)) {
        return false;
    }
    if (!workload->layout->overlay) {
        return true;
    }
    karl_workload overlay = karl_overlay_of(&call->arena, workload);
    return overlay.holder && check_way(call, workload, holder, holder, overlay.holder) &&
           check_holder(call, &overlay);
}
