// Findings as they leave the core: worded, placed, and in the order of their lines.
#ifndef KARL_LINT_REPORT_H
#define KARL_LINT_REPORT_H

#include "doc/sink.h"
#include "kube/subject.h"
#include "lint/finding.h"

typedef struct {
    karl_str code;
    karl_level level;
    karl_sentences sentences;
    karl_place place;
    const karl_workload *workload; // NULL for rules, and for an input that could not be read
    const char *template;          // of a chart, that the workload was rendered from; or NULL
    uint32_t sequence;             // the order in which it was found
} karl_report_entry;

typedef KARL_ARRAY(karl_report_entry) karl_report_entries;

// Without `subject`, the finding gets no place.
bool karl_report_add_finding(karl_call *call, karl_report_entries *report,
                             const karl_subject *subject, const karl_finding *finding);
// Adds an error that has its place, under the error's own code and in the command's words.
// `subject` may be NULL.
bool karl_report_add_error(karl_call *call, karl_report_entries *report,
                           const karl_subject *subject, const karl_error *error);
// Drops each entry that an earlier one says too. The operands of one resource share much, and with
// it its faults.
bool karl_report_drop_repeats(karl_arena *arena, karl_report_entries *report);
// Orders the entries from `first` on by line, and within a line the gravest first.
void karl_report_sort_from(karl_report_entries *report, uint32_t first);
// Writes a list of maps. Each has the whole entry as `text`.
void karl_report_emit(karl_call *call, const karl_report_entries *report, karl_sink *sink);

#endif
