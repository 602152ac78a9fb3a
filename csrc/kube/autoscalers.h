// The HorizontalPodAutoscalers beside some manifests. A workload that has one often leaves its
// count out, and would pass for a single pod.
#ifndef KARL_KUBE_AUTOSCALERS_H
#define KARL_KUBE_AUTOSCALERS_H

#include "base/intern.h"
#include "kube/workload.h"

// All zeros knows of none.
typedef struct {
    karl_intern targets;
    KARL_ARRAY(const karl_value *) least; // by target: `minReplicas`, a whole number
} karl_autoscalers;

// `home` is the namespace of an object that names none. A lack of memory shows in the arena.
void karl_autoscalers_add(karl_arena *arena, const karl_source *source, karl_str home,
                          karl_autoscalers *autoscalers);
// karl_workload_replicas(), raised to the least that an autoscaler from the same folder keeps.
const karl_value *karl_scaled_replicas(karl_arena *arena, const karl_autoscalers *autoscalers,
                                       karl_str home, const karl_workload *workload);

#endif
