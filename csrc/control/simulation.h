// The machine that every question runs: pods wait in a queue, the scheduler binds them or preempts
// for them, and controllers replace the victims, until nothing moves.
#ifndef KARL_CONTROL_SIMULATION_H
#define KARL_CONTROL_SIMULATION_H

#include "cluster/notes.h"
#include "control/queue.h"
#include "doc/host.h"
#include "sched/cycle.h"

typedef struct {
    karl_id pod; // which its replacement has too, if it has a controller
    karl_id node, preemptor;
} karl_victim;

typedef KARL_ARRAY(karl_victim) karl_victims;

typedef struct {
    karl_call *call;
    karl_cluster *cluster;
    karl_state *state;
    karl_cycle *cycle;
    karl_progress progress;

    karl_queue queue;
    uint32_t queued_count; // ever
    size_t bind_count;
    size_t freed_count;         // of the times that a controller or a question has made room
    const uint64_t *evacuating; // the nodes that are being drained, or NULL
    size_t evacuated_count;     // of the pods that have left those, which are not among the above
    bool is_racing;             // so the seed decides more than which of equal nodes is taken

    // What has happened. A question that rolls the state back clears these.
    karl_victims victims;
    karl_doubts doubts;

    struct karl_quota_ledger *quotas;   // see control/quota.h
    struct karl_budget_ledger *budgets; // see control/eviction.h
} karl_simulation;

// A pod of negative priority is there to make way, so its loss harms nobody.
static inline bool karl_is_filler(const karl_simulation *sim, const karl_victim *victim) {
    return karl_demand_of(sim->cluster, karl_state_pod(sim->state, victim->pod))->priority < 0;
}

// On a sealed copy of a cluster. The call's arena frees it. NULL when memory ran out.
karl_simulation *karl_simulation_new(karl_call *call, karl_cluster *cluster);

// Those of the pod that the cycle is at.
unsigned karl_simulation_notes(const karl_simulation *sim);

// Whether karl can't tell if that pod may be scheduled at all.
static inline bool karl_is_held_back(const karl_simulation *sim) {
    return karl_simulation_notes(sim) & KARL_NOTES_THAT_HOLD_BACK;
}

// Each function returns false if the work must stop.

// Gives a Pending pod one turn: binds it to its best node, if it has one or can preempt for one.
// Victims that come back join the queue.
bool karl_schedule_pod(karl_simulation *sim, karl_id pod);

// Higher priorities go first, and otherwise those that came first.
bool karl_enqueue(karl_simulation *sim, karl_id pod);

// The same for one whose turn is no progress.
bool karl_enqueue_again(karl_simulation *sim, karl_id pod);

// Adds the pods that are Pending in the cluster to the queue, and to `pods`. Those that are held
// back lose their turn.
bool karl_enqueue_pending(karl_simulation *sim, karl_ids *pods);

// Schedules the queue, and tries again the pods that later ones may have freed, until none moves.
// Each pod's first turn counts as progress.
bool karl_run_queue(karl_simulation *sim);

// The pods that found no node.
typedef KARL_ARRAY(struct karl_setback) karl_setbacks;

// The same, for work that runs the queue many times: what happened since may free those pods too.
bool karl_run_queue_again(karl_simulation *sim, karl_setbacks *failed);

// True one time in `odds`, and only in a race.
static inline bool karl_race_chance(karl_simulation *sim, uint32_t odds) {
    return sim->is_racing && karl_state_random(sim->state, odds) == 0;
}

// Leaves them in order, but in a race.
void karl_race_shuffle(karl_simulation *sim, karl_ids *ids);

// The scheduler's message for a pod that is left Pending, which lasts until the next use of
// `scratch`. Its data is NULL if the pod would fit. Leaves the cycle at that pod, filtered.
bool karl_pending_message(karl_simulation *sim, const karl_pod *pod, karl_id id,
                          karl_buffer *scratch, karl_str *message);

// The same for a pod that has had its turns, and so may have failed where it would now fit.
bool karl_why_without_node(karl_simulation *sim, karl_id pod, karl_buffer *scratch,
                           karl_str *message);

#endif
