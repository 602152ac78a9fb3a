#include "cluster/storage.h"

#include "cluster/labels.h"

karl_id karl_mounts_keep(karl_cluster *cluster, const karl_mounts *mounts) {
    karl_str bytes = {(const char *)mounts->items, mounts->count * sizeof(karl_mount)};
    karl_id id = mounts->count == 0 ? 0 : karl_cluster_intern(cluster, &cluster->mounts, bytes);
    return id == KARL_NO_ID ? 0 : id;
}

bool karl_topology_allows(const karl_cluster *cluster, const karl_topology_terms *terms,
                          karl_id node) {
    KARL_EACH (const karl_matcher, term, *terms) {
        if (karl_matcher_matches(cluster, term, &cluster->nodes.items[node].labels)) {
            return true;
        }
    }
    return terms->count == 0;
}

karl_id karl_default_storage_class(const karl_cluster *cluster) {
    karl_id best = KARL_SYMBOL_EMPTY;
    uint32_t newest = 0;
    KARL_EACH_OBJECT (object, cluster, KARL_STORAGE_CLASS, KARL_SYMBOL_EMPTY) {
        const karl_storage_class *class = karl_object_at(cluster, object)->record;
        karl_id name = karl_object_at(cluster, object)->name;
        if (class->is_default &&
            (best == KARL_SYMBOL_EMPTY || class->created > newest ||
             (class->created == newest && karl_str_compare(karl_symbol_text(cluster, name),
                                                           karl_symbol_text(cluster, best)) < 0))) {
            best = name;
            newest = class->created;
        }
    }
    return best;
}

karl_claim_view karl_view_claim(const karl_cluster *cluster, karl_id namespace_name, karl_id name) {
    karl_claim_view view = {
        namespace_name, name,
        .claim = karl_cluster_get(cluster, KARL_PERSISTENT_VOLUME_CLAIM, namespace_name, name)};
    if (view.claim) {
        view.volume = karl_cluster_get(cluster, KARL_PERSISTENT_VOLUME, KARL_SYMBOL_EMPTY,
                                       view.claim->volume_name);
        view.class_name = view.claim->class_name == KARL_NO_ID ? karl_default_storage_class(cluster)
                                                               : view.claim->class_name;
        view.class =
            karl_cluster_get(cluster, KARL_STORAGE_CLASS, KARL_SYMBOL_EMPTY, view.class_name);
    }
    return view;
}

bool karl_volume_suits(const karl_cluster *cluster, const karl_volume *volume,
                       const karl_claim_view *view) {
    const karl_claim *claim = view->claim;
    if (!volume->is_available || volume->is_terminating || volume->class_name != view->class_name ||
        volume->capacity < claim->request || volume->is_block != claim->is_block ||
        volume->attributes_class != claim->attributes_class) {
        return false;
    }
    if (volume->claim_name != KARL_SYMBOL_EMPTY) {
        return volume->claim_name == view->name && volume->claim_namespace == view->namespace_name;
    }
    return (claim->access_modes & ~volume->access_modes) == 0 &&
           (claim->selector.is_none ||
            karl_matcher_matches(cluster, &claim->selector, &volume->labels));
}

bool karl_named_volume_suits(const karl_cluster *cluster, const karl_claim_view *view) {
    const karl_volume *volume = view->volume;
    karl_claim claim = *view->claim;
    karl_claim_view unselective = *view;
    claim.selector.is_none = true;
    unselective.claim = &claim;
    return (volume->claim_name == view->name && volume->claim_namespace == view->namespace_name) ||
           karl_volume_suits(cluster, volume, &unselective);
}

const karl_node_driver *karl_find_node_driver(const karl_cluster *cluster, karl_id node,
                                              karl_id driver) {
    const karl_csi_node *drivers = karl_cluster_get(cluster, KARL_CSI_NODE, KARL_SYMBOL_EMPTY,
                                                    cluster->nodes.items[node].name);
    for (uint32_t i = 0; drivers && i < drivers->count; i++) {
        if (drivers->items[i].name == driver) {
            return &drivers->items[i];
        }
    }
    return NULL;
}
