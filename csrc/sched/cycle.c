#include "sched/cycle.h"

#include "cluster/notes.h"

// A slot starts with little memory, as most keep nothing. One that outgrows it gets enough for most
// pods.
enum { FIRST_BYTES = 1024, BYTES_A_NODE = 24, BYTES_BESIDES = 2048 };

static void follow_pod(void *context, karl_id id, int sign) {
    karl_cycle *cycle = context;
    const karl_pod *pod = karl_state_pod(cycle->state, id);
    if (!cycle->is_current || !karl_state_runs(cycle->state, pod) ||
        karl_state_exhausted(cycle->state)) {
        return;
    }
    KARL_EACH_SLOT (slot, cycle, KARL_UPDATES) {
        slot->plugin->update(slot, pod, sign);
    }
}

static void follow_node(void *context) {
    ((karl_cycle *)context)->is_current = false;
}

karl_cycle *karl_cycle_new(karl_state *state, const karl_profiles *profiles) {
    karl_arena *arena = state->arena;
    size_t count = (size_t)state->chunks * 64;
    karl_cycle *cycle = KARL_NEW(arena, karl_cycle, 1);
    if (!cycle) {
        return NULL;
    }
    *cycle = (karl_cycle){
        .state = state,
        .profiles = profiles,
        .slots_by_profile = KARL_ZEROS(arena, karl_slots, profiles->named.count + 2),
        .feasible_set = KARL_NEW(arena, uint64_t, state->chunks),
        .feasible = KARL_NEW(arena, karl_id, count),
        .message = karl_buffer_in(arena),
        .totals = KARL_NEW(arena, int32_t, count),
        .scores = KARL_NEW(arena, int32_t, count),
        .raw = KARL_NEW(arena, double, count),
        .best_set = KARL_NEW(arena, uint64_t, state->chunks),
        .spare = {KARL_NEW(arena, uint64_t, state->chunks),
                  KARL_NEW(arena, uint64_t, state->chunks)},
        .classes = {arena, .chunks = state->chunks},
    };
    bool is_made = !arena->exhausted &&
                   karl_state_observe(state, (karl_observer){follow_pod, follow_node, cycle, true});
    return is_made ? cycle : NULL;
}

static bool make_slots(karl_cycle *cycle, karl_slots *slots) {
    karl_state *state = cycle->state;
    const karl_profile *profile = cycle->profile;
    uint32_t count = profile->plugins.count;
    karl_arena *arenas = karl_arena_children(state->arena, count, FIRST_BYTES);
    karl_slot *made = KARL_ZEROS(state->arena, karl_slot, count);
    if (!arenas || !made) {
        return false;
    }
    // By member, as a literal would clear each slot again, which shows in a small question.
    for (uint32_t i = 0; i < count; i++) {
        const karl_plugin_use *use = &profile->plugins.items[i];
        karl_slot *slot = &made[i];
        slot->plugin = use->plugin;
        slot->place = i;
        slot->weight = use->weight;
        slot->filters = use->filters;
        slot->cycle = cycle;
        slot->state = state;
        slot->settings = profile->settings;
        slot->arena = &arenas[i];
        slot->start = karl_arena_mark_here(&arenas[i]);
    }
    *slots = (karl_slots){made, count, count};
    return true;
}

// Turns to the pod's profile.
static bool choose_profile(karl_cycle *cycle, const karl_pod *pod) {
    const karl_profiles *profiles = cycle->profiles;
    karl_id name = karl_demand_of(cycle->state->cluster, pod)->scheduler_name;
    uint32_t count = profiles->named.count;
    uint32_t index = pod->wanted_node != KARL_NO_ID ? count + 1 : 0;
    while (index < count && profiles->named.items[index].settings->scheduler_name != name) {
        index++;
    }
    const karl_profile *profile = index < count    ? &profiles->named.items[index]
                                  : index == count ? &profiles->unknown
                                                   : &profiles->kubelet;
    karl_slots *slots = &cycle->slots_by_profile[index];
    cycle->is_current = cycle->is_current && profile == cycle->profile;
    cycle->profile = profile;
    if (!slots->items && !make_slots(cycle, slots)) {
        return false;
    }
    cycle->slots = *slots;
    return true;
}

static void give_roles(const karl_slot *slot) {
    const karl_plugin *plugin = slot->plugin;
    uint64_t *roles = slot->cycle->roles;
    uint64_t bit = (uint64_t)1 << slot->place;
    roles[KARL_AT_WORK] |=
        slot->own || slot->checks.count > 0 || slot->fault || slot->notes ? bit : 0;
    if (slot->own) {
        roles[KARL_UPDATES] |= plugin->update ? bit : 0;
        roles[KARL_RESERVES] |= plugin->reserve ? bit : 0;
        roles[KARL_COMPARES_NODES] |= plugin->score && slot->weight > 0 ? bit : 0;
        roles[KARL_SCORES_REQUESTS] |= plugin->score_requests && slot->weight > 0 ? bit : 0;
    }
}

static bool prepare(karl_slot *slot) {
    karl_cycle *cycle = slot->cycle;
    cycle->are_checks_listed = false;
    bool has_outgrown = slot->start.heap_bytes == 0 && slot->arena->heap_bytes > 0;
    karl_arena_rewind(slot->arena, slot->start);
    if (has_outgrown) {
        karl_arena_reserve(slot->arena,
                           BYTES_BESIDES + (size_t)slot->state->node_count * BYTES_A_NODE);
        slot->start = karl_arena_mark_here(slot->arena);
    }
    slot->own = NULL;
    slot->checks = (karl_checks){0};
    slot->fault = NULL;
    slot->notes = 0;
    bool is_prepared = !slot->plugin->prepare || slot->plugin->prepare(slot);
    give_roles(slot);
    return is_prepared;
}

// Then no plugin need be asked. Claims may have been bound since, so pods with mounts never are.
static bool is_same(const karl_pod *a, const karl_pod *b) {
    return a->identity == b->identity && a->rules == b->rules && a->demand == b->demand &&
           a->owner == b->owner && a->wanted_node == b->wanted_node &&
           a->daemon_node == b->daemon_node && a->mounts == 0 && b->mounts == 0;
}

static bool begin(karl_cycle *cycle, const karl_pod *pod) {
    const karl_cluster *cluster = cycle->state->cluster;
    if (karl_state_exhausted(cycle->state)) {
        return false;
    }
    if (cycle->is_current && is_same(&cycle->pod, pod)) {
        cycle->pod = *pod;
        return true;
    }
    cycle->message.size = 0;
    karl_index_catch_up(&cycle->state->index);
    if (!choose_profile(cycle, pod)) {
        return false;
    }
    uint64_t stale = 0; // a bit for each slot
    for (uint32_t i = 0; i < cycle->slots.count; i++) {
        const karl_slot *slot = &cycle->slots.items[i];
        bool is_alike =
            cycle->is_current && (!slot->plugin->is_alike || slot->plugin->is_alike(slot, pod));
        stale |= (uint64_t)!is_alike << i;
    }
    for (karl_role role = 0; role < KARL_ROLE_COUNT; role++) {
        cycle->roles[role] &= cycle->is_current ? ~stale : 0;
    }
    cycle->pod = *pod;
    cycle->identity = karl_identity_at(cluster, pod->identity);
    cycle->rules = karl_rules_at(cluster, pod->rules);
    cycle->demand = *karl_demand_of(cluster, pod);
    for (cycle->is_current = true; stale && cycle->is_current; stale &= stale - 1) {
        cycle->is_current = prepare(&cycle->slots.items[karl_lowest_bit(stale)]);
    }
    return cycle->is_current && !karl_state_exhausted(cycle->state);
}

bool karl_cycle_begin(karl_cycle *cycle, karl_id pod) {
    cycle->id = pod;
    return begin(cycle, karl_state_pod(cycle->state, pod));
}

bool karl_cycle_begin_with(karl_cycle *cycle, const karl_pod *pod) {
    cycle->id = KARL_NO_ID;
    return begin(cycle, pod);
}

karl_check *karl_add_check(karl_slot *slot, const karl_check_type *type, karl_id which) {
    karl_check made = {type, slot, which, karl_new_node_set(slot)};
    karl_check *check = karl_array_copy(slot->arena, &made, sizeof made);
    slot->cycle->are_checks_listed = false;
    return check && KARL_APPEND(slot->arena, &slot->checks, check) ? check : NULL;
}

karl_checks karl_cycle_checks(karl_cycle *cycle) {
    if (cycle->are_checks_listed) {
        return cycle->checks;
    }
    cycle->checks.count = 0;
    for (karl_stage stage = 0; stage < KARL_STAGE_COUNT; stage++) {
        KARL_EACH_SLOT (slot, cycle, KARL_AT_WORK) {
            for (uint32_t i = 0; slot->filters && i < slot->checks.count; i++) {
                (void)(slot->checks.items[i]->type->stage == stage &&
                       KARL_APPEND(cycle->state->arena, &cycle->checks, slot->checks.items[i]));
            }
        }
    }
    cycle->are_checks_listed = true;
    return cycle->checks;
}

const karl_check *karl_cycle_first_failure(karl_cycle *cycle, karl_id node) {
    karl_checks checks = karl_cycle_checks(cycle);
    for (uint32_t i = 0; i < checks.count; i++) {
        if (karl_bits_has(checks.items[i]->rejected, node)) {
            return checks.items[i];
        }
    }
    return NULL;
}

// The index of the node that the pod is nominated to, if that is present.
static karl_id nominated_node(const karl_state *state, const karl_pod *pod) {
    const karl_cluster *cluster = state->cluster;
    karl_id node =
        karl_directory_find(&cluster->node_directory, karl_status_of(cluster, pod)->nominated_node);
    return node != KARL_NO_ID && karl_bits_has(state->present, node) ? node : KARL_NO_ID;
}

static karl_id first_rival(const karl_cycle *cycle, karl_id node) {
    return cycle->first_rivals ? cycle->first_rivals[node] : KARL_NO_ID;
}

static void add_rival(karl_cycle *cycle, karl_id pod, karl_id node) {
    const karl_state *state = cycle->state;
    if (!cycle->first_rivals &&
        (cycle->first_rivals = KARL_NEW(state->arena, karl_id, state->node_count))) {
        memset(cycle->first_rivals, 0xFF, state->node_count * sizeof(karl_id));
    }
    if (cycle->first_rivals && KARL_APPEND(state->arena, &cycle->rivals,
                                           ((karl_rival){pod, node, cycle->first_rivals[node]}))) {
        cycle->first_rivals[node] = cycle->rivals.count - 1;
    }
}

static void find_rivals(karl_cycle *cycle) {
    const karl_state *state = cycle->state;
    KARL_EACH (const karl_rival, former, cycle->rivals) {
        cycle->first_rivals[former->node] = KARL_NO_ID;
    }
    cycle->rivals.count = 0;
    KARL_EACH (const karl_id, id, state->nominees) {
        const karl_pod *pod = karl_state_pod(state, *id);
        const karl_demand *demand = karl_demand_of(state->cluster, pod);
        karl_id node = nominated_node(state, pod);
        bool holds_room = !(demand->notes & KARL_NOTE_SCHEDULING_GATES) ||
                          karl_cluster_has(state->cluster, KARL_GATED_PODS_HOLD_ROOM);
        if (*id != cycle->id && !cycle->profile->is_kubelet && holds_room && !pod->is_deleted &&
            pod->node_name == KARL_NO_ID && node != KARL_NO_ID &&
            demand->priority >= cycle->demand.priority) {
            add_rival(cycle, *id, node);
        }
    }
}

void karl_cycle_find_contested(const karl_cycle *cycle, karl_bits nodes) {
    karl_bits_fill(nodes, false, cycle->state->chunks);
    KARL_EACH (const karl_rival, rival, cycle->rivals) {
        karl_bits_put(nodes, rival->node, true);
    }
}

const karl_check *karl_cycle_judge(karl_cycle *cycle, karl_id node, karl_state_mark *mark) {
    karl_state *state = cycle->state;
    *mark = karl_state_mark_here(state);
    for (karl_id at = first_rival(cycle, node); at != KARL_NO_ID;
         at = cycle->rivals.items[at].next) {
        karl_state_bind(state, cycle->rivals.items[at].pod, node);
    }
    const karl_check *failure = karl_cycle_first_failure(cycle, node);
    if (failure || first_rival(cycle, node) == KARL_NO_ID) {
        return failure;
    }
    karl_state_roll_back(state, *mark);
    *mark = karl_state_mark_here(state);
    return karl_cycle_first_failure(cycle, node);
}

KARL_WIDE static void remove_rejected(karl_bits restrict nodes, karl_checks checks,
                                      uint32_t chunks) {
    for (uint32_t i = 0; i < checks.count; i++) {
        karl_bits_remove(nodes, checks.items[i]->rejected, chunks);
    }
}

void karl_cycle_filter(karl_cycle *cycle) {
    karl_state *state = cycle->state;
    karl_bits feasible = cycle->feasible_set;
    karl_bits_copy(feasible, state->present, state->chunks);
    remove_rejected(feasible, karl_cycle_checks(cycle), state->chunks);
    find_rivals(cycle);
    KARL_EACH (const karl_rival, rival, cycle->rivals) {
        karl_id node = rival->node;
        bool is_first_there = rival->next == KARL_NO_ID;
        if (is_first_there && karl_bits_has(feasible, node)) {
            karl_state_mark mark;
            karl_bits_put(feasible, node, !karl_cycle_judge(cycle, node, &mark));
            karl_state_roll_back(state, mark);
        }
    }
    // A pod takes the node that it is nominated to without a look at the others.
    karl_id own = nominated_node(state, &cycle->pod);
    if (own != KARL_NO_ID && karl_bits_has(feasible, own)) {
        karl_bits_fill(feasible, false, state->chunks);
        karl_bits_put(feasible, own, true);
    }
    cycle->feasible_count = karl_bits_count(feasible, state->chunks);
    cycle->is_feasible_listed = false;
}

const karl_id *karl_cycle_list_feasible(karl_cycle *cycle) {
    if (!cycle->is_feasible_listed) {
        karl_bits_list(cycle->feasible_set, cycle->state->chunks, cycle->feasible);
        cycle->is_feasible_listed = true;
    }
    return cycle->feasible;
}

const char *karl_cycle_fault(const karl_cycle *cycle) {
    KARL_EACH_SLOT (slot, cycle, KARL_AT_WORK) {
        if (slot->fault && slot->weight > 0 && cycle->feasible_count > 1) {
            return slot->fault;
        }
    }
    return NULL;
}

bool karl_cycle_post_filter(karl_cycle *cycle, karl_preemption *preemption) {
    *preemption = (karl_preemption){.node = KARL_NO_ID};
    KARL_EACH (karl_slot, slot, cycle->slots) {
        if (cycle->feasible_count == 0 && preemption->node == KARL_NO_ID &&
            slot->plugin->post_filter && !slot->plugin->post_filter(slot, preemption)) {
            return false;
        }
    }
    return true;
}

bool karl_cycle_reserve(karl_cycle *cycle, karl_id node) {
    KARL_EACH_SLOT (slot, cycle, KARL_RESERVES) {
        if (!slot->plugin->reserve(slot, node)) {
            return false;
        }
    }
    return true;
}

unsigned karl_cycle_notes(const karl_cycle *cycle) {
    unsigned notes =
        cycle->profile->notes | (cycle->rivals.count > 0 ? KARL_NOTE_NOMINATED_NODE : 0);
    KARL_EACH_SLOT (slot, cycle, KARL_AT_WORK) {
        notes |= slot->notes;
    }
    return notes;
}

// The notes under which a check might pass after all.
static unsigned doubts_of(const karl_cycle *cycle, const karl_check_type *type, karl_id node) {
    bool has_pods = cycle->state->usages.items[KARL_USAGE_PODS]->requested[node] > 0;
    bool is_tolerable = type->cause == KARL_CAUSE_TAINT || type->cause == KARL_CAUSE_CORDON;
    return type->doubt |
           (cycle->demand.notes & ((type->preemption_helps && has_pods ? KARL_NOTE_PREEMPTION : 0) |
                                   (is_tolerable ? KARL_NOTE_RUNTIME_CLASS : 0)));
}

unsigned karl_cycle_doubts(karl_cycle *cycle) {
    const karl_state *state = cycle->state;
    karl_checks checks = karl_cycle_checks(cycle);
    unsigned possible = cycle->demand.notes & (KARL_NOTE_PREEMPTION | KARL_NOTE_RUNTIME_CLASS);
    for (uint32_t i = 0; i < checks.count; i++) {
        possible |= checks.items[i]->type->doubt;
    }
    unsigned found = 0;
    for (karl_id node = 0; found != possible && node < state->node_count; node++) {
        bool is_open = karl_bits_has(state->present, node);
        unsigned needed = 0;
        for (uint32_t i = 0; is_open && i < checks.count; i++) {
            if (karl_bits_has(checks.items[i]->rejected, node)) {
                unsigned doubts = doubts_of(cycle, checks.items[i]->type, node);
                needed |= doubts;
                is_open = doubts != 0;
            }
        }
        // A higher priority would also take the room of the node's rivals.
        needed |= first_rival(cycle, node) != KARL_NO_ID ? possible & KARL_NOTE_PREEMPTION : 0;
        found |= is_open ? needed : 0;
    }
    return found;
}

static bool has_tested_labels_of(const karl_cluster *cluster, const karl_label_set *a,
                                 const karl_label_set *b) {
    KARL_EACH (const karl_label, label, *b) {
        if (karl_key_is_tested(cluster, label->key) &&
            karl_label_value(a, label->key) != label->value) {
            return false;
        }
    }
    return true;
}

bool karl_cycle_is_selected_like(const karl_cycle *cycle, const karl_pod *other) {
    const karl_cluster *cluster = cycle->state->cluster;
    karl_identity identity = karl_identity_at(cluster, other->identity);
    return other->identity == cycle->pod.identity ||
           (identity.namespace_name == cycle->identity.namespace_name &&
            has_tested_labels_of(cluster, &identity.labels, &cycle->identity.labels) &&
            has_tested_labels_of(cluster, &cycle->identity.labels, &identity.labels));
}

bool karl_has_same_rules(const karl_slot *slot, const karl_pod *next) {
    return next->rules == slot->cycle->pod.rules;
}

bool karl_has_same_demand(const karl_slot *slot, const karl_pod *next) {
    return next->demand == slot->cycle->pod.demand;
}

bool karl_neither_has_mounts(const karl_slot *slot, const karl_pod *next) {
    return next->mounts == 0 && slot->cycle->pod.mounts == 0;
}
