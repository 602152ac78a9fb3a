// What `kubectl apply` does before any controller acts: it compares each workload with the one that
// the cluster has, and stores it.
#ifndef KARL_CONTROL_COMPARE_H
#define KARL_CONTROL_COMPARE_H

#include "control/template.h"

// For a workload that is unchanged, or whose pods are alike to its template though the cluster does
// not show the template that they were made from.
typedef enum {
    KARL_KEEP_ALIKE,     // both keep their pods
    KARL_KEEP_UNCHANGED, // only the first does, as a change that no pod shows may be hidden
    KARL_RESTART,        // neither does
} karl_comparison;

// Sets each template's `change`, `strategy` and `count`, on a copy that has no state yet. Of two
// templates for one workload, it drops the first.
bool karl_compare_templates(karl_call *call, karl_cluster *cluster, karl_templates *templates,
                            karl_comparison how);

// Whether the template's controller would keep one of its pods.
bool karl_pod_is_up_to_date(karl_arena *scratch, const karl_cluster *cluster,
                            const karl_template *template, const karl_pod *pod);

// Makes the record that comparing will store, while the manifest is at hand. A fault is left to
// that.
bool karl_record_early(karl_call *call, karl_cluster *cluster, karl_template *template);

#endif
