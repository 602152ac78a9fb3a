// The families of checks. run_checks() in lint.c gives their order.
#ifndef KARL_LINT_CHECKS_H
#define KARL_LINT_CHECKS_H

#include "cluster/cluster.h"
#include "lint/linter.h"

// Reads the workload's pods into `scratch`, which is good for nothing else.
void karl_lint_refusals(karl_linter *linter, karl_cluster *scratch);
// An error, unless the file may be meant for another program first.
void karl_lint_report_refusal(karl_linter *linter, const karl_error *cause);

// Marks the rules that it reports as void.
void karl_lint_void_rules(karl_linter *linter);
void karl_lint_pod_rules(karl_linter *linter);

// In a trial. Each builds on the one before, and the checks below use what they learn.
void karl_lint_cluster_nodes(karl_linter *linter);
void karl_lint_cluster_room(karl_linter *linter);
void karl_lint_cluster_pods(karl_linter *linter);

void karl_lint_node_rules(karl_linter *linter);
void karl_lint_near_misses(karl_linter *linter);
void karl_lint_own_namespace(karl_linter *linter);
void karl_lint_dead_label_keys(karl_linter *linter);
void karl_lint_spread_rules(karl_linter *linter);
void karl_lint_replica_caps(karl_linter *linter);
void karl_lint_rollout(karl_linter *linter); // builds on the one before
void karl_lint_label_keys(karl_linter *linter);
// For one test of a rule about nodes.
void karl_lint_label_values(karl_linter *linter, const karl_lint_rule *rule,
                            const karl_requirement *test);
void karl_lint_virtual_machines(karl_linter *linter);
void karl_lint_opposed_rules(karl_linter *linter);

// These two find what is lost when rules are added to a manifest.
void karl_lint_repeated_rules(karl_linter *linter);
void karl_lint_idle_topologies(karl_linter *linter);

// The pods' own label that an AVOID or REPEL narrowly misses, or NULL.
const karl_range *karl_lint_near_miss(karl_linter *linter, const karl_lint_rule *rule);
// Whether an AVOID or REPEL would separate the replicas, but that it looks in other namespaces.
bool karl_lint_misses_own_namespace(karl_linter *linter, const karl_lint_rule *rule);
// Reports a spread rule that, for want of domains, lets only `running` pods run.
void karl_lint_report_min_domains(karl_linter *linter, const karl_lint_rule *rule,
                                  long long domains, long long running);

#endif
