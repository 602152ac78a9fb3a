// A manifest and rules in, the edited manifest or a patch out.
#include "api/arguments.h"
#include "doc/patch.h"
#include "doc/splice.h"
#include "kube/edit.h"
#include "kube/lower.h"

typedef struct {
    karl_program program;
    karl_edit edit;
    karl_source source;
    karl_workload workload;
} request;

static bool read_rules(karl_call *call, karl_arg rules, karl_arg options, karl_program *program) {
    bool only_affinity = false;
    if (!karl_read_flag(call, KARL_GET(options, "only_affinity"), "only_affinity",
                        &only_affinity) ||
        !karl_read_checked_rules(call, rules, program)) {
        return false;
    }
    if (only_affinity && !karl_check_only_affinity(call, &program->rules)) {
        karl_program_locate(call, program, &call->error);
        return karl_hint(call, "an affinity can hold REQUIRE, PREFER, AVOID and REPEL");
    }
    return true;
}

static bool read_request(karl_call *call, karl_arg manifest, karl_arg rules, karl_arg options,
                         request *out) {
    static const char *const MODES[] = {"add", "replace", "remove", NULL};
    int mode = 0;
    out->edit = (karl_edit){.program = &out->program};
    if (!karl_read_one_of(call, KARL_GET(options, "mode"), "mode", MODES, &mode) ||
        !karl_read_labels(call, KARL_GET(options, "labels"), &out->edit.labels) ||
        !karl_read_flag(call, KARL_GET(options, "match_labels"), "match_labels",
                        &out->edit.match_labels) ||
        !read_rules(call, rules, options, &out->program)) {
        return false;
    }
    out->edit.mode = (karl_edit_mode)mode;
    return karl_read_one_workload(call, manifest, options, &out->source, &out->workload);
}

static bool check_editable(karl_call *call, karl_arg manifest, const request *asked) {
    if (asked->source.texts.count > 0 && !karl_value_is_input(manifest)) {
        return karl_fail(call, KARL_INVALID_ARGUMENT, NULL,
                         "apply edits one text at a time, not a list that holds texts");
    }
    if (asked->workload.object->was_snake_case) {
        karl_error_set(call, KARL_CANNOT_EDIT, NULL,
                       "this is the snake_case form of to_dict(), which Kubernetes does not take");
        return karl_hint(call, "pass the client's model itself, or ask for a patch");
    }
    return true;
}

static void emit_text(karl_call *call, karl_text *text, const karl_draft *draft, bool as_saved,
                      karl_sink *sink) {
    karl_str edited;
    if (karl_splice_text(call, text, draft, &edited) &&
        karl_encode(call, as_saved ? text->input.encoding : KARL_UTF8, &edited)) {
        karl_sink_bytes(sink, KARL_NO_NAME, edited);
    }
}

#define EDIT_OPTIONS "mode", "name", "at", "labels", "match_labels"

KARL_FUNCTION(apply, karl_arg manifest, karl_arg rules, karl_arg options) {
    static const char *const OPTIONS[] = {EDIT_OPTIONS, KARL_INTERNAL, "only_affinity", "as_saved",
                                          NULL};
    request asked;
    bool as_saved = false;
    if (!karl_check_options(call, options, OPTIONS) ||
        !karl_read_flag(call, KARL_GET(options, "as_saved"), "as_saved", &as_saved) ||
        !read_request(call, manifest, rules, options, &asked) ||
        !check_editable(call, manifest, &asked)) {
        return;
    }
    const karl_object *object = asked.workload.object;
    const karl_path *root = karl_path_root(object->path);
    const karl_draft *draft = karl_edit_workload(call, &asked.edit, &asked.workload, root);
    if (draft && object->text) {
        emit_text(call, object->text, draft, as_saved, result);
    } else if (draft) {
        karl_emit_json_patch(call, draft, true, result);
    }
}

KARL_FUNCTION(patch, karl_arg manifest, karl_arg rules, karl_arg options) {
    static const char *const OPTIONS[] = {EDIT_OPTIONS, "format", KARL_INTERNAL, "only_affinity",
                                          NULL};
    static const char *const FORMATS[] = {"json", "merge", NULL};
    request asked;
    int is_merge = 0;
    if (!karl_check_options(call, options, OPTIONS) ||
        !karl_read_one_of(call, KARL_GET(options, "format"), "format", FORMATS, &is_merge) ||
        !read_request(call, manifest, rules, options, &asked)) {
        return;
    }
    const karl_workload *workload = &asked.workload;
    const karl_draft *draft =
        karl_edit_workload(call, &asked.edit, workload, workload->object->path);
    if (draft && !(is_merge ? karl_emit_merge_patch(call, draft, result)
                            : karl_emit_json_patch(call, draft, false, result))) {
        karl_workload_locate(call, workload, &call->error);
    }
}
