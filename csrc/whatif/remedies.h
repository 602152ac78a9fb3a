// Searches for the changes that let a Pending pod run.
#ifndef KARL_WHATIF_REMEDIES_H
#define KARL_WHATIF_REMEDIES_H

#include "whatif/remedy_trial.h"

typedef KARL_ARRAY(karl_remedy_trial) karl_remedy_trials;

// At most `limit` that work, the most harmless first, in the state's arena.
bool karl_find_remedies(karl_simulation *sim, karl_id pod, uint32_t limit,
                        karl_remedy_trials *proven);

#endif
