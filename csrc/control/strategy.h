// How a workload replaces its pods.
#ifndef KARL_CONTROL_STRATEGY_H
#define KARL_CONTROL_STRATEGY_H

#include "kube/share.h"
#include "kube/workload.h"

typedef enum { KARL_ROLLING_UPDATE, KARL_RECREATE, KARL_ON_DELETE } karl_strategy_type;

typedef enum {
    KARL_DEPLOYMENT_CONTROLLER, // with Recreate, it stands in for all kinds but these three
    KARL_STATEFUL_SET_CONTROLLER,
    KARL_DAEMON_SET_CONTROLLER,
} karl_controller_type;

typedef struct {
    karl_controller_type controller;
    karl_strategy_type type;
    karl_share max_surge, max_unavailable;
    int32_t partition; // a StatefulSet's, like the next
    bool is_ordered;
} karl_strategy;

extern const char *const KARL_STRATEGY_TYPES[];

// Whether it is a Deployment, a StatefulSet or a DaemonSet.
bool karl_has_strategy(const karl_workload *workload);

// Checks it as the API server does. The two values replace its own, unless they are null. An error
// has no place.
bool karl_strategy_read(karl_call *call, const karl_workload *workload, const karl_value *max_surge,
                        const karl_value *max_unavailable, karl_strategy *strategy);

#endif
