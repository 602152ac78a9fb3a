// The resources that NodeResourcesFit and NodeResourcesBalancedAllocation score a node by.
#ifndef KARL_PLUGINS_SCORED_RESOURCES_H
#define KARL_PLUGINS_SCORED_RESOURCES_H

#include "sched/cycle.h"

typedef struct {
    const double *allocatable; // by node; see karl_scored_capacity()
    const double *requested;
    double request; // the pod's
    int32_t weight;
} karl_scored_resource;

typedef KARL_ARRAY(karl_scored_resource) karl_scored_resources;

// Adds those of a profile, or if it names none CPU and memory. A resource that is not built in
// counts only if the pod requests it. `has_defaults` gives containers that request no CPU or memory
// the scheduler's defaults.
bool karl_list_scored_resources(karl_slot *slot, const karl_amounts *weights, bool has_defaults,
                                karl_scored_resources *resources);

// A resource is left out of the score of a node that has none, or does not say.
static inline double karl_scored_capacity(const karl_scored_resource *resource, size_t node) {
    return resource->allocatable[node] < 0x1p63 ? resource->allocatable[node] : 0;
}

// An `is_alike` for both plugins.
bool karl_has_same_requests(const karl_slot *slot, const karl_pod *next);

#endif
