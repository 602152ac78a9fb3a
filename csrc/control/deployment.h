// Plays the Deployment and ReplicaSet controllers against the scheduler.
//
// The controllers and the scheduler act at once, and pods are slow to start: new pods become
// available only when nothing else can happen. A deleted pod is gone at once.
#ifndef KARL_CONTROL_DEPLOYMENT_H
#define KARL_CONTROL_DEPLOYMENT_H

#include "control/template.h"

// A Deployment's strategy, in pods.
typedef struct {
    bool recreates;
    uint32_t max_surge, max_unavailable;
} karl_strategy;

// Reads it for the template's count. The two values replace its own, unless they are null.
bool karl_strategy_read(karl_call *call, const karl_template *template, const karl_value *max_surge,
                        const karl_value *max_unavailable, karl_strategy *strategy);
typedef struct {
    uint32_t old, fresh, available, pending;
} karl_rollout_step;

typedef struct {
    karl_simulation *sim;
    karl_template *template;
    karl_strategy strategy;
    karl_ids old, fresh; // of `fresh`, the first `bound` have nodes
    uint32_t old_pending, bound, ready;
    uint32_t *crowds;    // by node: the Deployment's pods
    karl_directory ages; // by ReplicaSet: its first pod, which is lowest for the oldest
    KARL_ARRAY(karl_rollout_step) steps;
} karl_rollout;

// Replaces the Deployment's pods with those of the template, as far as that goes. Before that, it
// runs `first` in their place, unless that is NULL. The first three members must be set.
bool karl_rollout_play(karl_rollout *play, karl_template *first);

#endif
