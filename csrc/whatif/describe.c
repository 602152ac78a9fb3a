// A cluster as plain data.
#include "cluster/notes.h"
#include "whatif/report.h"

static void emit_amounts(karl_buffer *scratch, karl_sink *sink, karl_name key,
                         const karl_cluster *cluster, const karl_amounts *amounts) {
    karl_sink_open_map(sink, key, amounts->count);
    KARL_EACH (const karl_amount, amount, *amounts) {
        scratch->size = 0;
        karl_amount_add_text(scratch, *amount);
        karl_sink_key(sink, karl_symbol_text(cluster, amount->name));
        karl_sink_string(sink, KARL_NO_NAME, karl_buffer_str(scratch));
    }
    karl_sink_close(sink);
}

// By node, and then in the order of its `allocatable`. NULL when memory ran out.
static double **sum_requests(karl_arena *arena, const karl_cluster *cluster) {
    double **sums = KARL_NEW(arena, double *, cluster->nodes.count);
    for (karl_id node = 0; sums && node < cluster->nodes.count; node++) {
        sums[node] = KARL_ZEROS(arena, double, cluster->nodes.items[node].allocatable.count);
    }
    if (!sums || arena->exhausted) {
        return NULL;
    }
    for (karl_id at = 0; at < cluster->pods.count; at++) {
        const karl_pod *pod = karl_pod_at(cluster, at);
        for (uint32_t i = 0;
             pod->node != KARL_NO_ID && i < cluster->nodes.items[pod->node].allocatable.count;
             i++) {
            karl_id name = cluster->nodes.items[pod->node].allocatable.items[i].name;
            sums[pod->node][i] +=
                name == KARL_SYMBOL_PODS
                    ? 1
                    : karl_amount_of(&karl_demand_of(cluster, pod)->requests, name);
        }
    }
    return sums;
}

// `requested` has the share of each resource that the node has any of.
static void emit_room(karl_buffer *scratch, karl_sink *sink, const karl_cluster *cluster,
                      const karl_node *node, const double *requested) {
    if (node->has_unknown_capacity) {
        karl_sink_null(sink, KARL_NAME_ALLOCATABLE);
        karl_sink_null(sink, KARL_NAME_REQUESTED);
        return;
    }
    emit_amounts(scratch, sink, KARL_NAME_ALLOCATABLE, cluster, &node->allocatable);
    karl_sink_open_map(sink, KARL_NAME_REQUESTED, node->allocatable.count);
    for (uint32_t i = 0; i < node->allocatable.count; i++) {
        karl_amount room = node->allocatable.items[i];
        if (room.amount > 0) {
            karl_sink_key(sink, karl_symbol_text(cluster, room.name));
            sink->methods->scalar(sink, KARL_NO_NAME,
                                  &(karl_value){KARL_FLOAT, .number = requested[i] / room.amount});
        }
    }
    karl_sink_close(sink);
}

static void emit_node(karl_buffer *scratch, karl_sink *sink, const karl_cluster *cluster,
                      const karl_node *node, const double *requested) {
    karl_sink_open_row(sink, 9);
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
    emit_room(scratch, sink, cluster, node, requested);
    karl_sink_close(sink);
}

static void emit_pod(karl_buffer *scratch, karl_sink *sink, const karl_cluster *cluster,
                     karl_id pod) {
    karl_identity identity = karl_identity_at(cluster, karl_pod_at(cluster, pod)->identity);
    karl_sink_open_row(sink, 6);
    karl_emit_pod_fields(sink, cluster, pod);
    karl_emit_label_set(sink, KARL_NAME_LABELS, cluster, &identity.labels);
    const karl_demand *demand = karl_demand_of(cluster, karl_pod_at(cluster, pod));
    emit_amounts(scratch, sink, KARL_NAME_REQUESTS, cluster, &demand->requests);
    karl_sink_integer(sink, KARL_NAME_PRIORITY, demand->priority);
    karl_sink_boolean(sink, KARL_NAME_TERMINATING, karl_pod_at(cluster, pod)->is_terminating);
    karl_sink_close(sink);
}

bool karl_emit_cluster_fields(karl_arena *arena, karl_sink *sink, const karl_cluster *cluster) {
    karl_buffer scratch = karl_buffer_in(arena);
    double **requested = sum_requests(arena, cluster);
    if (!requested) {
        return false;
    }
    karl_buffer_printf(&scratch, "1.%u", (unsigned)cluster->release.minor);
    karl_sink_string(sink, KARL_NAME_KUBERNETES, karl_buffer_str(&scratch));
    karl_sink_open_list(sink, KARL_NAME_NODES, cluster->nodes.count);
    KARL_EACH (const karl_node, node, cluster->nodes) {
        emit_node(&scratch, sink, cluster, node, requested[node - cluster->nodes.items]);
    }
    karl_sink_close(sink);
    karl_sink_open_list(sink, KARL_NAME_PODS, cluster->pod_count);
    for (karl_id pod = 0; pod < cluster->pods.count; pod++) {
        if (!karl_pod_at(cluster, pod)->is_deleted) {
            emit_pod(&scratch, sink, cluster, pod);
        }
    }
    karl_sink_close(sink);
    karl_sink_open_list(sink, KARL_NAME_NAMESPACES, cluster->namespaces.count);
    for (karl_id at = 0; at < cluster->namespaces.count; at++) {
        const karl_identity *home = karl_namespace_at(cluster, at);
        karl_sink_open_map(sink, KARL_NO_NAME, 2);
        karl_emit_symbol(sink, KARL_NAME_NAME, cluster, home->namespace_name);
        karl_emit_label_set(sink, KARL_NAME_LABELS, cluster, &home->labels);
        karl_sink_close(sink);
    }
    karl_sink_close(sink);
    karl_emit_notes(arena, cluster, 0, 0, sink);
    return !arena->exhausted;
}
