#include "kube/policy_layer.h"

#include "kube/default_tolerations.h"
#include "kube/entries.h"
#include "lang/printer.h"

#define KEY KARL_STR(KARL_POLICY_RECORD_KEY)

// The pod or the template.
static const karl_path *owner_of(const karl_workload *workload) {
    return workload->holder->parent;
}

bool karl_workload_move(karl_arena *arena, karl_workload *workload, const karl_value *value) {
    karl_object *object = KARL_NEW(arena, karl_object, 1);
    if (!object) {
        return false;
    }
    *object = *workload->object;
    object->path = karl_path_keep(arena, (karl_path){.value = value});
    workload->object = object;
    workload->holder = karl_path_to_keys(arena, object->path, workload->kind->holder);
    return workload->holder != NULL;
}

bool karl_layer_is_on(const karl_workload *workload) {
    return owner_of(workload) && karl_annotation(owner_of(workload)->value, KEY)->kind != KARL_NULL;
}

bool karl_layer_read(karl_call *call, karl_recorded *recorded) {
    const karl_workload *workload = &recorded->workload;
    karl_error error;
    recorded->record = (karl_record){0};
    if (!karl_workload_read(call, workload, KARL_ACCEPTED, &recorded->placement)) {
        return false;
    }
    if (!karl_layer_is_on(workload)) {
        return true;
    }
    if (!karl_record_read(call, workload, owner_of(workload), KEY, &recorded->record)) {
        recorded->record = (karl_record){0};
    }
    recorded->record.annotation = karl_annotation(owner_of(workload)->value, KEY);
    return karl_call_recover(call, &error);
}

static bool remove_record(karl_arena *arena, karl_workload *workload) {
    const karl_path *root = workload->object->path;
    karl_draft *object = karl_draft_of(arena, root->value);
    karl_draft *draft = karl_draft_at(arena, object, root, owner_of(workload));
    draft = karl_draft_pruned(karl_draft_field(arena, draft, KARL_STR("metadata")));
    draft = karl_draft_pruned(karl_draft_field(arena, draft, KARL_STR("annotations")));
    karl_draft_remove(karl_draft_field(arena, draft, KEY));
    return object && karl_draft_settle(arena, object) &&
           karl_workload_move(arena, workload, &object->value);
}

// An apply resets the required node terms to the manifest's. Whatever those have in common with the
// policy's rules is then their author's.
static bool has_reset_terms(karl_arena *arena, const karl_recorded *recorded) {
    karl_canon canon = {.arena = arena};
    karl_term_sets before = karl_canon_terms(&canon, &recorded->record.replaced.required_nodes);
    karl_term_sets now = karl_canon_terms(&canon, &recorded->placement.required_nodes);
    return before.count > 0 && karl_each_implies_one(&before, &now);
}

bool karl_layer_take_off(karl_call *call, const karl_placement *by_hand, karl_recorded *recorded) {
    if (!karl_layer_is_on(&recorded->workload)) {
        return true;
    }
    karl_placement spared = *by_hand;
    if (has_reset_terms(&call->arena, recorded)) {
        spared.required_nodes = recorded->placement.required_nodes;
    }
    bool is_off = karl_take_out_recorded(call, &spared, recorded) &&
                  remove_record(&call->arena, &recorded->workload);
    recorded->record = (karl_record){0};
    return is_off;
}

static bool uses_self(const karl_rule *rule) {
    KARL_EACH (const karl_selector, selector, rule->alternatives) {
        KARL_EACH (const karl_requirement, requirement, selector->requirements) {
            if (requirement->op == KARL_SELF) {
                return true;
            }
        }
    }
    return false;
}

// Whether a rule has any effect on the pods, which will get the rules of their template too.
static bool is_needed(karl_call *call, karl_edit edit, const karl_rule *rule, karl_workload pods,
                      bool *needed) {
    karl_program one = *edit.program;
    one.rules = (karl_rules){(karl_rule *)rule, 1, 1};
    edit.program = &one;
    const karl_draft *draft = karl_edit_in_memory(call, &edit, &pods);
    *needed = draft && draft->state != KARL_DRAFT_KEPT;
    return draft != NULL;
}

static bool choose_rules(karl_call *call, const karl_edit *edit, const karl_workload *workload,
                         karl_rules *chosen, bool *lacks_self) {
    karl_workload pods = *workload;
    const karl_value *annotation = NULL;
    karl_error error;
    if (!karl_add_template_rules(call, &pods, &annotation)) {
        annotation = NULL;
    }
    if (!karl_call_recover(call, &error)) {
        return false;
    }
    KARL_EACH (const karl_rule, rule, edit->program->rules) {
        bool is_wanted = edit->labels.requirements.count > 0 || !uses_self(rule);
        *lacks_self = *lacks_self || !is_wanted;
        if ((is_wanted && annotation && !is_needed(call, *edit, rule, pods, &is_wanted)) ||
            (is_wanted && !KARL_APPEND(&call->arena, chosen, *rule))) {
            return false;
        }
    }
    return true;
}

static karl_str text_of(karl_arena *arena, const karl_rules *rules) {
    karl_buffer text = karl_buffer_in(arena);
    KARL_EACH (const karl_rule, rule, *rules) {
        karl_buffer_add_text(&text, text.size > 0 ? "\n" : "");
        karl_print_rule(&text, rule);
    }
    return karl_buffer_str(&text);
}

static bool add_rules(karl_call *call, karl_edit edit, karl_recorded *recorded) {
    karl_workload *workload = &recorded->workload;
    karl_placement defaults = {0};
    bool is_pod = karl_str_equal(workload->object->kind, KARL_STR("Pod"));
    edit.placement = &recorded->placement;
    return (!is_pod || karl_take_out_default_tolerations(call, recorded, &defaults)) &&
           karl_edit_in_memory(call, &edit, workload) &&
           karl_workload_read(call, workload, KARL_ACCEPTED, &recorded->placement) &&
           (!is_pod || karl_put_back_default_tolerations(call, recorded, &defaults));
}

bool karl_layer_put_on(karl_call *call, const karl_program *rules, karl_edit_mode mode,
                       karl_recorded *recorded, bool *lacks_self) {
    const karl_workload *workload = &recorded->workload;
    karl_edit edit = {.program = rules, .mode = mode, .skips_needless = true};
    karl_program chosen = *rules;
    chosen.rules = (karl_rules){0};
    if (rules->rules.count == 0) {
        return true;
    }
    if (!karl_read_lasting_self(call, workload, &edit.labels) ||
        !choose_rules(call, &edit, workload, &chosen.rules, lacks_self)) {
        return false;
    }
    edit.program = &chosen;
    karl_placement before = recorded->placement;
    karl_record record = {
        owner_of(workload) == workload->object->path ? KARL_RECORD_ON_OBJECT
                                                     : KARL_RECORD_ON_TEMPLATE,
        .rules = text_of(&call->arena, &chosen.rules),
    };
    if (!add_rules(call, edit, recorded) ||
        !karl_record_difference(call, &before, &recorded->placement, &record)) {
        return false;
    }
    recorded->record = karl_placement_is_empty(&record.added) ? (karl_record){0} : record;
    return true;
}

bool karl_layer_copy(karl_call *call, const karl_recorded *from, karl_workload *workload) {
    karl_arena *arena = &call->arena;
    const karl_record *record = &from->record;
    karl_draft *object = karl_draft_of(arena, workload->object->path->value);
    karl_value annotation;
    if (!object || ((record->home != KARL_UNRECORDED || record->annotation) &&
                    !(karl_record_spell(call, record, workload, &KARL_ABSENT, &annotation) &&
                      karl_draft_annotation(call, workload->object, object, owner_of(workload), KEY,
                                            &annotation)))) {
        return false;
    }
    karl_draft_placement(arena, workload, from->workload.holder->value, object);
    return karl_draft_settle(arena, object) && karl_workload_move(arena, workload, &object->value);
}

// The template without its placement, or NULL.
static const karl_value *rest_of(karl_arena *arena, const karl_workload *workload) {
    karl_draft *template = karl_draft_of(arena, owner_of(workload)->value);
    karl_draft *spec = karl_draft_field(arena, template, KARL_STR("spec"));
    for (karl_field field = 0; field < KARL_FIELD_COUNT; field++) {
        karl_draft_remove(
            karl_draft_field(arena, spec, KARL_NAME_TEXTS[workload->layout->fields[field]]));
    }
    return template && karl_draft_settle(arena, template) ? &template->value : NULL;
}

bool karl_same_but_for_placement(karl_arena *arena, const karl_workload *a,
                                 const karl_workload *b) {
    const karl_value *first = rest_of(arena, a);
    const karl_value *second = rest_of(arena, b);
    return first && second && karl_value_equal(first, second);
}
