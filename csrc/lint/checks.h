// The families of checks, in the order in which they run.
#ifndef KARL_LINT_CHECKS_H
#define KARL_LINT_CHECKS_H

#include "lint/linter.h"

// Marks the rules that it reports as void.
void karl_lint_void_rules(karl_linter *linter);
void karl_lint_node_rules(karl_linter *linter);
void karl_lint_pod_rules(karl_linter *linter);
void karl_lint_spread_rules(karl_linter *linter);
void karl_lint_rollout(karl_linter *linter);
void karl_lint_label_keys(karl_linter *linter);
void karl_lint_virtual_machines(karl_linter *linter);
void karl_lint_opposed_rules(karl_linter *linter);

// These two find what is lost when rules are added to a manifest.
void karl_lint_repeated_rules(karl_linter *linter);
void karl_lint_idle_topologies(karl_linter *linter);

#endif
