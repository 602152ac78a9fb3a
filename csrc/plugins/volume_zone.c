// VolumeZone: the zone and region labels of a bound volume, which came before its node affinity.
#include "cluster/storage.h"
#include "sched/objections.h"

// Each old key, and then the one that replaced it.
static const karl_str KEYS[] = {
    KARL_STR_INIT("failure-domain.beta.kubernetes.io/zone"),
    KARL_STR_INIT("topology.kubernetes.io/zone"),
    KARL_STR_INIT("failure-domain.beta.kubernetes.io/region"),
    KARL_STR_INIT("topology.kubernetes.io/region"),
};

enum { KEY_COUNT = KARL_COUNT(KEYS) };

typedef struct {
    karl_id keys[KEY_COUNT]; // KARL_NO_ID for one that nothing has
    KARL_ARRAY(karl_claim_view) labelled;
} zones;

// A volume's label holds values joined by "__". The scheduler ignores one with an empty part.
static bool allows(karl_str values, karl_str wanted) {
    bool is_found = false;
    for (size_t start = 0, end = 0; end <= values.size; end++) {
        if (end == values.size ||
            (end + 1 < values.size && values.data[end] == '_' && values.data[end + 1] == '_')) {
            karl_str part = {values.data + start, end - start};
            is_found = is_found || part.size == 0 || karl_str_equal(part, wanted);
            start = ++end + 1;
        }
    }
    return is_found;
}

// The first of the pod's volumes that the node can't reach, and the key that says so. Or NULL.
static const karl_claim_view *find_conflict(const karl_slot *slot, karl_id node, karl_id *key) {
    const karl_cluster *cluster = slot->state->cluster;
    const zones *own = slot->own;
    karl_id values[KEY_COUNT];
    bool has_any = false;
    for (size_t i = KEY_COUNT; i-- > 0;) {
        values[i] = karl_label_value(&cluster->nodes.items[node].labels, own->keys[i]);
        values[i] = values[i] == KARL_NO_ID && i % 2 == 0 ? values[i + 1] : values[i];
        has_any = has_any || values[i] != KARL_NO_ID;
    }
    KARL_EACH (const karl_claim_view, view, own->labelled) {
        for (size_t i = 0; has_any && i < KEY_COUNT; i++) {
            karl_id allowed = karl_label_value(&view->volume->labels, own->keys[i]);
            if (allowed != KARL_NO_ID &&
                !allows(karl_symbol_text(cluster, allowed),
                        values[i] == KARL_NO_ID ? KARL_STR("")
                                                : karl_symbol_text(cluster, values[i]))) {
                *key = own->keys[i];
                return view;
            }
        }
    }
    return NULL;
}

static void object(karl_inquiry *ask, karl_id node) {
    karl_id key = KARL_NO_ID;
    const karl_claim_view *view = find_conflict(ask->check->slot, node, &key);
    if (view) {
        karl_object(ask, node, "the volume of the claim %s has %s=%s", karl_say(ask, view->name),
                    karl_say(ask, key),
                    karl_say(ask, karl_label_value(&view->volume->labels, key)));
    }
}

static const karl_check_type OTHER_ZONE = {
    KARL_FILTER,
    KARL_CAUSE_VOLUME,
    "node(s) had no available volume zone",
    .object = object,
};

static bool prepare(karl_slot *slot) {
    const karl_cluster *cluster = slot->state->cluster;
    karl_mounts mounts = karl_mounts_at(cluster, slot->cycle->pod.mounts);
    zones own = {0};
    KARL_EACH (const karl_mount, mount, mounts) {
        karl_claim_view view =
            karl_view_claim(cluster, slot->cycle->identity.namespace_name, mount->name);
        bool is_labelled = false;
        for (size_t i = 0; mount->kind == KARL_MOUNT_CLAIM && view.volume && i < KEY_COUNT; i++) {
            own.keys[i] = karl_find_symbol(cluster, KEYS[i]);
            is_labelled =
                is_labelled || karl_label_value(&view.volume->labels, own.keys[i]) != KARL_NO_ID;
        }
        (void)(is_labelled && KARL_APPEND(slot->arena, &own.labelled, view));
    }
    const karl_check *check =
        own.labelled.count > 0 ? karl_add_check(slot, &OTHER_ZONE, KARL_NO_ID) : NULL;
    slot->own = check ? karl_array_copy(slot->arena, &own, sizeof own) : NULL;
    for (karl_id node = 0, key = 0; slot->own && node < slot->state->node_count; node++) {
        karl_bits_put(check->rejected, node, find_conflict(slot, node, &key) != NULL);
    }
    return !slot->arena->exhausted;
}

const karl_plugin KARL_VOLUME_ZONE = {"VolumeZone", karl_neither_has_mounts, .prepare = prepare};
