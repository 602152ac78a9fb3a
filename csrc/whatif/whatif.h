// The what-ifs, one a file. Each changes the state that it is given, ends `progress`, and then
// writes its report's members to a map that is open.
#ifndef KARL_WHATIF_WHATIF_H
#define KARL_WHATIF_WHATIF_H

#include "control/template.h"
#include "doc/host.h"
#include "doc/sink.h"

typedef struct {
    karl_call *call;
    karl_sink *sink;
    karl_state *state;
    karl_progress progress;
} karl_whatif;

// Adds pods until one finds no node, or `limit` run.
bool karl_whatif_capacity(karl_whatif *ask, karl_template *template, uint32_t limit);

// A Deployment's strategy, in pods.
typedef struct {
    bool recreates;
    uint32_t max_surge, max_unavailable;
} karl_strategy;

// Reads it for the template's count. The two values replace its own, unless they are null.
bool karl_strategy_read(karl_call *call, const karl_template *template, const karl_value *max_surge,
                        const karl_value *max_unavailable, karl_strategy *strategy);
// Adds the pods that the template's workload has in the cluster, apart from terminating ones.
bool karl_workload_pods(karl_arena *arena, const karl_cluster *cluster, const karl_pod *model,
                        karl_ids *pods);
// Replaces the Deployment's pods with those of the template. Before that, it runs `first` in their
// place, unless that is NULL.
bool karl_whatif_rollout(karl_whatif *ask, karl_template *first, karl_template *template,
                         karl_strategy strategy);

typedef struct {
    karl_bits nodes;
    karl_id each; // a label whose domains are lost in turn, or KARL_NO_ID to lose all at once
    bool by_node; // in place of a label
    bool deletes; // the nodes, which otherwise stay as cordoned ones
} karl_drain;

// Leaves the copy as it is after the loss, or as it was for losses in turn.
bool karl_whatif_drain(karl_whatif *ask, const karl_drain *drain);

bool karl_whatif_violations(karl_whatif *ask);

// For a Pending pod. `written` has its rules as their author wrote them.
bool karl_whatif_suggest(karl_whatif *ask, karl_id pod, const karl_placement *written,
                         uint32_t limit);

#endif
