// The profiles that a cluster's pods are scheduled by.
#ifndef KARL_PLUGINS_PROFILES_H
#define KARL_PLUGINS_PROFILES_H

#include "sched/plugin.h"

// The default profile of the cluster's release, or what its KubeSchedulerConfiguration makes of
// that. NULL when memory ran out.
const karl_profiles *karl_profiles_of(karl_arena *arena, const karl_cluster *cluster);

#endif
