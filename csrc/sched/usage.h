// The sums of what the pods of each node request.
#ifndef KARL_SCHED_USAGE_H
#define KARL_SCHED_USAGE_H

#include "cluster/bits.h"
#include "cluster/cluster.h"

// One resource, by node.
typedef struct {
    karl_id name;
    double *allocatable; // infinite where it is unknown
    double *requested;
    double *least_free;  // by chunk of a set of nodes: none of those nodes has less free
    karl_id last_demand; // that was charged, which is often the next too
    double last_request; // of that
} karl_usage;

// The first of the `items` below.
enum { KARL_USAGE_PODS, KARL_USAGE_CPU, KARL_USAGE_MEMORY };

// Starts as zeros, but for the first two.
typedef struct {
    const karl_cluster *cluster;
    karl_arena *arena; // where a lack of memory shows
    karl_usage **items;
    uint32_t count, capacity;
    double *scored[2];   // requests of CPU and memory with defaults, by node
    double *scorable[2]; // and what is allocatable, with 0 where that is unknown
} karl_usages;

// With no pod on any node; or with the sums of an older cluster that has the same nodes.
void karl_start_usages(karl_usages *all);
void karl_fork_usages(karl_usages *all, const karl_usages *base);

// Made when it is first asked for. NULL when memory ran out.
const karl_usage *karl_usage_of(karl_usages *all, karl_id resource);

// A pod comes to its node (1) or leaves it (-1).
void karl_charge(karl_usages *all, const karl_pod *pod, int sign);

// Only after karl_start_usages(): charges those of some pods with one demand that have a node.
// karl_settle_usages() must follow the last of them.
void karl_charge_alike(karl_usages *all, karl_id first, karl_id end);
void karl_settle_usages(karl_usages *all);

#endif
