#include "kube/taints.h"

bool karl_taint_marks_unfit_node(karl_str key) {
    static const karl_str KEYS[] = {
        KARL_STR_INIT("node.kubernetes.io/not-ready"),
        KARL_STR_INIT("node.kubernetes.io/unreachable"),
        KARL_STR_INIT("node.kubernetes.io/out-of-service"),
        KARL_STR_INIT("node.kubernetes.io/unschedulable"),
        KARL_STR_INIT("node.kubernetes.io/disk-pressure"),
        KARL_STR_INIT("node.kubernetes.io/memory-pressure"),
        KARL_STR_INIT("node.kubernetes.io/pid-pressure"),
        KARL_STR_INIT("node.kubernetes.io/network-unavailable"),
        KARL_STR_INIT("node.cloudprovider.kubernetes.io/uninitialized"),
        KARL_STR_INIT("node.cloudprovider.kubernetes.io/shutdown"),
        KARL_STR_INIT("ToBeDeletedByClusterAutoscaler"),
        KARL_STR_INIT("karpenter.sh/disrupted"),
        KARL_STR_INIT("karpenter.sh/unregistered"),
    };
    return karl_str_is_among(key, KEYS, KARL_COUNT(KEYS));
}
