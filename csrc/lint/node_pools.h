// What a cluster's Karpenter NodePools could add to it. Which zones and machines are on offer is up
// to the cloud, so a pool can show that a node is possible, and never that it is sure to come.
#ifndef KARL_LINT_NODE_POOLS_H
#define KARL_LINT_NODE_POOLS_H

#include "lint/linter.h"

// In a trial: the name of a pool that could make a node for the pods, which matches `also` too
// unless that is NULL. Empty if there is none.
karl_str karl_lint_find_pool(karl_linter *linter, const karl_selector *also);

// Whether such a node could have this label.
bool karl_lint_pool_has_key(karl_linter *linter, karl_word key);

// Adds the keys of the labels that the source's pools put on their nodes.
void karl_add_pool_keys(karl_arena *arena, const karl_source *source, karl_intern *keys);
// Whether a pool of the input or of the cluster names this label. It needs no trial.
bool karl_lint_pool_names_key(const karl_linter *linter, karl_str key);

#endif
