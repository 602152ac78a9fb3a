// Nodes.
#include "base/label.h"

#include "kube/fields.h"
#include "kube/validate.h"
#include "load/read.h"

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

bool karl_load_taints(const karl_loader *loader, const karl_value *list, karl_taints *taints) {
    uint32_t count = 0;
    bool is_read = karl_read_list(loader->call, list, KARL_NAME_TAINTS, &count);
    for (uint32_t i = 0; is_read && i < count; i++) {
        karl_taint taint = {0};
        is_read = read_taint(loader->call, loader->cluster, &list->items[i], &taint) &&
                  KARL_APPEND(&loader->call->arena, taints, taint);
    }
    KARL_SHARE(loader->cluster, taints);
    return is_read;
}

static bool read_node_spec(const karl_loader *loader, const karl_value *spec, karl_node *node) {
    const karl_value *cordon = KARL_GET(spec, "unschedulable");
    if (cordon->kind != KARL_NULL && cordon->kind != KARL_BOOLEAN) {
        return karl_fail_type(loader->call, KARL_INVALID_FIELD, cordon, "unschedulable",
                              "true or false");
    }
    node->is_cordoned = karl_value_is_true(cordon);
    return karl_load_taints(loader, KARL_GET(spec, "taints"), &node->taints);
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

    return true;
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

static bool load(karl_loader *loader, const karl_object *object) {
    karl_call *call = loader->call;
    karl_cluster *cluster = loader->cluster;
    const karl_value *status = KARL_GET(object->path->value, "status");
    const karl_value *room = KARL_GET(status, "allocatable");
    bool is_empty = room->kind == KARL_NULL || (karl_value_is_map(room) && room->count == 0);
    room = is_empty ? KARL_GET(status, "capacity") : room;
    karl_node node = {.name = karl_symbol(cluster, object->name),
                      .has_unknown_capacity = room->kind == KARL_NULL};
    karl_release_parse(
        karl_value_str_or_empty(KARL_GET(KARL_GET(status, "nodeInfo"), "kubeletVersion")),
        &node.kubelet);
    return karl_require_name(call, object) &&
           karl_load_symbols(loader, status, "declaredFeatures", &node.features) &&
           karl_labels_read(call, cluster, karl_object_labels(object), &node.labels) &&
           check_labels(call, karl_object_labels(object)) &&
           karl_labels_keep(cluster, &call->arena, &node.labels) &&
           read_node_spec(loader, KARL_GET(object->path->value, "spec"), &node) &&
           karl_amounts_read(call, cluster, room, &node.allocatable) &&
           read_images(call, cluster, KARL_GET(status, "images"), &node) &&
           karl_cluster_put_node(call, cluster, &node);
}

static const karl_kept_field FIELDS[] = {
    KARL_KEEP_IN("metadata", KARL_KEEP("labels")),
    KARL_KEEP_IN("spec", KARL_KEEP("unschedulable"), KARL_KEEP("taints")),
    KARL_KEEP_IN("status", KARL_KEEP("allocatable"), KARL_KEEP("capacity"), KARL_KEEP("images"),
                 KARL_KEEP("declaredFeatures"),
                 KARL_KEEP_IN("nodeInfo", KARL_KEEP("kubeletVersion"))),
    KARL_END_OF_FIELDS};

const karl_object_kind KARL_NODE_KIND = {
    "", "v1", "Node", "nodes", KARL_NODE, load, .fields = FIELDS, .is_essential = true,
};
