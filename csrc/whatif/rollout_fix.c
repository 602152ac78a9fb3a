#include "whatif/rollout_fix.h"

#include "cluster/quota.h"
#include "cluster/text.h"
#include "whatif/amendment.h"
#include "whatif/remedies.h"

enum { MOST_REMEDIES = 5, MOST_NEW_NODES = 1000 };

// Sets `fix` to the candidate if that works, unless there is a fix already.
static bool consider(const karl_stuck_rollout *stuck, karl_rollout_fix candidate,
                     karl_rollout_fix *fix) {
    bool works = false;
    if (fix->kind == KARL_FIX_NONE && !karl_try_rollout_fix(stuck, &candidate, &works)) {
        return false;
    }
    *fix = works ? candidate : *fix;
    return true;
}

// A StatefulSet waits for a Pending pod of the old template, and so never replaces it.
static bool consider_deleting(const karl_stuck_rollout *stuck, karl_rollout_fix *fix) {
    const karl_rollout *rollout = stuck->rollout;
    karl_id pod = karl_rollout_first_pending(rollout);
    return rollout->template.strategy.controller != KARL_STATEFUL_SET_CONTROLLER ||
           pod >= stuck->before->pods.count || !karl_rollout_is_old(rollout, pod) ||
           consider(stuck, (karl_rollout_fix){KARL_FIX_DELETE_POD, .pod = pod}, fix);
}

// Each lets an old pod go before its replacement runs.
bool karl_find_strategy_fix(const karl_stuck_rollout *stuck, bool may_recreate,
                            karl_rollout_fix *fix) {
    const karl_rollout *rollout = stuck->rollout;
    karl_rollout_fix next = {KARL_FIX_STRATEGY, .strategy = rollout->template.strategy};
    bool is_deployment = next.strategy.controller == KARL_DEPLOYMENT_CONTROLLER;
    if (rollout->old.count == 0 || next.strategy.type != KARL_ROLLING_UPDATE ||
        next.strategy.controller == KARL_STATEFUL_SET_CONTROLLER) {
        return true;
    }
    if (rollout->max_unavailable == 0) {
        next.strategy.max_unavailable = (karl_share){.number = 1};
        if (is_deployment && !consider(stuck, next, fix)) {
            return false;
        }
    }
    next.strategy.max_surge = (karl_share){0};
    if (rollout->max_surge > 0 && !consider(stuck, next, fix)) {
        return false;
    }
    next.strategy.type = KARL_RECREATE;
    return !is_deployment || !may_recreate || consider(stuck, next, fix);
}

// Raises each limit that has no room for this many more of the workload's pods.
static bool consider_quotas(const karl_stuck_rollout *stuck, uint32_t more, karl_rollout_fix *fix) {
    const karl_simulation *sim = stuck->rollout->sim;
    const karl_cluster *cluster = sim->cluster;
    const karl_pod *pod = &stuck->rollout->template.pod;
    karl_rollout_fix next = {.kind = KARL_FIX_QUOTA};
    KARL_EACH_OBJECT (object, cluster, KARL_RESOURCE_QUOTA, karl_namespace_of(cluster, pod)) {
        const karl_quota *quota = karl_object_at(cluster, object)->record;
        bool is_counted = sim->quotas && karl_quota_covers(cluster, quota, pod);
        for (uint32_t i = 0; is_counted && i < quota->items.count; i++) {
            const karl_quota_item *item = &quota->items.items[i];
            double added = more * karl_quota_use_of_pod(cluster, item, pod);
            karl_quota_raise raised = {object, i,
                                       sim->quotas->used[object][i] + item->unseen + added};
            if (added > 0 && raised.hard > item->hard &&
                !KARL_APPEND(sim->state->arena, &next.raises, raised)) {
                return false;
            }
        }
    }
    return next.raises.count == 0 || consider(stuck, next, fix);
}

static uint32_t at_least_one(long long count) {
    return count > 1 ? (uint32_t)count : 1;
}

// First for one spare pod, or those that are lacking; then for all new pods beside the old.
static bool consider_more_quota(const karl_stuck_rollout *stuck, karl_rollout_fix *fix) {
    const karl_rollout *rollout = stuck->rollout;
    long long unmade = (long long)rollout->template.count - rollout->fresh.count;
    return !rollout->template.refusal.data ||
           (consider_quotas(stuck, at_least_one(unmade - rollout->old.count), fix) &&
            consider_quotas(stuck, at_least_one(unmade), fix));
}

// Finds by halving how many copies it takes, if one for each pod that is lacking will do.
static bool consider_new_nodes(const karl_stuck_rollout *stuck, karl_rollout_fix next,
                               karl_rollout_fix *fix) {
    const karl_rollout *rollout = stuck->rollout;
    karl_amendment *change = next.remedy.changes.items;
    uint32_t enough = at_least_one((long long)rollout->template.count - rollout->fresh.ready);
    change->amount = enough = enough < MOST_NEW_NODES ? enough : MOST_NEW_NODES;
    if (!consider(stuck, next, fix)) {
        return false;
    }
    for (uint32_t too_few = 0; fix->kind != KARL_FIX_NONE && too_few + 1 < enough;) {
        uint32_t middle = too_few + (enough - too_few) / 2;
        bool works = false;
        change->amount = middle;
        if (!karl_try_rollout_fix(stuck, &next, &works)) {
            return false;
        }
        *(works ? &enough : &too_few) = middle;
    }
    change->amount = enough;
    return true;
}

static bool consider_remedies(const karl_stuck_rollout *stuck, karl_rollout_fix *fix) {
    karl_simulation *sim = stuck->rollout->sim;
    karl_id pod = karl_rollout_first_pending(stuck->rollout);
    karl_remedy_trials found = {0};
    karl_doubts doubts = sim->doubts;
    bool is_done = fix->kind != KARL_FIX_NONE || pod == KARL_NO_ID ||
                   karl_rollout_is_old(stuck->rollout, pod) ||
                   karl_find_remedies(sim, pod, MOST_REMEDIES, &found);
    sim->doubts = doubts;
    for (uint32_t i = 0; is_done && fix->kind == KARL_FIX_NONE && i < found.count; i++) {
        karl_rollout_fix next = {KARL_FIX_REMEDY, .remedy = found.items[i].remedy};
        is_done = next.remedy.changes.items->kind == KARL_ADD_NODE
                      ? consider_new_nodes(stuck, next, fix)
                      : consider(stuck, next, fix);
    }
    return is_done;
}

bool karl_find_rollout_fix(const karl_stuck_rollout *stuck, karl_rollout_fix *fix) {
    *fix = (karl_rollout_fix){0};
    return stuck->rollout->template.change.refusal.data ||
           (consider_deleting(stuck, fix) && karl_find_strategy_fix(stuck, false, fix) &&
            consider_more_quota(stuck, fix) && consider_remedies(stuck, fix) &&
            karl_find_strategy_fix(stuck, true, fix));
}

void karl_strategy_fix_add_text(karl_buffer *out, const karl_rollout *rollout,
                                const karl_strategy *strategy) {
    if (strategy->type == KARL_RECREATE) {
        karl_buffer_add_text(out, "set strategy.type to Recreate, which stops all old pods first");
        return;
    }
    bool ends_surge = rollout->max_surge > 0 && strategy->max_surge.number == 0;
    bool lets_one_go = rollout->max_unavailable == 0;
    karl_buffer_printf(out, "set %s.rollingUpdate to %s%s%s",
                       rollout->template.is_daemon_set ? "updateStrategy" : "strategy",
                       ends_surge ? "maxSurge: 0" : "", ends_surge && lets_one_go ? " and " : "",
                       lets_one_go ? "maxUnavailable: 1" : "");
    if (rollout->template.count == 1) {
        karl_buffer_add_text(out, ", so that its only pod stops before the next starts");
    }
}

static void emit_raise(karl_whatif *ask, const karl_quota_raise *raised) {
    const karl_cluster *cluster = ask->sim->cluster;
    const karl_stored_object *object = karl_object_at(cluster, raised->quota);
    const karl_quota_item *item = &((const karl_quota *)object->record)->items.items[raised->item];
    karl_buffer detail = karl_buffer_in(&ask->call->arena);
    karl_buffer_printf(&detail, "raise %.*s in the quota %.*s to ",
                       KARL_STR_ARGS(karl_symbol_text(cluster, item->name)),
                       KARL_STR_ARGS(karl_symbol_text(cluster, object->name)));
    karl_amount_add_text(
        &detail,
        (karl_amount){item->counts == KARL_QUOTA_PODS ? KARL_SYMBOL_PODS : item->of, raised->hard});
    karl_emit_plain_change(ask->sink, "raise-quota", karl_buffer_str(&detail));
}

bool karl_emit_rollout_fix(karl_whatif *ask, karl_name key, const karl_rollout *rollout,
                           const karl_rollout_fix *fix) {
    karl_whatif about = {ask->call, ask->sink, .sim = rollout->sim};
    karl_buffer detail = karl_buffer_in(&ask->call->arena);
    uint32_t count = fix->raises.count + fix->remedy.changes.count;
    if (fix->kind == KARL_FIX_NONE) {
        karl_sink_null(ask->sink, key);
        return true;
    }
    karl_sink_open_list(ask->sink, key, at_least_one(count));
    if (fix->kind == KARL_FIX_DELETE_POD) {
        karl_buffer_printf(&detail, "delete the pod %.*s, so that it is made from the new template",
                           KARL_STR_ARGS(karl_pod_full_name(about.sim->cluster, fix->pod)));
        karl_emit_plain_change(ask->sink, "delete", karl_buffer_str(&detail));
    } else if (fix->kind == KARL_FIX_STRATEGY) {
        karl_strategy_fix_add_text(&detail, rollout, &fix->strategy);
        karl_emit_plain_change(ask->sink, "strategy", karl_buffer_str(&detail));
    }
    KARL_EACH (const karl_quota_raise, raised, fix->raises) {
        emit_raise(&about, raised);
    }
    KARL_EACH (const karl_amendment, change, fix->remedy.changes) {
        if (!karl_emit_amendment(&about, change, &rollout->template.placement, false)) {
            return false;
        }
    }
    karl_sink_close(ask->sink);
    return true;
}

bool karl_emit_fix_for(karl_whatif *ask, const karl_raced *raced, const karl_rollout *rollout) {
    karl_stuck_rollout stuck = {raced->before, raced->templates, rollout, *raced->race};
    karl_rollout_fix fix = {0};
    return (karl_rollout_is_done(rollout) ||
            (karl_find_rollout_fix(&stuck, &fix) && karl_progress_end(&rollout->sim->progress))) &&
           karl_emit_rollout_fix(ask, KARL_NAME_FIX, rollout, &fix);
}
