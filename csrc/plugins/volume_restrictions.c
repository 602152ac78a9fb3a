// VolumeRestrictions: disks that two pods of a node can't share, and claims that no two pods can.
#include "cluster/notes.h"
#include "cluster/storage.h"
#include "sched/index.h"
#include "sched/remedy.h"

typedef struct {
    karl_mounts disks, exclusive_claims;
    int32_t *disk_clashes; // by node
    int32_t claim_clashes;
    const karl_check *disk_check, *claim_check;
} restrictions;

typedef struct {
    const karl_slot *slot;
    const karl_mount *wanted;
    karl_inquiry *ask;
} search;

static bool clash(const karl_slot *slot, const karl_mount *wanted, const karl_pod *pod,
                  const karl_mount *taken) {
    if (wanted->name != taken->name || wanted->kind != taken->kind) {
        return false;
    }
    return wanted->kind == KARL_MOUNT_DISK
               ? wanted->sharing == KARL_UNSHARED || taken->sharing == KARL_UNSHARED
               : karl_namespace_of(slot->state->cluster, pod) ==
                     slot->cycle->identity.namespace_name;
}

// Visits each running pod with a mount that clashes with one of these.
static void each_clash(search *found, const karl_mounts *mounts, karl_pod_visitor *visit) {
    const karl_state *state = found->slot->state;
    KARL_EACH (const karl_mount, wanted, *mounts) {
        found->wanted = wanted;
        KARL_EACH_POSTING (user, &state->index.mounts, wanted->name) {
            const karl_mount *taken = karl_mount_at(state->cluster, user->item, user->part);
            KARL_EACH_LISTED (at, &state->index, KARL_BY_MOUNTS, user->item) {
                const karl_pod *pod = karl_state_pod(state, at.pod);
                if (pod->mounts == user->item && karl_state_runs(state, pod) &&
                    clash(found->slot, wanted, pod, taken)) {
                    visit(found, at.pod);
                }
            }
        }
    }
}

static void blame(void *context, karl_id pod) {
    const search *found = context;
    karl_inquiry *ask = found->ask;
    bool is_disk = found->wanted->kind == KARL_MOUNT_DISK;
    karl_objection objection = karl_objection_of(ask, "%s has the %s %s", karl_say_pod(ask, pod),
                                                 is_disk ? "disk" : "ReadWriteOncePod claim",
                                                 karl_say(ask, found->wanted->name));
    objection.pod = pod;
    for (karl_id node = ask->first; !is_disk && node < ask->end; node++) {
        karl_object_to(ask, node, objection);
    }
    if (is_disk) {
        karl_object_to(ask, karl_pod_at(ask->cluster, pod)->node, objection);
    }
}

static void object_to_all(karl_inquiry *ask) {
    const restrictions *own = ask->check->slot->own;
    each_clash(&(search){ask->check->slot, .ask = ask},
               ask->check == own->disk_check ? &own->disks : &own->exclusive_claims, blame);
}

static void add_claim_reason(karl_buffer *out, const karl_check *check, karl_id node) {
    (void)node;
    karl_buffer_add_text(
        out, karl_cluster_has(check->slot->state->cluster, KARL_EXCLUSIVE_CLAIM_REWORDED)
                 ? "node(s) unavailable due to PersistentVolumeClaim with ReadWriteOncePod access "
                   "mode already in-use by another pod"
                 : "node has pod using PersistentVolumeClaim with the same name and "
                   "ReadWriteOncePod access mode");
}

static const karl_check_type DISK_IN_USE = {
    KARL_FILTER,
    KARL_CAUSE_VOLUME,
    "node(s) had no available disk",
    .preemption_helps = true,
    .object_to_all = object_to_all,
    .mend = karl_mend_by_eviction,
};

static const karl_check_type CLAIM_IN_USE = {
    KARL_FILTER,
    KARL_CAUSE_VOLUME,
    .add_reason = add_claim_reason,
    .preemption_helps = true,
    .object_to_all = object_to_all,
    .mend = karl_mend_by_eviction,
};

static void count(const karl_slot *slot, const karl_mount *wanted, karl_id node, int sign) {
    restrictions *own = slot->own;
    if (wanted->kind == KARL_MOUNT_DISK) {
        own->disk_clashes[node] += sign;
        karl_bits_put(own->disk_check->rejected, node, own->disk_clashes[node] > 0);
    } else {
        own->claim_clashes += sign;
        karl_bits_fill(own->claim_check->rejected, own->claim_clashes > 0, slot->state->chunks);
    }
}

static void count_running(void *context, karl_id pod) {
    const search *found = context;
    count(found->slot, found->wanted, karl_state_pod(found->slot->state, pod)->node, 1);
}

static karl_claim_view view_of(const karl_slot *slot, const karl_mount *mount) {
    return mount->kind == KARL_MOUNT_CLAIM
               ? karl_view_claim(slot->state->cluster, slot->cycle->identity.namespace_name,
                                 mount->name)
               : (karl_claim_view){0};
}

static bool prepare(karl_slot *slot) {
    karl_mounts mounts = karl_mounts_at(slot->state->cluster, slot->cycle->pod.mounts);
    restrictions *own = slot->own =
        mounts.count == 0 ? NULL : KARL_ZEROS(slot->arena, restrictions, 1);
    if (!own) {
        return !slot->arena->exhausted;
    }
    KARL_EACH (const karl_mount, mount, mounts) {
        const karl_claim *claim = view_of(slot, mount).claim;
        (void)(mount->kind == KARL_MOUNT_DISK && mount->sharing != KARL_SHARED &&
               KARL_APPEND(slot->arena, &own->disks, *mount));
        (void)(claim && claim->access_modes & KARL_READ_WRITE_ONCE_POD &&
               KARL_APPEND(slot->arena, &own->exclusive_claims, *mount));
    }
    if (own->disks.count > 0) {
        own->disk_check = karl_add_check(slot, &DISK_IN_USE, KARL_NO_ID);
        own->disk_clashes = KARL_ZEROS(slot->arena, int32_t, slot->state->node_count);
    }
    own->claim_check =
        own->exclusive_claims.count > 0 ? karl_add_check(slot, &CLAIM_IN_USE, KARL_NO_ID) : NULL;
    if (slot->arena->exhausted) {
        return false;
    }
    each_clash(&(search){.slot = slot}, &own->disks, count_running);
    each_clash(&(search){.slot = slot}, &own->exclusive_claims, count_running);
    return true;
}

static void count_clashes(const karl_slot *slot, const karl_mounts *mounts, const karl_pod *pod,
                          int sign) {
    karl_mounts others = karl_mounts_at(slot->state->cluster, pod->mounts);
    KARL_EACH (const karl_mount, wanted, *mounts) {
        KARL_EACH (const karl_mount, taken, others) {
            if (clash(slot, wanted, pod, taken)) {
                count(slot, wanted, pod->node, sign);
            }
        }
    }
}

static void update(karl_slot *slot, const karl_pod *pod, int sign) {
    const restrictions *own = slot->own;
    count_clashes(slot, &own->disks, pod, sign);
    count_clashes(slot, &own->exclusive_claims, pod, sign);
}

// How many bound pods mount each claim: on each node, and on all, for KARL_NO_ID.
typedef struct {
    karl_state *state;
    karl_intern keys; // a namespace, a claim and a node
    KARL_ARRAY(int32_t) counts;
} claim_users;

// Returns the new count.
static int32_t add_users(claim_users *users, karl_id namespace_name, karl_id claim, karl_id node,
                         int32_t more) {
    karl_arena *arena = users->state->arena;
    karl_id key[] = {namespace_name, claim, node};
    karl_id id =
        karl_intern_keep(arena, &users->keys, arena, (karl_str){(const char *)key, sizeof key});
    (void)(id == users->counts.count && KARL_APPEND(arena, &users->counts, 0));
    return id < users->counts.count ? users->counts.items[id] += more : 0;
}

// A terminating pod will soon let go of its volumes.
static void count_user(void *context, karl_id id, int sign) {
    claim_users *users = context;
    const karl_cluster *cluster = users->state->cluster;
    const karl_pod *pod = karl_pod_at(cluster, id);
    karl_mounts mounts = karl_mounts_at(cluster, pod->mounts);
    KARL_EACH (const karl_mount, mount, mounts) {
        if (mount->kind == KARL_MOUNT_CLAIM && pod->node != KARL_NO_ID && !pod->is_terminating) {
            add_users(users, karl_namespace_of(cluster, pod), mount->name, pod->node, sign);
            add_users(users, karl_namespace_of(cluster, pod), mount->name, KARL_NO_ID, sign);
        }
    }
}

// NULL when memory ran out.
static claim_users *count_users(karl_state *state) {
    claim_users *users =
        karl_array_copy(state->arena, &(claim_users){.state = state}, sizeof *users);
    for (karl_id pod = 0; users && pod < state->cluster->pods.count; pod++) {
        count_user(users, pod, 1);
    }
    return users && karl_state_observe(state, (karl_observer){count_user, .context = users}) ? users
                                                                                             : NULL;
}

// The scheduler lets ReadWriteOnce pass, but the volume can't be attached to a second node.
static bool reserve(karl_slot *slot, karl_id node) {
    karl_mounts mounts = karl_mounts_at(slot->state->cluster, slot->cycle->pod.mounts);
    slot->notes = 0;
    KARL_EACH (const karl_mount, mount, mounts) {
        karl_claim_view view = view_of(slot, mount);
        if (!view.volume || view.volume->access_modes != KARL_READ_WRITE_ONCE ||
            view.volume->driver == KARL_SYMBOL_EMPTY) {
            continue;
        }
        if (!slot->lasting && !(slot->lasting = count_users(slot->state))) {
            return false;
        }
        if (add_users(slot->lasting, view.namespace_name, view.name, KARL_NO_ID, 0) >
            add_users(slot->lasting, view.namespace_name, view.name, node, 0)) {
            slot->notes |= KARL_NOTE_MULTI_ATTACH;
        }
    }
    return true;
}

static bool is_alike(const karl_slot *slot, const karl_pod *next) {
    return next->mounts == slot->cycle->pod.mounts &&
           (next->mounts == 0 ||
            karl_namespace_of(slot->state->cluster, next) == slot->cycle->identity.namespace_name);
}

const karl_plugin KARL_VOLUME_RESTRICTIONS = {"VolumeRestrictions", is_alike, prepare, update,
                                              .reserve = reserve};
