// Plays the controllers of some workloads against the scheduler, until nothing moves.
//
// Without a race, controllers and the scheduler act at once, a deleted pod is gone at once, and
// pods are slow to start: they become ready only when nothing else can happen. In a race, chance
// decides which controller is first, whether the scheduler keeps up, which pods are ready first,
// and how long deleted ones hold their room.
#ifndef KARL_CONTROL_APPLY_H
#define KARL_CONTROL_APPLY_H

#include "control/rollout.h"

typedef struct karl_applied {
    karl_simulation *sim;
    KARL_ARRAY(karl_rollout) rollouts; // by template
    karl_ids waiting;                  // the pods that were Pending before
    bool keeps_steps;

    // The rest is for rollout.c.
    karl_paged members;             // of karl_member_pod, by pod
    karl_ids due, refused;          // rollouts
    karl_ids starting, terminating; // pods
    karl_setbacks setbacks;
    uint32_t *crowds; // by node; zeros, for a controller to use
    bool pods_linger;
} karl_applied;

// The templates are left as they are, so they serve any number of simulations on copies of their
// cluster. Without karl_compare_templates(), they only add pods. The result is in the state's
// arena, and is NULL if the work must stop.
karl_applied *karl_apply_templates(karl_simulation *sim, const karl_templates *templates,
                                   bool keeps_steps);

#endif
