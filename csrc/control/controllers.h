// The labels that each kind's controller gives its pods.
#ifndef KARL_CONTROL_CONTROLLERS_H
#define KARL_CONTROL_CONTROLLERS_H

#include "kube/workload.h"

typedef enum {
    KARL_VALUE_REVISION,       // a hash of the template
    KARL_VALUE_NAMED_REVISION, // the workload's name, and that hash
    KARL_VALUE_UID,            // the object's own, or one that is made up
    KARL_VALUE_NAME,           // the workload's
    KARL_VALUE_JOB_NAME,       // the same, and for a CronJob a time
    KARL_VALUE_TEXT,
    // From here on they differ from pod to pod.
    KARL_VALUE_POD_NAME,
    KARL_VALUE_ORDINAL,
    KARL_VALUE_INDEX,    // the same, but only for an indexed Job
    KARL_VALUE_HOSTNAME, // of a VM: its own, or its name up to the first dot
    KARL_VALUE_VM_ID,    // of a Plan's item
} karl_label_source;

typedef struct {
    const char *key; // NULL ends a list
    karl_label_source source;
    const char *text;
} karl_added_label;

typedef struct karl_controller {
    const char *kind;
    // The default spread constraints use its selector, and this label too unless that is "".
    const char *selects_by;
    bool runs_virtual_machines;
    karl_added_label labels[7];
} karl_controller;

// A controller that adds nothing, for bare rules and other kinds.
const karl_controller *karl_controller_of(const karl_workload *workload);

#endif
