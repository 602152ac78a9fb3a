#include "api/admission.h"

#include "api/arguments.h"
#include "kube/edit.h"
#include "kube/equivalent.h"
#include "kube/read.h"
#include "lint/lint.h"
#include "lint/own_pods.h"

#define RULES_KEY "karl/rules"
#define AT_KEY "karl/at"

static const karl_value *annotation(const karl_value *object, karl_str key) {
    return karl_value_get(KARL_GET(KARL_GET(object, "metadata"), "annotations"), key);
}

// A Deployment copies its annotations to its ReplicaSets, and makes a new one whenever a template
// differs from its own. Editing theirs would have it make them without end.
static bool has_inherited_annotations(const karl_value *object) {
    const karl_value *kind = KARL_GET(object, "kind");
    const karl_value *owners = KARL_GET(KARL_GET(object, "metadata"), "ownerReferences");
    return owners->kind == KARL_LIST && owners->count > 0 &&
           (karl_value_is_text(kind, KARL_STR("ReplicaSet")) ||
            karl_value_is_text(kind, KARL_STR("ReplicationController")) ||
            karl_value_is_text(kind, KARL_STR("ControllerRevision")));
}

static bool is_for_karl(const karl_value *request) {
    const karl_value *object = KARL_GET(request, "object");
    // Denying an update of what is being deleted would keep its finalizers there.
    return annotation(object, KARL_STR(RULES_KEY))->kind != KARL_NULL &&
           karl_value_str_or_empty(KARL_GET(request, "subResource")).size == 0 &&
           KARL_GET(KARL_GET(object, "metadata"), "deletionTimestamp")->kind == KARL_NULL &&
           !has_inherited_annotations(object);
}

static bool is_annotated_alike(const karl_value *request, karl_str key) {
    return karl_value_equal(annotation(KARL_GET(request, "oldObject"), key),
                            annotation(KARL_GET(request, "object"), key));
}

static bool pick_workload(karl_call *call, const karl_value *object, karl_workload *workload) {
    karl_choice choice = {0};
    karl_source source = {0};
    if (!karl_read_string(call, annotation(object, KARL_STR(AT_KEY)), AT_KEY, &choice.at) ||
        !karl_source_read(call, object, &source)) {
        return false;
    }
    return karl_pick_workload(call, &source, choice, workload) ||
           (call->error.code == KARL_AMBIGUOUS &&
            karl_hint(call, "choose one with the annotation " AT_KEY));
}

// Gives no requirements where that can't be told. False only if memory ran out.
static bool read_self(karl_call *call, const karl_value *object, karl_selector *self) {
    karl_workload workload;
    if (pick_workload(call, object, &workload) && karl_workload_self(call, &workload, self)) {
        return true;
    }
    *self = (karl_selector){0};
    karl_error error;
    return karl_call_recover(call, &error);
}

// `edit` lacks only its program.
static const karl_draft *edit_as_annotated(karl_call *call, const karl_value *annotated,
                                           karl_edit edit, karl_workload *workload) {
    karl_program *program = KARL_NEW(&call->arena, karl_program, 1);
    edit.program = program;
    const karl_value *rules = annotation(annotated, KARL_STR(RULES_KEY));
    const karl_draft *draft = program && karl_read_checked_rules(call, rules, program)
                                  ? karl_edit_in_memory(call, &edit, workload)
                                  : NULL;
    if (!draft && call->error.code != KARL_NO_ERROR && call->error.place.line > 0) {
        call->error.place.file = RULES_KEY;
    }
    if (!draft && call->error.code == KARL_UNRESOLVED_SELF) {
        karl_error_set_hint(call, "give the pods a label, or write one out, as in pods(app=web)");
    }
    return draft;
}

// kubectl keeps what a webhook added, so rules would pile up: those of an earlier annotation, and
// those in which `self` stood for earlier labels.
static bool take_out_old_rules(karl_call *call, const karl_value *request, karl_workload *workload,
                               karl_admission *admission) {
    const karl_value *old = KARL_GET(request, "oldObject");
    if (annotation(old, KARL_STR(RULES_KEY))->kind == KARL_NULL ||
        !is_annotated_alike(request, KARL_STR(AT_KEY))) {
        return true;
    }
    karl_edit removal = {.mode = KARL_EDIT_REMOVE};
    karl_selector self = {0};
    if (!read_self(call, old, &removal.labels) ||
        !read_self(call, KARL_GET(request, "object"), &self)) {
        return false;
    }
    karl_canon canon = {.arena = &call->arena};
    bool is_unchanged =
        is_annotated_alike(request, KARL_STR(RULES_KEY)) &&
        karl_canon_selector(&canon, &removal.labels) == karl_canon_selector(&canon, &self);
    if (is_unchanged || edit_as_annotated(call, old, removal, workload)) {
        return !call->arena.exhausted;
    }
    admission->warning = "karl: the rules of the previous " RULES_KEY " could not be taken out";
    karl_error error;
    return karl_call_recover(call, &error);
}

// Sets each placement field that differs between the two.
static karl_draft *draft_difference(karl_arena *arena, const karl_workload *before,
                                    const karl_workload *after) {
    const karl_path *root = before->object->path;
    karl_draft *draft = karl_draft_of(arena, root->value);
    karl_draft *holder = karl_draft_at(arena, draft, root, before->holder);
    if (before->layout->is_affinity &&
        !karl_value_equal(before->holder->value, after->holder->value)) {
        karl_draft_set(holder, after->holder->value);
    }
    for (karl_field field = 0; field < KARL_FIELD_COUNT && !before->layout->is_affinity; field++) {
        karl_str key = KARL_NAME_TEXTS[before->layout->fields[field]];
        const karl_value *value = karl_value_get(after->holder->value, key);
        if (!karl_value_equal(karl_value_get(before->holder->value, key), value)) {
            karl_draft *part = karl_draft_field(arena, holder, key);
            karl_draft_set(part, value);
            if (value == &KARL_ABSENT) {
                karl_draft_remove(part);
            }
        }
    }
    return holder && karl_draft_settle(arena, draft) ? draft : NULL;
}

// One draft for both edits. Taking a rule out and adding it again may only reorder, which would
// restart the pods, so that counts as no change.
static const karl_draft *draft_both_edits(karl_call *call, const karl_workload *workload,
                                          const karl_subject *edited) {
    karl_placement before;
    if (!karl_workload_read(call, workload, KARL_ACCEPTED, &before)) {
        return NULL;
    }
    return karl_placements_equivalent(&call->arena, &before, &edited->placement)
               ? karl_draft_of(&call->arena, workload->object->path->value)
               : draft_difference(&call->arena, workload, &edited->workload);
}

static bool admit_workload(karl_call *call, const karl_value *request,
                           const karl_workload *workload, karl_admission *admission) {
    karl_subject edited = {.workload = *workload};
    if (!take_out_old_rules(call, request, &edited.workload, admission)) {
        return false;
    }
    bool has_taken_out = edited.workload.object->is_edited;
    const karl_draft *draft = edit_as_annotated(
        call, KARL_GET(request, "object"), (karl_edit){.mode = KARL_EDIT_ADD}, &edited.workload);
    if (!draft || !karl_workload_read(call, &edited.workload, KARL_ACCEPTED, &edited.placement) ||
        (has_taken_out && !(draft = draft_both_edits(call, workload, &edited)))) {
        return false;
    }
    admission->draft = draft->state == KARL_DRAFT_KEPT ? NULL : draft;
    karl_lint_options options = {.replicas = KARL_UNKNOWN_COUNT, .omits_places = true};
    return karl_lint_subject(call, &options, &edited, &admission->findings);
}

// The API server would refuse the whole update, even one that only sets a label.
static bool has_fixed_placement(const karl_value *request) {
    const karl_value *kind = KARL_GET(KARL_GET(request, "object"), "kind");
    return KARL_GET(request, "oldObject")->kind != KARL_NULL &&
           (karl_value_is_text(kind, KARL_STR("Pod")) ||
            karl_value_is_text(kind, KARL_STR("Job")) ||
            karl_value_is_text(kind, KARL_STR("VirtualMachineInstance")));
}

bool karl_admit(karl_call *call, const karl_value *request, karl_admission *admission) {
    if (!is_for_karl(request)) {
        return true;
    }
    if (has_fixed_placement(request)) {
        if (!is_annotated_alike(request, KARL_STR(RULES_KEY))) {
            admission->warning = "karl: this kind of object is placed only as it is created, so "
                                 "the new " RULES_KEY " has no effect";
        }
        return true;
    }
    const karl_value *object = KARL_GET(request, "object");
    karl_str text;
    karl_workload workload;
    return karl_read_string(call, annotation(object, KARL_STR(RULES_KEY)), RULES_KEY, &text) &&
           pick_workload(call, object, &workload) &&
           admit_workload(call, request, &workload, admission);
}
