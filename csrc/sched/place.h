// Schedules many pods, one after another.
#ifndef KARL_SCHED_PLACE_H
#define KARL_SCHED_PLACE_H

#include "doc/host.h"
#include "sched/fit.h"

// Binds a Pending pod to its best node, if it has one. False when memory ran out.
bool karl_schedule_pod(karl_state *state, karl_id pod);

// Tries again those of the pods that are Pending and that other pods can free, until none moves.
bool karl_schedule_again(karl_state *state, const karl_ids *pods, karl_progress *progress);

// The scheduler's message for a Pending pod, which lasts until the next use of `message`. Its data
// is NULL if the pod would fit.
bool karl_pending_message(karl_state *state, karl_id pod, karl_buffer *message, karl_str *text);

#endif
