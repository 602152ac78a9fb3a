// A placement as Kubernetes' fields, in the order of its Go structs.
#ifndef KARL_KUBE_EMIT_H
#define KARL_KUBE_EMIT_H

#include "doc/sink.h"
#include "kube/placement.h"

typedef struct {
    karl_sink *sink;
    karl_arena *arena;
    bool match_labels; // put equalities in `matchLabels`
} karl_emitter;

// The pod-spec fragment.
void karl_emit_placement(const karl_emitter *emitter, karl_name key,
                         const karl_placement *placement);
// Only the value of `affinity`.
void karl_emit_affinity(const karl_emitter *emitter, karl_name key,
                        const karl_placement *placement);

// One item of `matchExpressions` or `matchFields`.
void karl_emit_requirement(karl_sink *sink, const karl_requirement *requirement);

#endif
