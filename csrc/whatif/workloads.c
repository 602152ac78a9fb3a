#include "whatif/workloads.h"

#include "base/limits.h"
#include "cluster/workloads.h"
#include "sched/domains.h"
#include "whatif/rollout_fix.h"

static void add_cause(karl_buffer *text, const karl_rollout *rollout) {
    const karl_template *template = &rollout->template;
    bool is_update = rollout->old.count > 0 || template->change.action == KARL_UPDATE;
    unsigned pending = rollout->fresh.pending > 0 ? rollout->fresh.pending : rollout->old.pending;
    unsigned made = rollout->old.count + rollout->fresh.count;
    unsigned unready = made - rollout->old.ready - rollout->fresh.ready;
    if (pending > 0) {
        karl_buffer_printf(text, "%u %s%s no node", pending,
                           rollout->fresh.pending == 0 ? "old "
                           : is_update                 ? "new "
                                                       : "",
                           pending == 1 ? "pod finds" : "pods find");
    } else if (template->refusal.data) {
        karl_buffer_printf(text, "the next pod is never made (%.*s)",
                           KARL_STR_ARGS(template->refusal));
    } else if (unready > 0) {
        karl_buffer_printf(text, "%u %s not ready", unready, unready == 1 ? "pod is" : "pods are");
    } else {
        karl_buffer_add_text(text,
                             "a pod on a dead node never goes, so its successor is never made");
    }
}

static void add_consequence(karl_buffer *text, const karl_rollout *rollout) {
    const karl_template *template = &rollout->template;
    bool has_old = rollout->old.count > rollout->lasting;
    switch (template->strategy.controller) {
    case KARL_STATEFUL_SET_CONTROLLER:
        if (rollout->old.pending > 0 && has_old) {
            karl_buffer_add_text(
                text, ", and a StatefulSet updates nothing meanwhile: delete that pod by hand");
        } else if (has_old || rollout->old.count + rollout->fresh.count < template->count) {
            karl_buffer_add_text(text, ", and the StatefulSet waits for it");
        }
        return;
    case KARL_DAEMON_SET_CONTROLLER:
        if (has_old) {
            karl_buffer_add_text(text,
                                 rollout->max_surge > 0
                                     ? ", and an old pod goes only when its successor is ready"
                                     : ", which uses up maxUnavailable");
        }
        return;
    case KARL_DEPLOYMENT_CONTROLLER:
        if (has_old) {
            karl_buffer_printf(text, ", and no old pod may go: %u of %u must stay available",
                               (unsigned)(template->count - rollout->max_unavailable),
                               (unsigned)template->count);
        } else if (template->change.action == KARL_UPDATE) {
            karl_buffer_add_text(text, ", though all old pods are gone");
        }
    }
}

karl_str karl_stuck_reason(karl_arena *arena, const karl_rollout *rollout) {
    karl_buffer text = karl_buffer_in(arena);
    if (karl_rollout_is_done(rollout)) {
        return (karl_str){0};
    }
    if (rollout->template.change.refusal.data) {
        karl_buffer_printf(&text, "the API server refuses the change (%.*s)",
                           KARL_STR_ARGS(rollout->template.change.refusal));
    } else {
        add_cause(&text, rollout);
        add_consequence(&text, rollout);
    }
    return karl_buffer_str(&text);
}

// It is not stuck, but hardly what its author meant.
static bool emit_idle_daemon_set(karl_whatif *ask, const karl_rollout *rollout) {
    karl_state *state = ask->sim->state;
    karl_doubts doubts = ask->sim->doubts;
    karl_bits unselected = KARL_NEW(state->arena, uint64_t, state->chunks);
    karl_pod pod = rollout->template.pod;
    pod.daemon_node = KARL_NO_ID;
    if (!unselected || !karl_reject_unselected(state, &pod, unselected)) {
        return false;
    }
    bool selects_none =
        karl_bits_count_common(unselected, state->present, state->chunks) == state->present_count;
    karl_sink_string(
        ask->sink, KARL_NAME_REASON,
        selects_none ? KARL_STR("it gets no pod, as it selects no node")
        : pod.wanted_node != KARL_NO_ID
            ? KARL_STR(
                  "it gets no pod, as the node of its nodeName is missing, or does not suit it")
            : KARL_STR("it gets no pod, as each node that it selects has a taint that it does not "
                       "tolerate"));
    karl_sink_null(ask->sink, KARL_NAME_REFUSED);
    bool is_written = karl_emit_blockers(ask, &pod);
    ask->sim->doubts = doubts;
    return is_written;
}

bool karl_emit_hindrance(karl_whatif *ask, const karl_rollout *rollout, bool has_blockers) {
    const karl_template *template = &rollout->template;
    karl_id pending = karl_rollout_first_pending(rollout);
    karl_str reason = karl_stuck_reason(&ask->call->arena, rollout);
    if (!reason.data && template->is_daemon_set && rollout->fresh.count + rollout->old.count == 0) {
        return emit_idle_daemon_set(ask, rollout);
    }
    karl_sink_string_or_null(ask->sink, KARL_NAME_REASON, reason);
    karl_sink_string_or_null(ask->sink, KARL_NAME_REFUSED,
                             template->change.refusal.data ? template->change.refusal
                                                           : template->refusal);
    if (reason.data &&
        (pending == KARL_NO_ID || template->refusal.data || template->change.refusal.data)) {
        karl_doubt_refusal(ask->sim, template);
    }
    return karl_emit_blockers(ask, pending == KARL_NO_ID || !has_blockers
                                       ? NULL
                                       : karl_state_pod(ask->sim->state, pending));
}

// Each autoscaler has the cluster to itself.
static bool try_autoscaler(const karl_rollout *rollout, uint32_t most, uint32_t *room) {
    karl_simulation *sim = rollout->sim;
    karl_template template = rollout->template;
    karl_simulation before = *sim;
    karl_state_mark mark = karl_state_mark_here(sim->state);
    bool has_worked = true;
    for (karl_id pod = 0; has_worked && *room < most && sim->cluster->pod_count < KARL_MAX_PODS;
         ++*room) {
        has_worked = karl_template_add_pod(sim, &template, &pod) &&
                     (pod == KARL_NO_ID || karl_schedule_pod(sim, pod)) &&
                     karl_progress_step(&sim->progress);
        if (pod == KARL_NO_ID || karl_state_pod(sim->state, pod)->node == KARL_NO_ID) {
            break;
        }
    }
    karl_state_roll_back(sim->state, mark);
    sim->doubts = before.doubts;
    sim->victims.count = before.victims.count;
    karl_queue_clear(&sim->queue);
    return has_worked;
}

uint32_t *karl_try_autoscalers(karl_applied *applied) {
    uint32_t *room = KARL_NEW(applied->sim->state->arena, uint32_t, applied->rollouts.count + 1);
    for (uint32_t i = 0; room && i < applied->rollouts.count; i++) {
        const karl_rollout *rollout = &applied->rollouts.items[i];
        const karl_autoscaler *scaler =
            karl_autoscaler_of(applied->sim->cluster, &rollout->template.pod);
        room[i] = rollout->old.count - rollout->old.pending + rollout->fresh.count -
                  rollout->fresh.pending;
        if (scaler && !rollout->template.is_daemon_set && karl_rollout_is_done(rollout) &&
            !try_autoscaler(rollout, (uint32_t)scaler->most, &room[i])) {
            return NULL;
        }
    }
    return room;
}

static void emit_autoscaler(const karl_whatif *ask, const karl_template *template, uint32_t room) {
    const karl_autoscaler *scaler = karl_autoscaler_of(ask->sim->cluster, &template->pod);
    if (!scaler) {
        karl_sink_null(ask->sink, KARL_NAME_AUTOSCALER);
        return;
    }
    karl_sink_open_map(ask->sink, KARL_NAME_AUTOSCALER, 3);
    karl_sink_integer(ask->sink, KARL_NAME_MIN, scaler->least);
    karl_sink_integer(ask->sink, KARL_NAME_MAX, scaler->most);
    karl_sink_integer(ask->sink, KARL_NAME_FITS,
                      room < (uint32_t)scaler->most ? room : (uint32_t)scaler->most);
    karl_sink_close(ask->sink);
}

// Whether some note that could stop a pod that was scheduled is this workload's, or the cluster's.
static bool is_in_doubt(karl_simulation *sim, const karl_rollout *rollout) {
    unsigned against = sim->doubts.against & ~sim->doubts.assumed;
    if (against == 0 || rollout->template.made == 0 || against & rollout->template.change.notes) {
        return (against & rollout->template.change.notes) != 0;
    }
    karl_doubts own = {0};
    KARL_EACH (const karl_id, id, rollout->pods) {
        const karl_pod *pod = karl_state_pod(sim->state, *id);
        if (karl_rollout_member(rollout, *id) && pod->is_simulated && pod->node != KARL_NO_ID) {
            own.against |= karl_cycle_begin_with(sim->cycle, pod) ? 0 : against;
            karl_doubt_running(&own, sim->cluster, karl_simulation_notes(sim),
                               karl_demand_of(sim->cluster, pod), pod->node);
        }
    }
    return (own.against & against) != 0;
}

static bool emit_workload_fields(karl_whatif *ask, const karl_rollout *rollout, uint32_t failures,
                                 uint32_t room, bool has_blockers) {
    static const char *const ACTIONS[] = {"create", "update", "scale", "unchanged"};
    karl_sink *sink = ask->sink;
    const karl_cluster *cluster = ask->sim->cluster;
    const karl_template *template = &rollout->template;
    karl_id elsewhere = template->change.elsewhere;
    karl_emit_symbol(sink, KARL_NAME_WORKLOAD, cluster, template->pod.workload);
    karl_emit_symbol(sink, KARL_NAME_NAMESPACE, cluster,
                     karl_namespace_of(cluster, &template->pod));
    karl_sink_string(sink, KARL_NAME_ACTION, karl_str_of(ACTIONS[template->change.action]));
    karl_sink_boolean(sink, KARL_NAME_OK, failures == 0 && !is_in_doubt(ask->sim, rollout));
    karl_sink_integer(sink, KARL_NAME_FAILED_RUNS, failures);
    karl_sink_integer(sink, KARL_NAME_REPLICAS, template->count);
    karl_sink_integer(sink, KARL_NAME_READY, rollout->old.ready + rollout->fresh.ready);
    karl_sink_integer(sink, KARL_NAME_PENDING, rollout->old.pending + rollout->fresh.pending);
    karl_sink_integer(sink, KARL_NAME_OLD, rollout->old.count);
    karl_sink_boolean(sink, KARL_NAME_ASSUMED, template->change.is_assumed);
    karl_emit_symbol(sink, KARL_NAME_ELSEWHERE, cluster,
                     elsewhere == KARL_SYMBOL_EMPTY ? KARL_NO_ID : elsewhere);
    emit_autoscaler(ask, template, room);
    return karl_emit_hindrance(ask, rollout, has_blockers);
}

bool karl_emit_workloads(karl_whatif *ask, const karl_applied *applied, const karl_raced *raced,
                         const uint32_t *room) {
    enum { MOST_FIXES = 10 };     // each plays all the workloads many times
    enum { MOST_EXPLAINED = 20 }; // each asks every node, which takes longer than placing
    uint32_t stuck_count = 0;
    karl_sink_open_list(ask->sink, KARL_NAME_WORKLOADS, applied->rollouts.count);
    for (uint32_t i = 0; i < applied->rollouts.count; i++) {
        const karl_rollout *rollout = &applied->rollouts.items[i];
        bool is_stuck = !karl_rollout_is_done(rollout);
        stuck_count += is_stuck;
        karl_sink_open_row(ask->sink, 18);
        if (!emit_workload_fields(ask, rollout, raced ? raced->failures[i] : is_stuck, room[i],
                                  raced || stuck_count <= MOST_EXPLAINED)) {
            return false;
        }
        if (raced && stuck_count > MOST_FIXES) {
            karl_sink_null(ask->sink, KARL_NAME_FIX);
        } else if (raced && !karl_emit_fix_for(ask, raced, rollout)) {
            return false;
        }
        karl_sink_close(ask->sink);
    }
    karl_sink_close(ask->sink);
    return true;
}

static bool emit_pod(const karl_whatif *ask, karl_id pod, bool is_kept, karl_buffer *scratch) {
    karl_simulation *sim = ask->sim;
    karl_str message = {0};
    if (karl_state_pod(sim->state, pod)->node_name == KARL_NO_ID &&
        !karl_why_without_node(sim, pod, scratch, &message)) {
        return false;
    }
    karl_sink_open_row(ask->sink, 6);
    karl_emit_pod_fields(ask->sink, sim->cluster, pod);
    karl_sink_string_or_null(ask->sink, KARL_NAME_MESSAGE, message);
    karl_sink_boolean(ask->sink, KARL_NAME_KEPT, is_kept);
    karl_sink_close(ask->sink);
    return true;
}

static bool is_freed(const karl_applied *applied, karl_id pod) {
    return karl_state_pod(applied->sim->state, pod)->node != KARL_NO_ID &&
           !karl_rollouts_have(applied, pod);
}

bool karl_emit_applied_pods(karl_whatif *ask, const karl_applied *applied) {
    karl_buffer scratch = karl_buffer_in(&ask->call->arena);
    size_t count = 0;
    bool is_written = true;
    KARL_EACH (const karl_rollout, rollout, applied->rollouts) {
        count += rollout->old.count + rollout->fresh.count;
    }
    karl_sink_open_list(ask->sink, KARL_NAME_PODS, count);
    KARL_EACH (const karl_rollout, rollout, applied->rollouts) {
        KARL_EACH (const karl_id, pod, rollout->pods) {
            const karl_member_pod *member = karl_rollout_member(rollout, *pod);
            is_written = is_written && (!member || emit_pod(ask, *pod, !member->is_made, &scratch));
        }
    }
    if (!is_written) {
        return false;
    }
    karl_sink_close(ask->sink);
    count = 0;
    KARL_EACH (const karl_id, pod, applied->waiting) {
        count += is_freed(applied, *pod);
    }
    karl_sink_open_list(ask->sink, KARL_NAME_FREED, count);
    KARL_EACH (const karl_id, pod, applied->waiting) {
        is_written =
            is_written && (!is_freed(applied, *pod) || emit_pod(ask, *pod, true, &scratch));
    }
    karl_sink_close(ask->sink);
    return is_written;
}

static karl_str refusal_of(const karl_rollout *rollout) {
    return rollout->template.change.refusal.data ? rollout->template.change.refusal
                                                 : rollout->template.refusal;
}

void karl_emit_refusals(const karl_whatif *ask, const karl_applied *applied) {
    const karl_cluster *cluster = ask->sim->cluster;
    size_t count = 0;
    KARL_EACH (const karl_rollout, rollout, applied->rollouts) {
        count += refusal_of(rollout).data != NULL;
    }
    karl_sink_open_list(ask->sink, KARL_NAME_REFUSED, count);
    KARL_EACH (const karl_rollout, rollout, applied->rollouts) {
        const karl_template *template = &rollout->template;
        if (refusal_of(rollout).data) {
            karl_sink_open_map(ask->sink, KARL_NO_NAME, 4);
            karl_emit_symbol(ask->sink, KARL_NAME_WORKLOAD, cluster, template->pod.workload);
            karl_emit_symbol(ask->sink, KARL_NAME_NAMESPACE, cluster,
                             karl_namespace_of(cluster, &template->pod));
            karl_sink_integer(ask->sink, KARL_NAME_COUNT_OF,
                              template->count > rollout->fresh.count
                                  ? template->count - rollout->fresh.count
                                  : 0);
            karl_sink_string(ask->sink, KARL_NAME_MESSAGE, refusal_of(rollout));
            karl_sink_close(ask->sink);
        }
    }
    karl_sink_close(ask->sink);
}
