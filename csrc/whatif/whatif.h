// The questions, one a file. Each is a short script over a simulation: it changes the cluster, runs
// until nothing moves, ends the simulation's `progress`, and writes its report's members to a map
// that is open.
#ifndef KARL_WHATIF_WHATIF_H
#define KARL_WHATIF_WHATIF_H

#include "whatif/race.h"

typedef struct {
    karl_call *call;
    karl_sink *sink;
    karl_simulation *sim;
} karl_whatif;

// The pod that a question is about.
typedef struct {
    karl_id pod;             // one of the cluster's; or else
    karl_template *template; // the workload whose next pod it is
} karl_asked_pod;

bool karl_whatif_explain(karl_whatif *ask, karl_asked_pod asked);

// The templates of these three have been through karl_compare_templates(). A race leaves `ask` with
// the simulation of the run that it shows.
bool karl_whatif_place(karl_whatif *ask, const karl_templates *templates);
bool karl_whatif_deploy(karl_whatif *ask, const karl_templates *templates, karl_race *race);
bool karl_whatif_rollout(karl_whatif *ask, const karl_templates *one, bool assumes_old,
                         karl_race *race);

// Adds pods until one finds no node, or `limit` run.
bool karl_whatif_capacity(karl_whatif *ask, karl_template *template, uint32_t limit);

typedef struct {
    karl_bits nodes;
    karl_id each; // a label whose domains are lost in turn, or KARL_NO_ID to lose all at once
    bool by_node; // in place of a label
    bool deletes; // the nodes, which otherwise stay as cordoned ones
    bool crashes;
    bool rolls; // each loss in turn begins where the last ended
    karl_race race;
} karl_drain;

// Leaves the copy as it is after the loss, or as it was for losses in turn that do not roll.
bool karl_whatif_drain(karl_whatif *ask, const karl_drain *drain);

bool karl_whatif_violations(karl_whatif *ask);

bool karl_whatif_suggest(karl_whatif *ask, karl_asked_pod asked, uint32_t limit);

#endif
