#include "control/queue.h"

bool karl_queue_push(karl_arena *arena, karl_queue *queue, karl_queued added) {
    if (queue->line.count == 0 || queue->line.items[queue->line.count - 1].rank < added.rank) {
        return KARL_APPEND(arena, &queue->line, added);
    }
    if (!KARL_APPEND(arena, &queue->heap, added)) {
        return false;
    }
    karl_queued *heap = queue->heap.items;
    size_t at = queue->heap.count - 1;
    for (; at > 0 && heap[(at - 1) / 2].rank > added.rank; at = (at - 1) / 2) {
        heap[at] = heap[(at - 1) / 2];
    }
    heap[at] = added;
    return true;
}

static karl_queued pop_heap(karl_queue *queue) {
    karl_queued *heap = queue->heap.items;
    karl_queued first = heap[0];
    size_t count = --queue->heap.count;
    size_t at = 0;
    for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && heap[child + 1].rank < heap[child].rank;
        if (heap[count].rank <= heap[child].rank) {
            break;
        }
        heap[at] = heap[child];
    }
    heap[at] = heap[count];
    return first;
}

karl_queued karl_queue_pop(karl_queue *queue) {
    if (queue->line.count == 0 ||
        (queue->heap.count > 0 && queue->heap.items->rank < queue->line.items[queue->front].rank)) {
        return pop_heap(queue);
    }
    karl_queued first = queue->line.items[queue->front++];
    if (queue->front == queue->line.count) {
        queue->front = queue->line.count = 0;
    }
    return first;
}
