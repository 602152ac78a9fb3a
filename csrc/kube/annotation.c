#include "kube/annotation.h"

#include "kube/edit.h"
#include "kube/fields.h"
#include "lang/lexer.h"

static bool is_kind(const karl_object *object, const char *kind) {
    return karl_str_equal(object->kind, karl_str_of(kind));
}

bool karl_object_has_owner(const karl_object *object) {
    const karl_value *owners =
        KARL_GET(KARL_GET(object->path->value, "metadata"), "ownerReferences");
    return owners->kind == KARL_LIST && owners->count > 0;
}

// A Deployment copies its annotations to its ReplicaSets, and makes a new one whenever a template
// differs from its own. Editing theirs would have it make them without end.
static bool has_inherited_annotations(const karl_object *object) {
    return (is_kind(object, "ReplicaSet") || is_kind(object, "ReplicationController") ||
            is_kind(object, "ControllerRevision")) &&
           karl_object_has_owner(object);
}

bool karl_object_is_annotated(const karl_object *object) {
    return karl_annotated_rules(object->path->value)->kind != KARL_NULL &&
           !has_inherited_annotations(object);
}

bool karl_object_is_placed_once(const karl_object *object) {
    return is_kind(object, "Pod") || is_kind(object, "VirtualMachineInstance");
}

bool karl_object_has_fixed_pods(const karl_object *object) {
    return karl_object_is_placed_once(object) || is_kind(object, "Job");
}

// Gives the error the place of a value of the object.
static bool blame(karl_call *call, const karl_object *object, const karl_value *value) {
    call->error.origin = value;
    karl_object_locate(call, object, object->path, &call->error);
    return false;
}

static bool check_string(karl_call *call, const karl_object *object, const karl_value *value,
                         const char *key) {
    if (value->kind == KARL_STRING || value->kind == KARL_NULL) {
        return true;
    }
    karl_error_set_type(call, KARL_INVALID_FIELD, value, key, "a string");
    return blame(call, object, value);
}

bool karl_draft_annotation(karl_call *call, const karl_object *object, karl_draft *draft,
                           const karl_path *owner, karl_str key, const karl_value *value) {
    const karl_str keys[] = {KARL_STR("metadata"), KARL_STR("annotations"), key};
    draft = karl_draft_at(&call->arena, draft, object->path, owner);
    for (size_t i = 0; draft && i < KARL_COUNT(keys); i++) {
        if (draft->old && draft->old->kind != KARL_NULL && !karl_value_is_map(draft->old)) {
            karl_error_set_type(call, KARL_INVALID_FIELD, draft->old,
                                i > 0 ? keys[i - 1].data : "a template", "a mapping");
            return blame(call, object, draft->old);
        }
        draft = karl_draft_field(&call->arena, draft, keys[i]);
    }
    karl_draft_set(draft, value);
    if (value == &KARL_ABSENT) {
        karl_draft_remove(draft);
    }
    return draft != NULL;
}

void karl_draft_placement(karl_arena *arena, const karl_workload *workload,
                          const karl_value *holder, karl_draft *object) {
    const karl_layout *layout = workload->layout;
    karl_draft *draft = karl_draft_at(arena, object, workload->object->path, workload->holder);
    if (workload->operand) {
        karl_draft_operand_lists(arena, workload, holder, draft);
        return;
    }
    if (layout->is_affinity && !karl_value_equal(workload->holder->value, holder)) {
        karl_draft_set(draft, holder);
    }
    for (karl_field field = 0; field < KARL_FIELD_COUNT && !layout->is_affinity; field++) {
        karl_str key = KARL_NAME_TEXTS[layout->fields[field]];
        const karl_value *value = karl_value_get(holder, key);
        if (!karl_value_equal(karl_value_get(workload->holder->value, key), value)) {
            karl_draft *part = karl_draft_field(arena, draft, key);
            karl_draft_set(part, value);
            if (value == &KARL_ABSENT) {
                karl_draft_remove(part);
            }
        }
    }
}

bool karl_is_same_place(const karl_workload *a, const karl_workload *b) {
    const karl_path *first = a->holder;
    const karl_path *second = b->holder;
    while (first != a->object->path && second != b->object->path &&
           karl_str_equal(first->key, second->key) && first->index == second->index) {
        first = first->parent;
        second = second->parent;
    }
    return a->layout == b->layout && first == a->object->path && second == b->object->path;
}

bool karl_pick_annotated(karl_call *call, const karl_object *object, karl_workload *workload) {
    const karl_value *at = karl_annotation(object->path->value, KARL_STR(KARL_AT_KEY));
    if (!check_string(call, object, at, KARL_AT_KEY)) {
        return false;
    }
    bool is_given = at->kind == KARL_STRING;
    karl_choice choice = {.at = is_given ? karl_value_str(at) : (karl_str){0}};
    karl_source source = {.objects = {(karl_object *)object, 1, 1}};
    if (karl_pick_workload(call, &source, choice, workload)) {
        if (!karl_has_own_rules(workload)) {
            return true;
        }
        karl_error_set(call, KARL_INVALID_FIELD, at,
                       KARL_RULES_KEY " and %s are both for this placement",
                       karl_rules_key(workload));
        karl_error_set_hint(call, "keep one of them");
    } else if (call->error.code == KARL_AMBIGUOUS) {
        karl_error_set_hint(call, "choose one with the annotation " KARL_AT_KEY);
    }
    return blame(call, object, is_given ? at : karl_annotated_rules(object->path->value));
}

// How often `word` begins in `text` before `limit`.
static size_t count_before(karl_str text, karl_str word, const char *limit) {
    size_t count = 0;
    for (const char *at; (at = karl_str_find(text, word)) && at < limit; count++) {
        text = karl_str_between(at + word.size, karl_str_end(text));
    }
    return count;
}

// Where a word of a string stands in the YAML or JSON that spells that string. Indentation, quotes
// and escapes shift it, but it is the same occurrence. NULL where that can't be told.
static const char *find_as_written(karl_str string, karl_str word, karl_str written) {
    if (word.size == 0 || count_before(string, word, karl_str_end(string)) !=
                              count_before(written, word, karl_str_end(written))) {
        return NULL;
    }
    const char *at = karl_str_find(written, word);
    for (size_t left = count_before(string, word, word.data); at && left > 0; left--) {
        at = karl_str_find(karl_str_between(at + word.size, karl_str_end(written)), word);
    }
    return at;
}

// Moves an error in the rules to the file that holds the annotation. Without a file, its line and
// column stay those within the annotation.
KARL_COLD static bool locate_in_annotation(karl_call *call, const karl_object *object,
                                           const karl_value *annotation,
                                           const karl_program *program) {
    karl_error *error = &call->error;
    if (call->arena.exhausted || error->place.path) {
        return false;
    }
    const karl_input *input = program->inputs.items;
    const char *origin = error->origin;
    bool is_in_rules = input && karl_input_holds(input, origin);
    karl_program_locate(call, program, error);
    blame(call, object, annotation);
    if (!is_in_rules || !object->text || annotation->end == 0) {
        return false;
    }
    karl_lexer token = karl_lexer_on(karl_str_between(origin, karl_str_end(input->text)));
    karl_str word = karl_str_between(origin, token.start == origin ? token.cursor : origin);
    const char *file = object->text->input.text.data;
    const char *at = find_as_written(
        input->text, word, karl_str_between(file + annotation->start, file + annotation->end));
    if (at) {
        karl_value span = {.start = (uint32_t)(at - file),
                           .end = (uint32_t)(at - file + word.size)};
        karl_place place = karl_text_place(call, object->text, &span);
        place.object = error->place.object;
        place.path = error->place.path;
        error->place = place;
    }
    return false;
}

// `edit` lacks only its program.
static bool add_rules(karl_call *call, const karl_value *annotation, karl_edit edit,
                      karl_workload *workload) {
    if (!check_string(call, workload->object, annotation, karl_rules_key(workload))) {
        return false;
    }
    karl_program program;
    edit.program = &program;
    if (karl_program_read(call, annotation, &program) &&
        karl_edit_in_memory(call, &edit, workload)) {
        return true;
    }
    if (call->error.code == KARL_UNRESOLVED_SELF) {
        karl_error_set_hint(call, "give the pods a label, or write one out, as in pods(app=web)");
    }
    return locate_in_annotation(call, workload->object, annotation, &program);
}

static bool is_job_name_label(karl_str key) {
    return karl_str_equal(key, KARL_STR("job-name")) ||
           karl_str_equal(key, KARL_STR("batch.kubernetes.io/job-name"));
}

// The labels of the pods, as their author wrote them.
static bool read_written_labels(karl_call *call, const karl_workload *workload,
                                karl_selector *self) {
    karl_selector labels = {0};
    if (!karl_read_label_map(call, karl_workload_labels(workload), "labels", &labels)) {
        karl_workload_locate(call, workload, &call->error);
        return false;
    }
    KARL_EACH (const karl_requirement, label, labels.requirements) {
        if (!karl_is_controller_label(label->key.text) && !is_job_name_label(label->key.text) &&
            !KARL_APPEND(&call->arena, &self->requirements, *label)) {
            return false;
        }
    }
    return true;
}

// The API server gives a Job its selector after admission, and that must not change `self`.
static bool has_generated_selector(const karl_object *object) {
    const karl_value *spec = KARL_GET(object->path->value, "spec");
    return is_kind(object, "Job") && !karl_value_is_true(KARL_GET(spec, "manualSelector"));
}

// Leaves `self` empty where an edit finds it by itself.
static bool read_self_of_object(karl_call *call, const karl_workload *workload,
                                karl_selector *self) {
    return !has_generated_selector(workload->object) || read_written_labels(call, workload, self);
}

bool karl_read_lasting_self(karl_call *call, const karl_workload *workload, karl_selector *self) {
    return (has_generated_selector(workload->object) ? read_written_labels
                                                     : karl_workload_self)(call, workload, self);
}

bool karl_add_object_rules(karl_call *call, karl_workload *workload, karl_placement *placement) {
    karl_edit edit = {.mode = KARL_EDIT_ADD, .placement = placement};
    return read_self_of_object(call, workload, &edit.labels) &&
           add_rules(call, karl_workload_rules(workload), edit, workload) &&
           karl_workload_read(call, workload, KARL_ACCEPTED, placement);
}

bool karl_lower_object_rules(karl_call *call, const karl_workload *workload,
                             karl_placement *placement) {
    const karl_value *rules = karl_workload_rules(workload);
    karl_selector self = {0};
    karl_program program;
    return check_string(call, workload->object, rules, karl_rules_key(workload)) &&
           read_self_of_object(call, workload, &self) && karl_program_read(call, rules, &program) &&
           karl_lower_for(call, &program, &self, workload, placement);
}

// A pod has no selector, so its `self` is all of its labels. Those of a Job's pod name the Job.
static bool read_self_of_pod(karl_call *call, const karl_workload *workload, karl_selector *self) {
    const karl_object *object = workload->object;
    if (!read_written_labels(call, workload, self)) {
        return false;
    }
    bool is_named_job = is_kind(object, "Job") && object->name.size > 0;
    bool is_unlabelled_job =
        self->requirements.count == 0 && (is_kind(object, "Job") || is_kind(object, "CronJob"));
    karl_requirement job = {.key = {KARL_STR("job-name"), object->path->value},
                            .op = is_named_job ? KARL_EQUALS : KARL_EXISTS};
    karl_word name = {object->name, object->path->value};
    return (!is_named_job || KARL_APPEND(&call->arena, &job.values, name)) &&
           (!(is_named_job || is_unlabelled_job) ||
            KARL_APPEND(&call->arena, &self->requirements, job));
}

// What is made from a template has one placement, so `karl/at` can only name that.
static bool check_template_at(karl_call *call, const karl_workload *workload,
                              const karl_path *template, const karl_path *holder) {
    const karl_value *at = karl_annotation(template->value, KARL_STR(KARL_AT_KEY));
    karl_buffer pointer = karl_buffer_in(&call->arena);
    karl_path_add_pointer(&pointer, template, holder);
    if (at->kind == KARL_NULL || karl_value_is_text(at, karl_buffer_str(&pointer))) {
        return true;
    }
    karl_error_set(call, KARL_NOT_FOUND, at,
                   "what is made from this template has its placement at \"%s\", not at %s",
                   karl_printable(call, karl_buffer_str(&pointer)), karl_value_describe(call, at));
    karl_error_set_hint(call, "a template needs no " KARL_AT_KEY);
    return blame(call, workload->object, at);
}

// `spec` is a step on the way to the pod spec of `original`. Outer templates come first.
static bool add_rules_around(karl_call *call, const karl_workload *original, const karl_path *spec,
                             karl_workload *workload, const karl_value **annotation) {
    const karl_path *root = original->object->path;
    if (spec == root || spec->parent == root) {
        return true;
    }
    if (!add_rules_around(call, original, spec->parent, workload, annotation)) {
        return false;
    }
    const karl_value *rules = karl_annotated_rules(spec->parent->value);
    if (rules->kind == KARL_NULL || !karl_str_equal(spec->key, KARL_STR("spec"))) {
        return true;
    }
    *annotation = rules;
    karl_selector self = {0};
    if (check_template_at(call, workload, spec->parent, original->holder) &&
        (spec == original->holder ? read_self_of_pod : read_written_labels)(call, workload,
                                                                            &self) &&
        add_rules(call, rules, (karl_edit){.labels = self, .mode = KARL_EDIT_ADD}, workload)) {
        return true;
    }
    // An operator labels its pods in ways that karl can't know.
    karl_error error;
    return !workload->kind && call->error.code == KARL_UNRESOLVED_SELF &&
           karl_call_recover(call, &error);
}

bool karl_add_template_rules(karl_call *call, karl_workload *workload,
                             const karl_value **annotation) {
    karl_workload original = *workload;
    return add_rules_around(call, &original, original.holder, workload, annotation);
}
