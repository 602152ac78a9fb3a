// NodeVolumeLimits: each CSI driver attaches only so many volumes to a node.
#include "cluster/storage.h"
#include "sched/objections.h"

#include <stdlib.h>

typedef struct {
    karl_id driver, handle;
    karl_id namespace_name; // of a claim that has no volume yet, whose name is the handle
} volume_id;

typedef KARL_ARRAY(volume_id) volume_ids;

// Counting a node's volumes is slow, and most nodes are plainly below their limits.
typedef struct {
    const karl_state *state;
    int64_t *slack; // by node: its lowest limit, less all mounts and attachments
} bounds;

typedef struct {
    volume_ids wanted;
    karl_ids pods;       // of the node that was counted last
    volume_ids attached; // likewise
    const karl_check *check;
} limits;

static int compare_volumes(const void *a, const void *b) {
    return memcmp(a, b, sizeof(volume_id));
}

static bool has(const volume_ids *sorted, volume_id volume) {
    return sorted->count > 0 &&
           bsearch(&volume, sorted->items, sorted->count, sizeof volume, compare_volumes);
}

static void sort_distinct(volume_ids *volumes) {
    if (volumes->count < 2) {
        return;
    }
    qsort(volumes->items, volumes->count, sizeof(volume_id), compare_volumes);
    uint32_t kept = 1;
    for (uint32_t i = 1; i < volumes->count; i++) {
        if (compare_volumes(&volumes->items[i], &volumes->items[kept - 1]) != 0) {
            volumes->items[kept++] = volumes->items[i];
        }
    }
    volumes->count = kept;
}

static void add_volumes(const karl_slot *slot, const karl_pod *pod, volume_ids *volumes) {
    const karl_cluster *cluster = slot->state->cluster;
    karl_mounts mounts = karl_mounts_at(cluster, pod->mounts);
    KARL_EACH (const karl_mount, mount, mounts) {
        volume_id volume = {mount->driver, mount->name, KARL_NO_ID};
        if (mount->kind != KARL_MOUNT_DISK) {
            karl_claim_view view =
                karl_view_claim(cluster, karl_namespace_of(cluster, pod), mount->name);
            volume = view.volume
                         ? (volume_id){view.volume->driver, view.volume->handle, KARL_NO_ID}
                         : (volume_id){view.class ? view.class->provisioner : KARL_SYMBOL_EMPTY,
                                       view.name, view.namespace_name};
        }
        (void)(volume.driver != KARL_SYMBOL_EMPTY && KARL_APPEND(slot->arena, volumes, volume));
    }
}

// The driver whose limit the pod would pass on the node, or NULL.
static const karl_node_driver *find_full_driver(const karl_slot *slot, karl_id node,
                                                int32_t *attached) {
    const karl_cluster *cluster = slot->state->cluster;
    limits *own = slot->own;
    karl_ids *pods = &own->pods;
    pods->count = own->attached.count = 0;
    karl_state_pods_on(slot->state, node, slot->arena, pods);
    KARL_EACH (const karl_id, pod, *pods) {
        add_volumes(slot, &cluster->pods.items[*pod], &own->attached);
    }
    sort_distinct(&own->attached);
    KARL_EACH (const volume_id, first, own->wanted) {
        const karl_node_driver *driver = karl_find_node_driver(cluster, node, first->driver);
        if (!driver || driver->limit < 0 ||
            (first > own->wanted.items && first[-1].driver == first->driver)) {
            continue;
        }
        int32_t added = *attached = 0;
        KARL_EACH (const volume_id, volume, own->wanted) {
            added += volume->driver == driver->name && !has(&own->attached, *volume);
        }
        KARL_EACH (const volume_id, volume, own->attached) {
            *attached += volume->driver == driver->name;
        }
        KARL_EACH_OBJECT (object, cluster, KARL_VOLUME_ATTACHMENT,
                          cluster->nodes.items[node].name) {
            const karl_attachment *attachment = cluster->objects.items[object].record;
            const karl_volume *volume =
                karl_cluster_get(cluster, KARL_PERSISTENT_VOLUME, KARL_SYMBOL_EMPTY,
                                 cluster->objects.items[object].name);
            *attached +=
                karl_cluster_has(cluster, KARL_ATTACHMENTS_COUNT) &&
                attachment->driver == driver->name && volume &&
                volume->driver != KARL_SYMBOL_EMPTY &&
                !has(&own->attached, (volume_id){driver->name, volume->handle, KARL_NO_ID});
        }
        if (added > 0 && (int64_t)*attached + added > driver->limit) {
            return driver;
        }
    }
    return NULL;
}

static void object(karl_inquiry *ask, karl_id node) {
    int32_t attached = 0;
    const karl_node_driver *driver = find_full_driver(ask->check->slot, node, &attached);
    if (driver) {
        karl_object(ask, node, "%s has %d of its %d volumes attached here",
                    karl_say(ask, driver->name), (int)attached, (int)driver->limit);
    }
}

static void add_missing_driver(karl_buffer *out, const karl_check *check, karl_id node) {
    (void)node;
    karl_buffer_add(out, karl_symbol_text(check->slot->state->cluster, check->which));
    karl_buffer_add_text(out, " CSI driver is not installed on the node");
}

static const karl_check_type NOT_INSTALLED = {KARL_FILTER, KARL_CAUSE_VOLUME,
                                              .add_reason = add_missing_driver};

static const karl_check_type FULL = {
    KARL_FILTER,
    KARL_CAUSE_VOLUME,
    "node(s) exceed max volume count",
    .preemption_helps = true,
    .object = object,
};

static void count_mounts(void *context, karl_id id, int sign) {
    const bounds *all = context;
    const karl_pod *pod = karl_state_pod(all->state, id);
    if (pod->node != KARL_NO_ID) {
        all->slack[pod->node] -=
            (int64_t)sign * karl_mounts_at(all->state->cluster, pod->mounts).count;
    }
}

static bounds *measure_nodes(karl_state *state) {
    const karl_cluster *cluster = state->cluster;
    bounds made = {state, KARL_NEW(state->arena, int64_t, state->node_count)};
    bounds *all = karl_array_copy(state->arena, &made, sizeof made);
    if (!all) {
        return NULL;
    }
    for (karl_id node = 0; node < state->node_count; node++) {
        const karl_csi_node *drivers = karl_cluster_get(cluster, KARL_CSI_NODE, KARL_SYMBOL_EMPTY,
                                                        cluster->nodes.items[node].name);
        all->slack[node] = INT32_MAX;
        for (uint32_t i = 0; drivers && i < drivers->count; i++) {
            int32_t limit = drivers->items[i].limit;
            all->slack[node] = limit >= 0 && limit < all->slack[node] ? limit : all->slack[node];
        }
    }
    // Deleted attachments count too, since a roll-back may bring them back.
    KARL_EACH (const karl_stored_object, stored, cluster->objects) {
        karl_id node = stored->type == KARL_VOLUME_ATTACHMENT
                           ? karl_directory_find(&cluster->node_directory, stored->namespace_name)
                           : KARL_NO_ID;
        if (node != KARL_NO_ID) {
            all->slack[node]--;
        }
    }
    for (karl_id pod = 0; pod < cluster->pods.count; pod++) {
        count_mounts(all, pod, 1);
    }
    return karl_state_observe(state, (karl_observer){count_mounts, NULL, all}) ? all : NULL;
}

static bool check_installed(karl_slot *slot, karl_id driver) {
    const karl_cluster *cluster = slot->state->cluster;
    const karl_csi_driver *known =
        karl_cluster_get(cluster, KARL_CSI_DRIVER, KARL_SYMBOL_EMPTY, driver);
    if (!known || !known->must_be_installed ||
        !karl_cluster_has(cluster, KARL_CSI_DRIVER_REQUIRED)) {
        return true;
    }
    const karl_check *check = karl_add_check(slot, &NOT_INSTALLED, driver);
    for (karl_id node = 0; check && node < slot->state->node_count; node++) {
        karl_bits_put(check->rejected, node, !karl_find_node_driver(cluster, node, driver));
    }
    return check != NULL;
}

static void judge(const karl_slot *slot, karl_id node) {
    int32_t attached = 0;
    karl_bits_put(((const limits *)slot->own)->check->rejected, node,
                  find_full_driver(slot, node, &attached) != NULL);
}

static bool prepare(karl_slot *slot) {
    limits own = {0};
    add_volumes(slot, &slot->cycle->pod, &own.wanted);
    sort_distinct(&own.wanted);
    KARL_EACH (const volume_id, volume, own.wanted) {
        if ((volume == own.wanted.items || volume[-1].driver != volume->driver) &&
            !check_installed(slot, volume->driver)) {
            return false;
        }
    }
    if (own.wanted.count == 0) {
        return true;
    }
    own.check = karl_add_check(slot, &FULL, KARL_NO_ID);
    const bounds *all = slot->lasting = slot->lasting ? slot->lasting : measure_nodes(slot->state);
    if (!all || !(slot->own = karl_array_copy(slot->arena, &own, sizeof own))) {
        return false;
    }
    for (karl_id node = 0; node < slot->state->node_count; node++) {
        if (all->slack[node] < own.wanted.count) {
            judge(slot, node);
        }
    }
    return true;
}

static void update(karl_slot *slot, const karl_pod *pod, int sign) {
    (void)sign;
    if (pod->mounts != 0) {
        judge(slot, pod->node);
    }
}

const karl_plugin KARL_NODE_VOLUME_LIMITS = {"NodeVolumeLimits", karl_neither_has_mounts, prepare,
                                             .update = update};
