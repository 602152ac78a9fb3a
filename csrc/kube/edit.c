#include "kube/editor.h"

#include "doc/embedded.h"
#include "doc/tree.h"
#include "kube/emit.h"
#include "kube/entries.h"
#include "kube/lift.h"
#include "kube/lower.h"
#include "kube/policy.h"
#include "kube/read.h"

bool karl_rule_uses_self(const karl_rule *rule) {
    KARL_EACH (const karl_selector, selector, rule->alternatives) {
        KARL_EACH (const karl_requirement, requirement, selector->requirements) {
            if (requirement->op == KARL_SELF) {
                return true;
            }
        }
    }
    return false;
}

static bool uses_self(const karl_rules *rules) {
    KARL_EACH (const karl_rule, rule, *rules) {
        if (karl_rule_uses_self(rule)) {
            return true;
        }
    }
    return false;
}

// The error points into the rules, which doesn't tell which of a file's workloads lacks labels.
KARL_COLD static void name_the_unlabelled(karl_call *call, const karl_workload *workload) {
    const char *title = workload && call->error.code == KARL_UNRESOLVED_SELF
                            ? karl_object_title(call, workload->object)
                            : NULL;
    if (title) {
        karl_error unnamed = call->error;
        karl_error_set(call, KARL_UNRESOLVED_SELF, call->error.origin,
                       "\"self\" stands for the labels of the pods of %s, and they have none",
                       title);
        call->error.hint = unnamed.hint;
        call->error.command_hint = unnamed.command_hint;
    }
}

static bool lower(karl_call *call, const karl_edit *edit, const karl_workload *workload,
                  karl_placement *placement) {
    const karl_program *program = edit->program;
    karl_selector self = edit->labels;
    if (workload && self.requirements.count == 0 && uses_self(&program->rules) &&
        !karl_workload_self(call, workload, &self)) {
        return false;
    }
    if (!karl_lower_sections(call, &program->rules, &self, edit->mode == KARL_EDIT_REMOVE,
                             placement)) {
        name_the_unlabelled(call, workload);
        karl_program_locate(call, program, &call->error);
        return false;
    }
    return true;
}

bool karl_lower_for(karl_call *call, const karl_program *program, const karl_selector *labels,
                    const karl_workload *workload, karl_placement *placement) {
    return lower(call, &(karl_edit){.program = program, .labels = *labels}, workload, placement);
}

// Sets a bit for each field that the rules use.
static bool find_fields(const karl_editor *editor, unsigned *fields) {
    const karl_layout *layout = editor->workload->layout;
    KARL_EACH (const karl_rule, rule, editor->edit->program->rules) {
        karl_field field = karl_field_of_verb(rule->verb);
        *fields |= 1U << field;
        if (karl_is_foreign(editor->workload, field)) {
            karl_error_set(editor->call, KARL_CANNOT_EDIT, rule->origin,
                           "%s is a template here, or has a shape that is not Kubernetes'",
                           KARL_NAME_TEXTS[KARL_POD_SPEC_LAYOUT.fields[field]].data);
            return karl_hint(editor->call, "make this change by hand");
        }
        if (editor->workload->operand) {
            if (!karl_check_operand_has_field(editor->call, editor->workload, rule)) {
                return false;
            }
        } else if (!layout->fields[field] &&
                   !(field == KARL_FIELD_AFFINITY && layout->is_affinity)) {
            karl_error_set(
                editor->call, KARL_UNSUPPORTED_RULE, rule->origin, "%s has no field for a %s rule",
                layout->alias ? "a Plan" : "an affinity", KARL_VERB_NAMES[rule->verb].data);
            return karl_hint(editor->call, "it can hold REQUIRE, PREFER, AVOID%s",
                             layout->alias ? ", REPEL and SELECT (affinity and a node selector)"
                                           : " and REPEL");
        }
    }
    return true;
}

static bool emit_wanted(karl_editor *editor) {
    karl_tree_sink tree;
    karl_tree_sink_init(&tree, &editor->call->arena);
    karl_emitter emitter = {&tree.sink, tree.arena, editor->edit->match_labels};
    karl_emit_placement(&emitter, KARL_NO_NAME, &editor->wanted);
    editor->wanted_fields = karl_tree_sink_root(&tree);
    return editor->wanted_fields != NULL;
}

static bool edit_fields(karl_editor *editor) {
    unsigned fields = 0;
    if (!find_fields(editor, &fields) ||
        (editor->workload->operand && !karl_keep_inherited(editor, &fields)) ||
        !emit_wanted(editor)) {
        return false;
    }
    // In the order of Kubernetes' own output, which new fields then have too.
    static const int LISTS[] = {
        KARL_LIST_LABELS,
        KARL_LIST_REQUIRED_NODES,
        KARL_LIST_PREFERRED_NODES,
        KARL_REQUIRE,
        KARL_PREFER,
        KARL_AVOID,
        KARL_REPEL,
        KARL_LIST_TOLERATIONS,
        KARL_LIST_SPREADS,
    };
    karl_edit_mode mode = editor->edit->mode;
    for (size_t i = 0; i < KARL_COUNT(LISTS); i++) {
        karl_list_id list = (karl_list_id)LISTS[i];
        if (!(fields >> karl_field_of_list(list) & 1)) {
            continue;
        }
        if (list != KARL_LIST_REQUIRED_NODES || mode == KARL_EDIT_REPLACE) {
            karl_edit_list(editor, list);
        } else if (!(mode == KARL_EDIT_ADD ? karl_add_required_nodes(editor)
                                           : karl_remove_required_nodes(editor))) {
            return false;
        }
    }
    return !editor->call->arena.exhausted;
}

static bool edit_holder(karl_call *call, karl_edit edit, const karl_workload *workload,
                        const karl_path *base, karl_draft *root) {
    karl_editor editor = {
        .call = call,
        .edit = &edit,
        .workload = workload,
        .canon = {.arena = &call->arena},
    };
    // An unsound rule that the API server stores must not stand in the way of its own replacement.
    if (edit.placement) {
        editor.old = *edit.placement;
    } else if (!karl_workload_read(call, workload, KARL_ACCEPTED, &editor.old)) {
        return false;
    }
    karl_program missing = *edit.program;
    if (edit.mode == KARL_EDIT_DEFAULT) {
        if (!karl_find_missing_rules(call, &edit, workload, &editor.old, &missing.rules)) {
            return false;
        }
        edit.program = &missing;
        edit.mode = KARL_EDIT_ADD;
    }
    if (!lower(call, &edit, workload, &editor.wanted) ||
        (edit.skips_needless && edit.mode == KARL_EDIT_ADD && !karl_drop_needless(&editor))) {
        return false;
    }
    // Only reading has made sure that each key on the way to the holder is looked for in a mapping.
    editor.holder = karl_draft_at(&call->arena, root, base, workload->holder);
    if (!editor.holder) {
        return false;
    }
    if (!edit_fields(&editor)) {
        karl_program_locate(call, edit.program, &call->error);
        return false;
    }
    return true;
}

bool karl_edit_draft(karl_call *call, const karl_edit *edit, const karl_workload *workload,
                     const karl_path *base, karl_draft *root) {
    if (workload->nature == KARL_VALUES &&
        karl_embedded_step(workload->object->path, workload->holder)) {
        return karl_edit_embedded(call, edit, workload, base, root);
    }
    if (edit_holder(call, *edit, workload, base, root)) {
        return true;
    }
    if (edit->program->sections.count > 0) {
        karl_policy_blame(call, workload);
    }
    return false;
}

karl_draft *karl_edit_workload(karl_call *call, const karl_edit *edit,
                               const karl_workload *workload, const karl_path *base) {
    karl_draft *root = karl_draft_of(&call->arena, base->value);
    return root && karl_edit_draft(call, edit, workload, base, root) &&
                   karl_draft_settle(&call->arena, root)
               ? root
               : NULL;
}

const karl_draft *karl_edit_in_memory(karl_call *call, const karl_edit *edit,
                                      karl_workload *workload) {
    const karl_path *base = workload->object->path;
    const karl_draft *draft = karl_edit_workload(call, edit, workload, base);
    karl_object *object = draft ? KARL_NEW(&call->arena, karl_object, 1) : NULL;
    if (!object) {
        return NULL;
    }
    karl_path root = *base;
    root.value = &draft->value;
    *object = *workload->object;
    object->is_edited = true;
    object->path = karl_path_keep(&call->arena, root);
    const karl_path *holder =
        karl_path_retrace(call, object->text, base, workload->holder, object->path);
    if (!holder) {
        return NULL;
    }
    workload->object = object;
    workload->holder = holder;
    return draft;
}

bool karl_edit_entries(karl_call *call, karl_edit_mode mode, const karl_placement *entries,
                       karl_workload *workload) {
    karl_program program = {0};
    karl_edit edit = {.program = &program, .mode = mode};
    return karl_placement_is_empty(entries) ||
           (karl_lift(call, entries, &program.rules) && karl_edit_in_memory(call, &edit, workload));
}
