// What Karpenter's NodePools, of the cluster or of the input, mean for lint.
#ifndef KARL_LINT_NODE_POOLS_H
#define KARL_LINT_NODE_POOLS_H

#include "lint/linter.h"

// In a trial: the name that karl_find_node_pool() finds, or an empty one.
karl_str karl_lint_find_pool(karl_linter *linter, const karl_selector *also);

// Whether such a node could have this label.
bool karl_lint_pool_has_key(karl_linter *linter, karl_word key);

// Adds the keys of the labels that the source's pools put on their nodes.
void karl_add_pool_keys(karl_arena *arena, const karl_source *source, karl_intern *keys);
// Whether a pool of the input or of the cluster names this label. It needs no trial.
bool karl_lint_pool_names_key(const karl_linter *linter, karl_str key);

#endif
