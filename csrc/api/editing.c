// A manifest and rules in, the edited manifest or a patch out.
#include "api/editing.h"

#include "base/label.h"
#include "doc/patch.h"
#include "doc/splice.h"
#include "kube/lower.h"

static bool read_rules(karl_call *call, karl_arg rules, karl_arg options, karl_program *program) {
    bool only_affinity = false;
    if (!karl_read_flag(call, KARL_GET(options, "only_affinity"), "only_affinity",
                        &only_affinity) ||
        !karl_read_policy(call, rules, program)) {
        return false;
    }
    if (only_affinity && !karl_check_only_affinity(call, &program->rules)) {
        karl_program_locate(call, program, &call->error);
        return karl_hint(call, "an affinity can hold REQUIRE, PREFER, AVOID and REPEL");
    }
    return true;
}

bool karl_read_edit_request(karl_call *call, karl_arg rules, karl_arg options,
                            karl_edit_request *out) {
    static const char *const MODES[] = {"add", "replace", "remove", "default", NULL};
    int mode = 0;
    karl_arg home = KARL_GET(options, "namespace");
    *out = (karl_edit_request){.edit = {.program = &out->program, .skips_needless = true}};
    if (!karl_read_one_of(call, KARL_GET(options, "mode"), "mode", MODES, &mode) ||
        !karl_read_labels(call, KARL_GET(options, "labels"), &out->edit.labels) ||
        !karl_read_flag(call, KARL_GET(options, "match_labels"), "match_labels",
                        &out->edit.match_labels) ||
        !karl_read_string(call, home, "namespace", &out->context.home) ||
        (home->kind != KARL_NULL &&
         !karl_check_namespace(call, &(karl_word){out->context.home, home})) ||
        !karl_read_flag(call, KARL_GET(options, "each"), "each", &out->is_policy) ||
        !read_rules(call, rules, options, &out->program) ||
        !karl_read_workload_choice(call, options, &out->choice)) {
        return false;
    }
    out->edit.mode = (karl_edit_mode)mode;
    out->context.is_chosen = out->choice.at.data != NULL;
    out->is_policy |= out->program.sections.count > 0;
    return true;
}

static bool find_workloads(karl_call *call, const karl_edit_request *asked,
                           const karl_source *source, karl_workload_list *workloads) {
    if (asked->is_policy) {
        return karl_find_workloads(call, source, asked->choice, workloads);
    }
    karl_workload *only = KARL_PUSH(&call->arena, workloads);
    return only && karl_pick_workload(call, source, asked->choice, only);
}

static void look_beside(karl_call *call, karl_edit_request *asked, const karl_source *source) {
    if (asked->is_policy) {
        bool is_chosen = asked->context.is_chosen;
        asked->context = karl_policy_context_of(&call->arena, source, asked->context.home);
        asked->context.is_chosen = is_chosen;
    }
}

// Sets `rules` to those that are for the workload.
static bool rules_for(karl_call *call, karl_edit_request *asked, const karl_workload *workload,
                      karl_program *rules) {
    *rules = asked->program;
    return !asked->is_policy ||
           karl_policy_rules_for(call, &asked->program, workload, &asked->context, rules);
}

static bool check_not_snake_case(karl_call *call, const karl_object *object) {
    if (object->was_snake_case) {
        karl_error_set(call, KARL_CANNOT_EDIT, NULL,
                       "this is the snake_case form of to_dict(), which Kubernetes does not take");
        return karl_hint(call, "pass the client's model itself, or ask for a patch");
    }
    return true;
}

karl_draft *karl_edit_each(karl_call *call, karl_edit_request *asked,
                           const karl_workload_list *workloads, const karl_value *value,
                           const karl_object *object) {
    karl_draft *draft = karl_draft_of(&call->arena, value);
    KARL_EACH (const karl_workload, workload, *workloads) {
        karl_program rules;
        if (!draft || !rules_for(call, asked, workload, &rules)) {
            return NULL;
        }
        if (asked->is_policy && rules.rules.count == 0) {
            continue;
        }
        asked->matched++;
        karl_edit edit = asked->edit;
        edit.program = &rules;
        const karl_path *base = object ? object->path : karl_path_root(workload->object->path);
        if ((!object && !check_not_snake_case(call, workload->object)) ||
            !karl_edit_draft(call, &edit, workload, base, draft)) {
            return NULL;
        }
    }
    return draft && karl_draft_settle(&call->arena, draft) ? draft : NULL;
}

static void emit_text(karl_call *call, karl_text *text, const karl_draft *draft, bool as_saved,
                      karl_sink *sink) {
    karl_str edited;
    if (karl_splice_text(call, text, draft, &edited) &&
        karl_encode(call, as_saved ? text->input.encoding : KARL_UTF8, &edited)) {
        karl_sink_bytes(sink, KARL_NO_NAME, edited);
    }
}

KARL_FUNCTION(apply, karl_arg manifest, karl_arg rules, karl_arg options) {
    static const char *const OPTIONS[] = {KARL_EDIT_OPTIONS, KARL_INTERNAL, "only_affinity",
                                          "as_saved",        "each",        NULL};
    karl_edit_request asked;
    bool as_saved = false;
    karl_source source = {0};
    karl_workload_list workloads = {0};
    if (!karl_check_options(call, options, OPTIONS) ||
        !karl_read_flag(call, KARL_GET(options, "as_saved"), "as_saved", &as_saved) ||
        !karl_read_edit_request(call, rules, options, &asked) ||
        !karl_source_read(call, manifest, &source) ||
        !find_workloads(call, &asked, &source, &workloads)) {
        return;
    }
    if (source.texts.count > 0 && !karl_value_is_input(manifest)) {
        karl_error_set(call, KARL_INVALID_ARGUMENT, NULL,
                       "apply edits one text at a time, not a list that holds texts");
        return;
    }
    look_beside(call, &asked, &source);
    karl_text *text = source.texts.count > 0 ? *source.texts.items : NULL;
    const karl_draft *draft =
        karl_edit_each(call, &asked, &workloads, text ? &text->roots : manifest, NULL);
    if (draft && text) {
        emit_text(call, text, draft, as_saved, result);
    } else if (draft) {
        karl_emit_json_patch(call, draft, true, result);
    }
}

KARL_FUNCTION(patch, karl_arg manifest, karl_arg rules, karl_arg options) {
    static const char *const OPTIONS[] = {KARL_EDIT_OPTIONS, "format", KARL_INTERNAL,
                                          "only_affinity", NULL};
    static const char *const FORMATS[] = {"json", "merge", NULL};
    karl_edit_request asked;
    int is_merge = 0;
    karl_source source = {0};
    karl_workload_list workloads = {0};
    if (!karl_check_options(call, options, OPTIONS) ||
        !karl_read_one_of(call, KARL_GET(options, "format"), "format", FORMATS, &is_merge) ||
        !karl_read_edit_request(call, rules, options, &asked) ||
        !karl_source_read(call, manifest, &source) ||
        !find_workloads(call, &asked, &source, &workloads)) {
        return;
    }
    // A patch is for one object, though a policy may edit several placements in it.
    if (workloads.count == 0 ||
        workloads.items->object != workloads.items[workloads.count - 1].object) {
        karl_workload none;
        karl_pick_workload(call, &source, asked.choice, &none); // which says why
        return;
    }
    const karl_object *object = workloads.items->object;
    look_beside(call, &asked, &source);
    const karl_draft *draft = karl_edit_each(call, &asked, &workloads, object->path->value, object);
    if (draft && !(is_merge ? karl_emit_merge_patch(call, draft, result)
                            : karl_emit_json_patch(call, draft, false, result))) {
        karl_workload_locate(call, workloads.items, &call->error);
    }
}
