// The parts that reports have in common.
#ifndef KARL_WHATIF_REPORT_H
#define KARL_WHATIF_REPORT_H

#include "cluster/text.h"
#include "sched/objections.h"
#include "whatif/whatif.h"

// Makes the pod, or takes the cluster's own off its node. It is KARL_NO_ID if admission refuses it.
bool karl_make_pending(karl_simulation *sim, karl_asked_pod *asked);

// Whether the report may say yes, where the model does.
static inline bool karl_is_certain(const karl_simulation *sim) {
    return karl_decisive_notes(sim->cluster, &sim->doubts) == 0;
}

// Adds the doubts of a pod that admission refuses.
void karl_doubt_refusal(karl_simulation *sim, const karl_template *template);

// Sets the doubts to those of giving the pod its turn.
bool karl_doubt_asked_pod(karl_simulation *sim, karl_asked_pod asked);

// Each of these writes members of a map that is open.

// `name`, `namespace` and `workload`.
void karl_emit_pod_identity(karl_sink *sink, const karl_cluster *cluster, karl_id pod);
// The same, and `node`.
void karl_emit_pod_fields(karl_sink *sink, const karl_cluster *cluster, karl_id pod);
// `nodes`, `pods`, `namespaces` and `notes`.
bool karl_emit_cluster_fields(karl_arena *arena, karl_sink *sink, const karl_cluster *cluster);
// `spread`: how many of the pods run on each node, and in each rack, zone and region.
bool karl_emit_spread(karl_whatif *ask, const karl_ids *pods);
// The `message` and `blockers` of a Pending pod, or for NULL that there are none.
bool karl_emit_blockers(karl_whatif *ask, const karl_pod *pod);
// `certain` and `notes`, which come last as they follow from all else.
void karl_emit_certainty(const karl_whatif *ask);
// The `pod`, why admission `refused` it, and what the cluster `recorded` of it.
void karl_emit_asked_pod(const karl_whatif *ask, karl_asked_pod asked, bool has_labels);
// `preemption`, for a filtered cycle: null, or the `node` and the `victims`.
bool karl_emit_preemption(const karl_whatif *ask, bool *preempts);
// `plugin`, `reason`, `rule`, `pod`, `taint` and `detail`.
void karl_emit_objection_fields(karl_buffer *scratch, karl_sink *sink, const karl_cluster *cluster,
                                const karl_objection *objection);

// A list of maps with those.
void karl_emit_objections(karl_arena *arena, karl_sink *sink, karl_name key,
                          const karl_cluster *cluster, const karl_objections *objections);
void karl_emit_label_set(karl_sink *sink, karl_name key, const karl_cluster *cluster,
                         const karl_label_set *labels);

// A null for a string without data.
static inline void karl_sink_string_or_null(karl_sink *sink, karl_name key, karl_str text) {
    if (text.data) {
        karl_sink_string(sink, key, text);
    } else {
        karl_sink_null(sink, key);
    }
}

// A null for KARL_NO_ID.
static inline void karl_emit_symbol(karl_sink *sink, karl_name key, const karl_cluster *cluster,
                                    karl_id symbol) {
    karl_sink_string_or_null(
        sink, key, symbol == KARL_NO_ID ? (karl_str){0} : karl_symbol_text(cluster, symbol));
}

#endif
