#include "whatif/report.h"

#include "control/pods.h"
#include "sched/message.h"

#include <stdlib.h>

bool karl_make_pending(karl_simulation *sim, karl_asked_pod *asked) {
    if (!asked->template) {
        if (karl_state_pod(sim->state, asked->pod)->node_name != KARL_NO_ID) {
            karl_reset_pod(sim->state, asked->pod);
        }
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
    const karl_pod *fields = karl_pod_at(cluster, pod);
    karl_sink_string(sink, KARL_NAME_NAME, karl_pod_name(cluster, pod));
    karl_emit_symbol(sink, KARL_NAME_NAMESPACE, cluster, karl_namespace_of(cluster, fields));
    karl_emit_symbol(sink, KARL_NAME_WORKLOAD, cluster, fields->workload);
}

void karl_emit_pod_fields(karl_sink *sink, const karl_cluster *cluster, karl_id pod) {
    karl_emit_pod_identity(sink, cluster, pod);
    karl_emit_symbol(sink, KARL_NAME_NODE, cluster, karl_pod_at(cluster, pod)->node_name);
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

void karl_doubt_refusal(karl_simulation *sim, const karl_template *template) {
    sim->doubts.notes |= karl_notes_of_pod(sim->cluster, &template->pod);
    sim->doubts.is_surely_no = true;
}

void karl_emit_certainty(const karl_whatif *ask) {
    const karl_simulation *sim = ask->sim;
    karl_sink_boolean(ask->sink, KARL_NAME_CERTAIN, karl_is_certain(sim));
    karl_emit_notes(&ask->call->arena, sim->cluster, sim->doubts.notes,
                    karl_decisive_notes(sim->cluster, &sim->doubts), ask->sink);
}

bool karl_emit_preemption(const karl_whatif *ask, bool *preempts) {
    const karl_cluster *cluster = ask->sim->cluster;
    karl_preemption preemption;
    if (!karl_cycle_post_filter(ask->sim->cycle, &preemption)) {
        return false;
    }
    if (!(*preempts = preemption.node != KARL_NO_ID)) {
        karl_sink_null(ask->sink, KARL_NAME_PREEMPTION);
        return true;
    }
    uint32_t count = preemption.victims.count;
    karl_str *names = KARL_NEW(&ask->call->arena, karl_str, count);
    if (!names) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        names[i] = karl_pod_full_name(cluster, preemption.victims.items[i]);
    }
    qsort(names, count, sizeof *names, karl_compare_strs);
    karl_sink_open_map(ask->sink, KARL_NAME_PREEMPTION, 2);
    karl_emit_symbol(ask->sink, KARL_NAME_NODE, cluster,
                     cluster->nodes.items[preemption.node].name);
    karl_sink_open_list(ask->sink, KARL_NAME_VICTIMS, count);
    for (uint32_t i = 0; i < count; i++) {
        karl_sink_string(ask->sink, KARL_NO_NAME, names[i]);
    }
    karl_sink_close(ask->sink);
    karl_sink_close(ask->sink);
    return true;
}

void karl_emit_asked_pod(const karl_whatif *ask, karl_asked_pod asked, bool has_labels) {
    const karl_cluster *cluster = ask->sim->cluster;
    const karl_pod *pod =
        asked.pod == KARL_NO_ID ? &asked.template->pod : karl_pod_at(cluster, asked.pod);
    karl_identity identity = karl_identity_at(cluster, pod->identity);
    karl_sink_open_map(ask->sink, KARL_NAME_POD, 4);
    karl_sink_string(ask->sink, KARL_NAME_NAME,
                     asked.pod == KARL_NO_ID ? asked.template->name
                                             : karl_pod_name(cluster, asked.pod));
    karl_emit_symbol(ask->sink, KARL_NAME_NAMESPACE, cluster, identity.namespace_name);
    karl_emit_symbol(ask->sink, KARL_NAME_WORKLOAD, cluster, pod->workload);
    if (has_labels) {
        karl_emit_label_set(ask->sink, KARL_NAME_LABELS, cluster, &identity.labels);
    }
    karl_sink_close(ask->sink);
    karl_sink_string_or_null(ask->sink, KARL_NAME_REFUSED,
                             asked.pod == KARL_NO_ID ? asked.template->refusal : (karl_str){0});
    karl_emit_symbol(ask->sink, KARL_NAME_RECORDED, cluster, karl_status_of(cluster, pod)->message);
}

bool karl_doubt_asked_pod(karl_simulation *sim, karl_asked_pod asked) {
    if (asked.pod == KARL_NO_ID) {
        karl_doubt_refusal(sim, asked.template);
        return true;
    }
    karl_buffer scratch = karl_buffer_in(&sim->call->arena);
    karl_str message;
    karl_state_mark mark = karl_state_mark_here(sim->state);
    sim->doubts = (karl_doubts){.assumed = sim->doubts.assumed};
    bool is_done = karl_schedule_pod(sim, asked.pod) &&
                   (karl_state_pod(sim->state, asked.pod)->node != KARL_NO_ID ||
                    karl_pending_message(sim, NULL, asked.pod, &scratch, &message));
    karl_state_roll_back(sim->state, mark);
    return is_done;
}
