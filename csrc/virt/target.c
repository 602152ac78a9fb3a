#include "virt/target.h"

#include "virt/launcher.h"

static const karl_str CREATED_BY = KARL_STR_INIT("kubevirt.io/created-by");
static const karl_str VENDOR = KARL_STR_INIT("cpu-vendor.node.kubevirt.io/");
static const karl_str MIGRATION_MODEL = KARL_STR_INIT("cpu-model-migration.node.kubevirt.io/");
static const karl_str FEATURE = KARL_STR_INIT("cpu-feature.node.kubevirt.io/");

static bool selects_under(const karl_placement *placement, karl_str prefix) {
    KARL_EACH (const karl_requirement, label, placement->node_selector.requirements) {
        if (karl_str_starts_with(label->key.text, prefix)) {
            return true;
        }
    }
    return false;
}

// Selects on each of the node's labels under the prefix `from`, as it is spelled under `to`.
static void carry_labels(karl_arena *arena, const karl_cluster *cluster, const karl_node *node,
                         karl_str from, karl_str to, karl_placement *placement) {
    KARL_EACH (const karl_label, label, node->labels) {
        karl_str own = karl_symbol_text(cluster, label->key);
        if (karl_str_starts_with(own, from)) {
            karl_buffer key = karl_buffer_in(arena);
            karl_buffer_add(&key, to);
            karl_buffer_add(&key, karl_str_from(own, from.size));
            karl_require_node_label(arena, placement, karl_buffer_str(&key),
                                    karl_symbol_text(cluster, label->value), false);
        }
    }
}

// As it does if it was a target itself.
static bool avoids_source(const karl_placement *placement) {
    KARL_EACH (const karl_pod_term, term, placement->pod_terms[KARL_AVOID]) {
        const karl_requirements *tests = &term->selector.requirements;
        if (tests->count == 1 && karl_str_equal(tests->items->key.text, CREATED_BY)) {
            return true;
        }
    }
    return false;
}

karl_placement karl_target_placement(karl_arena *arena, const karl_cluster *cluster,
                                     const karl_pod *source, bool has_host_model) {
    const karl_node *node = &cluster->nodes.items[source->node];
    karl_placement placement = karl_rules_at(cluster, source->rules)->placement;
    karl_label_set labels = karl_identity_at(cluster, source->identity).labels;
    karl_id creator = karl_label_value(&labels, karl_find_symbol(cluster, CREATED_BY));
    if (creator != KARL_NO_ID && !avoids_source(&placement)) {
        karl_add_host_term(arena, &placement, KARL_AVOID, CREATED_BY,
                           karl_symbol_text(cluster, creator));
    }
    if (has_host_model && !selects_under(&placement, MIGRATION_MODEL) &&
        !selects_under(&placement, FEATURE)) {
        carry_labels(arena, cluster, node, KARL_STR("host-model-cpu.node.kubevirt.io/"),
                     MIGRATION_MODEL, &placement);
        carry_labels(arena, cluster, node,
                     KARL_STR("host-model-required-features.node.kubevirt.io/"), FEATURE,
                     &placement);
    }
    if (!selects_under(&placement, VENDOR)) {
        carry_labels(arena, cluster, node, VENDOR, VENDOR, &placement);
    }
    return placement;
}
