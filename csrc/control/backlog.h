// The Pending pods of a cluster that the scheduler has yet to come to, or that a change has freed.
//
// It takes moments, so they have their nodes before anyone applies a manifest. That is the same for
// every such question, so a cluster keeps the outcome.
#ifndef KARL_CONTROL_BACKLOG_H
#define KARL_CONTROL_BACKLOG_H

#include "control/simulation.h"

typedef struct karl_backlog {
    karl_ids pods; // that got a node, oldest first
    karl_victims victims;
    karl_doubts doubts;
} karl_backlog;

// Takes a fresh copy from karl_cluster_copy_to_ask(), and gives one in which those pods run, with
// its `backlog` set if there were any. Or NULL.
karl_cluster *karl_schedule_backlog(karl_call *call, karl_cluster *copy);
// Gives a simulation on that cluster the doubts and the victims of those pods. A lack of memory
// shows in its state.
void karl_recall_backlog(karl_simulation *sim);

#endif
