// What the webhook's operator is told of a request.
#ifndef KARL_WEBHOOK_EVENT_H
#define KARL_WEBHOOK_EVENT_H

#include "webhook/verdict.h"

// For a change, a denial or a policy that failed: the members of a short JSON object, on one line
// and without the braces, so that the host can add the time. Else empty.
karl_str karl_event_log(karl_call *call, const karl_value *request, const karl_verdict *verdict);

enum { KARL_MOST_SERIES = 3 };

// The series of Prometheus that count the request, and how many those are. Each label has a few
// fixed values, whatever the request holds.
size_t karl_event_series(karl_arena *arena, const karl_value *request, const karl_verdict *verdict,
                         karl_str series[KARL_MOST_SERIES]);

#endif
