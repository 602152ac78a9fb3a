#include "lint/lint.h"

#include "kube/operators.h"
#include "lint/checks.h"
#include "lint/silence.h"
#include "lint/trial.h"

static karl_linter linter_for(karl_call *call, const karl_lint_options *options,
                              const karl_subject *subject) {
    const karl_object *object = subject->workload.object;
    return (karl_linter){
        .call = call,
        .subject = subject,
        .own = karl_own_pods_of(call, subject, options->replicas, options->home),
        .ignored = options->ignored | (object ? karl_codes_ignored_by(object) : 0),
        .inventory = options->inventory,
        .pool_keys = options->pool_keys,
        .survey = options->survey,
    };
}

static bool prepare(karl_linter *linter) {
    if (!karl_linter_prepare(linter)) {
        karl_subject_locate(linter->call, linter->subject, &linter->call->error);
        return false;
    }
    if (linter->subject->program) {
        karl_lint_read_comments(linter);
    }
    return true;
}

// The scheduler has no say about a pod with a `nodeName`, whether its author or the scheduler set
// it.
static bool is_bound(const karl_subject *subject) {
    const karl_path *holder = subject->workload.holder;
    return holder && karl_value_str_or_empty(KARL_GET(holder->value, "nodeName")).size > 0;
}

// The simulator would miss the tolerations and rules that are not in sight. A patch with a selector
// is tried all the same, as it may be a whole object that only lacks an image.
static bool is_seen_in_part(const karl_subject *subject) {
    const karl_object *object = subject->workload.object;
    return subject->workload.foreign || karl_operand_is_selfless(&subject->workload) ||
           (object && object->is_patch &&
            KARL_GET(KARL_GET(object->path->value, "spec"), "selector") == &KARL_ABSENT);
}

static void run_cluster_checks(karl_linter *linter) {
    const karl_subject *subject = linter->subject;
    const karl_placement *placement = &subject->placement;
    // Of such pods, values tell only which nodes they ask for.
    bool is_anonymous =
        subject->workload.nature == KARL_VALUES && subject->given_labels.requirements.count == 0;
    bool asks_for_nodes = placement->node_selector.requirements.count > 0 ||
                          placement->required_nodes.count + placement->preferred_nodes.count > 0;
    karl_trial trial;
    if (is_bound(subject) || is_seen_in_part(subject) || (is_anonymous && !asks_for_nodes) ||
        !karl_trial_begin(linter, &trial)) {
        return;
    }
    karl_lint_cluster_nodes(linter);
    if (!is_anonymous) {
        karl_lint_cluster_room(linter);
        karl_lint_cluster_pods(linter);
    }
    karl_trial_end(linter);
}

static void run_checks(karl_linter *linter, const karl_lint_options *options) {
    if (options->scratch) {
        karl_lint_refusals(linter, options->scratch);
    }
    karl_lint_void_rules(linter);
    karl_lint_pod_rules(linter);
    if (linter->survey) {
        run_cluster_checks(linter);
    }
    karl_lint_node_rules(linter);
    karl_lint_near_misses(linter);
    karl_lint_own_namespace(linter);
    karl_lint_dead_label_keys(linter);
    karl_lint_spread_rules(linter);
    karl_lint_label_keys(linter);
    if (!options->has_reported_repeats) {
        karl_lint_repeated_rules(linter);
    }
    karl_lint_opposed_rules(linter);
    karl_lint_idle_topologies(linter);
    karl_lint_virtual_machines(linter);
    karl_lint_replica_caps(linter);
    karl_lint_rollout(linter);
}

static bool add_findings(const karl_linter *linter, const karl_lint_options *options,
                         karl_report_entries *report) {
    const karl_subject *subject = options->omits_places ? NULL : linter->subject;
    uint32_t first = report->count;
    KARL_EACH (const karl_finding, finding, linter->findings) {
        if (!karl_report_add_finding(linter->call, report, subject, finding)) {
            return false;
        }
    }
    karl_report_sort_from(report, first);
    return !linter->call->arena.exhausted;
}

bool karl_lint_subject(karl_call *call, const karl_lint_options *options,
                       const karl_subject *subject, karl_report_entries *report) {
    karl_arena_mark mark = karl_arena_mark_here(&call->arena);
    karl_linter linter = linter_for(call, options, subject);
    if (subject->error.code != KARL_NO_ERROR) {
        karl_lint_report_refusal(&linter, &subject->error);
    } else if (prepare(&linter)) {
        run_checks(&linter, options);
    } else {
        return false;
    }
    if (options->checked) {
        options->checked->workloads += !subject->program;
        options->checked->rule_sets += subject->program != NULL;
        options->checked->rules += linter.rules.count;
    }
    if (linter.findings.count == 0) {
        karl_arena_rewind(&call->arena, mark);
    }
    return add_findings(&linter, options, report);
}

bool karl_lint_added_rules(karl_call *call, karl_lint_options *options,
                           const karl_subjects *sections, karl_report_entries *report) {
    karl_code_set ignored = options->ignored;
    KARL_EACH (const karl_subject, section, *sections) {
        karl_linter linter = linter_for(call, options, section);
        if (!prepare(&linter)) {
            return false;
        }
        karl_lint_repeated_rules(&linter);
        options->has_reported_repeats |= linter.findings.count > 0;
        karl_lint_idle_topologies(&linter);
        // Once a rule is in a workload, nothing tells which comment stood beside it.
        ignored |= linter.ignored;
        KARL_EACH (const karl_lint_rule, rule, linter.rules) {
            ignored |= rule->ignored;
        }
        if (!add_findings(&linter, options, report)) {
            return false;
        }
    }
    options->ignored = ignored;
    return true;
}
