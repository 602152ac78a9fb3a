// The fields of a pod spec that karl reads, for the `fields` of kinds that hold one.
#ifndef KARL_LOAD_POD_FIELDS_H
#define KARL_LOAD_POD_FIELDS_H

#include "load/volumes.h"

#define KARL_CONTAINER_FIELDS                                                                  \
    KARL_KEEP("name"), KARL_KEEP("image"), KARL_KEEP("resources"), KARL_KEEP("restartPolicy"), \
        KARL_KEEP_IN("restartPolicyRules", KARL_KEEP("action")),                               \
        KARL_KEEP_IN("ports", KARL_KEEP("hostPort"), KARL_KEEP("containerPort"),               \
                     KARL_KEEP("hostIP"), KARL_KEEP("protocol"))

#define KARL_PLACEMENT_FIELDS                                                   \
    KARL_KEEP("nodeSelector"), KARL_KEEP("affinity"), KARL_KEEP("tolerations"), \
        KARL_KEEP("topologySpreadConstraints")

// The arguments are those of an ephemeral volume.
#define KARL_VOLUME_FIELDS(...)                                                                    \
    KARL_KEEP("name"), KARL_KEEP("persistentVolumeClaim"), KARL_KEEP_IN("ephemeral", __VA_ARGS__), \
        KARL_KEEP_IN("image", KARL_KEEP("reference")),                                             \
        KARL_KEEP_IN("iscsi", KARL_KEEP("iqn"), KARL_KEEP("readOnly")),                            \
        KARL_KEEP_IN("rbd", KARL_KEEP("monitors"), KARL_KEEP("pool"), KARL_KEEP("image"),          \
                     KARL_KEEP("readOnly")),                                                       \
        KARL_DISK_FIELDS

// Likewise.
#define KARL_POD_SPEC_FIELDS(...)                                                                 \
    KARL_KEEP_IN("containers", KARL_CONTAINER_FIELDS),                                            \
        KARL_KEEP_IN("initContainers", KARL_CONTAINER_FIELDS),                                    \
        KARL_KEEP_IN("volumes", KARL_VOLUME_FIELDS(__VA_ARGS__)), KARL_PLACEMENT_FIELDS,          \
        KARL_KEEP("nodeName"), KARL_KEEP("hostNetwork"), KARL_KEEP("resources"),                  \
        KARL_KEEP("overhead"), KARL_KEEP("priority"), KARL_KEEP("priorityClassName"),             \
        KARL_KEEP("preemptionPolicy"), KARL_KEEP("schedulerName"), KARL_KEEP("runtimeClassName"), \
        KARL_KEEP("activeDeadlineSeconds"), KARL_KEEP_EMPTY("resourceClaims"),                    \
        KARL_KEEP_EMPTY("schedulingGates")

#endif
