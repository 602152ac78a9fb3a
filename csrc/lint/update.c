#include "lint/update.h"

#include "control/backlog.h"
#include "control/compare.h"
#include "lint/survey.h"
#include "sched/baseline.h"
#include "whatif/rollout_fix.h"

typedef struct {
    karl_linter *linter;
    karl_call call; // for all that the finding need not keep
    karl_template template;
    karl_templates templates;
    karl_stuck_rollout last;
} player;

static bool read_template(player *play, karl_cluster *cluster) {
    const karl_linter *linter = play->linter;
    karl_template_options options = {KARL_STR("pod"),
                                     karl_symbol(cluster, linter->own.namespace_name), &KARL_ABSENT,
                                     .replicas = -1};
    uint32_t written = 0;
    if (!karl_template_read_count(&play->call, linter->subject, &written)) {
        return false;
    }
    options.replicas = linter->own.replicas == written ? -1 : linter->own.replicas;
    play->templates = (karl_templates){&play->template, 1, 1};
    return karl_template_read(&play->call, cluster, linter->subject, &options, &play->template);
}

// On `before`, which is a copy.
static bool apply(player *play, karl_cluster *before, karl_comparison how) {
    karl_call *call = &play->call;
    karl_cluster *after = before && read_template(play, before) &&
                                  karl_compare_templates(call, before, &play->templates, how)
                              ? karl_cluster_copy(call, before)
                              : NULL;
    karl_simulation *sim = after ? karl_simulation_new(call, after) : NULL;
    const karl_applied *applied = sim ? karl_apply_templates(sim, &play->templates, false) : NULL;
    play->last = (karl_stuck_rollout){before, &play->templates,
                                      applied ? applied->rollouts.items : NULL, .race.runs = 1};
    return applied != NULL;
}

// A workload that can't even be made, or scaled, has no fault of its update.
static bool explain(player *play, karl_update *update) {
    const karl_rollout *rollout = play->last.rollout;
    karl_arena *arena = &play->linter->call->arena;
    karl_id pod = karl_rollout_first_pending(rollout);
    karl_buffer text = karl_buffer_in(&play->call.arena);
    karl_str cause = rollout->template.refusal;
    karl_rollout_fix fix = {0};
    if (pod != KARL_NO_ID && !karl_pending_message(rollout->sim, NULL, pod, &text, &cause)) {
        return false;
    }
    if (rollout->template.change.action != KARL_UPDATE || !cause.data ||
        (pod != KARL_NO_ID && karl_decisive_notes(rollout->sim->cluster, &rollout->sim->doubts))) {
        return true;
    }
    *update = (karl_update){KARL_YES, .cause = karl_arena_copy(arena, cause)};
    if (!karl_find_strategy_fix(&play->last, true, &fix)) {
        return false;
    }
    if (fix.kind != KARL_FIX_NONE) {
        karl_buffer way_out = karl_buffer_in(arena);
        karl_strategy_fix_add_text(&way_out, rollout, &fix.strategy);
        update->way_out = karl_buffer_str(&way_out);
    }
    return true;
}

static bool play_both(player *play, karl_update *update) {
    karl_cluster *copy = karl_cluster_copy_to_ask(&play->call, play->linter->survey->settled);
    if (!apply(play, karl_schedule_backlog(&play->call, copy), KARL_KEEP_ALIKE) ||
        (karl_rollout_is_done(play->last.rollout) &&
         !apply(play, karl_cluster_copy(&play->call, play->last.rollout->sim->cluster),
                KARL_RESTART))) {
        return false;
    }
    if (karl_rollout_is_done(play->last.rollout)) {
        update->is_stuck = KARL_NO;
        return true;
    }
    return explain(play, update);
}

karl_update karl_lint_play_update(karl_linter *linter) {
    karl_survey *survey = linter->survey;
    karl_update update = {.is_stuck = linter->has_room_to_spare ? KARL_NO : KARL_PERHAPS};
    if (!survey || update.is_stuck == KARL_NO || linter->may_get_nodes ||
        !karl_has_strategy(&linter->subject->workload) || linter->own.replicas == 0 ||
        linter->own.replicas > KARL_MOST_REPLICAS_PLAYED) {
        return update;
    }
    player play = {.linter = linter};
    karl_call_init(&play.call, NULL, 0);
    play.call.arena.served = &linter->call->arena;
    // An error, such as a malformed strategy, leaves it unplayed.
    karl_check_memory(&play.call, play_both(&play, &update));
    karl_arena_free(&play.call.arena);
    return update;
}
