// Takes nodes out of service, as `kubectl drain` or a crash does, and plays what follows.
//
// All that it does to the state can be rolled back.
#ifndef KARL_CONTROL_DRAIN_H
#define KARL_CONTROL_DRAIN_H

#include "control/simulation.h"

typedef enum { KARL_MOVED, KARL_PENDING, KARL_LOST, KARL_BLOCKED, KARL_OUTCOME_COUNT } karl_outcome;

// What became of a pod that lost its node, or was to. Its replacement has its id.
typedef struct {
    karl_id pod, former_node;
    karl_id preemptor; // or KARL_NO_ID
    karl_id budget;    // the name of the one that blocks it, or KARL_NO_ID
    karl_id node;
    karl_outcome outcome; // KARL_MOVED stands for "ask the scheduler", until it is judged
    karl_str message;
    const struct karl_blockers *blockers; // of some that are Pending; see whatif/moves.h
} karl_move;

typedef KARL_ARRAY(karl_move) karl_moves;

// What all losses of one simulation share. Set the first four, and call karl_drainer_begin().
typedef struct {
    karl_simulation *sim;
    bool crashes;       // the nodes die, and no budget is asked
    bool deletes;       // the nodes, which otherwise stay, cordoned or unreachable
    bool returns_nodes; // after each loss

    karl_ids newcomers;  // the cluster's Pending pods that got a node before any loss, in order
    karl_ids contenders; // and the others, if a loss could give them one
    // Of the latest loss.
    karl_bits down;
    karl_moves unsettled; // the newcomers that were on its nodes, and are queued again
    KARL_ARRAY(karl_node) former_nodes;
    karl_ids ghosts; // pods that dead nodes never finish terminating
    karl_setbacks setbacks;
    karl_ids pods, waiting, held; // the last two are places among the moves
    karl_intern jobs;             // by namespace and name
    karl_ids failures;            // by job
} karl_drainer;

// Each function returns false if the work must stop.

bool karl_drainer_begin(karl_drainer *drainer);

// A pod that belongs to its node goes nowhere else, and a terminating one is replaced already.
bool karl_is_displaced(const karl_cluster *cluster, const karl_pod *pod);

// Loses the nodes, and adds a move for each displaced pod, in the state's arena.
bool karl_drain_nodes(karl_drainer *drainer, const karl_ids *nodes, karl_moves *moves);

// Puts the nodes of the latest loss back in service, and lets what waited for them go on.
bool karl_return_nodes(karl_drainer *drainer, const karl_ids *nodes, const karl_moves *moves);

#endif
