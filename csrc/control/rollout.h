// One workload while its controller works on it, and what all controllers do with pods.
#ifndef KARL_CONTROL_ROLLOUT_H
#define KARL_CONTROL_ROLLOUT_H

#include "control/template.h"

struct karl_applied;

// Of pods that are not terminating.
typedef struct {
    uint32_t count, pending, ready;
} karl_tally;

typedef struct {
    uint32_t old, fresh, available, pending;
} karl_rollout_step;

typedef struct {
    struct karl_applied *applied;
    karl_simulation *sim;
    karl_template template;
    uint32_t max_surge, max_unavailable; // in pods
    karl_ids pods;                       // that it has had
    karl_tally old, fresh;

    uint32_t lasting; // old pods that its strategy leaves
    KARL_ARRAY(karl_rollout_step) steps;

    void *own;          // its controller's
    karl_pod old_model; // one of its old pods, if it had any
    size_t refused_at;  // the simulation's `freed_count`
    bool is_due;        // for a turn
} karl_rollout;

typedef struct {
    karl_id rollout;
    bool has_joined, is_fresh, is_ready, is_starting;
    bool is_made; // by this rollout, and not adopted
} karl_member_pod;

// Each returns false if the work must stop.
typedef struct {
    // Sets the two limits, once the rollout has adopted its pods.
    bool (*begin)(karl_rollout *rollout);
    // Takes its next step, if it has one. It is called again after each change to its pods.
    bool (*sync)(karl_rollout *rollout);
} karl_rollout_controller;

extern const karl_rollout_controller KARL_DEPLOYMENTS, KARL_STATEFUL_SETS, KARL_DAEMON_SETS;

// Whether it has all its pods, each on a node, and has replaced all that it means to.
bool karl_rollout_is_done(const karl_rollout *rollout);

// The pod as one of this rollout's, or NULL if it is not, or is on its way out.
const karl_member_pod *karl_rollout_member(const karl_rollout *rollout, karl_id pod);

// Sets `pods` to its new or its old ones, oldest first.
bool karl_rollout_list(const karl_rollout *rollout, bool are_fresh, karl_ids *pods);

// Its first Pending pod, with new ones before old ones; or KARL_NO_ID.
karl_id karl_rollout_first_pending(const karl_rollout *rollout);

// For controllers.

static inline bool karl_rollout_is_ready(const karl_rollout *rollout, karl_id pod) {
    const karl_member_pod *member = karl_rollout_member(rollout, pod);
    return member && member->is_ready &&
           karl_state_pod(rollout->sim->state, pod)->node_name != KARL_NO_ID;
}

static inline bool karl_rollout_is_old(const karl_rollout *rollout, karl_id pod) {
    const karl_member_pod *member = karl_rollout_member(rollout, pod);
    return member && !member->is_fresh;
}

// Makes and enqueues the template's next pod, or one like its old pods. `*pod` is KARL_NO_ID if
// admission refuses it.
bool karl_rollout_add(karl_rollout *rollout, bool is_fresh, karl_id *pod);

// A pod that `may_linger` holds its room for a while, in some races.
void karl_rollout_delete(karl_rollout *rollout, karl_id pod, bool may_linger);

// For apply.c.

// Whether the pod is, or was, of any of the rollouts.
bool karl_rollouts_have(const struct karl_applied *applied, karl_id pod);
bool karl_rollout_adopt(karl_rollout *rollout);
// An observer of the state, whose context is a karl_applied.
void karl_rollouts_count(void *context, karl_id pod, int sign);
void karl_rollouts_make_ready(struct karl_applied *applied, karl_id pod);
void karl_rollouts_remove(struct karl_applied *applied, karl_id pod);

#endif
