// What the API server does to a pod before it stores it: its defaults, and the admission plugins
// LimitRanger, PodNodeSelector, Priority, DefaultTolerationSeconds and RuntimeClass. Quotas are in
// control/quota.h.
#ifndef KARL_CONTROL_ADMISSION_H
#define KARL_CONTROL_ADMISSION_H

#include "cluster/pod_spec.h"

typedef struct {
    karl_arena *arena; // the call's
    karl_cluster *cluster;
    karl_id namespace_name;
    karl_id node_name; // or KARL_NO_ID
    karl_pod_spec *spec;
    karl_placement *placement;
    karl_buffer refusal; // in the API server's words; empty while the pod is admitted
} karl_admitted_pod;

// Changes the spec and the placement, or says why the pod is refused. A lack of memory shows in the
// arena.
void karl_admit_pod(karl_admitted_pod *pod);

// Its parts that have files of their own.
void karl_default_limits(karl_admitted_pod *pod);
void karl_check_limits(karl_admitted_pod *pod);

// For a message.
static inline const char *karl_admission_text(const karl_admitted_pod *pod, karl_id symbol) {
    karl_buffer text = karl_buffer_in(pod->arena);
    karl_buffer_add(&text, karl_symbol_text(pod->cluster, symbol));
    return karl_buffer_text(&text);
}

#endif
