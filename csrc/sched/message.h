// What the scheduler itself says of a pod that stays Pending.
#ifndef KARL_SCHED_MESSAGE_H
#define KARL_SCHED_MESSAGE_H

#include "sched/cycle.h"

// Of a node that fails the check.
void karl_check_add_reason(karl_buffer *out, const karl_check *check, karl_id node);

// After filtering, whether the pod gets no node; and if so, adds the message.
bool karl_cycle_add_message(karl_buffer *out, karl_cycle *cycle);

#endif
