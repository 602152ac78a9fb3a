#include "sched/volumes.h"

#include "cluster/labels.h"
#include "sched/volume_index.h"

#include <math.h>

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
    karl_index_take_volume(state, volume);
    const karl_stored_object *stored = karl_object_at(state->cluster, volume);
    bind(state, view, stored->name, *(const karl_volume *)stored->record);
}

static karl_ids keys_of(karl_arena *arena, const karl_topology_terms *terms) {
    karl_ids keys = {0};
    for (uint32_t i = 0; terms->count > 0 && i < terms->items->tests.count; i++) {
        (void)KARL_APPEND(arena, &keys, terms->items->tests.items[i].key);
    }
    return keys;
}

karl_volume_topology karl_topology_of_class(karl_state *state, const karl_claim_view *view,
                                            karl_id node) {
    static const karl_id ZONE = KARL_SYMBOL_ZONE;
    static const karl_id HOSTNAME = KARL_SYMBOL_HOSTNAME;
    const karl_cluster *cluster = state->cluster;
    const karl_storage_class *class = view->class;
    const karl_node_driver *driver = karl_find_node_driver(cluster, node, class->provisioner);
    if (driver && driver->topology_keys.count > 0) {
        return (karl_volume_topology){.keys = driver->topology_keys};
    }
    const karl_volume *example = karl_example_volume(state, view->class_name);
    if (example || class->allowed.count > 0) {
        return (karl_volume_topology){
            .keys = keys_of(state->arena, example ? &example->affinity : &class->allowed)};
    }
    bool is_local =
        karl_str_contains(karl_symbol_text(cluster, class->provisioner), KARL_STR("local"));
    if (class->is_zonal || is_local) {
        return (karl_volume_topology){.keys = {(karl_id *)(is_local ? &HOSTNAME : &ZONE), 1, 1}};
    }
    // A driver that names no keys makes volumes that every node reaches. Of any other, a class
    // that waits for a pod does so for a reason, which is mostly the zone.
    return (karl_volume_topology){{(karl_id *)&ZONE, !driver && class->waits_for_pod, 1},
                                  .is_guess = !driver};
}

void karl_provision(karl_state *state, const karl_claim_view *view, karl_id node) {
    karl_cluster *cluster = state->cluster;
    const karl_claim *claim = view->claim;
    karl_volume_topology topology = karl_topology_of_class(state, view, node);
    karl_matcher term = {0};
    KARL_EACH (const karl_id, key, topology.keys) {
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
                          .guessed_on = topology.is_guess ? cluster->nodes.items[node].name
                                                          : KARL_SYMBOL_EMPTY,
                          .capacity = claim->request,
                          .access_modes = claim->access_modes,
                          .is_block = claim->is_block};
    (void)KARL_APPEND(cluster->store, &volume.affinity, term);
    bind(state, view, name, volume);
}

bool karl_use_capacity(karl_state *state, karl_id capacity, double bytes) {
    karl_stored_object stored = *karl_object_at(state->cluster, capacity);
    karl_storage_capacity room = *(const karl_storage_capacity *)stored.record;
    bool has_room = room.largest_volume >= bytes;
    if (room.has_capacity) {
        room.capacity = fmax(room.capacity - bytes, 0);
        room.largest_volume = fmin(room.capacity, room.size_limit);
        karl_state_put(state, stored.type, stored.namespace_name, stored.name, &room, sizeof room);
    }
    return has_room;
}

// For a volume that its provisioner deletes.
static void free_capacity(karl_state *state, const karl_claim_view *view, karl_id node) {
    const karl_cluster *cluster = state->cluster;
    KARL_EACH_OBJECT (object, cluster, KARL_CSI_STORAGE_CAPACITY, view->class_name) {
        const karl_storage_capacity *room = karl_object_at(cluster, object)->record;
        if (karl_matcher_matches(cluster, &room->nodes, &cluster->nodes.items[node].labels)) {
            karl_use_capacity(state, object, -view->claim->request);
            return;
        }
    }
}

void karl_release_claims(karl_state *state, const karl_pod *pod) {
    const karl_cluster *cluster = state->cluster;
    karl_mounts mounts = karl_mounts_at(cluster, pod->mounts);
    KARL_EACH (const karl_mount, mount, mounts) {
        karl_claim_view view =
            karl_view_claim(cluster, karl_namespace_of(cluster, pod), mount->name);
        if (!view.claim || pod->node_name == KARL_NO_ID) {
            continue;
        }
        karl_claim claim = *view.claim;
        if (karl_cluster_get(cluster, KARL_VOLUME_ATTACHMENT, pod->node_name, claim.volume_name)) {
            karl_state_put(state, KARL_VOLUME_ATTACHMENT, pod->node_name, claim.volume_name, NULL,
                           0);
        }
        if (mount->kind == KARL_MOUNT_EPHEMERAL) {
            if (view.volume && view.class && view.class->deletes_volumes &&
                pod->node != KARL_NO_ID) {
                free_capacity(state, &view, pod->node);
            }
            claim.volume_name = claim.selected_node = KARL_SYMBOL_EMPTY;
            claim.is_bound = claim.is_lost = claim.is_terminating = false;
            claim.is_new = true;
            karl_state_put(state, KARL_PERSISTENT_VOLUME_CLAIM, view.namespace_name, view.name,
                           &claim, sizeof claim);
        }
    }
}
