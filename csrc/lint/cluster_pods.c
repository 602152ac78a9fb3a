// Rules that match no pod of the cluster or the input, or more pods than they were meant to.
#include "lint/checks.h"
#include "lint/fix.h"
#include "lint/input_index.h"
#include "lint/trial.h"

enum { MOST_LISTED = 8, MOST_COUNTED = 100 };

static karl_ids match_pods(karl_linter *linter, const karl_lint_rule *rule) {
    karl_affinity_term term = karl_trial_term(linter, rule);
    return karl_survey_match(&linter->call->arena, linter->survey, &term);
}

// An operator may give its pods any label, so it is enough that they might match. For bare rules
// without labels that would silence every finding, so there they must match for sure.
static bool may_match_own(const karl_linter *linter, const karl_lint_rule *rule) {
    const karl_object *object = linter->subject->workload.object;
    bool is_anonymous = (!object || object->kind.size == 0) && linter->own.labels.ranges.count == 0;
    return (rule->matches_own >= (is_anonymous ? KARL_YES : KARL_PERHAPS) ||
            karl_set_range(&rule->pods, KARL_SELF_KEY));
}

static bool names_namespaces(const karl_lint_rule *rule) {
    return rule->term && (rule->term->namespaces.count > 0 || rule->term->namespace_selector);
}

// At least the workloads of the input for which matches_input() answers `least` or surer.
static karl_ids inputs_near(karl_linter *linter, const karl_lint_rule *rule, karl_answer least) {
    return karl_inputs_near(linter, &rule->pods,
                            names_namespaces(rule) ? NULL : &linter->own.namespace_name, least);
}

static karl_answer matches_input(const karl_linter *linter, const karl_lint_rule *rule,
                                 const karl_input_pods *input) {
    karl_affinity_term term = karl_trial_term(linter, rule);
    bool is_in_reach = karl_affinity_term_reaches(linter->survey->sim->cluster, &term,
                                                  input->namespace_name, true);
    return is_in_reach && input->subject != linter->subject
               ? karl_own_matches(&input->pods, &rule->pods)
               : KARL_NO;
}

static bool matches_someone(karl_linter *linter, const karl_lint_rule *rule) {
    if (may_match_own(linter, rule)) {
        return true;
    }
    karl_ids near = inputs_near(linter, rule, KARL_PERHAPS);
    KARL_EACH (const karl_id, id, near) {
        if (matches_input(linter, rule, &linter->survey->inputs.items[*id]) != KARL_NO) {
            return true;
        }
    }
    return match_pods(linter, rule).count > 0;
}

// Counts matching pods by namespace, and keeps the one that has most.
typedef struct {
    karl_arena *arena;
    karl_intern names;
    KARL_ARRAY(long long) counts;
    karl_str fullest;
    long long most;
} namespace_counts;

static void count_in(namespace_counts *found, karl_str name, long long count) {
    karl_id id = karl_intern_add(found->arena, &found->names, name);
    if (id < found->counts.count ||
        (id == found->counts.count && KARL_APPEND(found->arena, &found->counts, 0))) {
        found->counts.items[id] += count;
        if (found->counts.items[id] > found->most) {
            found->most = found->counts.items[id];
            found->fullest = name;
        }
    }
}

static bool is_separating(const karl_lint_rule *rule) {
    return rule->rule->verb != KARL_REQUIRE && rule->rule->verb != KARL_PREFER;
}

// Returns whether the pods are in another namespace.
static bool check_other_namespaces(karl_linter *linter, const karl_lint_rule *rule) {
    const karl_cluster *cluster = linter->survey->given;
    namespace_counts found = {.arena = &linter->call->arena};
    karl_affinity_term anywhere = karl_trial_term(linter, rule);
    anywhere.namespace_selector = (karl_matcher){0};
    karl_ids pods = karl_survey_match(found.arena, linter->survey, &anywhere);
    KARL_EACH (const karl_id, pod, pods) {
        karl_id home = karl_namespace_of(cluster, karl_pod_at(cluster, *pod));
        count_in(&found, karl_symbol_text(cluster, home), 1);
    }
    bool is_running = found.most > 0;
    karl_ids near = karl_inputs_near(linter, &rule->pods, NULL, KARL_YES);
    KARL_EACH (const karl_id, id, near) {
        const karl_input_pods *input = &linter->survey->inputs.items[*id];
        if (!is_running && input->subject != linter->subject &&
            karl_own_matches(&input->pods, &rule->pods) == KARL_YES) {
            count_in(&found, input->pods.namespace_name,
                     input->pods.replicas > 0 ? input->pods.replicas : 1);
        }
    }
    if (found.most == 0) {
        return false;
    }
    bool is_at_home = !names_namespaces(rule);
    karl_rule *fix = karl_fix_copy(found.arena, rule->rule);
    // Naming any namespace leaves the workload's own out, where it must still keep its distance.
    if (is_at_home && is_separating(rule)) {
        fix =
            karl_fix_add_word(found.arena, fix, KARL_OPTION_NAMESPACES, linter->own.namespace_name);
    }
    fix = karl_fix_add_word(found.arena, fix, KARL_OPTION_NAMESPACES, found.fullest);
    karl_str here =
        is_at_home ? linter->own.namespace_name : KARL_STR("the namespaces that it names");
    karl_lint_report(linter, rule,
                     (karl_finding){KARL_FAULT_OTHER_NAMESPACE, .words = {here, found.fullest},
                                    .numbers = {found.most}, .fix = fix});
    return true;
}

static void report_unmatched(karl_linter *linter, const karl_lint_rule *rule) {
    bool is_elsewhere =
        karl_lint_misses_own_namespace(linter, rule) || check_other_namespaces(linter, rule);
    if (rule->rule->verb == KARL_REQUIRE) {
        karl_lint_report(linter, rule, (karl_finding){.fault = KARL_FAULT_NO_REQUIRED_POD});
    } else if (!is_elsewhere && !karl_lint_near_miss(linter, rule)) {
        karl_lint_report(linter, rule, (karl_finding){.fault = KARL_FAULT_NO_POD});
    }
}

static bool input_matches_all_required(karl_linter *linter, const karl_input_pods *input) {
    KARL_EACH (const karl_lint_rule, rule, linter->rules) {
        if (karl_lint_is_pod_rule(rule, KARL_REQUIRE) &&
            matches_input(linter, rule, input) == KARL_NO) {
            return false;
        }
    }
    return true;
}

static bool pod_matches_all_required(karl_linter *linter, karl_id pod) {
    karl_id identity = karl_pod_at(linter->survey->given, pod)->identity;
    KARL_EACH (const karl_lint_rule, rule, linter->rules) {
        if (!karl_lint_is_pod_rule(rule, KARL_REQUIRE)) {
            continue;
        }
        karl_affinity_term term = karl_trial_term(linter, rule);
        if (!karl_affinity_term_matches(linter->survey->sim->cluster, &term, identity, true)) {
            return false;
        }
    }
    return true;
}

// Each REQUIRE may match a pod, and yet no pod match them all.
static void check_required_together(karl_linter *linter) {
    const karl_lint_rule *last = NULL;
    uint32_t count = 0;
    bool is_met = true;
    KARL_EACH (const karl_lint_rule, rule, linter->rules) {
        if (karl_lint_is_pod_rule(rule, KARL_REQUIRE)) {
            if (rule->matches_nobody) {
                return;
            }
            is_met &= may_match_own(linter, rule);
            last = rule;
            count++;
        }
    }
    if (count < 2 || is_met || linter->requires_the_impossible) {
        return;
    }
    karl_ids pods = match_pods(linter, last);
    for (uint32_t i = 0; !is_met && i < pods.count; i++) {
        is_met = pod_matches_all_required(linter, pods.items[i]);
    }
    karl_ids near = inputs_near(linter, last, KARL_PERHAPS);
    for (uint32_t i = 0; !is_met && i < near.count; i++) {
        is_met = input_matches_all_required(linter, &linter->survey->inputs.items[near.items[i]]);
    }
    if (!is_met) {
        karl_lint_report(linter, last, (karl_finding){.fault = KARL_FAULT_NO_POD_FOR_ALL});
    }
}

// Counts different workloads, and names the first few.
typedef struct {
    karl_call scratch; // for the titles, which the finding need not keep
    karl_intern titles;
    karl_buffer list;
} workload_list;

static bool is_full(const workload_list *others) {
    return others->titles.strings.count == MOST_COUNTED;
}

static void add_workload(workload_list *others, karl_str title) {
    karl_id new_id = others->titles.strings.count;
    if (karl_intern_add(&others->scratch.arena, &others->titles, title) == new_id &&
        new_id <= MOST_LISTED) {
        karl_buffer_add_text(&others->list, new_id > 0 ? ", " : "");
        karl_buffer_add(&others->list, new_id < MOST_LISTED ? title : KARL_STR("..."));
    }
}

static void check_too_broad(karl_linter *linter, const karl_lint_rule *rule) {
    const karl_cluster *cluster = linter->survey->given;
    workload_list others = {.list = karl_buffer_in(&linter->call->arena)};
    karl_call_init(&others.scratch, NULL, 0);
    others.scratch.arena.served = &linter->call->arena;
    karl_ids pods = match_pods(linter, rule);
    for (uint32_t i = 0; i < pods.count && !is_full(&others); i++) {
        karl_id id = pods.items[i];
        const karl_pod *pod = karl_pod_at(cluster, id);
        if (!karl_trial_replaces(linter, pod)) {
            add_workload(&others, pod->workload != KARL_NO_ID
                                      ? karl_symbol_text(cluster, pod->workload)
                                      : karl_pod_name(cluster, id));
        }
    }
    karl_ids near = inputs_near(linter, rule, KARL_YES);
    for (uint32_t i = 0; i < near.count && !is_full(&others); i++) {
        const karl_input_pods *input = &linter->survey->inputs.items[near.items[i]];
        const karl_object *object = input->subject->workload.object;
        if (object != linter->subject->workload.object && object->name.size > 0 &&
            matches_input(linter, rule, input) == KARL_YES) {
            const char *title = karl_object_title(&others.scratch, object);
            add_workload(&others, karl_str_of(title ? title : ""));
        }
    }
    karl_arena_free(&others.scratch.arena);
    if (others.titles.strings.count > 0) {
        karl_lint_report(
            linter, rule,
            (karl_finding){is_full(&others) ? KARL_FAULT_FAR_TOO_BROAD : KARL_FAULT_TOO_BROAD,
                           .words = {karl_buffer_str(&others.list)},
                           .numbers = {others.titles.strings.count}});
    }
}

void karl_lint_cluster_pods(karl_linter *linter) {
    KARL_EACH (karl_lint_rule, rule, linter->rules) {
        if (!karl_lint_is_live(rule, KARL_PODS)) {
            continue;
        }
        rule->matches_nobody = !matches_someone(linter, rule);
        if (rule->term && rule->matches_nobody) {
            report_unmatched(linter, rule);
        }
        // For a single pod, others are all that there is to be kept from.
        if (is_separating(rule) && !linter->own.is_single && rule->matches_own == KARL_YES &&
            !rule->may_be_narrower && !karl_set_range(&rule->pods, KARL_SELF_KEY)) {
            check_too_broad(linter, rule);
        }
    }
    check_required_together(linter);
}
