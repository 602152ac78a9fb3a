// A cluster as plain data.
#include "cluster/notes.h"
#include "whatif/report.h"

static void emit_allocatable(karl_buffer *scratch, karl_sink *sink, const karl_cluster *cluster,
                             const karl_node *node) {
    if (node->has_unknown_capacity) {
        karl_sink_null(sink, KARL_NAME_ALLOCATABLE);
        return;
    }
    karl_sink_open_map(sink, KARL_NAME_ALLOCATABLE, node->allocatable.count);
    KARL_EACH (const karl_amount, amount, node->allocatable) {
        scratch->size = 0;
        karl_amount_add_text(scratch, *amount);
        karl_sink_key(sink, karl_symbol_text(cluster, amount->name));
        karl_sink_string(sink, KARL_NO_NAME, karl_buffer_str(scratch));
    }
    karl_sink_close(sink);
}

static void emit_node(karl_buffer *scratch, karl_sink *sink, const karl_cluster *cluster,
                      const karl_node *node) {
    karl_sink_open_map(sink, KARL_NO_NAME, 8);
    karl_emit_symbol(sink, KARL_NAME_NAME, cluster, node->name);
    karl_emit_symbol(sink, KARL_NAME_REGION, cluster,
                     karl_label_value(&node->labels, KARL_SYMBOL_REGION));
    karl_emit_symbol(sink, KARL_NAME_ZONE, cluster,
                     karl_label_value(&node->labels, KARL_SYMBOL_ZONE));
    karl_emit_symbol(sink, KARL_NAME_RACK, cluster,
                     karl_label_value(&node->labels, KARL_SYMBOL_RACK));
    karl_emit_label_set(sink, KARL_NAME_LABELS, cluster, &node->labels);
    karl_sink_open_list(sink, KARL_NAME_TAINTS, node->taints.count);
    KARL_EACH (const karl_taint, taint, node->taints) {
        scratch->size = 0;
        karl_taint_add_text(scratch, cluster, taint);
        karl_sink_string(sink, KARL_NO_NAME, karl_buffer_str(scratch));
    }
    karl_sink_close(sink);
    karl_sink_boolean(sink, KARL_NAME_CORDONED, node->is_cordoned);
    emit_allocatable(scratch, sink, cluster, node);
    karl_sink_close(sink);
}

static void emit_pod(karl_sink *sink, const karl_cluster *cluster, karl_id pod) {
    karl_identity identity = karl_identity_at(cluster, cluster->pods.items[pod].identity);
    karl_sink_open_map(sink, KARL_NO_NAME, 6);
    karl_emit_pod_fields(sink, cluster, pod);
    karl_emit_label_set(sink, KARL_NAME_LABELS, cluster, &identity.labels);
    karl_sink_boolean(sink, KARL_NAME_TERMINATING, cluster->pods.items[pod].is_terminating);
    karl_sink_close(sink);
}

bool karl_emit_cluster_fields(karl_arena *arena, karl_sink *sink, const karl_cluster *cluster) {
    karl_buffer scratch = karl_buffer_in(arena);
    karl_sink_open_list(sink, KARL_NAME_NODES, cluster->nodes.count);
    KARL_EACH (const karl_node, node, cluster->nodes) {
        emit_node(&scratch, sink, cluster, node);
    }
    karl_sink_close(sink);
    karl_sink_open_list(sink, KARL_NAME_PODS, cluster->pod_count);
    for (karl_id pod = 0; pod < cluster->pods.count; pod++) {
        if (!cluster->pods.items[pod].is_deleted) {
            emit_pod(sink, cluster, pod);
        }
    }
    karl_sink_close(sink);
    karl_sink_open_list(sink, KARL_NAME_NAMESPACES, cluster->namespaces.count);
    KARL_EACH (const karl_identity, home, cluster->namespaces) {
        karl_sink_open_map(sink, KARL_NO_NAME, 2);
        karl_emit_symbol(sink, KARL_NAME_NAME, cluster, home->namespace_name);
        karl_emit_label_set(sink, KARL_NAME_LABELS, cluster, &home->labels);
        karl_sink_close(sink);
    }
    karl_sink_close(sink);
    karl_emit_notes(arena, cluster, 0, sink);
    return !arena->exhausted;
}
