// Makes a template's pods, one by one.
#include "control/pod_labels.h"
#include "control/quota.h"

// Writes "namespace/name".
static void add_free_name(karl_buffer *out, const karl_cluster *cluster, karl_template *template) {
    karl_str own_name = template->keeps_name && template->made == 0
                            ? template->name
                            : karl_template_vm_name(template);
    karl_buffer_add(out, karl_symbol_text(cluster, karl_namespace_of(cluster, &template->pod)));
    karl_buffer_add_byte(out, '/');
    karl_buffer_add(out, own_name.size > 0 ? own_name : template->name);
    karl_buffer_add_text(
        out, template->subject->workload.layout == &KARL_PLAN_LAYOUTS[1] ? "-convertor" : "");
    bool is_free =
        own_name.size > 0 && (template->keeps_name ||
                              karl_cluster_find_pod(cluster, karl_buffer_str(out)) == KARL_NO_ID);
    for (size_t stem = out->size; !is_free && !out->arena->exhausted;) {
        out->size = stem;
        karl_buffer_add_byte(out, '-');
        karl_buffer_add_integer(out, template->ordinal++);
        is_free = karl_cluster_find_pod(cluster, karl_buffer_str(out)) == KARL_NO_ID;
    }
}

static bool add_own_labels(karl_call *call, karl_cluster *cluster, const karl_template *template,
                           karl_str name, karl_pod *pod) {
    karl_identity identity = karl_identity_at(cluster, pod->identity);
    uint32_t shared_count = identity.labels.count;
    KARL_DETACH(&call->arena, &identity.labels);
    karl_add_controller_labels(&call->arena, cluster, template, name, &identity.labels);
    return (identity.labels.count == shared_count ||
            karl_identity_keep(cluster, &call->arena, identity, &pod->identity)) &&
           (!template->rules_differ || karl_pod_rules_keep(call, cluster, &template->placement,
                                                           pod->identity, false, &pod->rules));
}

bool karl_template_add_pod(karl_simulation *sim, karl_template *template, karl_id *pod) {
    karl_call *call = sim->call;
    karl_cluster *cluster = sim->cluster;
    *pod = KARL_NO_ID;
    karl_turn_to_next_vm(template);
    if ((template->refusal = template->standing_refusal).data) {
        return true;
    }
    karl_arena_mark mark = karl_arena_mark_here(&call->arena);
    karl_buffer name = karl_buffer_in(&call->arena);
    karl_buffer refusal = karl_buffer_in(&call->arena);
    karl_pod made = template->pod;
    uint32_t ordinal = template->ordinal;
    add_free_name(&name, cluster, template);
    if (template->is_daemon_set && made.daemon_node == KARL_NO_ID) {
        made.daemon_node = cluster->nodes.items[template->daemon_nodes.items[template->made]].name;
    }
    karl_str full_name = karl_buffer_str(&name);
    karl_str home = full_name;
    karl_str own_name = karl_str_cut(&home, '/');
    karl_id namesake =
        template->keeps_name ? karl_cluster_find_pod(cluster, full_name) : KARL_NO_ID;
    if (namesake != KARL_NO_ID) {
        karl_release_claims(sim->state, karl_state_pod(sim->state, namesake));
        karl_state_remove_pod(sim->state, namesake);
    }
    if (call->arena.exhausted || !add_own_labels(call, cluster, template, own_name, &made) ||
        !karl_check_pod_quotas(sim, &made, &refusal) ||
        (refusal.size == 0 &&
         !karl_make_claims(sim, &template->volumes, own_name, &made, &refusal))) {
        return false;
    }
    if (refusal.size > 0) {
        template->refusal = karl_arena_copy(sim->state->arena, karl_buffer_str(&refusal));
        template->ordinal = ordinal;
    } else if (karl_state_add_pod(call, sim->state, full_name, &made, pod)) {
        karl_start_vm(sim->state, template, *pod);
        template->made++;
    } else {
        return false;
    }
    karl_arena_rewind(&call->arena, mark);
    return !call->arena.exhausted;
}
