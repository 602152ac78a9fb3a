// What gets in the way of a rolling update, when old and new pods run together. With a cluster the
// update is played; without one, the rules and the strategy have to tell.
#include "kube/share.h"
#include "lint/checks.h"
#include "lint/fix.h"
#include "lint/update.h"

#define REVISION_KEY KARL_STR("pod-template-hash")

// Whether no old pod may go before a new one runs. With no surge, Kubernetes lets one go anyway.
static bool must_surge(const karl_value *update, long long replicas) {
    karl_share surge;
    karl_share unavailable;
    return replicas > 0 && karl_share_read(KARL_GET(update, "maxSurge"), &surge) &&
           karl_share_read(KARL_GET(update, "maxUnavailable"), &unavailable) && surge.number > 0 &&
           karl_share_in_pods(unavailable, (uint32_t)replicas, false) == 0;
}

static void report_deadlock(karl_linter *linter, const karl_lint_rule *avoid,
                            const karl_value *update, bool may_be_stuck) {
    const karl_value *limit = KARL_GET(update, "maxUnavailable");
    karl_str share = limit->kind == KARL_NULL ? KARL_STR("25%") : karl_value_str_or_empty(limit);
    karl_buffer zero = karl_buffer_in(&linter->call->arena);
    karl_buffer_add(&zero, share);
    karl_buffer_add_text(&zero, share.size > 0 ? " rounds to 0" : "is 0");
    long long replicas = linter->own.replicas;
    karl_fault fault = may_be_stuck && avoid->has_no_spare_domain ? KARL_FAULT_NO_SPARE_DOMAIN
                                                                  : KARL_FAULT_NEEDS_SPARE_DOMAIN;
    karl_lint_report(linter, avoid,
                     (karl_finding){fault, .words = {karl_buffer_str(&zero)},
                                    .numbers = {replicas, replicas + 1}});
}

static void report_old_revision(karl_linter *linter, const karl_lint_rule *rule) {
    karl_arena *arena = &linter->call->arena;
    karl_finding finding = {KARL_FAULT_OLD_REVISION, .advice = KARL_ADVICE_REVISION_OF_OWN};
    if (karl_lint_selects_only_own(linter, rule)) {
        finding.advice = KARL_ADVICE_USUAL;
        finding.fix = karl_fix_add_word(arena, karl_fix_copy(arena, rule->rule),
                                        KARL_OPTION_MATCH_LABEL_KEYS, REVISION_KEY);
    }
    karl_lint_report(linter, rule, finding);
}

static bool counts_every_revision(const karl_lint_rule *rule) {
    const karl_words *keys =
        rule->term ? &rule->term->match_label_keys : &rule->spread->match_label_keys;
    return rule->matches_own == KARL_YES && !karl_words_have(keys, REVISION_KEY) &&
           !karl_set_range(&rule->pods, REVISION_KEY);
}

static void check_rules(karl_linter *linter, bool may_be_stuck) {
    const karl_object *object = linter->subject->workload.object;
    const karl_value *strategy =
        object ? KARL_GET(KARL_GET(object->path->value, "spec"), "strategy") : &KARL_ABSENT;
    if (!linter->own.is_deployment ||
        karl_value_is_text(KARL_GET(strategy, "type"), KARL_STR("Recreate"))) {
        return;
    }
    const karl_value *update = KARL_GET(strategy, "rollingUpdate");
    long long replicas = linter->own.replicas;
    KARL_EACH (const karl_lint_rule, rule, linter->rules) {
        if (!karl_lint_is_live(rule, KARL_PODS) || !counts_every_revision(rule)) {
            continue;
        }
        if (rule->spread && replicas > 1) {
            report_old_revision(linter, rule);
        } else if (rule->rule->verb == KARL_AVOID && must_surge(update, replicas)) {
            report_deadlock(linter, rule, update, may_be_stuck);
        }
    }
}

static bool has_error(const karl_linter *linter) {
    KARL_EACH (const karl_finding, finding, linter->findings) {
        if (karl_fault_level(finding->fault) == KARL_LEVEL_ERROR) {
            return true;
        }
    }
    return false;
}

// Where a rule is known to be at fault, that says more than the scheduler's message.
void karl_lint_rollout(karl_linter *linter) {
    karl_update update = {.is_stuck = KARL_PERHAPS};
    if (!has_error(linter) && !(linter->ignored >> KARL_LINT_ROLLOUT_DEADLOCK & 1)) {
        update = karl_lint_play_update(linter);
    }
    check_rules(linter, update.is_stuck != KARL_NO);
    if (update.is_stuck == KARL_YES && !has_error(linter)) {
        karl_lint_report(linter, NULL,
                         (karl_finding){KARL_FAULT_UPDATE_IS_STUCK,
                                        .words = {update.cause, update.way_out},
                                        .advice = update.way_out.size > 0 ? KARL_ADVICE_WAY_OUT
                                                                          : KARL_ADVICE_USUAL});
    }
}
