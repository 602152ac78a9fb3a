// Runs the checks.
#ifndef KARL_LINT_LINT_H
#define KARL_LINT_LINT_H

#include "base/intern.h"
#include "lint/report.h"

// How much was checked, so that a run over nothing can be told from a clean one.
typedef struct {
    long long workloads, rule_sets, rules;
} karl_lint_totals;

typedef struct {
    karl_code_set ignored;
    long long replicas; // overrides each workload's own count, unless it is KARL_UNKNOWN_COUNT
    karl_str home;      // the namespace of workloads that name none; empty when unknown
    struct karl_survey *survey;   // NULL without a cluster
    struct karl_cluster *scratch; // to read pods into; NULL where the API server will check them
    bool has_reported_repeats;    // in added rules, so the workloads that got those have them too
    bool omits_places;            // of findings, for a caller that shows none
    karl_lint_totals *checked;    // is added to, unless it is NULL
    const karl_intern *pool_keys; // the labels that NodePools of the input give, or NULL
    const struct karl_inventory *inventory; // of the VMs of Plans, or NULL
} karl_lint_options;

// Adds the findings about one subject. If it has an error, that is the finding.
bool karl_lint_subject(karl_call *call, const karl_lint_options *options,
                       const karl_subject *subject, karl_report_entries *report);
// For rules that were added to workloads: adds the findings that leave no trace in those. The
// codes that their comments silence join the options.
bool karl_lint_added_rules(karl_call *call, karl_lint_options *options,
                           const karl_subjects *sections, karl_report_entries *report);

#endif
