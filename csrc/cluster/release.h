// Releases of Kubernetes, and all that differs between them.
#ifndef KARL_CLUSTER_RELEASE_H
#define KARL_CLUSTER_RELEASE_H

#include "base/str.h"

// 1.MINOR.PATCH
typedef struct {
    uint16_t minor, patch;
} karl_release;

enum {
    KARL_OLDEST_MINOR = 31,
    KARL_NEWEST_MINOR = 37,
    KARL_RELEASE_COUNT = KARL_NEWEST_MINOR - KARL_OLDEST_MINOR + 1,
    KARL_LATEST_PATCH = UINT16_MAX,
};

// Each row has the first minor and patch with the behaviour, under the default feature gates, and
// the last minor with it, or 0.
#define KARL_FEATURES(X)                            \
    X(KARL_EVERY_RELEASE, KARL_OLDEST_MINOR, 0, 0)  \
    /* Validation */                                \
    X(KARL_REQUIRED_VALUES_CHECKED, 33, 0, 0)       \
    X(KARL_SPREAD_KEYS_MERGED, 34, 0, 0)            \
    /* What a pod takes of its node */              \
    X(KARL_SIDECARS_ADD_TO_SCORE, 32, 0, 0)         \
    X(KARL_CONTAINER_RESIZE, 33, 0, 0)              \
    X(KARL_SIDECAR_HOST_PORTS, 34, 0, 0)            \
    X(KARL_POD_LEVEL_RESOURCES, 34, 0, 0)           \
    X(KARL_POD_LEVEL_RESIZE, 36, 0, 0)              \
    X(KARL_RESIZE_BY_POD_TOTALS, 37, 0, 0)          \
    X(KARL_POD_LEVEL_DEFAULTS_LAST, 37, 0, 0)       \
    /* Filters */                                   \
    X(KARL_VOLUME_LIMITS_IN_NODES, 31, 0, 31)       \
    X(KARL_ATTACHMENTS_COUNT, 32, 0, 0)             \
    X(KARL_NAMESPACE_SELECTOR_QUIRK, 34, 0, 36)     \
    X(KARL_POD_TOPOLOGY_LABELS, 35, 0, 0)           \
    X(KARL_EXTENDED_RESOURCES_BY_DRA, 36, 0, 0)     \
    X(KARL_DECLARED_FEATURES, 36, 0, 0)             \
    X(KARL_CSI_DRIVER_REQUIRED, 37, 0, 0)           \
    X(KARL_GATED_PODS_HOLD_ROOM, 37, 0, 0)          \
    /* Scores */                                    \
    X(KARL_BALANCE_SKIPS_BEST_EFFORT, 33, 0, 0)     \
    X(KARL_DEVICE_SCORE, 35, 0, 0)                  \
    X(KARL_BALANCE_BY_CHANGE, 36, 0, 0)             \
    X(KARL_IMAGE_VOLUMES_SCORE, 36, 0, 0)           \
    X(KARL_IMAGE_VOLUMES_RAISE_BOUND, 37, 0, 0)     \
    X(KARL_STORAGE_CAPACITY_SCORE, 37, 0, 0)        \
    /* Messages */                                  \
    X(KARL_UNNAMED_NODES_COUNTED, 32, 0, 0)         \
    X(KARL_VOLUME_AFFINITY_REWORDED, 33, 0, 0)      \
    X(KARL_EXCLUSIVE_CLAIM_REWORDED, 34, 0, 0)      \
    X(KARL_TAINTS_UNNAMED, 34, 2, 0)                \
    /* Controllers */                               \
    X(KARL_STATEFUL_SET_LIMIT_TRIED, 35, 0, 35)     \
    X(KARL_STATEFUL_SET_LIMIT_WITHDRAWN, 35, 4, 35) \
    X(KARL_STATEFUL_SET_MAX_UNAVAILABLE, 37, 0, 0)

#define KARL_FEATURE(name, minor, patch, last) name,
typedef enum { KARL_FEATURES(KARL_FEATURE) KARL_FEATURE_COUNT } karl_feature;

bool karl_release_has(karl_release release, karl_feature feature);

static inline bool karl_release_is_before(karl_release a, karl_release b) {
    return a.minor != b.minor ? a.minor < b.minor : a.patch < b.patch;
}

// Reads "1.34", "1.34.1" or "v1.34.1-gke.2". Without a patch it is the latest.
bool karl_release_parse(karl_str text, karl_release *release);

#endif
