#include "sched/volumes.h"

#include <stdlib.h>

typedef struct {
    karl_str name; // first, for karl_compare_strs()
    double capacity;
    karl_id object;
} spare;

// What the cluster's volumes were like when they were first asked for.
typedef struct karl_volume_index {
    KARL_ARRAY(spare) spares; // the smallest first
    karl_intern classes;
    KARL_ARRAY(const karl_volume *) examples; // by class
} volume_index;

static int compare_spares(const void *first, const void *second) {
    const spare *a = first;
    const spare *b = second;
    return a->capacity < b->capacity ? -1 : a->capacity > b->capacity ? 1 : karl_compare_strs(a, b);
}

static const volume_index *index_of(karl_state *state) {
    const karl_cluster *cluster = state->cluster;
    if (state->volumes || !(state->volumes = KARL_ZEROS(state->arena, volume_index, 1))) {
        return state->volumes;
    }
    volume_index *index = state->volumes;
    KARL_EACH_OBJECT (object, cluster, KARL_PERSISTENT_VOLUME, KARL_SYMBOL_EMPTY) {
        const karl_volume *volume = cluster->objects.items[object].record;
        spare found = {karl_symbol_text(cluster, cluster->objects.items[object].name),
                       volume->capacity, object};
        (void)(volume->is_spare && KARL_APPEND(state->arena, &index->spares, found));
        (void)(karl_intern_add(state->arena, &index->classes,
                               karl_symbol_text(cluster, volume->class_name)) ==
                   index->examples.count &&
               KARL_APPEND(state->arena, &index->examples, volume));
    }
    if (index->spares.count > 1) {
        qsort(index->spares.items, index->spares.count, sizeof(spare), compare_spares);
    }
    return state->arena->exhausted ? NULL : index;
}

bool karl_find_volumes(karl_state *state, karl_arena *arena, const karl_claim_view *view,
                       karl_ids *volumes) {
    const volume_index *index = index_of(state);
    for (uint32_t i = 0; index && i < index->spares.count; i++) {
        karl_id object = index->spares.items[i].object;
        const karl_volume *volume = state->cluster->objects.items[object].record;
        if (!volume || !karl_volume_suits(state->cluster, volume, view)) {
            continue;
        }
        if (volume->claim_name != KARL_SYMBOL_EMPTY) {
            volumes->count = 0;
            return KARL_APPEND(arena, volumes, object);
        }
        (void)KARL_APPEND(arena, volumes, object);
    }
    return index && !arena->exhausted;
}

static void bind(karl_state *state, const karl_claim_view *view, karl_id name, karl_volume volume) {
    karl_claim claim = *view->claim;
    claim.class_name = view->class_name;
    claim.volume_name = name;
    claim.is_bound = true;
    claim.is_new = volume.is_available = false;
    volume.claim_namespace = view->namespace_name;
    volume.claim_name = view->name;
    karl_state_put(state, KARL_PERSISTENT_VOLUME_CLAIM, view->namespace_name, view->name, &claim,
                   sizeof claim);
    karl_state_put(state, KARL_PERSISTENT_VOLUME, KARL_SYMBOL_EMPTY, name, &volume, sizeof volume);
}

void karl_bind_claim(karl_state *state, const karl_claim_view *view, karl_id volume) {
    const karl_stored_object *stored = &state->cluster->objects.items[volume];
    bind(state, view, stored->name, *(const karl_volume *)stored->record);
}

static karl_ids keys_of(karl_arena *arena, const karl_topology_terms *terms) {
    karl_ids keys = {0};
    for (uint32_t i = 0; terms->count > 0 && i < terms->items->tests.count; i++) {
        (void)KARL_APPEND(arena, &keys, terms->items->tests.items[i].key);
    }
    return keys;
}

// The driver says, where it is a CSI driver. Otherwise the class's other volumes show it, or its
// allowed topologies. A class that waits for a pod does so for a reason, which is mostly the zone.
karl_ids karl_provisioning_keys(karl_state *state, const karl_claim_view *view, karl_id node) {
    static const karl_id USUAL[] = {KARL_SYMBOL_ZONE, KARL_SYMBOL_HOSTNAME};
    const karl_cluster *cluster = state->cluster;
    const karl_storage_class *class = view->class;
    const karl_node_driver *driver = karl_find_node_driver(cluster, node, class->provisioner);
    if (driver && driver->topology_keys.count > 0) {
        return driver->topology_keys;
    }
    const volume_index *index = index_of(state);
    karl_id example =
        index ? karl_intern_find(&index->classes, karl_symbol_text(cluster, view->class_name))
              : KARL_NO_ID;
    if (example != KARL_NO_ID || class->allowed.count > 0) {
        return keys_of(state->arena, example != KARL_NO_ID
                                         ? &index->examples.items[example]->affinity
                                         : &class->allowed);
    }
    bool is_local =
        karl_str_contains(karl_symbol_text(cluster, class->provisioner), KARL_STR("local"));
    return (karl_ids){(karl_id *)&USUAL[is_local], class->waits_for_pod, 1};
}

void karl_provision(karl_state *state, const karl_claim_view *view, karl_id node) {
    karl_cluster *cluster = state->cluster;
    const karl_claim *claim = view->claim;
    karl_ids keys = karl_provisioning_keys(state, view, node);
    karl_matcher term = {0};
    KARL_EACH (const karl_id, key, keys) {
        karl_id value = karl_label_value(&cluster->nodes.items[node].labels, *key);
        karl_label_test test = {*key, KARL_IN, .values = {0}};
        (void)(value != KARL_NO_ID && KARL_APPEND(cluster->store, &test.values, value) &&
               KARL_APPEND(cluster->store, &term.tests, test));
    }
    karl_str parts[] = {KARL_STR("new"), karl_symbol_text(cluster, view->namespace_name),
                        karl_symbol_text(cluster, view->name)};
    karl_id name = karl_symbol_join(cluster, state->arena, parts, KARL_COUNT(parts));
    karl_volume volume = {.class_name = view->class_name,
                          .driver = view->class->provisioner,
                          .handle = name,
                          .capacity = claim->request,
                          .access_modes = claim->access_modes,
                          .is_block = claim->is_block};
    (void)KARL_APPEND(cluster->store, &volume.affinity, term);
    bind(state, view, name, volume);
}
