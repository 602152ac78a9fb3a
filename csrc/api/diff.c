// The change of placement between two sources. Its options are for the command:
// - `old_folder` and `new_folder` say that a source is the list of the files in that folder;
// - with `totals` the result is a map of the `changes`, and of how many `workloads` the new side
// has.
#include "kube/diff.h"

#include "api/arguments.h"
#include "doc/error_report.h"
#include "lang/printer.h"

static void emit_unless_empty(karl_sink *sink, const char *key, karl_str text) {
    if (text.size > 0) {
        karl_sink_key(sink, karl_str_of(key));
        karl_sink_string(sink, KARL_NO_NAME, text);
    }
}

static void emit_workload(const karl_workload *workload, karl_buffer *scratch, karl_sink *sink) {
    const karl_object *object = workload->object;
    emit_unless_empty(sink, "kind", object->kind);
    emit_unless_empty(sink, "name", object->name);
    emit_unless_empty(sink, "namespace", object->namespace_name);
    scratch->size = 0;
    karl_workload_add_at(scratch, workload);
    karl_sink_string(sink, KARL_NAME_AT, karl_buffer_str(scratch));
}

static void emit_file(const char *key, const karl_site *site, karl_sink *sink) {
    emit_unless_empty(sink, key, site ? site->file : KARL_STR(""));
}

static void emit_error(karl_call *call, const char *key, karl_site *site, karl_sink *sink) {
    const karl_error *error = site ? karl_site_error(call, site) : NULL;
    if (error) {
        karl_sink_key(sink, karl_str_of(key));
        karl_report_error(call, error, KARL_NO_NAME, sink);
    }
}

static void emit_rules(karl_call *call, const char *key, const karl_rules *rules, karl_sink *sink) {
    karl_sink_key(sink, karl_str_of(key));
    karl_emit_rule_texts(&call->arena, rules, KARL_NO_NAME, sink);
}

// "shop/Deployment/web", and its place unless the kind has only one.
static void add_title(karl_buffer *title, const karl_workload *workload) {
    const karl_object *object = workload->object;
    const karl_str parts[] = {object->namespace_name, object->kind, object->name};
    for (size_t i = 0; i < KARL_COUNT(parts); i++) {
        karl_buffer_add_text(title, title->size > 0 && parts[i].size > 0 ? "/" : "");
        karl_buffer_add(title, parts[i]);
    }
    if (workload->layout->alias || (!workload->kind && workload->holder != object->path)) {
        karl_buffer_add_text(title, title->size > 0 ? " at " : "");
        karl_workload_add_at(title, workload);
    }
}

static void emit_change(karl_call *call, const karl_placement_change *change, karl_buffer *scratch,
                        karl_sink *sink) {
    static const char *const ACTIONS[] = {
        [KARL_CHANGE_CREATE] = "create",         [KARL_CHANGE_UPDATE] = "update",
        [KARL_CHANGE_DELETE] = "delete",         [KARL_CHANGE_MOVE] = "move",
        [KARL_CHANGE_UNREADABLE] = "unreadable",
    };
    const karl_workload *workload = &(change->after ? change->after : change->before)->workload;
    karl_sink_open_map(sink, KARL_NO_NAME, 12);
    karl_sink_string(sink, KARL_NAME_ACTION, karl_str_of(ACTIONS[change->action]));
    if (workload->object) {
        emit_workload(workload, scratch, sink);
        scratch->size = 0;
        add_title(scratch, workload);
        emit_unless_empty(sink, "workload", karl_buffer_str(scratch));
    }
    emit_file("old_file", change->before, sink);
    emit_file("file", change->after, sink);
    if (change->action == KARL_CHANGE_UNREADABLE) {
        emit_error(call, "old_error", change->before, sink);
        emit_error(call, "error", change->after, sink);
    }
    emit_rules(call, "removed", &change->removed, sink);
    emit_rules(call, "added", &change->added, sink);
    karl_sink_close(sink);
}

static void emit_changes(karl_call *call, const karl_placement_changes *changes, karl_name key,
                         karl_sink *sink) {
    karl_buffer scratch = karl_buffer_in(&call->arena);
    karl_sink_open_list(sink, key, changes->count);
    KARL_EACH (const karl_placement_change, change, *changes) {
        emit_change(call, change, &scratch, sink);
    }
    karl_sink_close(sink);
}

static bool read_side(karl_call *call, karl_arg source, karl_arg options, const char *folder_option,
                      karl_sites *sites) {
    karl_str folder = {0};
    return karl_read_string(call, karl_value_get(options, karl_str_of(folder_option)),
                            folder_option, &folder) &&
           karl_read_sites(call, source, folder, sites);
}

KARL_FUNCTION(diff, karl_arg old_source, karl_arg new_source, karl_arg options) {
    static const char *const OPTIONS[] = {KARL_INTERNAL, "old_folder", "new_folder", "totals",
                                          NULL};
    karl_sites before = {0};
    karl_sites after = {0};
    karl_placement_changes changes = {0};
    bool wants_totals = false;
    if (!karl_check_options(call, options, OPTIONS) ||
        !karl_read_flag(call, KARL_GET(options, "totals"), "totals", &wants_totals) ||
        !read_side(call, old_source, options, "old_folder", &before) ||
        !read_side(call, new_source, options, "new_folder", &after) ||
        !karl_diff_sites(call, before, after, &changes)) {
        return;
    }
    if (!wants_totals) {
        emit_changes(call, &changes, KARL_NO_NAME, result);
        return;
    }
    uint32_t workloads = 0;
    KARL_EACH (const karl_site, site, after) {
        workloads += site->type == KARL_SITE_WORKLOAD;
    }
    karl_sink_open_map(result, KARL_NO_NAME, 2);
    emit_changes(call, &changes, KARL_NAME_CHANGES, result);
    karl_sink_integer(result, KARL_NAME_WORKLOADS, workloads);
    karl_sink_close(result);
}
