// Every kind but Pod.
#include "base/label.h"
#include "cluster/demand.h"
#include "cluster/pod_rules.h"
#include "kube/decode.h"
#include "kube/fields.h"
#include "kube/validate.h"
#include "load/load.h"

bool karl_require_name(karl_call *call, const karl_object *object) {
    const karl_value *name = KARL_GET(KARL_GET(object->path->value, "metadata"), "name");
    if (name->kind != KARL_NULL && name->kind != KARL_STRING) {
        return karl_fail_type(call, KARL_INVALID_NAME, name, "a name", "a string");
    }
    return object->name.size > 0 ||
           karl_fail(call, KARL_MISSING_FIELD, object->path->value, "a %s needs a metadata.name",
                     karl_printable(call, object->kind));
}

static bool read_taint(karl_call *call, karl_cluster *cluster, const karl_value *value,
                       karl_taint *taint) {
    karl_word key = {0};
    karl_word text = {0};
    const karl_value *effect = KARL_GET(value, "effect");
    if (!karl_value_is_map(value)) {
        return karl_fail_type(call, KARL_INVALID_FIELD, value, "a taint", "a mapping");
    }
    if (!karl_require_field(call, value, KARL_GET(value, "key"), KARL_NAME_KEY) ||
        !karl_read_word(call, KARL_GET(value, "key"), "key", &key) ||
        !karl_read_word(call, KARL_GET(value, "value"), "value", &text) ||
        !karl_require_field(call, value, effect, KARL_NAME_EFFECT) ||
        !karl_read_choice(call, effect, KARL_NAME_EFFECT, KARL_EFFECTS, &taint->effect)) {
        return false;
    }
    taint->key = karl_symbol(cluster, key.text);
    taint->value = karl_symbol(cluster, text.text);
    return true;
}

static bool read_node_spec(karl_call *call, karl_cluster *cluster, const karl_value *spec,
                           karl_node *node) {
    const karl_value *cordon = KARL_GET(spec, "unschedulable");
    if (cordon->kind != KARL_NULL && cordon->kind != KARL_BOOLEAN) {
        return karl_fail_type(call, KARL_INVALID_FIELD, cordon, "unschedulable", "true or false");
    }
    node->is_cordoned = karl_value_is_true(cordon);
    const karl_value *taints = KARL_GET(spec, "taints");
    uint32_t count = 0;
    bool is_read = karl_read_list(call, taints, KARL_NAME_TAINTS, &count);
    for (uint32_t i = 0; is_read && i < count; i++) {
        karl_taint taint = {0};
        is_read = read_taint(call, cluster, &taints->items[i], &taint) &&
                  KARL_APPEND(cluster->store, &node->taints, taint);
    }
    return is_read;
}

static bool read_images(karl_call *call, karl_cluster *cluster, const karl_value *images,
                        karl_node *node) {
    for (uint32_t i = 0; images->kind == KARL_LIST && i < images->count; i++) {
        const karl_value *names = KARL_GET(&images->items[i], "names");
        long long size = 0;
        bool has_size =
            karl_value_to_integer(KARL_GET(&images->items[i], "sizeBytes"), &size) && size > 0;
        for (uint32_t at = 0; has_size && names->kind == KARL_LIST && at < names->count; at++) {
            karl_amount image = {karl_symbol(cluster, karl_value_str_or_empty(&names->items[at])),
                                 (double)size};
            if (!KARL_APPEND(&call->arena, &node->images, image)) {
                return false;
            }
        }
    }
    KARL_DETACH(cluster->store, &node->images);
    return true;
}

static const karl_value *labels_of(const karl_object *object) {
    return KARL_GET(KARL_GET(object->path->value, "metadata"), "labels");
}

// A pod's labels are taken as they come, for speed. Nodes are few, and often written by hand.
static bool check_labels(karl_call *call, const karl_value *labels) {
    for (uint32_t i = 0; labels->kind == KARL_MAP && i < labels->count; i++) {
        const karl_member *label = &labels->members[i];
        karl_word key = {karl_value_str(&label->key), &label->key};
        karl_word value = {karl_value_str_or_empty(&label->value), &label->value};
        if (!karl_check_key(call, &key, "label key") ||
            !karl_check_value(call, &value, "label value")) {
            return false;
        }
    }
    return true;
}

static bool load_node(karl_call *call, karl_cluster *cluster, const karl_object *object) {
    const karl_value *status = KARL_GET(object->path->value, "status");
    const karl_value *room = KARL_GET(status, "allocatable");
    bool is_empty = room->kind == KARL_NULL || (karl_value_is_map(room) && room->count == 0);
    room = is_empty ? KARL_GET(status, "capacity") : room;
    karl_node node = {.name = karl_symbol(cluster, object->name),
                      .is_boundless = room->kind == KARL_NULL};
    return karl_require_name(call, object) &&
           karl_labels_read(call, cluster, labels_of(object), &node.labels) &&
           check_labels(call, labels_of(object)) &&
           karl_labels_keep(cluster, &call->arena, &node.labels) &&
           read_node_spec(call, cluster, KARL_GET(object->path->value, "spec"), &node) &&
           karl_amounts_read(call, cluster, room, &node.allocatable) &&
           read_images(call, cluster, KARL_GET(status, "images"), &node) &&
           karl_cluster_put_node(call, cluster, &node);
}

static bool load_group(karl_call *call, karl_cluster *cluster, const karl_object *object,
                       karl_id default_namespace) {
    const karl_value *given = KARL_GET(KARL_GET(object->path->value, "spec"), "selector");
    karl_pod_group group = {karl_object_namespace(cluster, object, default_namespace),
                            .is_service = karl_object_is(object, "", "Service")};
    bool is_plain_map = group.is_service || karl_object_is(object, "", "ReplicationController");
    karl_selector selector = {0};
    karl_str parts[] = {karl_symbol_text(cluster, group.namespace_name), object->kind,
                        object->name};
    return karl_require_name(call, object) &&
           (is_plain_map ? karl_read_label_map(call, given, "selector", &selector)
                         : karl_decode_label_selector(call, given, &selector)) &&
           karl_pod_matcher_make(cluster, &selector, &group.selector) &&
           karl_cluster_put_group(
               cluster, karl_symbol_join(cluster, &call->arena, parts, KARL_COUNT(parts)), group);
}

bool karl_load_surroundings(karl_call *call, karl_cluster *cluster, const karl_object *object,
                            karl_id default_namespace, bool *is_used) {
    *is_used = true;
    if (karl_object_is(object, "", "Service")) {
        return load_group(call, cluster, object, default_namespace);
    }
    if (karl_object_is(object, "", "Namespace")) {
        karl_identity home = {.namespace_name = karl_symbol(cluster, object->name)};
        return karl_require_name(call, object) &&
               karl_labels_read(call, cluster, labels_of(object), &home.labels) &&
               karl_cluster_put_namespace(cluster, &call->arena, home);
    }
    *is_used = false;
    return true;
}

static bool load_known(karl_loader *loader, const karl_object *object, bool *is_used) {
    *is_used = true;
    if (karl_object_is(object, "", "Pod")) {
        return karl_load_pod(loader, object);
    }
    if (karl_object_is(object, "", "Node")) {
        return load_node(loader->call, loader->cluster, object);
    }
    if (karl_object_is(object, "apps", "ReplicaSet") ||
        karl_object_is(object, "apps", "StatefulSet") ||
        karl_object_is(object, "", "ReplicationController")) {
        return load_group(loader->call, loader->cluster, object, KARL_SYMBOL_DEFAULT);
    }
    if (object->kind.size == 0) {
        return karl_fail(loader->call, KARL_MISSING_FIELD, object->path->value,
                         "an object of a cluster needs a kind");
    }
    return karl_load_surroundings(loader->call, loader->cluster, object, KARL_SYMBOL_DEFAULT,
                                  is_used);
}

bool karl_load_object(karl_loader *loader, const karl_object *object) {
    bool is_used = false;
    bool is_loaded = load_known(loader, object, &is_used);
    ++*(is_used ? &loader->used_count : &loader->skipped_count);
    return is_loaded;
}

bool karl_cluster_set_default_spreads(karl_call *call, karl_cluster *cluster,
                                      const karl_value *list) {
    karl_placement placement = {0};
    if (!karl_value_is_list(list)) {
        return karl_fail_type(call, KARL_INVALID_ARGUMENT, list, "default_constraints", "a list");
    }
    if (!karl_decode_spreads(call, list, &placement.spreads) ||
        !karl_validate_placement(call, &placement, KARL_SOUND)) {
        return false;
    }
    KARL_EACH (const karl_spread, spread, placement.spreads) {
        if (!spread->selector.is_none) {
            karl_error_set(call, KARL_INVALID_FIELD, spread->origin,
                           "a default constraint takes no labelSelector");
            return karl_hint(call,
                             "the scheduler takes it from each pod's Services and controller");
        }
    }
    karl_id nobody = KARL_NO_ID;
    karl_id rules = KARL_NO_ID;
    if (!karl_identity_keep(cluster, &call->arena,
                            (karl_identity){.namespace_name = KARL_SYMBOL_DEFAULT}, &nobody) ||
        !karl_pod_rules_keep(call, cluster, &placement, nobody, true, &rules)) {
        return false;
    }
    cluster->default_spreads = cluster->rules.items[rules];
    return true;
}
