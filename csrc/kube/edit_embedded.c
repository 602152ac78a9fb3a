// Edits a workload that stands in a string of YAML, as a text of its own.
#include "doc/embedded.h"
#include "doc/splice.h"
#include "kube/editor.h"
#include "kube/read.h"

// Makes the edit in `string`, which stands at `step`.
static bool edit_string(karl_call *call, const karl_edit *edit, const karl_workload *workload,
                        const karl_path *step, karl_str *string) {
    karl_text text = {.input.text = *string};
    if (!karl_text_read(call, &text)) {
        return false;
    }
    karl_path roots = {.value = &text.roots};
    karl_object object = *workload->object;
    karl_workload inner = *workload;
    object.text = NULL;
    object.path = karl_path_to_item(&call->arena, &roots, 0);
    inner.object = &object;
    inner.holder = karl_path_retrace(call, NULL, step, workload->holder, object.path);
    const karl_draft *draft = inner.holder ? karl_edit_workload(call, edit, &inner, &roots) : NULL;
    return draft && karl_splice_text(call, &text, draft, string);
}

bool karl_edit_embedded(karl_call *call, const karl_edit *edit, const karl_workload *workload,
                        const karl_path *base, karl_draft *root) {
    const karl_path *step = karl_embedded_step(workload->object->path, workload->holder);
    karl_placement old;
    // Read where it stands first, a fault has its place in the file.
    if (!karl_workload_read(call, workload, KARL_ACCEPTED, &old)) {
        return false;
    }
    karl_draft *draft = karl_draft_at(&call->arena, root, base, step);
    karl_str string = draft ? karl_value_str(&draft->value) : KARL_STR("");
    if (!draft || !edit_string(call, edit, workload, step, &string)) {
        return false;
    }
    karl_value edited = karl_value_of_str(string);
    if (!karl_value_equal(&draft->value, &edited)) {
        karl_draft_set(draft, &edited);
    }
    return true;
}

bool karl_edit_for_reading(karl_call *call, const karl_edit *edit, karl_workload *workload) {
    const karl_path *step = karl_embedded_step(workload->object->path, workload->holder);
    if (!step) {
        return karl_edit_in_memory(call, edit, workload);
    }
    karl_object values = *workload->object;
    karl_workload inner = *workload;
    values.path = step;
    inner.object = &values;
    if (!karl_edit_in_memory(call, edit, &inner)) {
        return false;
    }
    workload->holder = inner.holder;
    return true;
}
