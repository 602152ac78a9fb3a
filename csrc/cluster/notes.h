// What a result can't vouch for, and whether that could change its answer.
#ifndef KARL_CLUSTER_NOTES_H
#define KARL_CLUSTER_NOTES_H

#include "cluster/cluster.h"
#include "doc/sink.h"

// A set of notes is these bits.
enum {
    // Of a pod that is being placed.
    KARL_NOTE_VOLUMES = 1 << 0,
    KARL_NOTE_PREEMPTION = 1 << 1,
    KARL_NOTE_DEVICE_CLAIMS = 1 << 2,
    KARL_NOTE_SCHEDULER_NAME = 1 << 3,
    KARL_NOTE_SCHEDULING_GATES = 1 << 4,
    KARL_NOTE_RUNTIME_CLASS = 1 << 5,
    KARL_NOTE_NODE_NAME = 1 << 6,
    KARL_NOTE_VIRTUAL_MACHINE = 1 << 7,
    KARL_NOTE_UNKNOWN_KIND = 1 << 8,
    KARL_NOTE_UNKNOWN_OWNER = 1 << 9,
    KARL_NOTE_SUSPENDED = 1 << 10,
    // Of a cluster.
    KARL_NOTE_NODE_TABLE = 1 << 11,
    KARL_NOTE_POD_TABLE = 1 << 12,
    KARL_NOTE_UNKNOWN_CAPACITY = 1 << 13,
    KARL_NOTE_UNKNOWN_NODE = 1 << 14,
    KARL_NOTE_NOMINATED_NODE = 1 << 15,
    KARL_NOTE_UNSOUND_POD = 1 << 16,
    KARL_NOTE_UNLISTED_KIND = 1 << 17,
    KARL_NOTE_OTHER_RELEASE = 1 << 18,
    // Of a pod, again.
    KARL_NOTE_RECORDED = 1 << 19,
    KARL_NOTE_MULTI_ATTACH = 1 << 20,
    // Of a cluster, again.
    KARL_NOTE_PARTIAL_BUNDLE = 1 << 21,
    // Of an operator's pods, and of a source.
    KARL_NOTE_OPERATOR = 1 << 22,
    KARL_NOTE_OPERATOR_UPDATE = 1 << 23,
    KARL_NOTE_LEFT_OUT = 1 << 24,
    // Of a pod that finds no node.
    KARL_NOTE_NODE_POOL = 1 << 25,
    // Of a release.
    KARL_NOTE_OBJECT_QUOTA = 1 << 26,

    // Those that may be why a pod is Pending, though the model finds it a node.
    KARL_NOTES_THAT_HOLD_BACK = KARL_NOTE_VOLUMES | KARL_NOTE_DEVICE_CLAIMS |
                                KARL_NOTE_SCHEDULER_NAME | KARL_NOTE_SCHEDULING_GATES |
                                KARL_NOTE_RECORDED,
};

enum { KARL_MOST_UNSOUND_LISTED = 20 };

// Gives the cluster a note in words of its own, which are copied. False when memory ran out.
bool karl_cluster_add_note(karl_cluster *cluster, unsigned code, karl_str message);

// Those of a pod that is being placed.
unsigned karl_notes_of_pod(const karl_cluster *cluster, const karl_pod *pod);
// The notes that came up in a simulation, and which of them could change its answer.
typedef struct {
    unsigned assumed; // the caller accepts these
    unsigned notes;
    unsigned against;   // could stop a pod that ran
    unsigned in_favour; // could help one that did not
    bool is_surely_no;  // nothing could help one of those
} karl_doubts;

// Adds the bit of the note with this code.
bool karl_note_read(karl_call *call, const karl_value *code, unsigned *notes);

// Each takes the notes of a pod: one that runs on a node, and one that is left Pending, where some
// checks that stop it may be `mistaken`.
void karl_doubt_running(karl_doubts *doubts, const karl_cluster *cluster, unsigned notes,
                        const karl_demand *demand, karl_id node);
void karl_doubt_pending(karl_doubts *doubts, unsigned notes, unsigned mistaken);

static inline void karl_doubts_merge(karl_doubts *all, const karl_doubts *more) {
    all->notes |= more->notes;
    all->against |= more->against;
    all->in_favour |= more->in_favour;
    all->is_surely_no |= more->is_surely_no;
}

// Those that make the answer uncertain. None does, once it is surely no. Pods that were left out of
// the cluster could undo any yes, even that of a drain which seems to move nothing.
static inline unsigned karl_decisive_notes(const karl_cluster *cluster, const karl_doubts *doubts) {
    unsigned open =
        doubts->against | doubts->in_favour | (cluster->notes & KARL_NOTE_PARTIAL_BUNDLE);
    return doubts->is_surely_no ? 0 : open & ~doubts->assumed;
}

// Writes `notes`: the `code` and `message` of these and of the cluster's own, and whether each is
// `decisive`.
void karl_emit_notes(karl_arena *arena, const karl_cluster *cluster, unsigned notes,
                     unsigned decisive, karl_sink *sink);

#endif
