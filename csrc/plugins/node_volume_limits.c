// NodeVolumeLimits: each CSI driver attaches only so many volumes to a node.
#include "cluster/notes.h"
#include "cluster/storage.h"
#include "sched/objections.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    karl_id driver, handle;
    karl_id scope; // one of the two below; or the namespace of an unbound claim, named by `handle`
} volume_id;

#define MOUNTED KARL_NO_ID
#define LEFT_ATTACHED KARL_SYMBOL_EMPTY // by a VolumeAttachment, though no pod of the node has it

typedef KARL_ARRAY(volume_id) volume_ids;

// Listing a node's volumes is slow, so the list is kept, and not made for a node with `slack`.
typedef struct {
    karl_csi_node drivers; // those that have a limit
    int64_t slack;         // its lowest limit, less all mounts and attachments
    volume_ids attached;   // in order
    bool is_listed;
} node_volumes;

// For all pods.
typedef struct {
    karl_state *state;
    node_volumes *nodes;
    int64_t *least_slack; // by chunk of a set of nodes: none of those has less
    karl_ids pods;        // for the moment
} inventory;

typedef struct {
    volume_ids wanted;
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

static void add_volumes(karl_arena *arena, const karl_cluster *cluster, const karl_pod *pod,
                        volume_ids *volumes) {
    karl_mounts mounts = karl_mounts_at(cluster, pod->mounts);
    KARL_EACH (const karl_mount, mount, mounts) {
        volume_id volume = {mount->driver, mount->name, MOUNTED};
        if (mount->kind != KARL_MOUNT_DISK) {
            karl_claim_view view =
                karl_view_claim(cluster, karl_namespace_of(cluster, pod), mount->name);
            volume = view.volume
                         ? (volume_id){view.volume->driver, view.volume->handle, MOUNTED}
                         : (volume_id){view.class ? view.class->provisioner : KARL_SYMBOL_EMPTY,
                                       view.name, view.namespace_name};
        }
        (void)(volume.driver != KARL_SYMBOL_EMPTY && KARL_APPEND(arena, volumes, volume));
    }
}

static void list_attached(inventory *all, karl_id node) {
    karl_state *state = all->state;
    const karl_cluster *cluster = state->cluster;
    volume_ids *attached = &all->nodes[node].attached;
    all->pods.count = attached->count = 0;
    karl_state_pods_on(state, node, state->arena, &all->pods);
    KARL_EACH (const karl_id, pod, all->pods) {
        add_volumes(state->arena, cluster, karl_pod_at(cluster, *pod), attached);
    }
    sort_distinct(attached);
    uint32_t mounted = attached->count;
    KARL_EACH_OBJECT (object, cluster, KARL_VOLUME_ATTACHMENT, cluster->nodes.items[node].name) {
        const karl_attachment *attachment = karl_object_at(cluster, object)->record;
        const karl_volume *volume =
            karl_cluster_get(cluster, KARL_PERSISTENT_VOLUME, KARL_SYMBOL_EMPTY,
                             karl_object_at(cluster, object)->name);
        if (karl_cluster_has(cluster, KARL_ATTACHMENTS_COUNT) && volume &&
            volume->driver != KARL_SYMBOL_EMPTY &&
            !has(&(volume_ids){attached->items, mounted, mounted},
                 (volume_id){attachment->driver, volume->handle, MOUNTED})) {
            (void)KARL_APPEND(state->arena, attached,
                              ((volume_id){attachment->driver, volume->handle, LEFT_ATTACHED}));
        }
    }
    sort_distinct(attached);
    all->nodes[node].is_listed = true;
}

// The driver whose limit the pod would pass on the node, or NULL.
static const karl_node_driver *find_full_driver(const karl_slot *slot, karl_id node,
                                                int32_t *attached) {
    inventory *all = slot->lasting;
    const node_volumes *here = &all->nodes[node];
    const limits *own = slot->own;
    if (!here->is_listed) {
        list_attached(all, node);
    }
    KARL_EACH (const karl_node_driver, driver, here->drivers) {
        int32_t added = *attached = 0;
        KARL_EACH (const volume_id, volume, own->wanted) {
            added += volume->driver == driver->name && !has(&here->attached, *volume);
        }
        for (uint32_t i = 0; added > 0 && i < here->attached.count; i++) {
            *attached += here->attached.items[i].driver == driver->name;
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

static void take_slack(const inventory *all, karl_id node, int64_t count) {
    int64_t slack = all->nodes[node].slack -= count;
    int64_t *least = &all->least_slack[node / 64];
    *least = slack < *least ? slack : *least;
}

static void count_mounts(void *context, karl_id id, int sign) {
    const inventory *all = context;
    const karl_pod *pod = karl_state_pod(all->state, id);
    if (pod->node != KARL_NO_ID && pod->mounts != 0) {
        all->nodes[pod->node].is_listed = false;
        take_slack(all, pod->node,
                   (int64_t)sign * karl_mounts_at(all->state->cluster, pod->mounts).count);
    }
}

static karl_csi_node limited_drivers(karl_state *state, karl_id node) {
    static const karl_str PREFIX = KARL_STR_INIT("attachable-volumes-csi-");
    karl_cluster *cluster = state->cluster;
    karl_csi_node limited = {0};
    const karl_csi_node *all = karl_cluster_get(cluster, KARL_CSI_NODE, KARL_SYMBOL_EMPTY,
                                                cluster->nodes.items[node].name);
    for (uint32_t i = 0; all && i < all->count; i++) {
        (void)(all->items[i].limit >= 0 && KARL_APPEND(state->arena, &limited, all->items[i]));
    }
    // Where its CSINode gives no limit, an older release asks the node itself.
    KARL_EACH (const karl_amount, amount, cluster->nodes.items[node].allocatable) {
        karl_str name = karl_symbol_text(cluster, amount->name);
        if (karl_str_starts_with(name, PREFIX) &&
            karl_cluster_has(cluster, KARL_VOLUME_LIMITS_IN_NODES)) {
            karl_node_driver added = {
                karl_symbol(cluster, karl_str_between(name.data + PREFIX.size, karl_str_end(name))),
                .limit = (int32_t)fmin(amount->amount, INT32_MAX)};
            const karl_node_driver *known = karl_find_node_driver(cluster, node, added.name);
            (void)((!known || known->limit < 0) && KARL_APPEND(state->arena, &limited, added));
        }
    }
    return limited;
}

static inventory *take_inventory(karl_state *state) {
    const karl_cluster *cluster = state->cluster;
    inventory made = {state, KARL_ZEROS(state->arena, node_volumes, state->node_count),
                      .least_slack = KARL_NEW(state->arena, int64_t, state->chunks)};
    // The state lists pods by node when first asked, which must not be while one is leaving.
    if (!made.least_slack ||
        (state->node_count > 0 && !karl_state_pods_on(state, 0, state->arena, &made.pods))) {
        return NULL;
    }
    inventory *all = karl_array_copy(state->arena, &made, sizeof made);
    if (!all) {
        return NULL;
    }
    for (karl_id node = 0; node < state->node_count; node++) {
        node_volumes *here = &all->nodes[node];
        here->drivers = limited_drivers(state, node);
        here->slack = INT32_MAX;
        KARL_EACH (const karl_node_driver, driver, here->drivers) {
            here->slack = driver->limit < here->slack ? driver->limit : here->slack;
        }
        all->least_slack[node / 64] = node % 64 == 0 ? here->slack : all->least_slack[node / 64];
        take_slack(all, node, 0);
    }
    // Deleted attachments count too, since a roll-back may bring them back.
    for (karl_id at = 0; at < cluster->objects.count; at++) {
        const karl_stored_object *stored = karl_object_at(cluster, at);
        karl_id node = stored->type == KARL_VOLUME_ATTACHMENT
                           ? karl_directory_find(&cluster->node_directory, stored->namespace_name)
                           : KARL_NO_ID;
        if (node != KARL_NO_ID) {
            take_slack(all, node, 1);
        }
    }
    for (karl_id pod = 0; pod < cluster->pods.count; pod++) {
        count_mounts(all, pod, 1);
    }
    return karl_state_observe(state, (karl_observer){count_mounts, .context = all}) ? all : NULL;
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

// `margin` is for mounts that the node's slack may not show yet.
static void judge(const karl_slot *slot, karl_id node, uint32_t margin) {
    const limits *own = slot->own;
    int64_t slack = ((const inventory *)slot->lasting)->nodes[node].slack - margin;
    int32_t attached = 0;
    karl_bits_put(own->check->rejected, node,
                  slack < own->wanted.count && find_full_driver(slot, node, &attached));
}

static bool prepare(karl_slot *slot) {
    limits own = {0};
    add_volumes(slot->arena, slot->state->cluster, &slot->cycle->pod, &own.wanted);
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
    slot->notes |=
        slot->state->cluster->unlisted_types >> KARL_CSI_NODE & 1 ? KARL_NOTE_VOLUMES : 0;
    slot->lasting = slot->lasting ? slot->lasting : take_inventory(slot->state);
    if (!slot->lasting || !(slot->own = karl_array_copy(slot->arena, &own, sizeof own))) {
        return false;
    }
    const inventory *all = slot->lasting;
    for (karl_id node = 0; node < slot->state->node_count; node++) {
        if (all->least_slack[node / 64] >= own.wanted.count) {
            node |= 63;
        } else if (all->nodes[node].slack < own.wanted.count) {
            judge(slot, node, 0);
        }
    }
    return true;
}

// The inventory hears of the change only after this.
static void update(karl_slot *slot, const karl_pod *pod, int sign) {
    (void)sign;
    if (pod->mounts != 0) {
        ((inventory *)slot->lasting)->nodes[pod->node].is_listed = false;
        judge(slot, pod->node, karl_mounts_at(slot->state->cluster, pod->mounts).count);
    }
}

const karl_plugin KARL_NODE_VOLUME_LIMITS = {"NodeVolumeLimits", karl_neither_has_mounts, prepare,
                                             .update = update};
