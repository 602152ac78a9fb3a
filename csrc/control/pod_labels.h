// The labels that a template's controller gives its pods. control/controllers.h says which.
#ifndef KARL_CONTROL_POD_LABELS_H
#define KARL_CONTROL_POD_LABELS_H

#include "control/template.h"

// Adds those that all pods share, or for a `pod_name` the others. The pod's ordinal is the one
// before the template's.
void karl_add_controller_labels(karl_arena *arena, karl_cluster *cluster,
                                const karl_template *template, karl_str pod_name,
                                karl_label_set *labels);

// The value of the label by which the template's controller tells revisions apart, or KARL_NO_ID.
karl_id karl_revision_of(const karl_cluster *cluster, const karl_template *template,
                         const karl_pod *pod);

// Through matchLabelKeys that name one of those others.
bool karl_rules_differ_by_pod(const karl_template *template);

#endif
