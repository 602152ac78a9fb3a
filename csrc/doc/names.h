// The fixed strings of results. A sink gets them by id, so a host can keep one object for each.
// None needs quotes in YAML or escapes in JSON.
#ifndef KARL_DOC_NAMES_H
#define KARL_DOC_NAMES_H

#include "base/error.h"

// clang-format off
#define KARL_NAMES(X) \
    /* Fields of a pod spec */ \
    X(KARL_NAME_NODE_SELECTOR, "nodeSelector") \
    X(KARL_NAME_AFFINITY, "affinity") \
    X(KARL_NAME_TOLERATIONS, "tolerations") \
    X(KARL_NAME_SPREAD_CONSTRAINTS, "topologySpreadConstraints") \
    X(KARL_NAME_NODE_AFFINITY, "nodeAffinity") \
    X(KARL_NAME_POD_AFFINITY, "podAffinity") \
    X(KARL_NAME_POD_ANTI_AFFINITY, "podAntiAffinity") \
    X(KARL_NAME_REQUIRED, "requiredDuringSchedulingIgnoredDuringExecution") \
    X(KARL_NAME_PREFERRED, "preferredDuringSchedulingIgnoredDuringExecution") \
    X(KARL_NAME_NODE_SELECTOR_TERMS, "nodeSelectorTerms") \
    X(KARL_NAME_WEIGHT, "weight") \
    X(KARL_NAME_PREFERENCE, "preference") \
    X(KARL_NAME_POD_AFFINITY_TERM, "podAffinityTerm") \
    X(KARL_NAME_LABEL_SELECTOR, "labelSelector") \
    X(KARL_NAME_NAMESPACES, "namespaces") \
    X(KARL_NAME_TOPOLOGY_KEY, "topologyKey") \
    X(KARL_NAME_NAMESPACE_SELECTOR, "namespaceSelector") \
    X(KARL_NAME_MATCH_LABEL_KEYS, "matchLabelKeys") \
    X(KARL_NAME_MISMATCH_LABEL_KEYS, "mismatchLabelKeys") \
    X(KARL_NAME_MATCH_LABELS, "matchLabels") \
    X(KARL_NAME_MATCH_EXPRESSIONS, "matchExpressions") \
    X(KARL_NAME_MATCH_FIELDS, "matchFields") \
    X(KARL_NAME_KEY, "key") \
    X(KARL_NAME_OPERATOR, "operator") \
    X(KARL_NAME_VALUES, "values") \
    X(KARL_NAME_VALUE, "value") \
    X(KARL_NAME_EFFECT, "effect") \
    X(KARL_NAME_TOLERATION_SECONDS, "tolerationSeconds") \
    X(KARL_NAME_MAX_SKEW, "maxSkew") \
    X(KARL_NAME_WHEN_UNSATISFIABLE, "whenUnsatisfiable") \
    X(KARL_NAME_MIN_DOMAINS, "minDomains") \
    X(KARL_NAME_NODE_AFFINITY_POLICY, "nodeAffinityPolicy") \
    X(KARL_NAME_NODE_TAINTS_POLICY, "nodeTaintsPolicy") \
    /* Of a Forklift Plan */ \
    X(KARL_NAME_TARGET_AFFINITY, "targetAffinity") \
    X(KARL_NAME_TARGET_NODE_SELECTOR, "targetNodeSelector") \
    X(KARL_NAME_TARGET_LABELS, "targetLabels") \
    X(KARL_NAME_CONVERTOR_AFFINITY, "convertorAffinity") \
    X(KARL_NAME_CONVERTOR_NODE_SELECTOR, "convertorNodeSelector") \
    X(KARL_NAME_CONVERTOR_LABELS, "convertorLabels") \
    /* Of operators */ \
    X(KARL_NAME_ADDITIONAL_POD_AFFINITY, "additionalPodAffinity") \
    X(KARL_NAME_ADDITIONAL_POD_ANTI_AFFINITY, "additionalPodAntiAffinity") \
    X(KARL_NAME_ENABLE_POD_ANTI_AFFINITY, "enablePodAntiAffinity") \
    X(KARL_NAME_POD_ANTI_AFFINITY_TYPE, "podAntiAffinityType") \
    X(KARL_NAME_TYPE_REQUIRED, "required") \
    X(KARL_NAME_TYPE_PREFERRED, "preferred") \
    X(KARL_NAME_ADDITIONAL_LABEL_SELECTORS, "additionalLabelSelectors") \
    X(KARL_NAME_ON_RESOURCE, "OnResource") \
    X(KARL_NAME_ON_SHARD, "OnShard") \
    /* Values of those fields */ \
    X(KARL_NAME_IN, "In") \
    X(KARL_NAME_NOT_IN, "NotIn") \
    X(KARL_NAME_EXISTS, "Exists") \
    X(KARL_NAME_DOES_NOT_EXIST, "DoesNotExist") \
    X(KARL_NAME_GT, "Gt") \
    X(KARL_NAME_LT, "Lt") \
    X(KARL_NAME_EQUAL, "Equal") \
    X(KARL_NAME_NO_SCHEDULE, "NoSchedule") \
    X(KARL_NAME_PREFER_NO_SCHEDULE, "PreferNoSchedule") \
    X(KARL_NAME_NO_EXECUTE, "NoExecute") \
    X(KARL_NAME_DO_NOT_SCHEDULE, "DoNotSchedule") \
    X(KARL_NAME_SCHEDULE_ANYWAY, "ScheduleAnyway") \
    X(KARL_NAME_HONOR, "Honor") \
    X(KARL_NAME_IGNORE, "Ignore") \
    X(KARL_NAME_METADATA_NAME, "metadata.name") \
    X(KARL_NAME_HOSTNAME_LABEL, "kubernetes.io/hostname") \
    X(KARL_NAME_ZONE_LABEL, "topology.kubernetes.io/zone") \
    X(KARL_NAME_REGION_LABEL, "topology.kubernetes.io/region") \
    X(KARL_NAME_RACK_LABEL, "topology.kubernetes.io/rack") \
    /* Fields of a workload */ \
    X(KARL_NAME_KIND, "kind") \
    X(KARL_NAME_NAME, "name") \
    X(KARL_NAME_NAMESPACE, "namespace") \
    X(KARL_NAME_AT, "at") \
    X(KARL_NAME_LABELS, "labels") \
    X(KARL_NAME_RULES, "rules") \
    X(KARL_NAME_ERROR, "error") \
    /* Of a cluster, and of reports on it */ \
    X(KARL_NAME_NODES, "nodes") \
    X(KARL_NAME_PODS, "pods") \
    X(KARL_NAME_NODE, "node") \
    X(KARL_NAME_POD, "pod") \
    X(KARL_NAME_REGION, "region") \
    X(KARL_NAME_ZONE, "zone") \
    X(KARL_NAME_POOL, "pool") \
    X(KARL_NAME_LIKE, "like") \
    X(KARL_NAME_FEWEST, "fewest") \
    X(KARL_NAME_STUCK, "stuck") \
    X(KARL_NAME_CRASH, "crash") \
    X(KARL_NAME_ROLLING, "rolling") \
    X(KARL_NAME_KEPT, "kept") \
    X(KARL_NAME_RACK, "rack") \
    X(KARL_NAME_TAINTS, "taints") \
    X(KARL_NAME_TAINT, "taint") \
    X(KARL_NAME_CORDONED, "cordoned") \
    X(KARL_NAME_ALLOCATABLE, "allocatable") \
    X(KARL_NAME_WORKLOAD, "workload") \
    X(KARL_NAME_TERMINATING, "terminating") \
    X(KARL_NAME_NOTES, "notes") \
    X(KARL_NAME_FEASIBLE, "feasible") \
    X(KARL_NAME_FIX, "fix") \
    X(KARL_NAME_SCORES, "scores") \
    X(KARL_NAME_BEST, "best") \
    X(KARL_NAME_REJECTED, "rejected") \
    X(KARL_NAME_TOTAL, "total") \
    X(KARL_NAME_PLUGIN, "plugin") \
    X(KARL_NAME_REASON, "reason") \
    X(KARL_NAME_RULE, "rule") \
    X(KARL_NAME_DETAIL, "detail") \
    X(KARL_NAME_CLUSTER, "cluster") \
    X(KARL_NAME_FREED, "freed") \
    X(KARL_NAME_OK, "ok") \
    X(KARL_NAME_CERTAIN, "certain") \
    X(KARL_NAME_DECISIVE, "decisive") \
    X(KARL_NAME_PREEMPTION, "preemption") \
    X(KARL_NAME_PREEMPTED, "preempted") \
    X(KARL_NAME_VICTIMS, "victims") \
    X(KARL_NAME_BY, "by") \
    X(KARL_NAME_REFUSED, "refused") \
    X(KARL_NAME_RECORDED, "recorded") \
    X(KARL_NAME_COUNT_OF, "count") \
    X(KARL_NAME_REQUESTS, "requests") \
    X(KARL_NAME_REQUESTED, "requested") \
    X(KARL_NAME_PRIORITY, "priority") \
    X(KARL_NAME_KUBERNETES, "kubernetes") \
    /* Of what-ifs */ \
    X(KARL_NAME_REPLICAS, "replicas") \
    X(KARL_NAME_LIMITED, "limited") \
    X(KARL_NAME_SPREAD, "spread") \
    X(KARL_NAME_RACKS, "racks") \
    X(KARL_NAME_ZONES, "zones") \
    X(KARL_NAME_REGIONS, "regions") \
    X(KARL_NAME_BLOCKERS, "blockers") \
    X(KARL_NAME_ALONE, "alone") \
    X(KARL_NAME_FINISHED, "finished") \
    X(KARL_NAME_STRATEGY, "strategy") \
    X(KARL_NAME_MAX_SURGE, "max_surge") \
    X(KARL_NAME_MAX_UNAVAILABLE, "max_unavailable") \
    X(KARL_NAME_STEPS, "steps") \
    X(KARL_NAME_OLD, "old") \
    X(KARL_NAME_NEW, "new") \
    X(KARL_NAME_AVAILABLE, "available") \
    X(KARL_NAME_PENDING, "pending") \
    X(KARL_NAME_REVISION, "revision") \
    X(KARL_NAME_SURVIVES, "survives") \
    X(KARL_NAME_OUTAGES, "outages") \
    X(KARL_NAME_RUNS, "runs") \
    X(KARL_NAME_FAILED_RUNS, "failed_runs") \
    X(KARL_NAME_SEED, "seed") \
    X(KARL_NAME_BLOCKED, "blocked") \
    X(KARL_NAME_BUDGET, "budget") \
    X(KARL_NAME_AUTOSCALER, "autoscaler") \
    X(KARL_NAME_MIN, "min") \
    X(KARL_NAME_MAX, "max") \
    X(KARL_NAME_FITS, "fits") \
    X(KARL_NAME_READY, "ready") \
    X(KARL_NAME_ASSUMED, "assumed") \
    X(KARL_NAME_ELSEWHERE, "elsewhere") \
    X(KARL_NAME_WORKLOADS, "workloads") \
    X(KARL_NAME_RESTARTED, "restarted") \
    X(KARL_NAME_DOMAIN, "domain") \
    X(KARL_NAME_MOVED, "moved") \
    X(KARL_NAME_LOST, "lost") \
    X(KARL_NAME_FORMER_NODE, "former_node") \
    X(KARL_NAME_OUTCOME, "outcome") \
    X(KARL_NAME_EVICTED_AFTER, "evicted_after") \
    X(KARL_NAME_REASONS, "reasons") \
    X(KARL_NAME_SUGGESTIONS, "suggestions") \
    X(KARL_NAME_CHANGES, "changes") \
    X(KARL_NAME_ACTION, "action") \
    X(KARL_NAME_RECREATE, "recreate") \
    /* JSON Patch */ \
    X(KARL_NAME_OP, "op") \
    X(KARL_NAME_ADD, "add") \
    X(KARL_NAME_REPLACE, "replace") \
    X(KARL_NAME_REMOVE, "remove") \
    /* Fields of an error */ \
    X(KARL_NAME_CODE, "code") \
    X(KARL_NAME_MESSAGE, "message") \
    X(KARL_NAME_HINT, "hint") \
    X(KARL_NAME_FILE, "file") \
    X(KARL_NAME_LINE, "line") \
    X(KARL_NAME_COLUMN, "column") \
    X(KARL_NAME_PATH, "path") \
    X(KARL_NAME_TEXT, "text") \
    /* And of a finding */ \
    X(KARL_NAME_SEVERITY, "severity") \
    X(KARL_NAME_END_LINE, "end_line") \
    X(KARL_NAME_END_COLUMN, "end_column")
// clang-format on

typedef enum { KARL_NO_NAME, KARL_NAMES(KARL_ENUMERATOR) KARL_NAME_COUNT } karl_name;

// Each has a NUL after it.
extern const karl_str KARL_NAME_TEXTS[KARL_NAME_COUNT];

#endif
