// A policy over the files of a repository, of which only some are manifests.
#include "api/editing.h"

#include "doc/error_report.h"
#include "doc/splice.h"
#include "kube/kustomize.h"
#include "kube/templates.h"
#include "kube/values.h"

typedef struct {
    karl_arg argument;
    karl_input input;
    bool is_met; // in a folder, and not named by the caller
    karl_source source;
    karl_error error;
} file;

typedef struct {
    karl_edit_request asked;
    bool as_saved;
    karl_referrers referrers;
    long long workloads, patches, templates, charts;
} run;

// Keeps the call's error for the file, unless that is a template which was only met.
static bool keep_error(karl_call *call, run *all, file *each) {
    if (!karl_call_recover(call, &each->error)) {
        return false;
    }
    karl_error_code code = each->error.code;
    bool is_unread = code == KARL_UNRENDERED_TEMPLATE || code == KARL_INVALID_DOCUMENT;
    karl_unread_text what =
        each->is_met && is_unread ? karl_classify_unread(&each->input) : KARL_BROKEN_TEXT;
    all->templates += what == KARL_TEMPLATE_OF_PODS;
    each->error.code = what == KARL_BROKEN_TEXT ? code : KARL_NO_ERROR;
    return true;
}

// Without these words it holds no object, whatever is wrong with it.
static bool may_hold_objects(karl_str text) {
    return karl_str_contains(text, KARL_STR("apiVersion")) &&
           karl_str_contains(text, KARL_STR("kind"));
}

static bool read_file(karl_call *call, run *all, file *each) {
    if (!karl_value_is_input(each->argument)) {
        return karl_fail_argument(call, each->argument, "files", "texts");
    }
    each->is_met = karl_value_is_true(KARL_GET(each->argument, "$met"));
    bool is_text = karl_input_read(call, each->argument, &each->input);
    karl_str path = each->input.file;
    all->charts += karl_str_equal(karl_str_take_last(&path, '/'), KARL_STR("Chart.yaml"));
    if (each->is_met && !may_hold_objects(each->input.text)) {
        karl_error unwanted;
        return karl_call_recover(call, &unwanted);
    }
    if (!is_text || !karl_source_read(call, each->argument, &each->source) ||
        !karl_mark_patches(call, &all->referrers, &each->source)) {
        each->source = (karl_source){0};
        return keep_error(call, all, each);
    }
    karl_policy_context *context = &all->asked.context;
    KARL_EACH (const karl_object, object, each->source.objects) {
        all->charts += !context->is_chosen && karl_carries_values(object) &&
                       karl_str_equal(object->kind, KARL_STR("HelmRelease"));
    }
    karl_autoscalers_add(&call->arena, &each->source, karl_policy_home(context),
                         &context->autoscalers);
    return !call->arena.exhausted;
}

// Leaves `*edited` as it is if the file was passed over.
static bool edit_file(karl_call *call, run *all, const file *each, karl_str *edited) {
    karl_edit_request *asked = &all->asked;
    karl_workload_list workloads = {0};
    karl_error absent;
    // The chosen workload may be in another file.
    if (each->source.texts.count == 0 ||
        (!karl_find_workloads(call, &each->source, asked->choice, &workloads) &&
         (call->error.code != KARL_NOT_FOUND || !karl_call_recover(call, &absent)))) {
        return !karl_call_failed(call);
    }
    asked->context.is_among_other_data = each->is_met || each->source.objects.count > 1;
    asked->context.tested_words = asked->context.applied_words = 0;
    KARL_EACH (const karl_workload, workload, workloads) {
        all->workloads += karl_policy_sees(&asked->context, workload);
        all->patches += workload->nature == KARL_PATCH && !asked->context.is_chosen;
    }
    karl_text *text = *each->source.texts.items;
    const karl_draft *draft = karl_edit_each(call, asked, &workloads, &text->roots, NULL);
    return draft && (draft->state == KARL_DRAFT_KEPT ||
                     (karl_splice_text(call, text, draft, edited) &&
                      karl_encode(call, all->as_saved ? text->input.encoding : KARL_UTF8, edited)));
}

static bool emit_file(karl_call *call, run *all, file *each, karl_sink *sink) {
    karl_arena_mark mark = karl_arena_mark_here(&call->arena);
    karl_str edited = {0};
    if (!edit_file(call, all, each, &edited)) {
        edited = (karl_str){0};
        if (!keep_error(call, all, each)) {
            return false;
        }
    }
    if (each->error.code != KARL_NO_ERROR) {
        karl_report_error(call, &each->error, KARL_NO_NAME, sink);
    } else if (edited.data) {
        karl_sink_bytes(sink, KARL_NO_NAME, edited);
    } else {
        karl_sink_null(sink, KARL_NO_NAME);
    }
    karl_arena_rewind(&call->arena, mark); // the sink has copied what it needs
    return !karl_call_failed(call);
}

static void emit_count(karl_sink *sink, karl_str key, long long count) {
    karl_sink_key(sink, key);
    karl_sink_integer(sink, KARL_NO_NAME, count);
}

KARL_FUNCTION(apply_files, karl_arg files, karl_arg rules, karl_arg options) {
    static const char *const OPTIONS[] = {KARL_EDIT_OPTIONS, "as_saved", NULL};
    run all = {0};
    if (!karl_check_options(call, options, OPTIONS) ||
        !karl_read_flag(call, KARL_GET(options, "as_saved"), "as_saved", &all.as_saved) ||
        !karl_read_edit_request(call, rules, options, &all.asked) ||
        !(karl_value_is_list(files) || karl_fail_argument(call, files, "files", "a list")) ||
        !karl_referrers_read(call, files, &all.referrers)) {
        return;
    }
    all.asked.is_policy = true;
    file *each = KARL_ZEROS(&call->arena, file, files->count);
    for (uint32_t i = 0; each && i < files->count; i++) {
        each[i].argument = &files->items[i];
        if (!read_file(call, &all, &each[i])) {
            return;
        }
    }
    karl_sink_open_map(result, KARL_NO_NAME, 6);
    karl_sink_open_list(result, KARL_NAME_CHANGES, files->count);
    for (uint32_t i = 0; each && i < files->count; i++) {
        if (!emit_file(call, &all, &each[i], result)) {
            return;
        }
    }
    karl_sink_close(result);
    emit_count(result, KARL_STR("workloads"), all.workloads);
    emit_count(result, KARL_STR("matched"), all.asked.matched);
    emit_count(result, KARL_STR("patches"), all.patches);
    emit_count(result, KARL_STR("templates"), all.templates);
    emit_count(result, KARL_STR("charts"), all.charts);
    karl_sink_close(result);
}
