// Plays all that was applied once more, with a fix.
#include "cluster/change.h"
#include "cluster/node_copy.h"
#include "cluster/quota.h"
#include "control/daemons.h"
#include "control/pods.h"
#include "whatif/amendment.h"
#include "whatif/moves.h"
#include "whatif/rollout_fix.h"

typedef struct {
    karl_call *call;
    const karl_rollout_fix *fix;
    karl_cluster *cluster;
    karl_templates templates;
    karl_template *template; // of the workload that was stuck
    karl_daemons daemons;
    karl_ids new_nodes; // their names
} replay;

static bool raise_quota(karl_cluster *cluster, const karl_quota_raise *raised) {
    karl_stored_object object = *karl_object_at(cluster, raised->quota);
    karl_quota quota = *(const karl_quota *)object.record;
    KARL_DETACH(cluster->store, &quota.items);
    if (!quota.items.items) {
        return false;
    }
    quota.items.items[raised->item].hard = raised->hard;
    return karl_cluster_put(cluster, object.type, object.namespace_name, object.name, &quota,
                            sizeof quota);
}

// A changed template is a new revision, so that the pods that run are replaced too.
static bool amend_template(const replay *play) {
    const karl_amendments *changes = &play->fix->remedy.changes;
    karl_template *template = play->template;
    karl_template applied = *template;
    applied.options.revision = KARL_STR("fixed");
    if (!karl_template_read(play->call, play->cluster, applied.subject, &applied.options,
                            template)) {
        return false;
    }
    template->change = applied.change;
    template->strategy = applied.strategy;
    template->count = applied.count;
    karl_placement_amend(&play->call->arena, play->cluster, changes, &template->placement);
    return karl_pod_rules_keep(play->call, play->cluster, &template->placement,
                               template->pod.identity, false, &template->pod.rules) &&
           karl_demand_amend(play->call, play->cluster, changes, &template->pod.demand);
}

static bool add_nodes(replay *play, const karl_amendment *change) {
    karl_id model = play->cluster->nodes.items[change->which].name;
    uint32_t number = 0;
    bool is_added = karl_daemons_find(play->call, play->cluster, &play->daemons);
    while (is_added && play->new_nodes.count < change->amount) {
        karl_id name = KARL_NO_ID;
        is_added = karl_cluster_copy_node(play->call, play->cluster, model, &number, &name) &&
                   KARL_APPEND(&play->call->arena, &play->new_nodes, name);
    }
    return is_added && karl_cluster_seal(play->cluster);
}

static bool change_cluster(replay *play) {
    const karl_rollout_fix *fix = play->fix;
    bool is_done = true;
    bool changes_template = false;
    if (fix->kind == KARL_FIX_STRATEGY) {
        play->template->strategy = fix->strategy;
    }
    KARL_EACH (const karl_quota_raise, raised, fix->raises) {
        is_done = is_done && raise_quota(play->cluster, raised);
    }
    KARL_EACH (const karl_amendment, change, fix->remedy.changes) {
        if (change->kind == KARL_ADD_NODE) {
            is_done = is_done && add_nodes(play, change);
        } else if (change->kind == KARL_UNCORDON_NODE) {
            karl_cluster_cordon(play->cluster, change->which, false);
        } else {
            changes_template |= change->kind != KARL_MOVE_POD && change->kind != KARL_EVICT_POD;
        }
    }
    return is_done && (!changes_template || amend_template(play));
}

// A pod that is moved goes where the scheduler puts it while its node is closed to it.
static bool change_pods(replay *play, karl_simulation *sim) {
    if (play->fix->kind == KARL_FIX_DELETE_POD) {
        karl_state_remove_pod(sim->state, play->fix->pod);
    }
    KARL_EACH (const karl_amendment, change, play->fix->remedy.changes) {
        if (change->kind == KARL_EVICT_POD) {
            karl_delete_pod(sim->state, change->which);
        } else if (change->kind == KARL_MOVE_POD) {
            karl_id node = karl_state_pod(sim->state, change->which)->node;
            karl_reset_pod(sim->state, change->which);
            karl_state_set_present(sim->state, node, false);
            bool is_done = karl_schedule_pod(sim, change->which);
            karl_state_set_present(sim->state, node, true);
            if (!is_done) {
                return false;
            }
        }
    }
    KARL_EACH (karl_id, node, play->new_nodes) {
        *node = karl_directory_find(&play->cluster->node_directory, *node);
    }
    return play->new_nodes.count == 0 || karl_daemons_start(sim, &play->daemons, &play->new_nodes);
}

// A pod that came with the workloads can't be moved or evicted before them.
static bool names_only_earlier_pods(const karl_stuck_rollout *stuck, const karl_remedy *remedy) {
    const karl_cluster *before = stuck->before;
    KARL_EACH (const karl_amendment, change, remedy->changes) {
        if ((change->kind == KARL_MOVE_POD || change->kind == KARL_EVICT_POD) &&
            (change->which >= before->pods.count ||
             karl_pod_at(before, change->which)->is_deleted ||
             karl_pod_at(before, change->which)->node == KARL_NO_ID ||
             karl_state_pod(stuck->rollout->sim->state, change->which)->is_simulated !=
                 karl_pod_at(before, change->which)->is_simulated)) {
            return false;
        }
    }
    return true;
}

static bool judge(const karl_stuck_rollout *stuck, const karl_rollout_fix *fix,
                  const karl_applied *again, bool *works) {
    const karl_applied *first = stuck->rollout->applied;
    karl_moves victims = {0};
    if (!karl_judge_victims(again->sim, &victims, works)) {
        return false;
    }
    *works = *works || again->sim->victims.count <= first->sim->victims.count;
    KARL_EACH (const karl_amendment, change, fix->remedy.changes) {
        *works = (*works || change->kind == KARL_RAISE_PRIORITY) &&
                 (change->kind != KARL_MOVE_POD ||
                  karl_state_pod(again->sim->state, change->which)->node != KARL_NO_ID);
    }
    for (uint32_t i = 0; i < first->rollouts.count; i++) {
        const karl_rollout *was = &first->rollouts.items[i];
        *works = *works && (karl_rollout_is_done(&again->rollouts.items[i]) ||
                            (was != stuck->rollout && !karl_rollout_is_done(was)));
    }
    *works = *works && karl_is_certain(again->sim);
    return true;
}

static bool play_once(const karl_stuck_rollout *stuck, const karl_rollout_fix *fix, uint32_t run,
                      bool *works) {
    const karl_simulation *first = stuck->rollout->sim;
    karl_call *call = first->call;
    replay play = {call, fix, karl_cluster_copy(call, stuck->before),
                   .templates = *stuck->templates};
    KARL_DETACH(&call->arena, &play.templates);
    if (!play.cluster || !play.templates.items) {
        return false;
    }
    play.template = &play.templates.items[stuck->rollout - stuck->rollout->applied->rollouts.items];
    karl_simulation *sim = change_cluster(&play) ? karl_simulation_new(call, play.cluster) : NULL;
    if (!sim) {
        return false;
    }
    sim->doubts.assumed = first->doubts.assumed;
    karl_race_begin_run(sim, karl_race_seed(&stuck->race, run));
    const karl_applied *again =
        change_pods(&play, sim) ? karl_apply_templates(sim, &play.templates, false) : NULL;
    return again && judge(stuck, fix, again, works) && !karl_state_exhausted(sim->state);
}

bool karl_try_rollout_fix(const karl_stuck_rollout *stuck, const karl_rollout_fix *fix,
                          bool *works) {
    karl_simulation *sim = stuck->rollout->sim;
    *works = names_only_earlier_pods(stuck, &fix->remedy);
    for (uint32_t run = 0; *works && run < stuck->race.runs; run++) {
        karl_arena_mark scratch = karl_arena_mark_here(&sim->call->arena);
        if (!play_once(stuck, fix, run, works) || karl_call_failed(sim->call) ||
            !karl_progress_poll(&sim->progress)) {
            return false;
        }
        karl_arena_rewind(&sim->call->arena, scratch);
    }
    return true;
}
