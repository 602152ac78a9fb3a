#include "whatif/report.h"

#include "sched/message.h"

bool karl_make_pending(karl_simulation *sim, karl_asked_pod *asked) {
    if (!asked->template) {
        karl_state_unbind(sim->state, asked->pod);
        return true;
    }
    asked->template->is_daemon_set = false; // its pod is taken to be for no node in particular
    return karl_template_add_pod(sim, asked->template, &asked->pod);
}

void karl_emit_label_set(karl_sink *sink, karl_name key, const karl_cluster *cluster,
                         const karl_label_set *labels) {
    karl_sink_open_map(sink, key, labels->count);
    KARL_EACH (const karl_label, label, *labels) {
        karl_sink_key(sink, karl_symbol_text(cluster, label->key));
        karl_emit_symbol(sink, KARL_NO_NAME, cluster, label->value);
    }
    karl_sink_close(sink);
}

void karl_emit_pod_identity(karl_sink *sink, const karl_cluster *cluster, karl_id pod) {
    const karl_pod *fields = &cluster->pods.items[pod];
    karl_sink_string(sink, KARL_NAME_NAME, karl_pod_name(cluster, pod));
    karl_emit_symbol(sink, KARL_NAME_NAMESPACE, cluster, karl_namespace_of(cluster, fields));
    karl_emit_symbol(sink, KARL_NAME_WORKLOAD, cluster, fields->workload);
}

void karl_emit_pod_fields(karl_sink *sink, const karl_cluster *cluster, karl_id pod) {
    karl_emit_pod_identity(sink, cluster, pod);
    karl_emit_symbol(sink, KARL_NAME_NODE, cluster, cluster->pods.items[pod].node_name);
}

void karl_emit_objection_fields(karl_buffer *scratch, karl_sink *sink, const karl_cluster *cluster,
                                const karl_objection *objection) {
    karl_sink_string(sink, KARL_NAME_PLUGIN, karl_str_of(objection->check->slot->plugin->name));
    scratch->size = 0;
    karl_check_add_reason(scratch, objection->check, objection->node);
    karl_sink_string(sink, KARL_NAME_REASON, karl_buffer_str(scratch));
    karl_sink_string_or_null(sink, KARL_NAME_RULE, objection->rule);
    karl_sink_string_or_null(
        sink, KARL_NAME_POD,
        objection->pod == KARL_NO_ID ? (karl_str){0} : karl_pod_full_name(cluster, objection->pod));
    scratch->size = 0;
    if (objection->taint) {
        karl_taint_add_text(scratch, cluster, objection->taint);
    }
    karl_sink_string_or_null(sink, KARL_NAME_TAINT,
                             objection->taint ? karl_buffer_str(scratch) : (karl_str){0});
    karl_sink_string(sink, KARL_NAME_DETAIL, objection->detail);
}

void karl_emit_objections(karl_arena *arena, karl_sink *sink, karl_name key,
                          const karl_cluster *cluster, const karl_objections *objections) {
    karl_buffer text = karl_buffer_in(arena);
    karl_sink_open_list(sink, key, objections->count);
    KARL_EACH (const karl_objection, objection, *objections) {
        karl_sink_open_map(sink, KARL_NO_NAME, 6);
        karl_emit_objection_fields(&text, sink, cluster, objection);
        karl_sink_close(sink);
    }
    karl_sink_close(sink);
}

void karl_emit_certainty(const karl_whatif *ask) {
    karl_emit_notes(&ask->call->arena, ask->sim->cluster, ask->sim->doubts.notes, ask->sink);
}
