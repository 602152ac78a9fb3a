// Whether the cluster has room for every replica. Each count is an upper bound, and leaves out the
// workload's own running pods, which its replicas replace.
#include "kube/lift.h"
#include "lint/checks.h"
#include "lint/fix.h"
#include "lint/survey.h"

// The domains that running pods keep the workload out of, each with one pod and rule to blame.
typedef struct {
    karl_label domain;
    karl_id pod;
    const karl_pod_term *term;  // the pod's, or NULL for
    const karl_lint_rule *rule; // the workload's own
} barrier;

typedef struct {
    karl_intern domains;
    KARL_ARRAY(barrier) by_domain;
} barriers;

static karl_str bytes_of(const karl_label *label) {
    return (karl_str){(const char *)label, sizeof *label};
}

static void bar(karl_linter *linter, barriers *barred, karl_id key, barrier blame) {
    karl_arena *arena = &linter->call->arena;
    const karl_pod *pod = &linter->survey->cluster->pods.items[blame.pod];
    blame.domain = (karl_label){key, karl_survey_domain(linter->survey, pod->node, key)};
    if (blame.domain.value == KARL_NO_ID || pod->is_terminating ||
        karl_intern_find(&barred->domains, bytes_of(&blame.domain)) != KARL_NO_ID ||
        karl_is_own_pod(linter, pod)) {
        return;
    }
    karl_str lasting = karl_arena_copy(arena, bytes_of(&blame.domain));
    if (lasting.data && KARL_APPEND(arena, &barred->by_domain, blame)) {
        karl_intern_add(arena, &barred->domains, lasting);
    }
}

static bool avoids_workload(karl_linter *linter, const karl_pod_term *term, const karl_pod *pod) {
    const karl_cluster *cluster = linter->survey->cluster;
    karl_arena *arena = &linter->call->arena;
    karl_arena_mark mark = karl_arena_mark_here(arena);
    karl_str home = karl_symbol_text(cluster, karl_namespace_of(cluster, pod));
    karl_scope scope = karl_scope_of(arena, term, home, false);
    bool avoids = karl_scope_holds(linter->survey, &scope, linter->own.namespace_name);
    if (avoids) {
        karl_selector_set pods = karl_set_of(arena, &term->selector);
        avoids = karl_own_matches(&linter->own, &pods) == KARL_YES;
    }
    karl_arena_rewind(arena, mark);
    return avoids;
}

static void bar_by_their_rules(karl_linter *linter, barriers *barred) {
    const karl_cluster *cluster = linter->survey->cluster;
    for (karl_id id = 0; id < cluster->pods.count; id++) {
        const karl_pod *pod = &cluster->pods.items[id];
        if (pod->is_deleted || pod->node == KARL_NO_ID) {
            continue;
        }
        KARL_EACH (const karl_affinity_term, peer,
                   cluster->rules.items[pod->rules]->affinity_terms) {
            if (peer->verb == KARL_AVOID && avoids_workload(linter, peer->words, pod)) {
                bar(linter, barred, peer->key, (barrier){.pod = id, .term = peer->words});
            }
        }
    }
}

static void bar_by_own_rule(karl_linter *linter, barriers *barred, const karl_lint_rule *rule) {
    const karl_survey *survey = linter->survey;
    karl_id key = karl_survey_symbol(survey, rule->term->topology.key.text);
    karl_survey_match_rule(linter, rule, false);
    for (karl_id id = 0; id < survey->cluster->pods.count; id++) {
        if (karl_survey_is_matched(survey, &survey->cluster->pods.items[id])) {
            bar(linter, barred, key, (barrier){.pod = id, .rule = rule});
        }
    }
}

static void report_blocked(karl_linter *linter, const barrier *blame) {
    karl_finding finding = {KARL_FAULT_AVOIDS_EVERY_NODE,
                            .words = {karl_pod_full_name(linter->survey->cluster, blame->pod)}};
    karl_rules lifted = {0};
    if (!blame->rule && karl_lift_pod_term(linter->call, KARL_AVOID, blame->term, &lifted)) {
        finding.fault = KARL_FAULT_AVOIDED_ON_EVERY_NODE;
        // The cluster keeps no origins, and a topology without one does not print.
        lifted.items->topology.key.origin = blame;
        finding.other = lifted.items;
    }
    karl_lint_report(linter, blame->rule, finding);
}

static void close_blocked_nodes(karl_linter *linter) {
    karl_survey *survey = linter->survey;
    barriers barred = {0};
    bar_by_their_rules(linter, &barred);
    KARL_EACH (const karl_lint_rule, rule, linter->rules) {
        if (karl_lint_is_pod_rule(rule, KARL_AVOID) && !rule->may_be_narrower) {
            bar_by_own_rule(linter, &barred, rule);
        }
    }
    karl_id blamed = KARL_NO_ID;
    for (karl_id id = 0; barred.by_domain.count > 0 && id < survey->cluster->nodes.count; id++) {
        KARL_EACH (const karl_label, label, survey->cluster->nodes.items[id].labels) {
            karl_id found = karl_intern_find(&barred.domains, bytes_of(label));
            if (found != KARL_NO_ID && survey->standings[id] == KARL_NODE_OPEN) {
                karl_survey_close(survey, id, KARL_NODE_BLOCKED);
                blamed = found < blamed ? found : blamed;
            }
        }
    }
    if (survey->open_count == 0 && blamed < barred.by_domain.count) {
        report_blocked(linter, &barred.by_domain.items[blamed]);
    }
}

static void clear_domains(karl_survey *survey, karl_id key) {
    for (karl_id node = 0; node < survey->cluster->nodes.count; node++) {
        karl_id domain = karl_survey_domain(survey, node, key);
        if (domain != KARL_NO_ID) {
            survey->marks[domain] = 0;
            survey->tallies[domain] = 0;
        }
    }
}

static void count_open_domains(karl_linter *linter, karl_lint_rule *rule) {
    karl_survey *survey = linter->survey;
    karl_id key = karl_survey_symbol(survey, rule->term->topology.key.text);
    long long domains = 0;
    bool is_bounded = true;
    for (karl_id node = 0; is_bounded && node < survey->cluster->nodes.count; node++) {
        karl_id domain = karl_survey_domain(survey, node, key);
        if (survey->standings[node] == KARL_NODE_OPEN && (is_bounded = domain != KARL_NO_ID)) {
            domains += !survey->marks[domain];
            survey->marks[domain] = 1;
        }
    }
    clear_domains(survey, key);
    rule->open_domains = is_bounded ? domains : 0;
}

// Marks of a domain under a spread rule.
enum { COUNTED = 1, UNTAINTED = 2, OPEN = 4, SUMMED = 8 };

static bool is_counted(const karl_linter *linter, const karl_spread *spread, karl_id node) {
    const karl_survey *survey = linter->survey;
    KARL_EACH (const karl_spread, other, linter->subject->placement.spreads) {
        karl_id key = karl_survey_symbol(survey, other->topology.key.text);
        if (other->is_hard && karl_survey_domain(survey, node, key) == KARL_NO_ID) {
            return false;
        }
    }
    return (spread->node_affinity_policy == KARL_NAME_IGNORE ||
            survey->standings[node] != KARL_NODE_UNSELECTED) &&
           (spread->node_taints_policy != KARL_NAME_HONOR ||
            !karl_untolerated_taint(linter, &survey->cluster->nodes.items[node]));
}

// In a domain that is open, only the pods that surely take up room are tallied. In any other, all
// are that may raise the floor.
static void tally_domains(karl_linter *linter, const karl_lint_rule *rule, karl_id key) {
    karl_survey *survey = linter->survey;
    const karl_cluster *cluster = survey->cluster;
    for (karl_id node = 0; node < cluster->nodes.count; node++) {
        if (is_counted(linter, rule->spread, node)) {
            survey->marks[karl_survey_domain(survey, node, key)] |=
                COUNTED |
                (karl_untolerated_taint(linter, &cluster->nodes.items[node]) ? 0 : UNTAINTED) |
                (survey->standings[node] == KARL_NODE_OPEN ? OPEN : 0);
        }
    }
    karl_survey_match_rule(linter, rule, false);
    KARL_EACH (const karl_pod, pod, cluster->pods) {
        if (!karl_survey_is_matched(survey, pod) || pod->node == KARL_NO_ID ||
            pod->is_terminating || !is_counted(linter, rule->spread, pod->node)) {
            continue;
        }
        karl_id domain = karl_survey_domain(survey, pod->node, key);
        survey->tallies[domain] += !(survey->marks[domain] & OPEN) ||
                                   !(rule->may_be_narrower || karl_is_own_pod(linter, pod));
    }
}

// How many pods the open domains take, if the emptiest domain stays at `floor`.
static long long room_above(karl_survey *survey, karl_id key, long long floor, long long max_skew) {
    long long room = 0;
    for (karl_id node = 0; node < survey->cluster->nodes.count; node++) {
        karl_id domain = karl_survey_domain(survey, node, key);
        if (domain != KARL_NO_ID && survey->marks[domain] & OPEN) {
            long long left = floor + max_skew - survey->tallies[domain];
            room += left > 0 ? left : 0;
            survey->marks[domain] = 0;
        }
    }
    return room;
}

static void check_spread(karl_linter *linter, karl_lint_rule *rule) {
    karl_survey *survey = linter->survey;
    const karl_spread *spread = rule->spread;
    karl_id key = karl_survey_symbol(survey, spread->topology.key.text);
    tally_domains(linter, rule, key);
    long long domains = 0;
    karl_id tainted = KARL_NO_ID; // the emptiest domain that has only tainted nodes
    for (karl_id node = 0; node < survey->cluster->nodes.count; node++) {
        karl_id domain = karl_survey_domain(survey, node, key);
        if (domain != KARL_NO_ID && (survey->marks[domain] & (COUNTED | SUMMED)) == COUNTED) {
            bool is_emptier =
                tainted == KARL_NO_ID || survey->tallies[domain] < survey->tallies[tainted];
            tainted = survey->marks[domain] == COUNTED && is_emptier ? domain : tainted;
            survey->marks[domain] |= SUMMED;
            domains++;
        }
    }
    bool has_too_few = domains < spread->min_domains.value;
    long long floor = has_too_few || tainted == KARL_NO_ID ? 0 : survey->tallies[tainted];
    long long room = room_above(survey, key, floor, spread->max_skew.value);
    long long pending = linter->own.replicas - room;
    clear_domains(survey, key);
    if (pending > 0 && has_too_few) {
        karl_lint_report_min_domains(linter, rule, domains, room);
        rule->lacks_domains = true;
    } else if (pending > 0 && tainted != KARL_NO_ID) {
        karl_arena *arena = &linter->call->arena;
        karl_option honour = {.id = KARL_OPTION_NODE_TAINTS_POLICY, .policy = KARL_NAME_HONOR};
        karl_lint_report(
            linter, rule,
            (karl_finding){
                KARL_FAULT_TAINTED_DOMAIN, .words = {karl_symbol_text(survey->cluster, tainted)},
                .numbers = {room, pending},
                .fix = karl_fix_set_option(arena, karl_fix_copy(arena, rule->rule), honour)});
    }
}

void karl_lint_cluster_room(karl_linter *linter) {
    if (linter->survey->open_count > 0) {
        close_blocked_nodes(linter);
    }
    KARL_EACH (karl_lint_rule, rule, linter->rules) {
        if (linter->survey->open_count == 0 || linter->own.replicas <= 0 ||
            rule->matches_own != KARL_YES) {
            continue;
        }
        if (karl_lint_is_pod_rule(rule, KARL_AVOID)) {
            count_open_domains(linter, rule);
        } else if (karl_lint_is_pod_rule(rule, KARL_SPREAD)) {
            check_spread(linter, rule);
        }
    }
}
