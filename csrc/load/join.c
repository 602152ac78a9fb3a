#include "load/join.h"

// Each cluster numbers its symbols in its own way.
static karl_id translate(karl_cluster *to, const karl_cluster *from, karl_id symbol) {
    return karl_symbol(to, karl_symbol_text(from, symbol));
}

static bool add_node(karl_call *call, karl_cluster *to, const karl_cluster *from,
                     const karl_node *given) {
    karl_str name = karl_symbol_text(from, given->name);
    if (karl_cluster_find_node(to, name) != KARL_NO_ID) {
        return karl_fail(call, KARL_INVALID_ARGUMENT, NULL,
                         "the generated node %s has the name of one that the cluster has",
                         karl_quote(call, name));
    }
    karl_node node = {karl_symbol(to, name), .origin = KARL_NODE_GENERATED,
                      .is_cordoned = given->is_cordoned};
    KARL_EACH (const karl_label, label, given->labels) {
        karl_labels_add(to, &call->arena, &node.labels, karl_symbol_text(from, label->key),
                        karl_symbol_text(from, label->value));
    }
    KARL_EACH (const karl_taint, taint, given->taints) {
        karl_taint copy = {translate(to, from, taint->key), .effect = taint->effect};
        copy.value = translate(to, from, taint->value);
        (void)KARL_APPEND(to->store, &node.taints, copy);
    }
    KARL_EACH (const karl_amount, amount, given->allocatable) {
        karl_amount copy = {translate(to, from, amount->name), amount->amount};
        (void)KARL_APPEND(to->store, &node.allocatable, copy);
    }
    return karl_labels_keep(to, &call->arena, &node.labels) &&
           karl_cluster_put_node(call, to, &node);
}

bool karl_join_generated(karl_loader *loader, const karl_value *handle) {
    karl_call *call = loader->call;
    const karl_cluster *from = (const karl_cluster *)handle->handle;
    bool is_bare = from->pod_count == 0 && from->listed_types == 0;
    KARL_EACH (const karl_node, node, from->nodes) {
        is_bare = is_bare && node->origin == KARL_NODE_GENERATED;
    }
    if (!is_bare) {
        karl_error_set(call, KARL_INVALID_ARGUMENT, NULL,
                       "a cluster can be a source only if it holds nothing but generated nodes");
        return karl_hint(call, "give the sources that it was made from");
    }
    KARL_EACH (const karl_node, node, from->nodes) {
        if (!add_node(call, loader->cluster, from, node) ||
            !karl_progress_step(&loader->progress)) {
            return false;
        }
        loader->used_count++;
    }
    return true;
}
