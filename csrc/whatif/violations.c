// Running pods whose hard rules no longer hold. Each is lifted off its node in turn, and judged as
// if it asked for that node now.
#include "cluster/notes.h"
#include "kube/lift.h"
#include "lang/printer.h"
#include "whatif/pods.h"

enum { NEVER = -1 };

// Room, ports and a cordon are no rules of the pod's, and a neighbour's AVOID is that neighbour's.
static bool is_own_rule(karl_check_kind kind) {
    return kind != KARL_CHECK_CORDON && kind != KARL_CHECK_NODE_NAME && kind != KARL_CHECK_PORTS &&
           kind != KARL_CHECK_RESOURCE && kind != KARL_CHECK_OTHERS_ANTI_AFFINITY;
}

static bool has_hard_rules(const karl_cluster *cluster, const karl_pod_rules *rules) {
    const karl_placement *own = &rules->placement;
    bool has_any = own->node_selector.requirements.count > 0 || own->required_nodes.count > 0 ||
                   own->pod_terms[KARL_REQUIRE].count > 0 || own->pod_terms[KARL_AVOID].count > 0 ||
                   cluster->default_spreads;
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

// Makes the pod Pending, and points the fit at it. A DaemonSet's pod answers to the template's
// rules.
static karl_fit *lift_off(karl_state *state, karl_id pod) {
    karl_state_unbind(state, pod);
    karl_pod asking = *karl_state_pod(state, pod);
    asking.daemon_node = KARL_NO_ID;
    return karl_fit_pod(state, &asking);
}

static bool check(karl_state *state, karl_id pod, bool *is_violated) {
    karl_id node = karl_state_pod(state, pod)->node;
    const karl_pod_rules *rules = state->cluster->rules.items[karl_state_pod(state, pod)->rules];
    KARL_EACH (const karl_taint, taint, state->cluster->nodes.items[node].taints) {
        *is_violated = *is_violated || is_against(rules, taint);
    }
    if (*is_violated || !has_hard_rules(state->cluster, rules)) {
        return true;
    }
    const karl_fit *fit = lift_off(state, pod);
    if (!fit) {
        return false;
    }
    KARL_EACH (const karl_check, each, fit->checks) {
        *is_violated =
            *is_violated || (is_own_rule(each->kind) && each->kind != KARL_CHECK_TAINTS &&
                             karl_bits_has(each->rejected, node));
    }
    karl_state_bind(state, pod, node);
    return true;
}

static bool find(karl_whatif *ask, karl_ids *found) {
    karl_state *state = ask->state;
    karl_ids running = {0};
    for (karl_id id = 0; id < state->cluster->pods.count; id++) {
        const karl_pod *pod = karl_state_pod(state, id);
        if (pod->node != KARL_NO_ID && !pod->is_terminating &&
            !karl_pod_is_static(state->cluster, pod) && !KARL_APPEND(state->arena, &running, id)) {
            return false;
        }
    }
    ask->progress.total = running.count;
    if (!karl_pods_group(state, &running)) {
        return false;
    }
    KARL_EACH (const karl_id, pod, running) {
        bool is_violated = false;
        ask->progress.done++;
        if (!check(state, *pod, &is_violated) ||
            (is_violated && !KARL_APPEND(state->arena, found, *pod)) ||
            !karl_progress_step(&ask->progress)) {
            return false;
        }
    }
    return karl_progress_end(&ask->progress);
}

// For a taint that is tolerated, but only for a while.
static bool add_expiry(karl_call *call, const karl_fit *fit, const karl_taint *taint,
                       karl_objections *reasons) {
    static const karl_check TAINTS = {KARL_CHECK_TAINTS, KARL_NO_ID, NULL};
    karl_id found = karl_find_toleration(fit->rules, taint);
    karl_rules rules = {0};
    karl_placement one = {.tolerations = {&fit->rules->placement.tolerations.items[found], 1, 1}};
    if (!karl_lift(call, &one, &rules)) {
        return false;
    }
    karl_buffer rule = karl_buffer_in(&call->arena);
    karl_buffer detail = karl_buffer_in(&call->arena);
    karl_print_rule(&rule, rules.items);
    karl_buffer_printf(&detail, "the taint is tolerated for only %lld seconds",
                       grace(fit->rules, taint));
    karl_objection expiry = {&TAINTS, karl_buffer_str(&rule), KARL_NO_ID, taint,
                             karl_buffer_str(&detail)};
    return KARL_APPEND(&call->arena, reasons, expiry);
}

static bool list_reasons(karl_call *call, karl_fit *fit, karl_id node, karl_objections *reasons,
                         long long *soonest) {
    const karl_objections *all = karl_fit_objections_to(call, fit, node, is_own_rule);
    if (!all) {
        return false;
    }
    KARL_EACH (const karl_objection, each, *all) {
        if (!each->taint || is_against(fit->rules, each->taint)) {
            (void)KARL_APPEND(&call->arena, reasons, *each);
        }
    }
    KARL_EACH (const karl_taint, taint, fit->state->cluster->nodes.items[node].taints) {
        long long seconds = grace(fit->rules, taint);
        if (seconds == NEVER) {
            continue;
        }
        *soonest = *soonest == NEVER || seconds < *soonest ? seconds : *soonest;
        if (karl_find_toleration(fit->rules, taint) != KARL_NO_ID &&
            !add_expiry(call, fit, taint, reasons)) {
            return false;
        }
    }
    return !call->arena.exhausted;
}

static bool emit_violation(karl_whatif *ask, karl_id pod) {
    karl_arena *arena = &ask->call->arena;
    karl_arena_mark mark = karl_arena_mark_here(arena);
    karl_id node = karl_state_pod(ask->state, pod)->node;
    karl_objections reasons = {0};
    long long soonest = NEVER;
    karl_sink_open_map(ask->sink, KARL_NO_NAME, 6);
    karl_emit_pod_fields(ask->sink, ask->state->cluster, pod);
    karl_fit *fit = lift_off(ask->state, pod);
    if (!fit || !list_reasons(ask->call, fit, node, &reasons, &soonest)) {
        return false;
    }
    if (soonest == NEVER) {
        karl_sink_null(ask->sink, KARL_NAME_EVICTED_AFTER);
    } else {
        karl_sink_integer(ask->sink, KARL_NAME_EVICTED_AFTER, soonest);
    }
    karl_emit_objections(arena, ask->sink, KARL_NAME_REASONS, ask->state->cluster, &reasons);
    karl_sink_close(ask->sink);
    karl_state_bind(ask->state, pod, node);
    if (karl_call_failed(ask->call)) {
        return false;
    }
    karl_arena_rewind(arena, mark);
    return true;
}

bool karl_whatif_violations(karl_whatif *ask) {
    karl_ids found = {0};
    if (!find(ask, &found)) {
        return false;
    }
    karl_sink_open_list(ask->sink, KARL_NAME_PODS, found.count);
    KARL_EACH (const karl_id, pod, found) {
        if (!emit_violation(ask, *pod)) {
            return false;
        }
    }
    karl_sink_close(ask->sink);
    karl_emit_notes(&ask->call->arena, ask->state->cluster, 0, ask->sink);
    return !karl_state_exhausted(ask->state);
}
