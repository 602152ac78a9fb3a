// The pods that wait for the scheduler, by rank.
#ifndef KARL_CONTROL_QUEUE_H
#define KARL_CONTROL_QUEUE_H

#include "base/intern.h"

typedef enum { KARL_FIRST_TURN, KARL_RETRY, KARL_BYSTANDER } karl_turn;

typedef struct {
    uint64_t rank; // the lowest goes first
    karl_id pod;
    karl_turn turn;
} karl_queued;

// All zeros is an empty one.
typedef struct {
    KARL_ARRAY(karl_queued) line; // those that came in order of rank, as pods of one priority do
    uint32_t front;               // of that
    KARL_ARRAY(karl_queued) heap; // the others
} karl_queue;

static inline bool karl_queue_is_empty(const karl_queue *queue) {
    return queue->line.count + queue->heap.count == 0;
}

static inline void karl_queue_clear(karl_queue *queue) {
    queue->line.count = queue->front = queue->heap.count = 0;
}

// False when memory ran out.
bool karl_queue_push(karl_arena *arena, karl_queue *queue, karl_queued added);
// There must be one.
karl_queued karl_queue_pop(karl_queue *queue);

#endif
