// VolumeBinding: a node must reach the pod's bound volumes, and have or be able to get one for each
// claim that waits for the pod.
#include "cluster/notes.h"
#include "cluster/text.h"
#include "sched/domains.h"
#include "sched/objections.h"
#include "sched/scaling.h"
#include "sched/volume_index.h"
#include "sched/volumes.h"

// A claim that is bound once its pod has a node.
typedef struct {
    karl_claim_view view;
    // By node, as indexes in the cluster's `objects`, or KARL_NO_ID. Each is NULL if none were
    // looked for.
    karl_id *volumes;    // the one that it would be bound to
    karl_id *capacities; // or else the CSIStorageCapacity that has room for a new one
    karl_bits failed;    // the nodes that are rejected because of it
} delayed;

typedef struct {
    KARL_ARRAY(karl_claim_view) bound;
    KARL_ARRAY(delayed) delayed; // those with a selected node, and then the smallest first
    karl_volume_choices taken;   // the `volumes` of those
    const char *fault;           // if the pod can't be scheduled at all
    const char *detail;          // of that, or NULL
} claims;

static void add_fault(karl_buffer *out, const karl_check *check, karl_id node) {
    (void)node;
    karl_buffer_add_text(out, ((const claims *)check->slot->own)->fault);
}

static void object_to_fault(karl_inquiry *ask, karl_id node) {
    const claims *own = ask->check->slot->own;
    karl_object(ask, node, "%s",
                karl_printable(ask->call, karl_str_of(own->detail ? own->detail : own->fault)));
}

static void add_affinity_reason(karl_buffer *out, const karl_check *check, karl_id node) {
    (void)node;
    karl_buffer_add_text(
        out, karl_cluster_has(check->slot->state->cluster, KARL_VOLUME_AFFINITY_REWORDED)
                 ? "node(s) didn't match PersistentVolume's node affinity"
                 : "node(s) had volume node affinity conflict");
}

static void object_to_affinity(karl_inquiry *ask, karl_id node) {
    KARL_EACH (const karl_claim_view, view, ((const claims *)ask->check->slot->own)->bound) {
        const karl_topology_terms *terms = &view->volume->affinity;
        if (karl_topology_allows(ask->cluster, terms, node)) {
            continue;
        }
        const karl_label_test *only =
            terms->count == 1 && terms->items->tests.count == 1 ? terms->items->tests.items : NULL;
        if (only && only->op == KARL_IN && only->values.count == 1) {
            karl_object(ask, node, "the volume of the claim %s is only where %s=%s",
                        karl_say(ask, view->name), karl_say(ask, only->key),
                        karl_say(ask, *only->values.items));
        } else {
            karl_object(ask, node, "the volume of the claim %s can't be reached from this node",
                        karl_say(ask, view->name));
        }
    }
}

static const delayed *culprit(const karl_inquiry *ask, karl_id node) {
    const delayed *claim = ((const claims *)ask->check->slot->own)->delayed.items;
    while (!karl_bits_has(claim->failed, node)) {
        claim++;
    }
    return claim;
}

static void object_to_lack(karl_inquiry *ask, karl_id node) {
    const karl_claim_view *view = &culprit(ask, node)->view;
    karl_id selected = view->claim->selected_node;
    if (selected != KARL_SYMBOL_EMPTY && selected != ask->cluster->nodes.items[node].name) {
        karl_object(ask, node, "the claim %s is being provisioned for the node %s",
                    karl_say(ask, view->name), karl_say(ask, selected));
    } else {
        karl_object(ask, node,
                    "no volume here suits the claim %s, and the class %s makes none here",
                    karl_say(ask, view->name), karl_say(ask, view->class_name));
    }
}

static void object_to_space(karl_inquiry *ask, karl_id node) {
    const karl_claim_view *view = &culprit(ask, node)->view;
    karl_buffer size = karl_buffer_in(&ask->call->arena);
    karl_amount_add_text(&size, (karl_amount){KARL_SYMBOL_MEMORY, view->claim->request});
    karl_object(ask, node, "the class %s has no room here for the %s of the claim %s",
                karl_say(ask, view->class_name), karl_buffer_text(&size),
                karl_say(ask, view->name));
}

static const karl_check_type UNUSABLE = {KARL_PREFILTER, KARL_CAUSE_VOLUME, .add_reason = add_fault,
                                         .object = object_to_fault};

static const karl_check_type OUT_OF_REACH = {
    KARL_FILTER,
    KARL_CAUSE_VOLUME,
    .add_reason = add_affinity_reason,
    .adds_up = true,
    .object = object_to_affinity,
};

static const karl_check_type NO_VOLUME = {
    KARL_FILTER,
    KARL_CAUSE_VOLUME,
    "node(s) didn't find available persistent volumes to bind",
    .adds_up = true,
    .object = object_to_lack,
};

static const karl_check_type NO_SPACE = {
    KARL_FILTER,
    KARL_CAUSE_VOLUME,
    "node(s) did not have enough free storage",
    .adds_up = true,
    .object = object_to_space,
    .deletion_helps = true, // their ephemeral volumes go too
};

static const karl_check *add_check(karl_slot *slot, const karl_check_type *type, bool is_doubtful) {
    karl_check_type *own = karl_array_copy(slot->arena, type, sizeof *type);
    if (own) {
        own->doubt = is_doubtful ? KARL_NOTE_VOLUMES : 0;
    }
    return own ? karl_add_check(slot, own, KARL_NO_ID) : NULL;
}

// What is wrong with a claim, in the order in which the scheduler finds out.
typedef enum { CLAIM_MISSING, LOST_OR_DELETED, UNBOUND, VOLUME_MISSING, USABLE, UNKNOWN } standing;

// What the cluster has no objects of at all is taken to be in order, with a note.
static standing standing_of(const karl_slot *slot, const karl_claim_view *view) {
    const karl_cluster *cluster = slot->state->cluster;
    const karl_claim *claim = view->claim;
    if (!claim) {
        bool knows_storage = karl_cluster_lists(cluster, KARL_PERSISTENT_VOLUME_CLAIM) ||
                             (karl_cluster_lists(cluster, KARL_STORAGE_CLASS) &&
                              !(cluster->unlisted_types >> KARL_PERSISTENT_VOLUME_CLAIM & 1));
        return knows_storage ? CLAIM_MISSING : UNKNOWN;
    }
    if (claim->is_lost || claim->is_terminating) {
        return LOST_OR_DELETED;
    }
    if (claim->is_new && view->volume) {
        return karl_named_volume_suits(cluster, view) ? USABLE : UNBOUND;
    }
    if (claim->is_bound || (claim->is_new && claim->volume_name != KARL_SYMBOL_EMPTY)) {
        return view->volume                                          ? USABLE
               : karl_cluster_lists(cluster, KARL_PERSISTENT_VOLUME) ? VOLUME_MISSING
                                                                     : UNKNOWN;
    }
    if (!view->class) {
        bool needs_class = claim->class_name != KARL_SYMBOL_EMPTY;
        return karl_cluster_lists(cluster,
                                  needs_class ? KARL_STORAGE_CLASS : KARL_PERSISTENT_VOLUME)
                   ? UNBOUND
                   : UNKNOWN;
    }
    bool will_bind = view->class->waits_for_pod
                         ? !slot->cycle->profile->is_kubelet
                         : claim->is_new && view->class->provisioner != KARL_SYMBOL_EMPTY;
    return claim->volume_name == KARL_SYMBOL_EMPTY && will_bind ? USABLE : UNBOUND;
}

static bool reject_all(karl_slot *slot, const karl_claim_view *view, standing fault) {
    const karl_cluster *cluster = slot->state->cluster;
    claims *own = slot->own;
    karl_buffer text = karl_buffer_in(slot->arena);
    karl_str name = karl_symbol_text(cluster, view->name);
    karl_str volume = view->claim ? karl_symbol_text(cluster, view->claim->volume_name) : name;
    if (fault == UNBOUND) {
        karl_buffer_printf(&text,
                           view->class || view->volume
                               ? "the claim %.*s is not bound, and placing the pod won't bind it"
                               : "the claim %.*s has no volume, and no storage class to make one",
                           KARL_STR_ARGS(name));
        own->detail = karl_buffer_text(&text);
    } else if (fault != LOST_OR_DELETED) {
        karl_buffer_printf(&text, "persistentvolume%s \"%.*s\" not found",
                           view->claim ? "" : "claim", KARL_STR_ARGS(volume));
    } else if (view->claim && view->claim->is_lost) {
        karl_buffer_printf(
            &text, "persistentvolumeclaim \"%.*s\" bound to non-existent persistentvolume \"%.*s\"",
            KARL_STR_ARGS(name), KARL_STR_ARGS(volume));
    } else {
        karl_buffer_printf(&text, "persistentvolumeclaim \"%.*s\" is being deleted",
                           KARL_STR_ARGS(name));
    }
    own->fault = fault == UNBOUND ? "pod has unbound immediate PersistentVolumeClaims"
                                  : karl_buffer_text(&text);
    const karl_check *check =
        add_check(slot, &UNUSABLE, fault == CLAIM_MISSING || fault == VOLUME_MISSING);
    if (check) {
        karl_bits_fill(check->rejected, true, slot->state->chunks);
    }
    return check != NULL;
}

static bool comes_before(const karl_claim *a, const karl_claim *b) {
    return b->selected_node == KARL_SYMBOL_EMPTY &&
           (a->selected_node != KARL_SYMBOL_EMPTY || a->request < b->request);
}

static void add_delayed(const karl_slot *slot, const karl_claim_view *view) {
    claims *own = slot->own;
    delayed added = {*view, .failed = karl_new_node_set(slot)};
    KARL_EACH (const delayed, known, own->delayed) {
        if (known->view.name == view->name) {
            return;
        }
    }
    if (!KARL_APPEND(slot->arena, &own->delayed, added)) {
        return;
    }
    delayed *at = &own->delayed.items[own->delayed.count - 1];
    for (; at > own->delayed.items && comes_before(view->claim, at[-1].view.claim); at--) {
        *at = at[-1];
    }
    *at = added;
}

// Sets `rejected` to the nodes that the terms don't allow.
static bool reject_outside(const karl_slot *slot, const karl_topology_terms *terms,
                           karl_bits rejected) {
    karl_bits_fill(rejected, false, slot->state->chunks);
    return terms->count == 0 ||
           karl_reject_unmatched(slot->state, terms->items, terms->count, rejected);
}

static bool check_bound(karl_slot *slot) {
    const claims *own = slot->own;
    bool is_guess = own->bound.count > 0;
    KARL_EACH (const karl_claim_view, view, own->bound) {
        is_guess = is_guess && view->volume->guessed_on != KARL_SYMBOL_EMPTY;
    }
    const karl_check *check = add_check(slot, &OUT_OF_REACH, is_guess);
    karl_bits outside = slot->cycle->spare[0];
    KARL_EACH (const karl_claim_view, view, own->bound) {
        if (!check || !reject_outside(slot, &view->volume->affinity, outside)) {
            return false;
        }
        karl_bits_add(check->rejected, outside, slot->state->chunks);
    }
    return check != NULL;
}

static karl_id choice_on(const karl_id *choices, karl_id node) {
    return choices ? choices[node] : KARL_NO_ID;
}

// Gives the claim the best volume that each node reaches and no earlier claim has taken there.
// Takes those nodes out of `lacking`.
static bool match_volumes(const karl_slot *slot, delayed *claim, karl_bits lacking) {
    karl_state *state = slot->state;
    claims *own = slot->own;
    if (karl_best_volume(state, &claim->view) == KARL_NO_ID) {
        return !karl_state_exhausted(state);
    }
    if (!(claim->volumes = KARL_NEW(slot->arena, karl_id, state->node_count))) {
        return false;
    }
    karl_choose_volumes(state, &claim->view, &own->taken, claim->volumes);
    for (karl_id node = 0; node < state->node_count; node++) {
        if (claim->volumes[node] != KARL_NO_ID) {
            karl_bits_put(lacking, node, false);
        }
    }
    return KARL_APPEND(slot->arena, &own->taken, claim->volumes);
}

// Takes out of `lacking` the nodes on which the claim's driver has room for it, or does not say.
static bool match_capacities(const karl_slot *slot, delayed *claim, karl_bits lacking) {
    karl_state *state = slot->state;
    const karl_cluster *cluster = state->cluster;
    const karl_csi_driver *driver = karl_cluster_get(cluster, KARL_CSI_DRIVER, KARL_SYMBOL_EMPTY,
                                                     claim->view.class->provisioner);
    if (!driver || !driver->reports_capacity || !claim->view.class->waits_for_pod) {
        karl_bits_fill(lacking, false, state->chunks);
        return true;
    }
    if (!(claim->capacities = KARL_NEW(slot->arena, karl_id, state->node_count))) {
        return false;
    }
    memset(claim->capacities, 0xFF, state->node_count * sizeof(karl_id));
    KARL_EACH_OBJECT (object, cluster, KARL_CSI_STORAGE_CAPACITY, claim->view.class_name) {
        const karl_storage_capacity *room = karl_object_at(cluster, object)->record;
        karl_ids nodes = room->largest_volume < claim->view.claim->request
                             ? (karl_ids){0}
                             : karl_nodes_with_capacity(state, object);
        KARL_EACH (const karl_id, node, nodes) {
            if (karl_bits_has(lacking, *node)) {
                claim->capacities[*node] = object;
                karl_bits_put(lacking, *node, false);
            }
        }
    }
    return true;
}

// Rejects those of `nodes` that no earlier claim has, because of this one.
static void fail_on(const karl_slot *slot, const delayed *claim, const karl_check *check,
                    const uint64_t *nodes, karl_bits open) {
    for (uint32_t at = 0; at < slot->state->chunks; at++) {
        claim->failed[at] |= nodes[at] & open[at];
        check->rejected[at] |= nodes[at] & open[at];
        open[at] &= ~nodes[at];
    }
}

static bool needs_free_volume(const claims *own) {
    KARL_EACH (const delayed, claim, own->delayed) {
        if (claim->view.class->provisioner == KARL_SYMBOL_EMPTY) {
            return true;
        }
    }
    return false;
}

static bool check_delayed(karl_slot *slot) {
    claims *own = slot->own;
    uint32_t chunks = slot->state->chunks;
    const karl_cluster *cluster = slot->state->cluster;
    const karl_check *no_volume =
        add_check(slot, &NO_VOLUME,
                  !karl_cluster_lists(cluster, KARL_PERSISTENT_VOLUME) && needs_free_volume(own));
    const karl_check *no_space =
        add_check(slot, &NO_SPACE, !karl_cluster_lists(cluster, KARL_CSI_STORAGE_CAPACITY));
    karl_bits open = karl_new_node_set(slot);
    karl_bits lacking = karl_new_node_set(slot);
    karl_bits barred = slot->cycle->spare[1];
    if (slot->arena->exhausted) {
        return false;
    }
    karl_bits_copy(open, slot->state->present, chunks);
    KARL_EACH (const delayed, claim, own->delayed) {
        if (claim->view.claim->selected_node != KARL_SYMBOL_EMPTY) {
            karl_reject_all_but(slot->state, claim->view.claim->selected_node, barred);
            fail_on(slot, claim, no_volume, barred, open);
        }
    }
    KARL_EACH (delayed, claim, own->delayed) {
        const karl_storage_class *class = claim->view.class;
        karl_bits_copy(lacking, slot->state->present, chunks);
        if ((claim->view.claim->selected_node == KARL_SYMBOL_EMPTY &&
             !match_volumes(slot, claim, lacking)) ||
            !reject_outside(slot, &class->allowed, barred)) {
            return false;
        }
        for (uint32_t at = 0; at < chunks; at++) {
            barred[at] =
                class->provisioner == KARL_SYMBOL_EMPTY ? lacking[at] : lacking[at] & barred[at];
        }
        fail_on(slot, claim, no_volume, barred, open);
        if (!match_capacities(slot, claim, lacking)) {
            return false;
        }
        fail_on(slot, claim, no_space, lacking, open);
    }
    return true;
}

static bool prepare(karl_slot *slot) {
    const karl_cluster *cluster = slot->state->cluster;
    karl_mounts mounts = karl_mounts_at(cluster, slot->cycle->pod.mounts);
    claims *own = slot->own = mounts.count == 0 ? NULL : KARL_ZEROS(slot->arena, claims, 1);
    if (!own) {
        return !slot->arena->exhausted;
    }
    karl_claim_view worst = {0};
    standing fault = USABLE;
    KARL_EACH (const karl_mount, mount, mounts) {
        karl_claim_view view =
            karl_view_claim(cluster, slot->cycle->identity.namespace_name, mount->name);
        standing found = mount->kind == KARL_MOUNT_DISK ? USABLE : standing_of(slot, &view);
        slot->notes |= found == UNKNOWN ? KARL_NOTE_VOLUMES : 0;
        if (found < fault) {
            fault = found;
            worst = view;
        } else if (found == USABLE && view.volume) {
            (void)KARL_APPEND(slot->arena, &own->bound, view);
        } else if (found == USABLE && view.claim) {
            add_delayed(slot, &view);
        }
    }
    return !slot->arena->exhausted &&
           (fault != USABLE
                ? reject_all(slot, &worst, fault)
                : check_bound(slot) && (own->delayed.count == 0 || check_delayed(slot)));
}

// The mean over the classes of how little of their volumes the claims would use; or, if all get new
// volumes, of the room for those.
static int32_t score_node(const karl_slot *slot, karl_id node) {
    static const karl_shape_point EMPTIEST[] = {{0, 100}, {100, 0}};
    const karl_shape usual = {(karl_shape_point *)EMPTIEST, 2, 2};
    const karl_shape *shape =
        slot->settings->storage_shape.count > 0 ? &slot->settings->storage_shape : &usual;
    const karl_cluster *cluster = slot->state->cluster;
    const claims *own = slot->own;
    bool has_volumes = false;
    KARL_EACH (const delayed, claim, own->delayed) {
        has_volumes = has_volumes || choice_on(claim->volumes, node) != KARL_NO_ID;
    }
    int32_t sum = 0;
    int32_t class_count = 0;
    KARL_EACH (const delayed, first, own->delayed) {
        const delayed *first_of_class = NULL;
        double requested = 0;
        double capacity = 0;
        KARL_EACH (const delayed, claim, own->delayed) {
            karl_id choice = choice_on(has_volumes ? claim->volumes : claim->capacities, node);
            if (choice != KARL_NO_ID && claim->view.class == first->view.class) {
                first_of_class = first_of_class ? first_of_class : claim;
                requested += claim->view.claim->request;
                capacity =
                    has_volumes
                        ? capacity + ((const karl_volume *)karl_object_at(cluster, choice)->record)
                                         ->capacity
                        : ((const karl_storage_capacity *)karl_object_at(cluster, choice)->record)
                              ->capacity;
            }
        }
        sum += first_of_class == first ? karl_shape_score(shape, requested, capacity) : 0;
        class_count += first_of_class == first;
    }
    return class_count == 0 ? 0 : (2 * sum + class_count) / (2 * class_count);
}

// Whether some claim has volumes or capacities that differ from node to node.
static bool has_choices(const claims *own) {
    for (uint32_t i = 0; own && i < own->delayed.count; i++) {
        if (own->delayed.items[i].volumes || own->delayed.items[i].capacities) {
            return true;
        }
    }
    return false;
}

static void split(karl_slot *slot, karl_node_classes *classes) {
    if (has_choices(slot->own)) {
        karl_classes_split_all(classes);
    }
}

static karl_scoring score(karl_slot *slot) {
    karl_cycle *cycle = slot->cycle;
    if (!has_choices(slot->own)) {
        return karl_scores_all(cycle, 0);
    }
    for (uint32_t i = 0; i < cycle->sample_count; i++) {
        cycle->scores[i] = score_node(slot, cycle->samples[i]);
    }
    return KARL_SCORES_SET;
}

// A class that does not wait for the pod puts the volume in any domain that it may. That is of no
// matter if the pod has a node in each.
static bool fits_wherever_provisioned(const karl_slot *slot, const karl_claim_view *view,
                                      karl_id node) {
    karl_state *state = slot->state;
    karl_ids keys = karl_topology_of_class(state, view, node).keys;
    karl_bits allowed = slot->cycle->spare[0];
    bool fits = reject_outside(slot, &view->class->allowed, allowed);
    karl_bits_invert(allowed, state->chunks);
    KARL_EACH (const karl_id, key, keys) {
        const karl_domains *domains = karl_state_domains(state, *key);
        for (karl_id domain = 0; fits && domains && domain < domains->count; domain++) {
            fits = !karl_domain_meets(state, domains, domain, allowed) ||
                   karl_domain_meets(state, domains, domain, slot->cycle->feasible_set);
        }
    }
    return fits;
}

// False if the pod may not get to use the volume.
static bool provision(const karl_slot *slot, const delayed *claim, karl_id node) {
    const karl_claim_view *view = &claim->view;
    karl_id capacity = choice_on(claim->capacities, node);
    bool is_sure = (capacity == KARL_NO_ID ||
                    karl_use_capacity(slot->state, capacity, view->claim->request)) &&
                   view->claim->selector.is_none && // provisioners refuse a claim that has one
                   (view->class->waits_for_pod || fits_wherever_provisioned(slot, view, node));
    karl_provision(slot->state, view, node);
    return is_sure;
}

static bool reserve(karl_slot *slot, karl_id node) {
    karl_state *state = slot->state;
    const claims *own = slot->own;
    KARL_EACH (const karl_claim_view, view, own->bound) {
        karl_id home = view->volume->guessed_on;
        if (home != KARL_SYMBOL_EMPTY && home != state->cluster->nodes.items[node].name) {
            slot->notes |= KARL_NOTE_VOLUMES;
        }
        if (view->claim->is_new) {
            karl_bind_claim(state, view,
                            karl_cluster_place_for(state->cluster, KARL_PERSISTENT_VOLUME,
                                                   KARL_SYMBOL_EMPTY, view->claim->volume_name));
        }
    }
    KARL_EACH (const delayed, claim, own->delayed) {
        if (choice_on(claim->volumes, node) != KARL_NO_ID) {
            karl_bind_claim(state, &claim->view, claim->volumes[node]);
        } else if (!provision(slot, claim, node)) {
            slot->notes |= KARL_NOTE_VOLUMES;
        }
    }
    return !karl_state_exhausted(state);
}

const karl_plugin KARL_VOLUME_BINDING = {"VolumeBinding", karl_neither_has_mounts,
                                         prepare,         .split = split,
                                         .score = score,  .reserve = reserve};
