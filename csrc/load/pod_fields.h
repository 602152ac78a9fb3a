// The fields of a pod spec that karl reads, for the `fields` of kinds that hold one. `at` leads to
// it.
#ifndef KARL_LOAD_POD_FIELDS_H
#define KARL_LOAD_POD_FIELDS_H

#include "load/volumes.h"

#define KARL_CONTAINER_FIELDS(at)                                                              \
    at "name", at "image", at "resources", at "restartPolicy", at "restartPolicyRules/action", \
        at "ports/hostPort", at "ports/containerPort", at "ports/hostIP", at "ports/protocol"

#define KARL_PLACEMENT_FIELDS(at) \
    at "nodeSelector", at "affinity", at "tolerations", at "topologySpreadConstraints"

#define KARL_POD_SPEC_FIELDS(at)                                                               \
    KARL_PLACEMENT_FIELDS(at), at "nodeName", at "hostNetwork", at "resources", at "overhead", \
        at "priority", at "priorityClassName", at "preemptionPolicy", at "schedulerName",      \
        at "runtimeClassName", at "activeDeadlineSeconds", at "resourceClaims?",               \
        at "schedulingGates?", at "volumes/name", at "volumes/persistentVolumeClaim",          \
        at "volumes/ephemeral/volumeClaimTemplate?", at "volumes/image/reference",             \
        at "volumes/gcePersistentDisk/readOnly", at "volumes/iscsi/iqn",                       \
        at "volumes/iscsi/readOnly", at "volumes/rbd/monitors", at "volumes/rbd/pool",         \
        at "volumes/rbd/image", at "volumes/rbd/readOnly", KARL_DISK_FIELDS(at "volumes/"),    \
        KARL_CONTAINER_FIELDS(at "containers/"), KARL_CONTAINER_FIELDS(at "initContainers/")

#endif
