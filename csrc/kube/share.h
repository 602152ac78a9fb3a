// A rolling update's maxSurge or maxUnavailable: a number of pods, or a percentage of the replicas.
#ifndef KARL_KUBE_SHARE_H
#define KARL_KUBE_SHARE_H

#include "doc/value.h"

typedef struct {
    long long number;
    bool is_percentage;
} karl_share;

// False if it is malformed. An absent one is 25%.
bool karl_share_read(const karl_value *value, karl_share *share);
// The controller rounds maxSurge up, and maxUnavailable down.
uint32_t karl_share_in_pods(karl_share share, uint32_t replicas, bool rounds_up);

#endif
