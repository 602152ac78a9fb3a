// Sorts the feasible nodes into classes that the scoring plugins can't tell apart.
//
// A replica's soft rules see few differences: a node has a sibling or not, and is in a zone with so
// many. So one node of each class is scored for all of it.
#ifndef KARL_SCHED_CLASSES_H
#define KARL_SCHED_CLASSES_H

#include "sched/numbers.h"

enum { KARL_MOST_CLASSES = 128 }; // more would cost more than scoring every node

typedef struct {
    karl_arena *arena; // where a lack of memory shows
    uint32_t chunks;
    const uint64_t *all;
    uint32_t count; // 0 if every node is a class of its own
    karl_bits sets[KARL_MOST_CLASSES];
} karl_node_classes;

// Begins with one class.
bool karl_classes_start(karl_node_classes *classes, const uint64_t *nodes);

// Parts the nodes that are in the set from those that are not.
void karl_classes_split(karl_node_classes *classes, const uint64_t *set);

// Parts the nodes whose numbers differ. Takes NULL for zeros.
void karl_classes_split_by(karl_node_classes *classes, const karl_node_numbers *numbers);

static inline void karl_classes_split_all(karl_node_classes *classes) {
    classes->count = 0;
}

#endif
