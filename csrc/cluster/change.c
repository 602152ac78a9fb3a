#include "cluster/change.h"

#include "base/label.h"
#include "base/limits.h"
#include "base/spelling.h"
#include "kube/validate.h"
#include "lang/builder.h"

static bool pick_by_labels(karl_call *call, karl_cluster *cluster, const karl_value *map,
                           karl_ids *nodes) {
    karl_selector selector = {0};
    karl_matcher matcher;
    // It would pick every node, and in Lua, where it is also an empty list, none.
    if (map->count == 0) {
        return karl_fail(call, KARL_INVALID_ARGUMENT, map, "a mapping of node labels is empty");
    }
    if (!karl_build_labels(call, map, true, &selector) ||
        !karl_validate_label_selector(call, &selector) ||
        !karl_matcher_make(cluster, &selector, &matcher)) {
        return false;
    }
    uint32_t before = nodes->count;
    for (karl_id node = 0; node < cluster->nodes.count; node++) {
        if (karl_matcher_matches(cluster, &matcher, &cluster->nodes.items[node].labels) &&
            !KARL_APPEND(&call->arena, nodes, node)) {
            return false;
        }
    }
    if (nodes->count > before) {
        return true;
    }
    karl_error_set(call, KARL_NOT_FOUND, map, "no node of the cluster has these labels");
    return karl_hint(call, "write each key in full, such as topology.kubernetes.io/zone");
}

static bool pick_by_name(karl_call *call, karl_cluster *cluster, karl_str name, karl_ids *nodes,
                         karl_ids *pods) {
    bool says_node = name.size > 4 && name.data[4] == '/' &&
                     karl_str_is_keyword((karl_str){name.data, 4}, KARL_STR("node"));
    karl_str bare = says_node ? karl_str_between(name.data + 5, karl_str_end(name)) : name;
    karl_id id = karl_cluster_find_node(cluster, bare);
    if (id != KARL_NO_ID) {
        return KARL_APPEND(&call->arena, nodes, id);
    }
    if (pods && !says_node) {
        if (karl_cluster_pick_pod(call, cluster, name, &id)) {
            return KARL_APPEND(&call->arena, pods, id);
        }
        if (karl_str_has(name, '/') || call->error.code != KARL_NOT_FOUND) {
            return false;
        }
    }
    karl_spelling spelling = {.written = bare};
    KARL_EACH (const karl_node, node, cluster->nodes) {
        karl_spelling_consider(&spelling, karl_symbol_text(cluster, node->name));
    }
    karl_error_set(call, KARL_NOT_FOUND, NULL, "the cluster has no node%s named %s",
                   pods && !says_node ? " or pod" : "", karl_quote(call, bare));
    if (karl_str_has(bare, '=')) {
        return karl_hint(call, "give labels as a mapping of key to value, and not as text");
    }
    return karl_spelling_hint(
        call, &spelling,
        "give nodes by name or by labels; a zone is the label topology.kubernetes.io/zone");
}

bool karl_cluster_pick(karl_call *call, karl_cluster *cluster, const karl_value *targets,
                       karl_ids *nodes, karl_ids *pods) {
    if (targets->kind == KARL_STRING) {
        return pick_by_name(call, cluster, karl_value_str(targets), nodes, pods);
    }
    if (targets->kind == KARL_MAP) {
        return pick_by_labels(call, cluster, targets, nodes);
    }
    if (!karl_value_is_list(targets)) {
        return karl_fail_type(call, KARL_INVALID_ARGUMENT, targets, "a target",
                              "a name, a mapping of node labels, or a list");
    }
    for (uint32_t i = 0; i < targets->count; i++) {
        if (!karl_cluster_pick(call, cluster, &targets->items[i], nodes, pods)) {
            return false;
        }
    }
    return true;
}

// Without an effect, takes off every taint with the key; and then, if it is wanted, adds this one.
// Returns how many went.
static uint32_t change_taints(karl_cluster *cluster, karl_node *node, karl_taint taint,
                              bool is_wanted) {
    _Alignas(8) char space[512];
    karl_arena scratch;
    karl_arena_init(&scratch, space, sizeof space);
    scratch.served = cluster->store;
    karl_taints kept = {0};
    KARL_EACH (const karl_taint, own, node->taints) {
        if (own->key != taint.key ||
            (taint.effect != KARL_NO_NAME && own->effect != taint.effect)) {
            (void)KARL_APPEND(&scratch, &kept, *own);
        }
    }
    uint32_t removed = node->taints.count - kept.count;
    (void)(is_wanted && KARL_APPEND(&scratch, &kept, taint));
    KARL_SHARE(cluster, &kept);
    node->taints = kept;
    karl_arena_free(&scratch);
    return removed;
}

void karl_node_put_taint(karl_cluster *cluster, karl_node *node, karl_taint taint) {
    change_taints(cluster, node, taint, true);
}

void karl_node_cordon(karl_cluster *cluster, karl_node *node, bool is_cordoned) {
    karl_taint taint = {KARL_SYMBOL_CORDON, KARL_SYMBOL_EMPTY, KARL_NAME_NO_SCHEDULE};
    node->is_cordoned = is_cordoned;
    change_taints(cluster, node, taint, is_cordoned);
}

void karl_cluster_cordon(karl_cluster *cluster, karl_id id, bool is_cordoned) {
    karl_node node = cluster->nodes.items[id];
    karl_node_cordon(cluster, &node, is_cordoned);
    karl_cluster_set_node(cluster, id, &node);
}

static bool read_label(karl_call *call, karl_cluster *cluster, karl_str text, karl_label *label) {
    karl_word key = {text, NULL};
    karl_word value = {karl_str_cut(&key.text, '='), NULL};
    if (!value.text.data && !karl_str_ends_with(text, KARL_STR("-"))) {
        karl_error_set(call, KARL_INVALID_ARGUMENT, NULL, "%s is no change of a label",
                       karl_quote(call, text));
        return karl_hint(call, "write key=value to set one, or key- to remove it");
    }
    key.text.size -= !value.text.data;
    if (!karl_check_key(call, &key, "label key") ||
        (value.text.data && !karl_check_value(call, &value, "label value"))) {
        return false;
    }
    label->key = karl_symbol(cluster, key.text);
    label->value = value.text.data ? karl_symbol(cluster, value.text) : KARL_NO_ID;
    return true;
}

static bool relabel(karl_call *call, karl_label_set *labels, const karl_label_set *changes) {
    KARL_DETACH(&call->arena, labels);
    KARL_EACH (const karl_label, change, *changes) {
        (void)KARL_APPEND(&call->arena, labels, *change);
    }
    return !call->arena.exhausted;
}

static bool apply_labels(karl_call *call, karl_cluster *cluster, const karl_value *texts,
                         const karl_ids *nodes, const karl_ids *pods) {
    karl_label_set changes = {0};
    for (uint32_t i = 0; i < texts->count; i++) {
        karl_label change = {0};
        if (!read_label(call, cluster, karl_value_str(&texts->items[i]), &change) ||
            !KARL_APPEND(&call->arena, &changes, change)) {
            return false;
        }
    }
    KARL_EACH (const karl_id, id, *nodes) {
        karl_node node = cluster->nodes.items[*id];
        if (!relabel(call, &node.labels, &changes) ||
            !karl_labels_keep(cluster, &call->arena, &node.labels)) {
            return false;
        }
        karl_cluster_set_node(cluster, *id, &node);
    }
    KARL_EACH (const karl_id, id, *pods) {
        karl_pod pod = *karl_pod_at(cluster, *id);
        karl_identity identity = karl_identity_at(cluster, pod.identity);
        if (!relabel(call, &identity.labels, &changes) ||
            !karl_identity_keep(cluster, &call->arena, identity, &pod.identity)) {
            return false;
        }
        karl_cluster_set_pod(cluster, *id, &pod);
    }
    return true;
}

static bool read_taint(karl_call *call, karl_cluster *cluster, karl_str text, bool is_removal,
                       karl_taint *taint) {
    karl_word key = {{text.data, text.size - is_removal}, NULL};
    karl_word effect = {karl_str_cut(&key.text, ':'), NULL};
    karl_word value = {karl_str_cut(&key.text, '='), NULL};
    if (!effect.text.data && !is_removal) {
        karl_error_set(call, KARL_INVALID_TAINT, NULL, "the taint %s has no effect",
                       karl_quote(call, text));
        return karl_hint(call,
                         "write key=value:NoSchedule to add one, or key:NoSchedule- to remove it");
    }
    if (!karl_check_key(call, &key, "taint key") ||
        (value.text.data && !karl_check_value(call, &value, "taint value")) ||
        (effect.text.data && !karl_effect_read(call, effect, &taint->effect))) {
        return false;
    }
    taint->key = karl_symbol(cluster, key.text);
    taint->value = value.text.data ? karl_symbol(cluster, value.text) : KARL_SYMBOL_EMPTY;
    return true;
}

static bool apply_taint(karl_call *call, karl_cluster *cluster, karl_str text,
                        const karl_ids *nodes) {
    bool is_removal = karl_str_ends_with(text, KARL_STR("-"));
    karl_taint taint = {0};
    if (!read_taint(call, cluster, text, is_removal, &taint)) {
        return false;
    }
    uint32_t removed = 0;
    KARL_EACH (const karl_id, id, *nodes) {
        karl_node node = cluster->nodes.items[*id];
        removed += change_taints(cluster, &node, taint, !is_removal);
        karl_cluster_set_node(cluster, *id, &node);
    }
    return !is_removal || removed > 0 || nodes->count == 0 ||
           karl_fail(call, KARL_NOT_FOUND, NULL, "there is no taint %s to remove",
                     karl_quote(call, (karl_str){text.data, text.size - 1}));
}

static bool apply_taints(karl_call *call, karl_cluster *cluster, const karl_value *texts,
                         const karl_ids *nodes) {
    for (uint32_t i = 0; i < texts->count; i++) {
        if (!apply_taint(call, cluster, karl_value_str(&texts->items[i]), nodes)) {
            return false;
        }
    }
    return true;
}

void karl_cluster_remove(karl_cluster *cluster, const karl_ids *nodes, const karl_ids *pods) {
    KARL_EACH (const karl_id, id, *nodes) {
        karl_node node = cluster->nodes.items[*id];
        node.is_deleted = true;
        karl_cluster_set_node(cluster, *id, &node);
    }
    KARL_EACH (const karl_id, pod, *pods) {
        karl_cluster_remove_pod(cluster, *pod);
    }
    for (karl_id pod = 0; nodes->count > 0 && pod < cluster->pods.count; pod++) {
        karl_id node = karl_pod_at(cluster, pod)->node;
        if (node != KARL_NO_ID && cluster->nodes.items[node].is_deleted) {
            karl_cluster_remove_pod(cluster, pod);
        }
    }
}

bool karl_check_change_count(karl_call *call, size_t count) {
    return count <= KARL_MAX_CHANGES ||
           karl_fail(call, KARL_LIMIT_EXCEEDED, NULL,
                     "the call is past the limit of 256 labels or taints");
}

static bool check_changes(karl_call *call, const karl_value *changes) {
    if (changes->kind != KARL_LIST || changes->count == 0) {
        return karl_fail(call, KARL_INVALID_ARGUMENT, changes,
                         "give at least one change, after what to change");
    }
    for (uint32_t i = 0; i < changes->count; i++) {
        if (changes->items[i].kind != KARL_STRING) {
            return karl_fail_type(call, KARL_INVALID_ARGUMENT, &changes->items[i], "a change",
                                  "a string");
        }
    }
    return karl_check_change_count(call, changes->count);
}

bool karl_cluster_apply(karl_call *call, karl_cluster *cluster, karl_change change,
                        const karl_value *targets, const karl_value *changes) {
    karl_ids nodes = {0};
    karl_ids pods = {0};
    bool takes_pods = change == KARL_CHANGE_LABEL || change == KARL_CHANGE_REMOVE;
    if (!karl_cluster_pick(call, cluster, targets, &nodes, takes_pods ? &pods : NULL) ||
        (change <= KARL_CHANGE_TAINT && !check_changes(call, changes))) {
        return false;
    }
    bool is_done = true;
    if (change == KARL_CHANGE_LABEL) {
        is_done = apply_labels(call, cluster, changes, &nodes, &pods);
    } else if (change == KARL_CHANGE_TAINT) {
        is_done = apply_taints(call, cluster, changes, &nodes);
    } else if (change == KARL_CHANGE_REMOVE) {
        karl_cluster_remove(cluster, &nodes, &pods);
    } else {
        KARL_EACH (const karl_id, node, nodes) {
            karl_cluster_cordon(cluster, *node, change == KARL_CHANGE_CORDON);
        }
    }
    return is_done && karl_cluster_seal(cluster);
}
