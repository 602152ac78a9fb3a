// Runs all the VMs of the input together, and asks the simulator to live-migrate each. Only then
// does it show that a group which keeps apart has filled every domain.
#ifndef KARL_LINT_MIGRATIONS_H
#define KARL_LINT_MIGRATIONS_H

#include "lint/lint.h"

// The first VM of a workload that can't move, though there is room for it.
typedef struct karl_stuck_vm {
    const karl_subject *subject;
    karl_str name, message;
    bool lacks_target; // or else it could not move wherever it went
    bool is_held_by_pod_rules;
} karl_stuck_vm;

// Sets the survey's `stuck_vms`.
bool karl_survey_migrations(karl_call *call, const karl_lint_options *options);
// NULL if all its VMs can move.
const karl_stuck_vm *karl_stuck_vm_of(const struct karl_survey *survey,
                                      const karl_subject *subject);

#endif
