// Clusters and decisions, as results.
#ifndef KARL_WHATIF_REPORT_H
#define KARL_WHATIF_REPORT_H

#include "doc/sink.h"
#include "sched/reasons.h"

// Each of these writes members of a map that is open.

// `name`, `namespace` and `workload`.
void karl_emit_pod_identity(karl_sink *sink, const karl_cluster *cluster, karl_id pod);
// The same, and `node`.
void karl_emit_pod_fields(karl_sink *sink, const karl_cluster *cluster, karl_id pod);
// `nodes`, `pods`, `namespaces` and `notes`.
bool karl_emit_cluster_fields(karl_arena *arena, karl_sink *sink, const karl_cluster *cluster);
// `pod`, `feasible`, `best`, `scores`, `rejected` and `message`, for a Pending pod of the state.
bool karl_emit_explanation_fields(karl_call *call, karl_sink *sink, karl_state *state, karl_id pod);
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
