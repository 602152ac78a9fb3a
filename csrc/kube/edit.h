// Adds, replaces and removes rules in a workload, and changes nothing else.
#ifndef KARL_KUBE_EDIT_H
#define KARL_KUBE_EDIT_H

#include "kube/workload.h"
#include "lang/program.h"

typedef enum { KARL_EDIT_ADD, KARL_EDIT_REPLACE, KARL_EDIT_REMOVE } karl_edit_mode;

typedef struct {
    const karl_program *program;
    karl_selector labels; // what `self` means; without requirements, the workload's own selector
    karl_edit_mode mode;
    bool match_labels; // write equalities as matchLabels
} karl_edit;

// Points `workload` at an edited copy of its object.
bool karl_edit_in_memory(karl_call *call, const karl_edit *edit, karl_workload *workload);

#endif
