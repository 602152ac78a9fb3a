// The parts that reports have in common.
#ifndef KARL_WHATIF_REPORT_H
#define KARL_WHATIF_REPORT_H

#include "cluster/text.h"
#include "sched/objections.h"
#include "whatif/whatif.h"

// Makes the pod, or takes the cluster's own off its node. It is KARL_NO_ID if admission refuses it.
bool karl_make_pending(karl_simulation *sim, karl_asked_pod *asked);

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
// `notes`.
void karl_emit_certainty(const karl_whatif *ask);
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
