// The webhook's decision on one request: the edit, what lint says of the result, and any denial.
#ifndef KARL_WEBHOOK_VERDICT_H
#define KARL_WEBHOOK_VERDICT_H

#include "lint/report.h"
#include "webhook/settings.h"

typedef struct {
    karl_admission admission;
    karl_report_entries findings; // those that are warnings to the client
    const char *denial;           // the message; NULL if the request is allowed
    karl_str code;                // of the error or the finding that it is denied for
} karl_verdict;

// `verdict` starts as zeros. False only if memory ran out.
bool karl_judge(karl_call *call, const karl_value *request, const karl_webhook_settings *settings,
                karl_verdict *verdict);

void karl_verdict_deny(karl_arena *arena, karl_verdict *verdict, const karl_error *error);

static inline bool karl_verdict_has_patch(const karl_verdict *verdict) {
    return !verdict->denial && verdict->admission.draft;
}

// Adds a finding as one line.
void karl_add_finding_line(karl_buffer *out, const karl_report_entry *finding);

#endif
