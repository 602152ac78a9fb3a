// Lint. Beside the options of karl_read_subjects(), it takes `replicas`, `cluster`, `namespace`,
// `ignore`, `inventory`, `threads`, `progress`, and two for the command:
// - with `separately` the subject is a list of unrelated inputs, and one that can't be read becomes
//   a finding, under the code of its error. `$met` is true in a file that was only met in a folder;
// - with `totals` the result is a map of the `findings`, and of how many `workloads`, bare
//   `rule_sets` and `rules` were checked.
#include "api/cluster.h"
#include "base/label.h"
#include "kube/kustomize.h"
#include "kube/patches.h"
#include "kube/templates.h"
#include "lint/each.h"
#include "lint/migrations.h"
#include "lint/node_pools.h"
#include "lint/silence.h"
#include "lint/survey.h"
#include "load/kinds.h"
#include "sched/baseline.h"
#include "virt/inventory.h"

// What is read of the inputs.
typedef struct {
    karl_subjects subjects;
    karl_cluster *copy; // of the given cluster, which gets their other objects; NULL without one
    karl_id home;       // the namespace of those that name none
    karl_referrers referrers;
    karl_intern pool_keys;
    karl_policy_context context;
} inputs;

static bool read_manifests(karl_call *call, karl_arg input, karl_arg options, inputs *read) {
    karl_source source = {0};
    karl_reading how = {KARL_ACCEPTED, .with_values = true, .with_lookalikes = true,
                        .context = read->context, .may_put_off = !read->copy};
    how.context.is_among_other_data = karl_value_is_true(KARL_GET(input, "$met"));
    if (!karl_source_read(call, input, &source)) {
        return false;
    }
    KARL_EACH (karl_object, object, source.objects) {
        object->is_met = object->text && how.context.is_among_other_data;
    }
    karl_add_pool_keys(&call->arena, &source, &read->pool_keys);
    return karl_mark_patches(call, &read->referrers, &source) &&
           (!read->copy || karl_check_memory(call, karl_load_beside_workloads(
                                                       call, read->copy, &source, read->home))) &&
           karl_open_patches(call, &source) &&
           karl_read_subjects_in(call, &source, options, how, &read->subjects);
}

static bool read_input(karl_call *call, karl_arg input, karl_arg options, inputs *read) {
    bool is_rules = false;
    if (!karl_argument_is_rules(call, input, &is_rules)) {
        return false;
    }
    if (!is_rules) {
        return read_manifests(call, input, options, read);
    }
    // Unlike other calls, lint can do without knowing what `self` means.
    return karl_read_rule_sets(call, input, KARL_GET(options, "rules"), KARL_GET(options, "labels"),
                               &read->subjects);
}

static karl_unread_text classify_met(karl_call *call, karl_arg input, karl_error_code code) {
    karl_input text;
    if (karl_is_encrypted(karl_value_str_or_empty(KARL_GET(input, "$content")))) {
        return KARL_TEMPLATE_OF_OTHER;
    }
    if ((code != KARL_UNRENDERED_TEMPLATE && code != KARL_INVALID_DOCUMENT) ||
        !karl_input_read(call, input, &text)) {
        return KARL_BROKEN_TEXT;
    }
    karl_unread_text what = karl_classify_unread(&text);
    // This code says that the parser stopped at a variable, and not at a fault elsewhere.
    return what == KARL_BROKEN_TEXT && code == KARL_UNRENDERED_TEMPLATE ? KARL_TEMPLATE_OF_PODS
                                                                        : what;
}

// A folder holds other tools' templates too. One that may have placement gets a note.
static bool keep_unread(karl_call *call, karl_arg input, inputs *read) {
    karl_subject unread = {0};
    if (!karl_call_recover(call, &unread.error)) {
        return false;
    }
    karl_unread_text what = karl_value_is_true(KARL_GET(input, "$met"))
                                ? classify_met(call, input, unread.error.code)
                                : KARL_BROKEN_TEXT;
    unread.is_template = what == KARL_TEMPLATE_OF_PODS;
    return what == KARL_TEMPLATE_OF_OTHER || KARL_APPEND(&call->arena, &read->subjects, unread);
}

// A policy may test a count that an autoscaler in a later file raises.
static bool read_autoscalers(karl_call *call, karl_arg list, karl_policy_context *context) {
    for (uint32_t i = 0; list->kind == KARL_LIST && i < list->count; i++) {
        karl_arg file = &list->items[i];
        karl_input input;
        karl_source source = {0};
        karl_error reported_later;
        if (karl_value_is_input(file) && karl_input_read(call, file, &input) &&
            karl_str_contains(input.text, KARL_STR("HorizontalPodAutoscaler")) &&
            karl_source_read(call, file, &source)) {
            karl_autoscalers_add(&call->arena, &source, karl_policy_home(context),
                                 &context->autoscalers);
        }
        if (!karl_call_recover(call, &reported_later)) {
            return false;
        }
    }
    return true;
}

// An input that can't be read leaves a subject that has nothing but an error.
static bool read_separately(karl_call *call, karl_arg list, karl_arg options, inputs *read) {
    if (KARL_GET(options, "rules")->kind != KARL_NULL &&
        !read_autoscalers(call, list, &read->context)) {
        return false;
    }
    for (uint32_t i = 0; list->kind == KARL_LIST && i < list->count; i++) {
        if (!read_input(call, &list->items[i], options, read) &&
            !keep_unread(call, &list->items[i], read)) {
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

static bool read_cluster(karl_call *call, karl_arg argument, karl_lint_options *options,
                         inputs *read) {
    const karl_cluster *given = NULL;
    read->context.home = options->home;
    if (argument->kind == KARL_NULL) {
        return true;
    }
    if (!karl_read_cluster(call, argument, &given) ||
        !(read->copy = karl_cluster_copy_to_ask(call, given))) {
        return false;
    }
    if (options->home.size == 0) {
        options->home = read->context.home = karl_symbol_text(given, given->default_namespace);
    }
    read->home = karl_symbol(read->copy, options->home);
    return true;
}

static bool survey_cluster(karl_call *call, const inputs *read, karl_lint_options *options) {
    options->survey = KARL_NEW(&call->arena, karl_survey, 1);
    return options->survey &&
           karl_check_memory(call, karl_survey_init(call, options->survey, read->copy,
                                                    &read->subjects, options->home) &&
                                       karl_survey_migrations(call, options));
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
    static const char *const OPTIONS[] = {
        "rules",     "replicas", "cluster",  "labels",      "namespace",  "name",   "at", "ignore",
        "inventory", "threads",  "progress", KARL_INTERNAL, "separately", "totals", NULL};
    if (!karl_check_options(call, options, OPTIONS)) {
        return;
    }
    karl_lint_options settings = {.replicas = KARL_UNKNOWN_COUNT};
    karl_arg rules = KARL_GET(options, "rules");
    karl_progress progress;
    karl_lint_batch batch = {.progress = &progress};
    karl_arg labels = KARL_GET(options, "labels");
    karl_selector checked_labels;
    karl_subjects added = {0};
    bool wants_totals = false;
    if (!karl_read_integer(call, KARL_GET(options, "replicas"), "replicas", 0, INT32_MAX,
                           &settings.replicas) ||
        !karl_read_ignored_codes(call, KARL_GET(options, "ignore"), &settings.ignored) ||
        !karl_inventory_read(call, KARL_GET(options, "inventory"), &settings.inventory) ||
        !read_home(call, KARL_GET(options, "namespace"), &settings.home) ||
        !karl_read_flag(call, KARL_GET(options, "separately"), "separately", &batch.separately) ||
        !karl_read_threads(call, options, &batch.threads) ||
        !karl_progress_begin(call, KARL_GET(options, "progress"), "lint", &progress) ||
        !karl_read_flag(call, KARL_GET(options, "totals"), "totals", &wants_totals) ||
        !karl_read_labels(call, labels, &checked_labels) ||
        (rules->kind != KARL_NULL &&
         !karl_read_rule_sets(call, rules, &KARL_ABSENT, labels, &added))) {
        return;
    }
    call->listener = progress.callback;
    karl_lint_totals checked = {0};
    settings.checked = wants_totals ? &checked : NULL;
    inputs read = {0};
    settings.pool_keys = &read.pool_keys;
    karl_report_entries report = {0};
    if (read_cluster(call, KARL_GET(options, "cluster"), &settings, &read) &&
        karl_referrers_read(call, subject, &read.referrers) &&
        (batch.separately ? read_separately : read_input)(call, subject, options, &read) &&
        (!read.copy || survey_cluster(call, &read, &settings)) &&
        (settings.scratch = karl_cluster_copy(call, NULL)) &&
        (rules->kind == KARL_NULL || !has_workload(&read.subjects) ||
         karl_lint_added_rules(call, &settings, &added, &report)) &&
        karl_lint_each(call, &settings, &read.subjects, batch, &report) &&
        karl_report_drop_repeats(&call->arena, &report)) {
        emit(call, &report, settings.checked, result);
    }
}
