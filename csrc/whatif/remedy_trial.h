// Tries a remedy, and rolls it back.
#ifndef KARL_WHATIF_REMEDY_TRIAL_H
#define KARL_WHATIF_REMEDY_TRIAL_H

#include "sched/remedy.h"
#include "whatif/whatif.h"

typedef struct {
    karl_remedy remedy;
    karl_id node;      // that the pod gets, or KARL_NO_ID
    karl_str new_node; // the name of the copy of that node, if that is what it gets
    uint32_t feasible_count;
} karl_remedy_trial;

// Schedules the Pending pod with the remedy's changes, among which it names the pods to evict.
bool karl_remedy_try(karl_simulation *sim, karl_id pod, karl_remedy_trial *trial);

#endif
