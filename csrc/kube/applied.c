#include "kube/applied.h"

#include "kube/editor.h"
#include "kube/entries.h"
#include "kube/policy_layer.h"

const karl_value *karl_managed_fields(const karl_value *object, karl_str manager,
                                      karl_str operation) {
    const karl_value *list = KARL_GET(KARL_GET(object, "metadata"), "managedFields");
    for (uint32_t i = 0; list->kind == KARL_LIST && i < list->count; i++) {
        const karl_value *item = &list->items[i];
        if (karl_value_is_text(KARL_GET(item, "manager"), manager) &&
            karl_value_is_text(KARL_GET(item, "operation"), operation) &&
            KARL_GET(item, "subresource")->kind == KARL_NULL) {
            return item;
        }
    }
    return &KARL_ABSENT;
}

static const karl_value *owned_field(karl_arena *arena, const karl_value *fields, karl_str key) {
    karl_buffer name = karl_buffer_in(arena);
    karl_buffer_add_text(&name, "f:");
    karl_buffer_add(&name, key);
    return karl_value_get(fields, karl_buffer_str(&name));
}

static const karl_value *owned_at(karl_arena *arena, const karl_value *fields,
                                  const karl_path *base, const karl_path *path) {
    return path == base
               ? fields
               : owned_field(arena, owned_at(arena, fields, base, path->parent), path->key);
}

static bool owns_spread(karl_arena *arena, const karl_value *fields, const karl_spread *spread) {
    karl_buffer name = karl_buffer_in(arena);
    karl_buffer_printf(&name, "k:{\"topologyKey\":\"%.*s\",\"whenUnsatisfiable\":\"%s\"}",
                       KARL_STR_ARGS(spread->topology.key.text),
                       spread->is_hard ? "DoNotSchedule" : "ScheduleAnyway");
    return karl_value_find(fields, karl_buffer_str(&name)) != NULL;
}

// A server-side apply has just set each list that it owns to what its manifest has. Only spread
// constraints are owned one by one.
static void read_server_side(karl_arena *arena, const karl_recorded *recorded,
                             const karl_value *fields, karl_placement *entries) {
    const karl_placement *placement = &recorded->placement;
    const karl_workload *workload = &recorded->workload;
    const karl_value *spec = owned_at(arena, fields, workload->object->path, workload->holder);
    for (karl_list_id list = 0; list < KARL_LIST_COUNT; list++) {
        const karl_value *owned = spec;
        for (const karl_name *key = karl_keys_of_list(list);
             *key && *key != KARL_NAME_NODE_SELECTOR_TERMS; key++) {
            owned = owned_field(arena, owned, KARL_NAME_TEXTS[*key]);
        }
        uint32_t count = owned->kind == KARL_MAP ? karl_list_length(placement, list) : 0;
        for (uint32_t i = 0; i < count; i++) {
            if (list != KARL_LIST_SPREADS ||
                owns_spread(arena, owned, &placement->spreads.items[i])) {
                (void)karl_entries_copy(arena, placement, list, i, entries);
            }
        }
    }
}

static bool read_client_side(karl_call *call, const karl_workload *workload,
                             const karl_value *manifest, karl_placement *entries) {
    karl_recorded applied;
    if (!karl_recorded_read_in(call, manifest, workload, &applied)) {
        return false;
    }
    karl_recorded layer = {.workload = applied.workload};
    if (!karl_layer_read(call, &layer)) {
        return false;
    }
    // A manifest that was saved from the cluster has the webhook's entries too.
    const karl_value *metadata = KARL_GET(applied.workload.object->path->value, "metadata");
    bool is_saved = KARL_GET(metadata, "uid")->kind != KARL_NULL;
    if (!is_saved || applied.record.home != KARL_UNRECORDED ||
        layer.record.home != KARL_UNRECORDED) {
        *entries = karl_entries_without(&call->arena, &applied.placement, &applied.record.added);
        *entries = karl_entries_without(&call->arena, entries, &layer.record.added);
    }
    return true;
}

bool karl_read_applied_entries(karl_call *call, const karl_recorded *recorded, karl_str manager,
                               karl_placement *entries) {
    const karl_workload *workload = &recorded->workload;
    const karl_value *object = workload->object->path->value;
    const karl_value *fields =
        KARL_GET(karl_managed_fields(object, manager, KARL_STR("Apply")), "fieldsV1");
    const karl_value *manifest =
        karl_annotation(object, KARL_STR("kubectl.kubernetes.io/last-applied-configuration"));
    *entries = (karl_placement){0};
    // The schema of a custom kind may merge its lists instead.
    bool is_kubernetes_own = workload->kind && !strchr(workload->kind->group, '.');
    if (fields->kind == KARL_MAP && is_kubernetes_own) {
        // A manifest that was saved from the cluster sets the record too.
        const karl_value *template =
            owned_at(&call->arena, fields, workload->object->path, workload->holder->parent);
        const karl_value *annotations = KARL_GET(KARL_GET(template, "f:metadata"), "f:annotations");
        if (!karl_value_find(annotations, KARL_STR("f:" KARL_RECORD_KEY)) &&
            !karl_value_find(annotations, KARL_STR("f:" KARL_POLICY_RECORD_KEY))) {
            read_server_side(&call->arena, recorded, fields, entries);
        }
        return !call->arena.exhausted;
    }
    karl_error error;
    return manifest->kind != KARL_STRING || read_client_side(call, workload, manifest, entries) ||
           karl_call_recover(call, &error);
}
