#include "strict_host.h"

#define FUNCTIONS(X)         \
    X(compile, 2)            \
    X(affinity, 2)           \
    X(to_json, 2)            \
    X(to_yaml, 2)            \
    X(parse, 2)              \
    X(build, 1)              \
    X(format, 3)             \
    X(lint, 2)               \
    X(decompile, 2)          \
    X(workloads, 2)          \
    X(equivalent, 3)         \
    X(diff, 3)               \
    X(apply, 3)              \
    X(apply_files, 3)        \
    X(patch, 3)              \
    X(krm_config, 1)         \
    X(krm_report, 2)         \
    X(cluster_add, 3)        \
    X(cluster_kinds, 1)      \
    X(names_workload, 1)     \
    X(cluster_snapshot, 2)   \
    X(cluster_generate, 1)   \
    X(cluster_change, 4)     \
    X(cluster_describe, 2)   \
    X(cluster_overview, 2)   \
    X(cluster_has_pod, 2)    \
    X(cluster_explain, 3)    \
    X(cluster_place, 3)      \
    X(cluster_capacity, 3)   \
    X(cluster_deploy, 3)     \
    X(cluster_rollout, 3)    \
    X(cluster_drain, 3)      \
    X(cluster_violations, 2) \
    X(cluster_suggest, 3)    \
    X(cluster_grow, 3)       \
    X(cluster_shrink, 3)     \
    X(report_read, 2)        \
    X(webhook, 1)            \
    X(review, 2)

#define ARGUMENTS_1 &a[0]
#define ARGUMENTS_2 ARGUMENTS_1, &a[1]
#define ARGUMENTS_3 ARGUMENTS_2, &a[2]
#define ARGUMENTS_4 ARGUMENTS_3, &a[3]

#define RUNNER(name, arity)                                                           \
    static void run_##name(karl_call *call, karl_sink *result, const karl_value *a) { \
        karl_##name(call, result, ARGUMENTS_##arity);                                 \
    }
FUNCTIONS(RUNNER)

const core_function *core_function_named(karl_str name) {
#define ROW(name, arity) {#name, run_##name, arity},
    static const core_function ALL[] = {FUNCTIONS(ROW)};
    for (size_t i = 0; i < KARL_COUNT(ALL); i++) {
        if (karl_str_equal(name, karl_str_of(ALL[i].name))) {
            return &ALL[i];
        }
    }
    return NULL;
}
