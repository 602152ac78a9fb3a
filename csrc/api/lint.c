// Lint. Beside the options of karl_read_subjects(), it takes `replicas`, `cluster`, `namespace`,
// `ignore`, and two for the command:
// - with `separately` the subject is a list of unrelated inputs, and one that can't be read becomes
//   a finding, under the code of its error;
// - with `totals` the result is a map of the `findings`, and of how many `workloads`, bare
//   `rule_sets` and `rules` were checked.
#include "lint/lint.h"
#include "api/cluster.h"
#include "base/label.h"
#include "lint/silence.h"
#include "lint/survey.h"

static bool read_input(karl_call *call, karl_arg input, karl_arg options, karl_subjects *subjects) {
    bool is_rules = false;
    if (!karl_argument_is_rules(call, input, &is_rules)) {
        return false;
    }
    if (!is_rules) {
        return karl_read_subjects(call, input, options, KARL_ACCEPTED, subjects);
    }
    // Unlike other calls, lint can do without knowing what `self` means.
    karl_subject subject = {0};
    return karl_read_labels(call, KARL_GET(options, "labels"), &subject.given_labels) &&
           karl_read_bare_rules(call, input, KARL_GET(options, "rules"), false, &subject) &&
           KARL_APPEND(&call->arena, subjects, subject);
}

// An input that can't be read leaves a subject that has nothing but an error.
static bool read_separately(karl_call *call, karl_arg inputs, karl_arg options,
                            karl_subjects *subjects) {
    for (uint32_t i = 0; inputs->kind == KARL_LIST && i < inputs->count; i++) {
        karl_subject unread = {0};
        if (!read_input(call, &inputs->items[i], options, subjects) &&
            !(karl_call_recover(call, &unread.error) &&
              KARL_APPEND(&call->arena, subjects, unread))) {
            return false;
        }
    }
    return true;
}

// Whether the error is karl's or the caller's, and no fault of a placement.
static bool is_unjudged(const karl_subject *subject) {
    karl_error_code code = subject->error.code;
    return (!subject->program && !subject->workload.object) || code == KARL_LIMIT_EXCEEDED ||
           code == KARL_UNRESOLVED_SELF || code == KARL_UNSUPPORTED_RULE ||
           code == KARL_CANNOT_EDIT;
}

static bool lint_each(karl_call *call, const karl_lint_options *options,
                      const karl_subjects *subjects, bool separately, karl_report_entries *report) {
    KARL_EACH (const karl_subject, subject, *subjects) {
        karl_error error;
        if (!(is_unjudged(subject) ? karl_subject_check(call, subject)
                                   : karl_lint_subject(call, options, subject, report)) &&
            !(separately && karl_call_recover(call, &error) &&
              karl_report_add_error(call, report, subject, &error))) {
            return false;
        }
    }
    return true;
}

static bool has_workload(const karl_subjects *subjects) {
    KARL_EACH (const karl_subject, subject, *subjects) {
        if (subject->workload.object) {
            return true;
        }
    }
    return false;
}

static bool read_home(karl_call *call, karl_arg argument, karl_str *home) {
    return karl_read_string(call, argument, "namespace", home) &&
           (!home->data || karl_check_namespace(call, &(karl_word){*home, argument}));
}

static bool survey_cluster(karl_call *call, karl_arg argument, const karl_subjects *subjects,
                           karl_lint_options *options) {
    if (argument->kind == KARL_NULL) {
        return true;
    }
    const karl_cluster *cluster = NULL;
    options->home = options->home.size > 0 ? options->home : KARL_STR("default");
    options->survey = KARL_NEW(&call->arena, karl_survey, 1);
    return options->survey && karl_read_cluster(call, argument, &cluster) &&
           karl_survey_init(&call->arena, options->survey, cluster, subjects, options->home);
}

static void emit_total(karl_sink *sink, const char *key, long long total) {
    karl_sink_key(sink, karl_str_of(key));
    karl_sink_integer(sink, KARL_NO_NAME, total);
}

static void emit(karl_call *call, const karl_report_entries *report,
                 const karl_lint_totals *checked, karl_sink *sink) {
    if (!checked) {
        karl_report_emit(call, report, sink);
        return;
    }
    karl_sink_open_map(sink, KARL_NO_NAME, 4);
    karl_sink_key(sink, KARL_STR("findings"));
    karl_report_emit(call, report, sink);
    emit_total(sink, "workloads", checked->workloads);
    emit_total(sink, "rule_sets", checked->rule_sets);
    emit_total(sink, "rules", checked->rules);
    karl_sink_close(sink);
}

KARL_FUNCTION(lint, karl_arg subject, karl_arg options) {
    karl_lint_options settings = {.replicas = KARL_UNKNOWN_COUNT};
    karl_arg rules = KARL_GET(options, "rules");
    karl_subject added = {0};
    bool separately = false;
    bool wants_totals = false;
    if (!karl_read_integer(call, KARL_GET(options, "replicas"), "replicas", 0, INT32_MAX,
                           &settings.replicas) ||
        !karl_read_ignored_codes(call, KARL_GET(options, "ignore"), &settings.ignored) ||
        !read_home(call, KARL_GET(options, "namespace"), &settings.home) ||
        !karl_read_flag(call, KARL_GET(options, "separately"), "separately", &separately) ||
        !karl_read_flag(call, KARL_GET(options, "totals"), "totals", &wants_totals) ||
        !karl_read_labels(call, KARL_GET(options, "labels"), &added.given_labels) ||
        (rules->kind != KARL_NULL &&
         !karl_read_bare_rules(call, rules, &KARL_ABSENT, false, &added))) {
        return;
    }
    karl_lint_totals checked = {0};
    settings.checked = wants_totals ? &checked : NULL;
    karl_subjects subjects = {0};
    karl_report_entries report = {0};
    if ((separately ? read_separately : read_input)(call, subject, options, &subjects) &&
        survey_cluster(call, KARL_GET(options, "cluster"), &subjects, &settings) &&
        (rules->kind == KARL_NULL || !has_workload(&subjects) ||
         karl_lint_added_rules(call, &settings, &added, &report)) &&
        lint_each(call, &settings, &subjects, separately, &report)) {
        emit(call, &report, settings.checked, result);
    }
}
