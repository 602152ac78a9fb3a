#include "control/apply.h"

#include "base/limits.h"
#include "control/backlog.h"

static const karl_rollout_controller *controller_of(const karl_rollout *rollout) {
    static const karl_rollout_controller *const CONTROLLERS[] = {
        [KARL_DEPLOYMENT_CONTROLLER] = &KARL_DEPLOYMENTS,
        [KARL_STATEFUL_SET_CONTROLLER] = &KARL_STATEFUL_SETS,
        [KARL_DAEMON_SET_CONTROLLER] = &KARL_DAEMON_SETS,
    };
    return CONTROLLERS[rollout->template.strategy.controller];
}

static bool add_rollouts(karl_applied *applied, const karl_templates *templates) {
    karl_simulation *sim = applied->sim;
    size_t total = 0;
    size_t added = 0;
    size_t claims = 0;
    KARL_EACH (const karl_template, template, *templates) {
        karl_rollout *rollout = KARL_PUSH(sim->state->arena, &applied->rollouts);
        if (!rollout) {
            return false;
        }
        *rollout = (karl_rollout){applied, sim, .template = *template};
        if (!karl_template_count(sim, &rollout->template)) {
            return false;
        }
        uint32_t count = rollout->template.count;
        if ((total += count) > KARL_MAX_REPLICAS) {
            return karl_fail(sim->call, KARL_LIMIT_EXCEEDED, NULL,
                             "%zu replicas are past the limit of 1,000,000", total);
        }
        claims += (size_t)count * template->volumes.claims.count;
        added += count > template->change.pods.count ? count - template->change.pods.count : 0;
        sim->doubts.notes |=
            karl_notes_of_pod(sim->cluster, &template->pod) | template->change.notes;
        sim->doubts.against |= template->change.notes;
    }
    KARL_EACH (const karl_note, note, sim->cluster->worded_notes) {
        sim->doubts.against |= note->code & KARL_NOTE_LEFT_OUT;
    }
    sim->progress.total = sim->progress.total > 0 ? sim->progress.total : total;
    if (claims > KARL_MAX_NEW_CLAIMS) {
        return karl_fail(sim->call, KARL_LIMIT_EXCEEDED, NULL,
                         "%zu claims of claim templates are past the limit of 1,000,000", claims);
    }
    return added + sim->cluster->pod_count <= KARL_MAX_PODS ||
           karl_fail(sim->call, KARL_LIMIT_EXCEEDED, NULL,
                     "the cluster would be past the limit of 2,000,000 pods");
}

// What happened just before is part of the report.
static bool take_over_backlog(karl_applied *applied) {
    karl_simulation *sim = applied->sim;
    const karl_backlog *backlog = sim->cluster->backlog;
    if (!backlog) {
        return true;
    }
    karl_recall_backlog(sim);
    KARL_EACH (const karl_id, pod, backlog->pods) {
        (void)KARL_APPEND(sim->state->arena, &applied->waiting, *pod);
    }
    return !karl_state_exhausted(sim->state);
}

static bool begin(karl_applied *applied) {
    karl_simulation *sim = applied->sim;
    if (!(applied->crowds = KARL_ZEROS(sim->state->arena, uint32_t, sim->state->node_count)) ||
        !karl_state_observe(
            sim->state, (karl_observer){.count_pod = karl_rollouts_count, .context = applied}) ||
        !take_over_backlog(applied) || !karl_enqueue_pending(sim, &applied->waiting)) {
        return false;
    }
    applied->pods_linger = karl_race_chance(sim, 2);
    KARL_EACH (karl_rollout, rollout, applied->rollouts) {
        if (!karl_rollout_adopt(rollout) ||
            (!rollout->template.change.refusal.data && !controller_of(rollout)->begin(rollout))) {
            return false;
        }
    }
    return true;
}

static bool record_step(karl_rollout *rollout) {
    karl_rollout_step now = {rollout->old.count, rollout->fresh.count,
                             rollout->old.ready + rollout->fresh.ready,
                             rollout->old.pending + rollout->fresh.pending};
    return (rollout->steps.count > 0 &&
            memcmp(&now, &rollout->steps.items[rollout->steps.count - 1], sizeof now) == 0) ||
           KARL_APPEND(rollout->sim->state->arena, &rollout->steps, now);
}

static bool schedule(karl_applied *applied, bool is_step) {
    if (!karl_run_queue_again(applied->sim, &applied->setbacks)) {
        return false;
    }
    for (uint32_t i = 0; is_step && applied->keeps_steps && i < applied->rollouts.count; i++) {
        (void)record_step(&applied->rollouts.items[i]);
    }
    return !karl_state_exhausted(applied->sim->state);
}

// Gives each controller that has news one turn. `*turns` is for the moment.
static bool sync(karl_applied *applied, karl_ids *turns) {
    karl_ids spare = *turns;
    *turns = applied->due;
    applied->due = (karl_ids){spare.items, 0, spare.capacity};
    karl_race_shuffle(applied->sim, turns);
    KARL_EACH (const karl_id, index, *turns) {
        karl_rollout *rollout = &applied->rollouts.items[*index];
        rollout->is_due = false;
        if ((!rollout->template.change.refusal.data && !controller_of(rollout)->sync(rollout)) ||
            !karl_progress_step(&applied->sim->progress)) {
            return false;
        }
    }
    return true;
}

// How many of those that wait for something get it now.
static uint32_t pick_some(karl_simulation *sim, karl_ids *pods) {
    karl_race_shuffle(sim, pods);
    return karl_race_chance(sim, 2) ? 1 + karl_state_random(sim->state, pods->count) : pods->count;
}

// Lets pods go, or become ready. False if none is waiting to.
static bool pass_time(karl_applied *applied) {
    karl_simulation *sim = applied->sim;
    bool some_go = applied->terminating.count > 0 &&
                   (applied->starting.count == 0 || karl_race_chance(sim, 2));
    karl_ids *pods = some_go ? &applied->terminating : &applied->starting;
    if (pods->count == 0) {
        return false;
    }
    for (uint32_t left = pick_some(sim, pods); left > 0; left--) {
        (some_go ? karl_rollouts_remove : karl_rollouts_make_ready)(applied,
                                                                    pods->items[--pods->count]);
    }
    return true;
}

static bool run(karl_applied *applied) {
    karl_simulation *sim = applied->sim;
    karl_ids turns = {0};
    if (applied->keeps_steps && !schedule(applied, true)) {
        return false;
    }
    for (;;) {
        size_t before = sim->queued_count + sim->freed_count + applied->terminating.count;
        size_t bind_count = sim->bind_count;
        if (!sync(applied, &turns)) {
            return false;
        }
        bool has_acted =
            before != sim->queued_count + sim->freed_count + applied->terminating.count;
        if (has_acted && karl_race_chance(sim, 4)) {
            continue;
        }
        if (!schedule(applied, has_acted)) {
            return false;
        }
        if (!has_acted && bind_count == sim->bind_count && !pass_time(applied)) {
            return schedule(applied, true);
        }
    }
}

karl_applied *karl_apply_templates(karl_simulation *sim, const karl_templates *templates,
                                   bool keeps_steps) {
    karl_applied blank = {sim, .keeps_steps = keeps_steps};
    karl_applied *applied = karl_array_copy(sim->state->arena, &blank, sizeof blank);
    return applied && add_rollouts(applied, templates) && begin(applied) && run(applied) ? applied
                                                                                         : NULL;
}
