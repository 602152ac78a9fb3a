// The changes that would let a Pending pod run.
#include "cluster/kubevirt.h"
#include "control/compare.h"
#include "whatif/amendment.h"
#include "whatif/remedies.h"
#include "whatif/rollout_fix.h"

typedef struct {
    karl_asked_pod asked;
    bool has_running; // replicas, from before the question
    karl_template template;
    const karl_rollout *stuck; // or NULL
    karl_rollout_fix strategy;
} question;

// Applies the workload to a copy. If it gets stuck, the question goes on in that copy, and is about
// the pod that is Pending or refused. If not, it is about the first pod that it has to make.
static bool apply_workload(karl_whatif *ask, question *own) {
    karl_call *call = ask->call;
    karl_templates templates = {&own->template, 1, 1};
    karl_cluster *before = karl_cluster_copy(call, ask->sim->cluster);
    own->template = *own->asked.template;
    if (!before || !karl_compare_templates(call, before, &templates, KARL_KEEP_ALIKE)) {
        return false;
    }
    karl_cluster *after = karl_cluster_copy(call, before);
    karl_simulation *sim = after ? karl_simulation_new(call, after) : NULL;
    if (!sim) {
        return false;
    }
    sim->doubts.assumed = ask->sim->doubts.assumed;
    karl_applied *applied = karl_apply_templates(sim, &templates, false);
    if (!applied) {
        return false;
    }
    karl_rollout *rollout = applied->rollouts.items;
    karl_id pending = karl_rollout_first_pending(rollout);
    own->has_running = own->template.change.pods.count > 0;
    if (pending != KARL_NO_ID || rollout->template.refusal.data) {
        // A pod that was there before may have other rules, as when a Job's change is refused.
        bool is_old = pending != KARL_NO_ID && (karl_rollout_is_old(rollout, pending) ||
                                                !karl_rollout_member(rollout, pending)->is_made);
        ask->sim = sim;
        own->asked = (karl_asked_pod){pending, is_old ? NULL : &rollout->template};
        own->stuck = rollout;
        return karl_find_strategy_fix(
            &(karl_stuck_rollout){before, &templates, rollout, .race.runs = 1}, false,
            &own->strategy);
    }
    karl_ids pods = {0};
    if (own->has_running && !karl_rollout_list(rollout, true, &pods)) {
        return false;
    }
    if (pods.count > 0) {
        ask->sim = sim;
        own->asked = (karl_asked_pod){.pod = pods.items[pods.count - 1]};
    }
    return karl_make_pending(ask->sim, &own->asked);
}

static bool emit_strategy(karl_whatif *ask, const question *own) {
    karl_sink_open_map(ask->sink, KARL_NO_NAME, 4);
    if (!karl_emit_rollout_fix(ask, KARL_NAME_CHANGES, own->stuck, &own->strategy)) {
        return false;
    }
    karl_sink_boolean(ask->sink, KARL_NAME_RECREATE, false);
    karl_sink_null(ask->sink, KARL_NAME_NODE);
    karl_sink_null(ask->sink, KARL_NAME_FEASIBLE);
    karl_sink_close(ask->sink);
    return true;
}

static bool emit_remedy(karl_whatif *ask, const karl_remedy_trial *trial,
                        const karl_placement *written, const question *own) {
    const karl_cluster *cluster = ask->sim->cluster;
    bool is_vm = karl_pod_is_vm(cluster, karl_state_pod(ask->sim->state, own->asked.pod));
    karl_sink_open_map(ask->sink, KARL_NO_NAME, 4);
    karl_sink_open_list(ask->sink, KARL_NAME_CHANGES, trial->remedy.changes.count);
    KARL_EACH (const karl_amendment, change, trial->remedy.changes) {
        if (!karl_emit_amendment(ask, change, written, is_vm)) {
            return false;
        }
    }
    karl_sink_close(ask->sink);
    karl_sink_boolean(ask->sink, KARL_NAME_RECREATE, trial->remedy.recreates && own->has_running);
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
    question own = {asked, .has_running = true};
    karl_remedy_trials found = {0};
    if (!(asked.template ? apply_workload(ask, &own) : karl_make_pending(ask->sim, &own.asked)) ||
        !karl_progress_end(&ask->sim->progress)) {
        return false;
    }
    karl_simulation *sim = ask->sim;
    bool has_strategy = own.strategy.kind != KARL_FIX_NONE;
    asked = own.asked;
    karl_emit_asked_pod(ask, asked, false);
    karl_doubts earlier = sim->doubts; // of the replicas before this one
    if (!find_remedies(ask, asked.pod, limit - has_strategy, &found) ||
        !karl_doubt_asked_pod(sim, asked)) {
        return false;
    }
    karl_doubts_merge(&sim->doubts, &earlier);
    karl_sink_open_list(ask->sink, KARL_NAME_SUGGESTIONS, found.count + has_strategy);
    if (has_strategy && !emit_strategy(ask, &own)) {
        return false;
    }
    KARL_EACH (const karl_remedy_trial, trial, found) {
        if (!emit_remedy(ask, trial,
                         asked.template ? &asked.template->placement
                                        : &sim->cycle->rules->placement,
                         &own)) {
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
