// The scheduling cycle of one pod: each plugin's verdict on every node.
//
// Preparing a plugin costs a few passes over the nodes and the pods that concern it. From then on
// it follows every change at small cost, and serves each later pod that is alike to it. So keep
// like pods together.
#ifndef KARL_SCHED_CYCLE_H
#define KARL_SCHED_CYCLE_H

#include "sched/plugin.h"

typedef struct karl_cycle karl_cycle;
typedef KARL_ARRAY(karl_check *) karl_checks;

// A plugin at work.
struct karl_slot {
    const karl_plugin *plugin;
    uint32_t place; // among the cycle's slots
    int32_t weight;
    bool filters;
    karl_cycle *cycle;
    karl_state *state;
    const karl_profile_settings *settings;
    void *lasting; // the plugin's own, in the state's arena, for all pods

    // These are cleared for a pod that is not alike to the last.
    karl_arena *arena;
    karl_arena_mark start;
    void *own; // the plugin's, in that arena
    karl_checks checks;

    const char *fault; // why the scheduler gives up, if it comes to scoring
    unsigned notes;    // see cluster/notes.h
};

typedef KARL_ARRAY(karl_slot) karl_slots;

// What a slot has to do for the cycle's pod. Most have nothing, and so cost nothing.
typedef enum {
    KARL_AT_WORK, // it keeps something, or has something to say
    KARL_UPDATES,
    KARL_RESERVES,
    KARL_COMPARES_NODES,
    KARL_SCORES_REQUESTS,
    KARL_ROLE_COUNT,
} karl_role;

// A nominated pod whose room the cycle's pod may not take.
typedef struct {
    karl_id pod, node;
    karl_id next; // on that node, or KARL_NO_ID
} karl_rival;

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): there is one, and it reads by topic
struct karl_cycle {
    karl_state *state;
    const karl_profiles *profiles;
    karl_slots *slots_by_profile; // made on first use
    bool is_current;              // the slots have followed every change

    karl_id id; // of the pod; KARL_NO_ID if it is not in the cluster
    karl_pod pod;
    karl_identity identity;
    const karl_pod_rules *rules;
    karl_demand demand;
    const karl_profile *profile;
    karl_slots slots;
    uint64_t roles[KARL_ROLE_COUNT]; // a bit for each slot
    karl_checks checks;              // see karl_cycle_checks()
    bool are_checks_listed;

    // The last verdict.
    karl_bits feasible_set;
    uint32_t feasible_count;
    karl_id *feasible; // see karl_cycle_list_feasible()
    bool is_feasible_listed;
    KARL_ARRAY(karl_rival) rivals;
    karl_id *first_rivals;  // by node; NULL until there is a nominated pod
    karl_buffer message;    // see sched/message.h; empty once the cycle turns to an unlike pod
    size_t message_changes; // the state's `change_count` for which that holds

    // The last ranking; see sched/ranking.h.
    struct karl_standings *standings;
    karl_node_classes classes;
    karl_id class_samples[KARL_MOST_CLASSES];
    const karl_id *samples; // the nodes to score: one of each class, or all that are feasible
    uint32_t sample_count;
    int32_t *totals; // by sample
    int32_t *scores; // one plugin's, likewise
    double *raw;     // and before they are scaled
    karl_bits best_set;
    karl_bits spare[2]; // for a plugin to use
};

// The first slot with a role from `start` on, or NULL.
static inline karl_slot *karl_next_slot(const karl_cycle *cycle, karl_role role, uint32_t start) {
    uint64_t rest = cycle->roles[role] >> start;
    return rest ? &cycle->slots.items[start + karl_lowest_bit(rest)] : NULL;
}

// NOLINTBEGIN(bugprone-macro-parentheses): a declaration takes none
#define KARL_EACH_SLOT(slot, cycle, role)                        \
    for (karl_slot *slot = karl_next_slot(cycle, role, 0); slot; \
         slot = karl_next_slot(cycle, role, slot->place + 1))
// NOLINTEND(bugprone-macro-parentheses)

// NULL when memory ran out.
karl_cycle *karl_cycle_new(karl_state *state, const karl_profiles *profiles);

// Turns to a Pending pod of the cluster.
bool karl_cycle_begin(karl_cycle *cycle, karl_id pod);
// The same for one that need not be in the cluster.
bool karl_cycle_begin_with(karl_cycle *cycle, const karl_pod *pod);

// All of them, in the order in which the scheduler reports them. A change may add some.
karl_checks karl_cycle_checks(karl_cycle *cycle);

// Sets `feasible_set`, `feasible_count` and `rivals`.
void karl_cycle_filter(karl_cycle *cycle);

// The rest are for after that. Choosing seldom needs this list, so it is made late.
const karl_id *karl_cycle_list_feasible(karl_cycle *cycle);

// The first check that rejects a node as it is now, or NULL.
const karl_check *karl_cycle_first_failure(karl_cycle *cycle, karl_id node);

// The scheduler filters a node twice: with the rivals that are nominated to it, and then without.
// This leaves the state as it is in the first pass that fails, or in the second, until `mark` is
// rolled back. Returns that failure, or NULL.
const karl_check *karl_cycle_judge(karl_cycle *cycle, karl_id node, karl_state_mark *mark);

// Sets `nodes` to those that a rival is nominated to.
void karl_cycle_find_contested(const karl_cycle *cycle, karl_bits nodes);

// Why the scheduler gives up though there are feasible nodes, or NULL.
const char *karl_cycle_fault(const karl_cycle *cycle);

// If no node is feasible, whom the pod would preempt.
bool karl_cycle_post_filter(karl_cycle *cycle, karl_preemption *preemption);

// Takes what the pod needs on a feasible node, such as volumes.
bool karl_cycle_reserve(karl_cycle *cycle, karl_id node);

// What the profile and its plugins have to note of the pod.
unsigned karl_cycle_notes(const karl_cycle *cycle);

// If no node is feasible, the notes under which one might be after all.
unsigned karl_cycle_doubts(karl_cycle *cycle);

// For plugins.

// Adds a check that rejects no node yet. Or NULL.
karl_check *karl_add_check(karl_slot *slot, const karl_check_type *type, karl_id which);

// An empty set of nodes, or NULL.
static inline karl_bits karl_new_node_set(const karl_slot *slot) {
    return KARL_ZEROS(slot->arena, uint64_t, slot->state->chunks);
}

// Whether no selector can tell the cycle's pod from another. A StatefulSet's pods, say, differ only
// in labels that none looks at.
bool karl_cycle_is_selected_like(const karl_cycle *cycle, const karl_pod *other);

// Three common answers to a plugin's `is_alike`.
bool karl_has_same_rules(const karl_slot *slot, const karl_pod *next);
bool karl_has_same_demand(const karl_slot *slot, const karl_pod *next);
bool karl_neither_has_mounts(const karl_slot *slot, const karl_pod *next);

#endif
