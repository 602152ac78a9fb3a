// Running pods whose hard rules no longer hold. Each is lifted off its node in turn, and judged as
// if it asked for that node now.
#include "cluster/owners.h"
#include "control/daemons.h"
#include "control/pods.h"
#include "kube/lift.h"
#include "whatif/report.h"

enum { NEVER = -1 };

// Room, ports and a cordon are no rules of the pod's, and a neighbour's AVOID is that neighbour's.
enum { OWN_RULES = 1 << KARL_CAUSE_NODE_RULE | 1 << KARL_CAUSE_POD_RULE };

static bool has_hard_rules(const karl_cluster *cluster, const karl_pod_rules *rules) {
    const karl_placement *own = &rules->placement;
    bool has_any = own->node_selector.requirements.count > 0 || own->required_nodes.count > 0 ||
                   own->pod_terms[KARL_REQUIRE].count > 0 || own->pod_terms[KARL_AVOID].count > 0 ||
                   cluster->default_spreads ||
                   cluster->listed_types >> KARL_SCHEDULER_CONFIGURATION & 1;
    KARL_EACH (const karl_spread, spread, own->spreads) {
        has_any = has_any || spread->is_hard;
    }
    return has_any;
}

// Seconds from the taint's arrival to the eviction. Only the first toleration that matches counts.
static long long grace(const karl_pod_rules *rules, const karl_taint *taint) {
    if (taint->effect != KARL_NAME_NO_EXECUTE) {
        return NEVER;
    }
    karl_id found = karl_find_toleration(rules, taint);
    if (found == KARL_NO_ID) {
        return 0;
    }
    karl_number seconds = rules->placement.tolerations.items[found].seconds;
    return !seconds.origin ? NEVER : seconds.value < 0 ? 0 : seconds.value;
}

static bool is_against(const karl_pod_rules *rules, const karl_taint *taint) {
    return grace(rules, taint) != NEVER ||
           (taint->effect == KARL_NAME_NO_SCHEDULE && taint->key != KARL_SYMBOL_CORDON &&
            karl_find_toleration(rules, taint) == KARL_NO_ID);
}

// Makes the pod Pending, and has the scheduler judge it by `rules`. A DaemonSet's pod answers to
// the template's node affinity, where that is known.
static bool lift_off(const karl_simulation *sim, karl_id pod, karl_id rules) {
    karl_id node_name = karl_state_pod(sim->state, pod)->node_name;
    karl_state_unbind(sim->state, pod);
    karl_pod asking = *karl_state_pod(sim->state, pod);
    asking.rules = rules;
    asking.daemon_node = karl_daemon_pod_is_pinned(sim->cluster, &asking) ? node_name : KARL_NO_ID;
    asking.wanted_node = KARL_NO_ID;
    asking.mounts = 0;
    return karl_cycle_begin_with(sim->cycle, &asking);
}

static bool check(const karl_simulation *sim, const karl_daemons *daemons, karl_id pod,
                  bool *is_violated) {
    const karl_pod *running = karl_state_pod(sim->state, pod);
    karl_id node = running->node;
    karl_id rules_id = running->rules;
    *is_violated = karl_daemons_disown(daemons, sim->cluster, running, &rules_id);
    const karl_pod_rules *rules = karl_rules_at(sim->cluster, rules_id);
    KARL_EACH (const karl_taint, taint, sim->cluster->nodes.items[node].taints) {
        *is_violated = *is_violated || is_against(rules, taint);
    }
    if (*is_violated || !has_hard_rules(sim->cluster, rules)) {
        return true;
    }
    karl_state_mark mark = karl_state_mark_here(sim->state);
    if (!lift_off(sim, pod, rules_id)) {
        return false;
    }
    karl_checks checks = karl_cycle_checks(sim->cycle);
    for (uint32_t i = 0; i < checks.count; i++) {
        *is_violated = *is_violated || (OWN_RULES >> checks.items[i]->type->cause & 1 &&
                                        karl_bits_has(checks.items[i]->rejected, node));
    }
    karl_state_roll_back(sim->state, mark);
    return true;
}

static bool find(karl_whatif *ask, const karl_daemons *daemons, karl_ids *found) {
    karl_state *state = ask->sim->state;
    karl_ids running = {0};
    for (karl_id id = 0; id < state->cluster->pods.count; id++) {
        const karl_pod *pod = karl_state_pod(state, id);
        if (pod->node != KARL_NO_ID && !pod->is_terminating &&
            !karl_pod_is_static(state->cluster, pod) && !KARL_APPEND(state->arena, &running, id)) {
            return false;
        }
    }
    ask->sim->progress.total = running.count;
    if (!karl_pods_group(state, &running)) {
        return false;
    }
    KARL_EACH (const karl_id, pod, running) {
        bool is_violated = false;
        ask->sim->progress.done++;
        if (!check(ask->sim, daemons, *pod, &is_violated) ||
            (is_violated && !KARL_APPEND(state->arena, found, *pod)) ||
            !karl_progress_step(&ask->sim->progress)) {
            return false;
        }
    }
    return karl_progress_end(&ask->sim->progress);
}

// No check of the scheduler's fails for a taint that is tolerated, so this stands in for one.
static const karl_plugin TAINTS = {.name = "TaintToleration"};
static const karl_slot TAINTS_SLOT = {.plugin = &TAINTS};
static const karl_check_type EXPIRY = {KARL_FILTER, KARL_CAUSE_TAINT,
                                       .reason = "node(s) had untolerated taint(s)"};
static const karl_check EVICTION = {&EXPIRY, .slot = (karl_slot *)&TAINTS_SLOT};

// For a taint that is tolerated, but only for a while.
static bool add_expiry(karl_call *call, karl_cycle *cycle, karl_id node, const karl_taint *taint,
                       karl_objections *reasons) {
    karl_id found = karl_find_toleration(cycle->rules, taint);
    karl_rules rules = {0};
    karl_placement one = {.tolerations = {&cycle->rules->placement.tolerations.items[found], 1, 1}};
    if (!karl_lift(call, &one, &rules)) {
        return false;
    }
    karl_buffer detail = karl_buffer_in(&call->arena);
    karl_buffer_printf(&detail, "the taint is tolerated for only %lld seconds",
                       grace(cycle->rules, taint));
    karl_objection expiry = {&EVICTION,  node,  karl_say_rule(call, &rules),
                             KARL_NO_ID, taint, karl_buffer_str(&detail)};
    return KARL_APPEND(&call->arena, reasons, expiry);
}

static bool list_reasons(karl_call *call, karl_cycle *cycle, karl_id node, karl_objections *reasons,
                         long long *soonest) {
    const karl_objections *all =
        karl_cycle_objections_to(call, cycle, node, OWN_RULES | 1 << KARL_CAUSE_TAINT);
    if (!all) {
        return false;
    }
    KARL_EACH (const karl_objection, each, *all) {
        if (!each->taint || is_against(cycle->rules, each->taint)) {
            (void)KARL_APPEND(&call->arena, reasons, *each);
        }
    }
    KARL_EACH (const karl_taint, taint, cycle->state->cluster->nodes.items[node].taints) {
        long long seconds = grace(cycle->rules, taint);
        if (seconds == NEVER) {
            continue;
        }
        *soonest = *soonest == NEVER || seconds < *soonest ? seconds : *soonest;
        if (karl_find_toleration(cycle->rules, taint) != KARL_NO_ID &&
            !add_expiry(call, cycle, node, taint, reasons)) {
            return false;
        }
    }
    return !call->arena.exhausted;
}

static bool emit_violation(karl_whatif *ask, const karl_daemons *daemons, karl_id pod) {
    karl_arena *arena = &ask->call->arena;
    karl_arena_mark mark = karl_arena_mark_here(arena);
    const karl_pod *running = karl_state_pod(ask->sim->state, pod);
    karl_id node = running->node;
    karl_id rules = running->rules;
    karl_objections reasons = {0};
    long long soonest =
        karl_daemons_disown(daemons, ask->sim->cluster, running, &rules) ? 0 : NEVER;
    karl_sink_open_row(ask->sink, 6);
    karl_emit_pod_fields(ask->sink, ask->sim->cluster, pod);
    karl_state_mark before = karl_state_mark_here(ask->sim->state);
    if (!lift_off(ask->sim, pod, rules) ||
        !list_reasons(ask->call, ask->sim->cycle, node, &reasons, &soonest)) {
        return false;
    }
    if (soonest == NEVER) {
        karl_sink_null(ask->sink, KARL_NAME_EVICTED_AFTER);
    } else {
        karl_sink_integer(ask->sink, KARL_NAME_EVICTED_AFTER, soonest);
    }
    karl_emit_objections(arena, ask->sink, KARL_NAME_REASONS, ask->sim->cluster, &reasons);
    karl_sink_close(ask->sink);
    karl_state_roll_back(ask->sim->state, before);
    if (karl_call_failed(ask->call)) {
        return false;
    }
    karl_arena_rewind(arena, mark);
    return true;
}

bool karl_whatif_violations(karl_whatif *ask) {
    karl_ids found = {0};
    karl_daemons daemons;
    if (!karl_daemons_find(ask->call, ask->sim->cluster, &daemons) ||
        !find(ask, &daemons, &found)) {
        return false;
    }
    karl_sink_open_list(ask->sink, KARL_NAME_PODS, found.count);
    KARL_EACH (const karl_id, pod, found) {
        if (!emit_violation(ask, &daemons, *pod)) {
            return false;
        }
    }
    karl_sink_close(ask->sink);
    const karl_cluster *cluster = ask->sim->cluster;
    ask->sim->doubts.against = (cluster->notes & (KARL_NOTE_NODE_TABLE | KARL_NOTE_POD_TABLE)) |
                               (cluster->unsound_count > 0 ? KARL_NOTE_UNSOUND_POD : 0);
    ask->sim->doubts.is_surely_no = found.count > 0;
    karl_sink_boolean(ask->sink, KARL_NAME_OK, found.count == 0 && karl_is_certain(ask->sim));
    karl_emit_certainty(ask);
    return !karl_state_exhausted(ask->sim->state);
}
