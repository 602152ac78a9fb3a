#include "sched/state.h"

// The pods of a node form a list.
typedef struct karl_pod_link {
    karl_id previous, next;
} pod_link;

// What one change replaced.
typedef struct karl_undo {
    enum { POD, PRESENCE, TAINTS, OBJECT } kind;
    karl_id id;
    union {
        karl_pod pod;
        bool was_present;
        struct {
            karl_taints taints;
            bool was_cordoned;
        };
        const void *record;
    };
} undo;

// After the pager is set up. `base` may be NULL.
static void start_nodes(karl_state *state, const karl_state *base) {
    state->matched = KARL_NEW(state->arena, uint64_t, state->chunks);
    state->scratch = KARL_NEW(state->arena, uint64_t, state->chunks);
    state->present = KARL_ZEROS(state->arena, uint64_t, state->chunks);
    state->taints.cordoned = KARL_ZEROS(state->arena, uint64_t, state->chunks);
    if (state->arena->exhausted) {
        return;
    }
    karl_bits_fill(state->present, true, state->node_count / 64);
    state->present[state->node_count / 64] = ((uint64_t)1 << state->node_count % 64) - 1;
    if (base && base->cluster->nodes.items == state->cluster->nodes.items) {
        karl_fork_taints(&state->pager, &state->taints, &base->taints, state->chunks);
        return;
    }
    for (karl_id i = 0; i < state->node_count; i++) {
        karl_index_taints(&state->pager, &state->taints, i, &state->cluster->nodes.items[i], true);
    }
}

static void start_from(karl_state *state, const karl_state *base) {
    karl_arena *arena = state->arena;
    karl_pager_fork(&state->pager, arena, &base->pager);
    karl_fork_usages(&state->usages, &base->usages);
    state->images = base->images;
    state->waiters = base->waiters;
    state->nominees = base->nominees;
    state->topologies = base->topologies;
    state->topology_directory = base->topology_directory;
    KARL_DETACH(arena, &state->waiters);
    KARL_DETACH(arena, &state->nominees);
    KARL_DETACH(arena, &state->topologies); // NOLINT(bugprone-sizeof-expression): it holds pointers
    karl_paged_fork(&state->pager, &state->topology_directory.places);
    karl_index_fork(&state->index, &base->index);
}

// Drops those that no longer wait, and repeats.
static void tidy_waiters(karl_state *state) {
    karl_ids *waiters = &state->waiters;
    uint32_t kept = 0;
    KARL_EACH (const karl_id, pod, *waiters) {
        waiters->items[kept] = *pod;
        kept += karl_pod_is_pending(karl_state_pod(state, *pod));
    }
    waiters->count = karl_ids_sort_distinct(waiters->items, kept);
}

static void note_waiter(karl_state *state, karl_id id, const karl_pod *former) {
    if (karl_pod_is_pending(karl_state_pod(state, id)) &&
        !(former && karl_pod_is_pending(former))) {
        if (state->waiters.count > 2 * state->cluster->pods.count) {
            tidy_waiters(state);
        }
        (void)KARL_APPEND(state->arena, &state->waiters, id);
    }
}

bool karl_state_list_pending(karl_state *state, karl_arena *arena, karl_ids *pods) {
    tidy_waiters(state);
    KARL_EACH (const karl_id, pod, state->waiters) {
        (void)KARL_APPEND(arena, pods, *pod);
    }
    return !arena->exhausted;
}

static bool is_nominated(const karl_state *state, const karl_pod *pod) {
    return pod->status != 0 && karl_status_of(state->cluster, pod)->nominated_node != KARL_NO_ID;
}

// `former` is NULL for a new one.
static void note_pod(karl_state *state, karl_id id, const karl_pod *former) {
    note_waiter(state, id, former);
    (void)(is_nominated(state, karl_state_pod(state, id)) &&
           !(former && is_nominated(state, former)) &&
           KARL_APPEND(state->arena, &state->nominees, id));
}

static void add_all_pods(karl_state *state) {
    for (karl_id first = 0, end; first < state->cluster->pods.count; first = end) {
        end = karl_index_alike_pods(&state->index, first);
        karl_charge_alike(&state->usages, first, end);
        for (karl_id id = first; id < end; id++) {
            const karl_pod *pod = karl_state_pod(state, id);
            if (pod->node == KARL_NO_ID || pod->status != 0) {
                note_pod(state, id, NULL);
            }
        }
    }
    karl_settle_usages(&state->usages);
}

// Follows what has happened to the pods of an older cluster.
static void catch_up(karl_state *state, const karl_cluster *older) {
    for (karl_id id = karl_next_changed_pod(state->cluster, older, 0); id < older->pods.count;
         id = karl_next_changed_pod(state->cluster, older, id + 1)) {
        const karl_pod *former = karl_pod_at(older, id);
        const karl_pod *pod = karl_state_pod(state, id);
        karl_index_change(&state->index, id, former);
        note_pod(state, id, former);
        if (former->node != KARL_NO_ID) {
            karl_charge(&state->usages, former, -1);
        }
        if (pod->node != KARL_NO_ID) {
            karl_charge(&state->usages, pod, 1);
        }
    }
    for (karl_id id = older->pods.count, indexed = id; id < state->cluster->pods.count; id++) {
        indexed = id < indexed ? indexed : karl_index_alike_pods(&state->index, id);
        note_pod(state, id, NULL);
        if (karl_state_pod(state, id)->node != KARL_NO_ID) {
            karl_charge(&state->usages, karl_state_pod(state, id), 1);
        }
    }
}

karl_state *karl_state_new(karl_call *call, karl_cluster *cluster) {
    enum { SMALL_QUESTION_BYTES = 24 << 10 };
    karl_arena *arena = karl_arena_child(&call->arena);
    if (arena) {
        karl_arena_reserve(arena, SMALL_QUESTION_BYTES);
    }
    karl_state *state = arena ? KARL_NEW(arena, karl_state, 1) : NULL;
    if (!state) {
        return NULL;
    }
    uint32_t count = cluster->nodes.count;
    *state = (karl_state){cluster,
                          arena,
                          count,
                          karl_bits_chunks(count),
                          .present_count = count,
                          .usages = {cluster, .arena = arena},
                          .index = {cluster, .pager = &state->pager}};
    const karl_state *base = cluster->baseline;
    base = base && karl_cluster_has_nodes_of(cluster, base->cluster) ? base : NULL;
    karl_pager_init(&state->pager, arena);
    if (base) {
        start_from(state, base);
    } else {
        karl_start_usages(&state->usages);
        karl_index_images(&state->pager, &state->images, cluster);
    }
    start_nodes(state, base);
    if (base && !arena->exhausted) {
        catch_up(state, base->cluster);
    } else if (!arena->exhausted) {
        add_all_pods(state);
    }
    karl_index_catch_up(&state->index);
    return karl_state_exhausted(state) ? NULL : state;
}

void karl_state_seed(karl_state *state, long long seed) {
    state->random = seed == 0 ? 0 : (uint64_t)seed * 2 + 1;
}

// SplitMix64, with an even step: the state stays odd, and so never becomes the 0 of no seed.
uint32_t karl_state_random(karl_state *state, uint32_t limit) {
    if (!state->random) {
        return 0;
    }
    uint64_t bits = state->random += 0x9E3779B97F4A7C15U << 1;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return (uint32_t)(((bits ^ bits >> 31) >> 32) * limit >> 32);
}

bool karl_state_observe(karl_state *state, karl_observer observer) {
    return KARL_APPEND(state->arena, &state->observers, observer);
}

static void link_pod(karl_state *state, karl_id pod, karl_id node) {
    while (state->links.count <= pod) {
        if (!KARL_APPEND(state->arena, &state->links, (pod_link){0})) {
            state->first_pods = NULL;
            return;
        }
    }
    karl_id next = state->first_pods[node];
    state->links.items[pod] = (pod_link){KARL_NO_ID, next};
    state->first_pods[node] = pod;
    if (next != KARL_NO_ID) {
        state->links.items[next].previous = pod;
    }
}

static void unlink_pod(karl_state *state, karl_id pod, karl_id node) {
    pod_link *links = state->links.items;
    pod_link own = links[pod];
    *(own.previous == KARL_NO_ID ? &state->first_pods[node] : &links[own.previous].next) = own.next;
    if (own.next != KARL_NO_ID) {
        links[own.next].previous = own.previous;
    }
}

bool karl_state_pods_on(karl_state *state, karl_id node, karl_arena *arena, karl_ids *pods) {
    if (!state->first_pods &&
        (state->first_pods = KARL_NEW(state->arena, karl_id, state->node_count))) {
        memset(state->first_pods, 0xFF, state->node_count * sizeof(karl_id));
        for (karl_id id = 0; state->first_pods && id < state->cluster->pods.count; id++) {
            if (karl_state_pod(state, id)->node != KARL_NO_ID) {
                link_pod(state, id, karl_state_pod(state, id)->node);
            }
        }
    }
    if (!state->first_pods) {
        return false;
    }
    for (karl_id pod = state->first_pods[node]; pod != KARL_NO_ID;
         pod = state->links.items[pod].next) {
        (void)KARL_APPEND(arena, pods, pod);
    }
    return !arena->exhausted;
}

static void journal(karl_state *state, undo change) {
    state->change_count++;
    (void)(state->mark_count > 0 && KARL_APPEND(state->arena, &state->journal, change));
}

static void count_pod(karl_state *state, karl_id id, int sign) {
    const karl_pod *pod = karl_state_pod(state, id);
    if (pod->is_deleted) {
        return;
    }
    bool has_node = pod->node != KARL_NO_ID;
    if (has_node) {
        karl_charge(&state->usages, pod, sign);
        if (state->first_pods) {
            (sign > 0 ? link_pod : unlink_pod)(state, id, pod->node);
        }
    }
    KARL_EACH (const karl_observer, observer, state->observers) {
        if (has_node || !observer->needs_node) {
            observer->count_pod(observer->context, id, sign);
        }
    }
}

void karl_state_set_pod(karl_state *state, karl_id id, const karl_pod *pod) {
    karl_pod former = *karl_state_pod(state, id);
    journal(state, (undo){POD, id, .pod = former});
    count_pod(state, id, -1);
    karl_cluster_set_pod(state->cluster, id, pod);
    karl_index_change(&state->index, id, &former);
    note_waiter(state, id, &former);
    count_pod(state, id, 1);
}

bool karl_state_add_pod(karl_call *call, karl_state *state, karl_str name, const karl_pod *pod,
                        karl_id *id) {
    uint32_t known = state->cluster->pods.count;
    if (!karl_cluster_name_pod(call, state->cluster, name, pod, id)) {
        return false;
    }
    if (*id == known) {
        karl_index_alike_pods(&state->index, *id);
        note_pod(state, *id, NULL);
    }
    karl_state_set_pod(state, *id, pod);
    return !karl_state_exhausted(state);
}

void karl_state_bind(karl_state *state, karl_id pod, karl_id node) {
    karl_pod bound = *karl_state_pod(state, pod);
    bound.node = node;
    bound.node_name = state->cluster->nodes.items[node].name;
    karl_state_set_pod(state, pod, &bound);
}

static void take_off_node(karl_state *state, karl_id pod, bool is_deleted) {
    karl_pod changed = *karl_state_pod(state, pod);
    changed.node = changed.node_name = KARL_NO_ID;
    changed.is_deleted |= is_deleted;
    karl_state_set_pod(state, pod, &changed);
}

void karl_state_unbind(karl_state *state, karl_id pod) {
    take_off_node(state, pod, false);
}

void karl_state_remove_pod(karl_state *state, karl_id pod) {
    take_off_node(state, pod, true);
}

static void announce_node_change(const karl_state *state) {
    KARL_EACH (const karl_observer, observer, state->observers) {
        if (observer->change_node) {
            observer->change_node(observer->context);
        }
    }
}

void karl_state_set_present(karl_state *state, karl_id node, bool is_present) {
    bool was_present = karl_bits_has(state->present, node);
    journal(state, (undo){PRESENCE, node, .was_present = was_present});
    state->present_count += (uint32_t)(is_present - was_present);
    karl_bits_put(state->present, node, is_present);
    announce_node_change(state);
}

void karl_state_set_taints(karl_state *state, karl_id node, const karl_node *model) {
    karl_node *nodes = karl_cluster_edit_nodes(state->cluster);
    if (!nodes) {
        return;
    }
    karl_node *changed = &nodes[node];
    journal(state,
            (undo){TAINTS, node, .taints = changed->taints, .was_cordoned = changed->is_cordoned});
    karl_index_taints(&state->pager, &state->taints, node, changed, false);
    karl_index_taints(&state->pager, &state->taints, node, model, true);
    changed->taints = model->taints;
    changed->is_cordoned = model->is_cordoned;
    announce_node_change(state);
}

bool karl_state_observe_objects(karl_state *state, karl_object_observer observer) {
    return KARL_APPEND(state->arena, &state->object_observers, observer);
}

static void count_object(const karl_state *state, karl_id place, int sign) {
    KARL_EACH (const karl_object_observer, observer, state->object_observers) {
        if (karl_object_at(state->cluster, place)->record) {
            observer->count_object(observer->context, place, sign);
        }
    }
}

static void set_record(karl_state *state, karl_id place, const void *kept) {
    journal(state, (undo){OBJECT, place, .record = karl_object_at(state->cluster, place)->record});
    count_object(state, place, -1);
    karl_cluster_set_record(state->cluster, place, kept);
    count_object(state, place, 1);
}

void karl_state_put(karl_state *state, karl_object_type type, karl_id namespace_name, karl_id name,
                    const void *record, size_t size) {
    karl_id place = karl_cluster_place_for(state->cluster, type, namespace_name, name);
    if (place != KARL_NO_ID) {
        set_record(state, place,
                   record ? karl_array_copy(state->cluster->store, record, size) : NULL);
    }
}

karl_state_mark karl_state_mark_here(karl_state *state) {
    state->mark_count++;
    return (karl_state_mark){state->journal.count};
}

void karl_state_roll_back(karl_state *state, karl_state_mark mark) {
    uint32_t older_marks = state->mark_count - 1;
    state->mark_count = 0; // undoing is not recorded
    while (state->journal.count > mark.undo_count && !karl_state_exhausted(state)) {
        const undo *last = &state->journal.items[--state->journal.count];
        switch (last->kind) {
        case POD:
            karl_state_set_pod(state, last->id, &last->pod);
            break;
        case PRESENCE:
            karl_state_set_present(state, last->id, last->was_present);
            break;
        case TAINTS:
            karl_state_set_taints(
                state, last->id,
                &(karl_node){.taints = last->taints, .is_cordoned = last->was_cordoned});
            break;
        case OBJECT:
            set_record(state, last->id, last->record);
        }
    }
    state->mark_count = older_marks;
}
