// Whether running pods, and the workload's rules about its own pods, leave room for every replica.
#include "lint/checks.h"
#include "lint/fix.h"
#include "lint/trial.h"
#include "sched/domains.h"

// The trial's placement has the same entries as the subject's, with `self` resolved.
static void add_avoid(karl_linter *linter, karl_placement *placement, const karl_lint_rule *rule) {
    ptrdiff_t index = rule->term - linter->subject->placement.pod_terms[KARL_AVOID].items;
    (void)KARL_APPEND(&linter->call->arena, &placement->pod_terms[KARL_AVOID],
                      linter->trial->template.placement.pod_terms[KARL_AVOID].items[index]);
}

static bool is_certain_avoid(const karl_lint_rule *rule) {
    return karl_lint_is_pod_rule(rule, KARL_AVOID) && !rule->may_be_narrower;
}

static const karl_lint_rule *rule_that_avoids(const karl_linter *linter,
                                              const karl_blocker *blocker) {
    const karl_cluster *cluster = linter->survey->sim->cluster;
    const karl_pod *pod = karl_pod_at(cluster, blocker->pod);
    KARL_EACH (const karl_lint_rule, rule, linter->rules) {
        if (!is_certain_avoid(rule)) {
            continue;
        }
        karl_affinity_term term = karl_trial_term(linter, rule);
        karl_id domain = karl_label_value(&cluster->nodes.items[blocker->node].labels, term.key);
        if (domain != KARL_NO_ID &&
            domain == karl_label_value(&cluster->nodes.items[pod->node].labels, term.key) &&
            karl_affinity_term_matches(cluster, &term, pod->identity, true)) {
            return rule;
        }
    }
    return NULL;
}

static void check_blockers(karl_linter *linter) {
    karl_placement avoiding = karl_trial_without_pod_rules(linter);
    KARL_EACH (const karl_lint_rule, rule, linter->rules) {
        if (is_certain_avoid(rule)) {
            add_avoid(linter, &avoiding, rule);
        }
    }
    karl_blocker blocker;
    if (!karl_trial_close_avoided(linter, &avoiding, &blocker) ||
        karl_trial_runs_more_than(linter, 0)) {
        return;
    }
    const karl_lint_rule *rule = blocker.its_rule.data ? NULL : rule_that_avoids(linter, &blocker);
    karl_lint_report(
        linter, rule,
        (karl_finding){
            rule ? KARL_FAULT_AVOIDS_EVERY_NODE : KARL_FAULT_AVOIDED_ON_EVERY_NODE,
            .words = {karl_pod_full_name(linter->survey->given, blocker.pod), blocker.its_rule}});
}

// karl_lint_replica_caps() reports on this. An update needs room for one pod beyond the replicas.
static void measure_avoid(karl_linter *linter, karl_lint_rule *rule) {
    karl_placement alone = karl_trial_without_pod_rules(linter);
    add_avoid(linter, &alone, rule);
    long long wanted = linter->own.replicas + 1;
    long long room = karl_trial_room(linter, &alone, wanted);
    rule->room = room < wanted && karl_trial_runs_more_than(linter, room) ? wanted : room;
}

// The room for replicas if one spread rule is as given. The others allow any skew, and stay only
// because a node counts for none of them unless it has the labels of all.
static long long room_under(karl_linter *linter, const karl_spread *tried) {
    karl_placement placement = karl_trial_without_pod_rules(linter);
    placement.spreads.count = 0;
    KARL_EACH (const karl_spread, spread, linter->trial->template.placement.spreads) {
        karl_spread loose = *spread;
        loose.max_skew.value = INT32_MAX / 2;
        bool is_tried = karl_str_equal(spread->topology.key.text, tried->topology.key.text);
        if (spread->is_hard) {
            (void)KARL_APPEND(&linter->call->arena, &placement.spreads, is_tried ? *tried : loose);
        }
    }
    return karl_trial_room(linter, &placement, linter->own.replicas);
}

static long long count_open_domains(const karl_linter *linter, const karl_domains *domains) {
    long long count = 0;
    for (karl_id domain = 0; domain < domains->count; domain++) {
        count +=
            karl_domain_meets(linter->survey->sim->state, domains, domain, linter->trial->open);
    }
    return count;
}

// A domain that the rule counts although it has a tainted node and no open one. Its data is NULL if
// there is none.
static karl_str find_tainted_domain(const karl_linter *linter, const karl_spread *spread,
                                    const karl_domains *domains) {
    const karl_state *state = linter->survey->sim->state;
    const karl_trial *trial = linter->trial;
    // Replicas that still run on a node that has since been tainted keep its domain from being
    // empty.
    if (spread->node_taints_policy == KARL_NAME_HONOR ||
        karl_bits_count_common(trial->tainted, trial->vacated, state->chunks) > 0) {
        return (karl_str){0};
    }
    const uint64_t *counted =
        spread->node_affinity_policy == KARL_NAME_IGNORE ? state->present : trial->selected;
    KARL_EACH_COMMON (node, trial->tainted, counted, state->chunks) {
        karl_id domain = domains->of_node[node];
        if (domain != domains->count && !karl_domain_meets(state, domains, domain, trial->open)) {
            return karl_symbol_text(state->cluster, domains->values[domain]);
        }
    }
    return (karl_str){0};
}

static void report_tainted_domain(karl_linter *linter, const karl_lint_rule *rule, karl_str domain,
                                  long long room) {
    karl_arena *arena = &linter->call->arena;
    karl_option honor = {.id = KARL_OPTION_NODE_TAINTS_POLICY, .policy = KARL_NAME_HONOR};
    karl_lint_report(
        linter, rule,
        (karl_finding){KARL_FAULT_TAINTED_DOMAIN, .words = {domain},
                       .numbers = {room, linter->own.replicas - room},
                       .fix = karl_fix_set_option(arena, karl_fix_copy(arena, rule->rule), honor)});
}

static void check_spread(karl_linter *linter, karl_lint_rule *rule) {
    ptrdiff_t index = rule->spread - linter->subject->placement.spreads.items;
    karl_spread spread = linter->trial->template.placement.spreads.items[index];
    const karl_domains *domains =
        karl_state_domains(linter->survey->sim->state, karl_trial_term(linter, rule).key);
    if (!domains) {
        return;
    }
    karl_str tainted = find_tainted_domain(linter, &spread, domains);
    long long open_domains = count_open_domains(linter, domains);
    bool has_too_few = open_domains < spread.min_domains.value;
    if (!has_too_few && !tainted.data) {
        return;
    }
    long long room = room_under(linter, &spread);
    if (room == linter->own.replicas || karl_trial_runs_more_than(linter, room)) {
        return;
    }
    // Where both could be to blame, it is minDomains if there is more room without it.
    spread.min_domains = (karl_number){0};
    rule->is_capped = true;
    rule->lacks_domains = has_too_few && (!tainted.data || room_under(linter, &spread) > room);
    if (rule->lacks_domains) {
        karl_lint_report_min_domains(linter, rule, open_domains, room);
    } else {
        report_tainted_domain(linter, rule, tainted, room);
    }
}

// karl_lint_spread_rules() reports where the node rules alone leave one domain.
static void check_one_domain(karl_linter *linter, const karl_lint_rule *rule) {
    karl_state *state = linter->survey->sim->state;
    const karl_domains *domains = karl_state_domains(state, karl_trial_term(linter, rule).key);
    if (!domains || rule->is_capped || count_open_domains(linter, domains) != 1 ||
        karl_lint_most_domains(linter, rule->spread->topology.key.text) == 1) {
        return;
    }
    karl_id domain = 0;
    while (!karl_domain_meets(state, domains, domain, linter->trial->open)) {
        domain++;
    }
    karl_lint_report(
        linter, rule,
        (karl_finding){KARL_FAULT_CLUSTER_HAS_ONE_DOMAIN,
                       .words = {karl_symbol_text(state->cluster, domains->values[domain])}});
}

void karl_lint_cluster_room(karl_linter *linter) {
    const karl_survey *survey = linter->survey;
    if (linter->may_get_nodes) {
        return; // so today's nodes set no limit
    }
    if (karl_survey_count(survey, linter->trial->open) > 0) {
        check_blockers(linter);
    }
    if (karl_survey_count(survey, linter->trial->open) == 0 || linter->own.replicas <= 0) {
        return;
    }
    KARL_EACH (karl_lint_rule, rule, linter->rules) {
        if (rule->matches_own != KARL_YES || linter->trial->effort == 0) {
            continue;
        }
        if (karl_lint_is_pod_rule(rule, KARL_AVOID)) {
            measure_avoid(linter, rule);
        } else if (karl_lint_is_pod_rule(rule, KARL_SPREAD)) {
            check_spread(linter, rule);
        }
        if (rule->spread && !rule->is_void && linter->own.replicas > 1) {
            check_one_domain(linter, rule);
        }
    }
}
