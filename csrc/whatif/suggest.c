// The changes that would let a Pending pod run.
#include "control/pods.h"
#include "whatif/amendment.h"
#include "whatif/remedies.h"

// Takes away the workload's Pending pods, which the manifest's replace, and lowers its count by
// those that run.
static bool count_missing(karl_simulation *sim, karl_template *template, bool *has_running) {
    karl_state *state = sim->state;
    karl_ids own = {0};
    karl_bits hosts = KARL_ZEROS(state->arena, uint64_t, state->chunks);
    if (!hosts || !karl_template_count(sim, template) ||
        !karl_workload_pods(state->arena, sim->cluster, &template->pod, &own)) {
        return false;
    }
    KARL_EACH (const karl_id, pod, own) {
        karl_id node = karl_state_pod(state, *pod)->node;
        if (node == KARL_NO_ID) {
            karl_state_remove_pod(state, *pod);
        } else {
            karl_bits_put(hosts, node, true);
            template->count -= template->count > 0;
            *has_running = true;
        }
    }
    if (template->is_daemon_set) {
        template->count = 0;
        KARL_EACH (const karl_id, node, template->daemon_nodes) {
            template->daemon_nodes.items[template->count] = *node;
            template->count += !karl_bits_has(hosts, *node);
        }
    }
    return true;
}

// Places the replicas that are missing, and asks about the first that finds no node, or the last.
static bool find_asked_pod(karl_simulation *sim, karl_asked_pod *asked, bool *has_running) {
    karl_template *template = asked->template;
    *has_running = !template;
    if (template && !count_missing(sim, template, has_running)) {
        return false;
    }
    if (!template || template->count == 0) {
        return karl_make_pending(sim, asked);
    }
    do {
        if (!karl_template_add_pod(sim, template, &asked->pod) ||
            (asked->pod != KARL_NO_ID && template->made < template->count &&
             !(karl_enqueue(sim, asked->pod) && karl_run_queue(sim)))) {
            return false;
        }
    } while (asked->pod != KARL_NO_ID &&
             karl_state_pod(sim->state, asked->pod)->node != KARL_NO_ID);
    return true;
}

static bool emit_remedy(karl_whatif *ask, const karl_remedy_trial *trial,
                        const karl_placement *written, bool has_running) {
    const karl_cluster *cluster = ask->sim->cluster;
    karl_sink_open_map(ask->sink, KARL_NO_NAME, 4);
    karl_sink_open_list(ask->sink, KARL_NAME_CHANGES, trial->remedy.changes.count);
    KARL_EACH (const karl_amendment, change, trial->remedy.changes) {
        if (!karl_emit_amendment(ask, change, written)) {
            return false;
        }
    }
    karl_sink_close(ask->sink);
    karl_sink_boolean(ask->sink, KARL_NAME_RECREATE, trial->remedy.recreates && has_running);
    karl_sink_string(ask->sink, KARL_NAME_NODE,
                     trial->new_node.data
                         ? trial->new_node
                         : karl_symbol_text(cluster, cluster->nodes.items[trial->node].name));
    karl_sink_integer(ask->sink, KARL_NAME_FEASIBLE, trial->feasible_count);
    karl_sink_close(ask->sink);
    return true;
}

// Nothing need change for a pod that preempts, and no rule would help one that is refused.
static bool find_remedies(karl_whatif *ask, karl_id pod, uint32_t limit,
                          karl_remedy_trials *found) {
    karl_buffer scratch = karl_buffer_in(&ask->call->arena);
    karl_str message = {0};
    bool preempts = false;
    if (pod == KARL_NO_ID) {
        karl_sink_null(ask->sink, KARL_NAME_PREEMPTION);
    } else if (!karl_pending_message(ask->sim, NULL, pod, &scratch, &message) ||
               !karl_emit_preemption(ask, &preempts)) {
        return false;
    }
    karl_sink_string_or_null(ask->sink, KARL_NAME_MESSAGE, preempts ? (karl_str){0} : message);
    return (preempts || !message.data || karl_find_remedies(ask->sim, pod, limit, found)) &&
           karl_progress_end(&ask->sim->progress);
}

bool karl_whatif_suggest(karl_whatif *ask, karl_asked_pod asked, uint32_t limit) {
    karl_simulation *sim = ask->sim;
    karl_remedy_trials found = {0};
    bool has_running = false;
    if (!find_asked_pod(sim, &asked, &has_running)) {
        return false;
    }
    karl_emit_asked_pod(ask, asked, false);
    karl_doubts earlier = sim->doubts; // of the replicas before this one
    if (!find_remedies(ask, asked.pod, limit, &found) || !karl_doubt_asked_pod(sim, asked)) {
        return false;
    }
    karl_doubts_merge(&sim->doubts, &earlier);
    karl_sink_open_list(ask->sink, KARL_NAME_SUGGESTIONS, found.count);
    KARL_EACH (const karl_remedy_trial, trial, found) {
        if (!emit_remedy(ask, trial,
                         asked.template ? &asked.template->placement
                                        : &sim->cycle->rules->placement,
                         has_running)) {
            return false;
        }
        // A suggestion is a yes of its own.
        karl_doubt_running(&sim->doubts, sim->cluster, karl_simulation_notes(sim),
                           &sim->cycle->demand, trial->node);
        sim->doubts.is_surely_no = false;
    }
    karl_sink_close(ask->sink);
    karl_emit_certainty(ask);
    return true;
}
