#include "kube/record.h"

#include "doc/json_reader.h"
#include "doc/json_sink.h"
#include "kube/edit.h"
#include "kube/entries.h"
#include "kube/lift.h"
#include "kube/lower.h"
#include "lang/printer.h"

const karl_path *karl_record_template(const karl_workload *workload) {
    const karl_path *template = workload->holder->parent;
    return workload->kind && template != workload->object->path ? template : NULL;
}

// An annotation holds a record for each placement, under its `at`. So the one that a Job or a pod
// inherits from its template is never taken for its own.
static karl_str key_of(karl_arena *arena, const karl_workload *workload) {
    karl_buffer at = karl_buffer_in(arena);
    karl_workload_add_at(&at, workload);
    return karl_buffer_str(&at);
}

static bool parse_records(karl_call *call, const karl_value *annotation, karl_value *records) {
    karl_str text = karl_value_str_or_empty(annotation);
    karl_json_reader json = {.call = call, .text = text, .cursor = text.data};
    return karl_json_read(&json, records) && !karl_json_has_more(&json) &&
           records->kind == KARL_MAP;
}

static bool parse_placement(karl_call *call, const karl_value *text, karl_placement *placement) {
    karl_program program;
    return text->kind == KARL_NULL ||
           (text->kind == KARL_STRING && karl_program_read(call, text, &program) &&
            karl_lower(call, &program.rules, &(karl_selector){0}, placement));
}

KARL_COLD static bool fail_damaged(karl_call *call, const karl_workload *workload,
                                   const karl_value *annotation) {
    karl_error_set(call, KARL_INVALID_FIELD, annotation,
                   KARL_RECORD_KEY " is not as the webhook wrote it");
    karl_workload_locate(call, workload, &call->error);
    return karl_hint(call, "delete this annotation, and with it any placement that you did not "
                           "write by hand");
}

bool karl_record_read(karl_call *call, const karl_workload *workload, const karl_path *owner,
                      karl_str key, karl_record *record) {
    const karl_value *annotation = karl_annotation(owner->value, key);
    karl_value records;
    if (annotation->kind == KARL_NULL) {
        return true;
    }
    if (!parse_records(call, annotation, &records)) {
        return fail_damaged(call, workload, annotation);
    }
    const karl_value *own = karl_value_get(&records, key_of(&call->arena, workload));
    if (own->kind == KARL_NULL) {
        return true;
    }
    record->home =
        owner == workload->object->path ? KARL_RECORD_ON_OBJECT : KARL_RECORD_ON_TEMPLATE;
    record->annotation = annotation;
    record->rules = karl_value_str_or_empty(KARL_GET(own, "rules"));
    record->follows_unrecorded = karl_value_is_true(KARL_GET(own, "followsUnrecorded"));
    return (KARL_GET(own, "rules")->kind == KARL_STRING &&
            parse_placement(call, KARL_GET(own, "added"), &record->added) &&
            parse_placement(call, KARL_GET(own, "replaced"), &record->replaced)) ||
           fail_damaged(call, workload, annotation);
}

bool karl_recorded_read(karl_call *call, karl_recorded *recorded) {
    const karl_workload *workload = &recorded->workload;
    const karl_path *template = karl_record_template(workload);
    karl_record *record = &recorded->record;
    const karl_str key = KARL_STR(KARL_RECORD_KEY);
    *record = (karl_record){0};
    return karl_workload_read(call, workload, KARL_ACCEPTED, &recorded->placement) &&
           (!template || karl_record_read(call, workload, template, key, record)) &&
           (record->home != KARL_UNRECORDED ||
            karl_record_read(call, workload, workload->object->path, key, record));
}

bool karl_recorded_read_in(karl_call *call, const karl_value *object, const karl_workload *like,
                           karl_recorded *recorded) {
    karl_source source = {0};
    karl_choice choice = {.at = key_of(&call->arena, like)};
    return karl_source_read(call, object, &source) &&
           karl_pick_workload(call, &source, choice, &recorded->workload) &&
           karl_recorded_read(call, recorded);
}

karl_str karl_placement_text(karl_call *call, const karl_placement *placement) {
    karl_rules rules = {0};
    if (!karl_lift(call, placement, &rules)) {
        return (karl_str){0};
    }
    karl_buffer text = karl_buffer_in(&call->arena);
    KARL_EACH (const karl_rule, rule, rules) {
        karl_buffer_add_text(&text, text.size > 0 ? "\n" : "");
        karl_print_rule(&text, rule);
    }
    return karl_buffer_str(&text);
}

static void emit_text(karl_sink *sink, karl_str key, karl_str text) {
    karl_sink_key(sink, key);
    karl_sink_string(sink, KARL_NO_NAME, text);
}

static void emit_record(karl_call *call, const karl_record *record, karl_sink *sink) {
    karl_sink_open_map(sink, KARL_NO_NAME, 4);
    emit_text(sink, KARL_STR("rules"), record->rules);
    if (!karl_placement_is_empty(&record->added)) {
        emit_text(sink, KARL_STR("added"), karl_placement_text(call, &record->added));
    }
    if (!karl_placement_is_empty(&record->replaced)) {
        emit_text(sink, KARL_STR("replaced"), karl_placement_text(call, &record->replaced));
    }
    if (record->follows_unrecorded) {
        karl_sink_key(sink, KARL_STR("followsUnrecorded"));
        karl_sink_boolean(sink, KARL_NO_NAME, true);
    }
    karl_sink_close(sink);
}

// `old` is the annotation so far, whose records of other placements stay.
static bool spell(karl_call *call, const karl_record *record, karl_str key, const karl_value *old,
                  karl_value *annotation) {
    karl_value others = {0};
    if (old->kind != KARL_NULL && !parse_records(call, old, &others)) {
        return false;
    }
    karl_json_sink json;
    karl_json_sink_init(&json, &call->arena, KARL_JSON_COMPACT);
    karl_sink_open_map(&json.sink, KARL_NO_NAME, others.count + 1);
    for (uint32_t i = 0; i < others.count; i++) {
        const karl_member *other = &others.members[i];
        karl_sink_key(&json.sink, karl_value_str(&other->key));
        if (karl_value_is_text(&other->key, key)) {
            emit_record(call, record, &json.sink);
        } else if (!karl_sink_value(call, &json.sink, KARL_NO_NAME, &other->value)) {
            return false;
        }
    }
    if (others.count == 0 || !karl_value_find(&others, key)) {
        karl_sink_key(&json.sink, key);
        emit_record(call, record, &json.sink);
    }
    karl_sink_close(&json.sink);
    *annotation = karl_value_of_str(karl_buffer_str(&json.text));
    return !karl_call_failed(call);
}

bool karl_record_spell(karl_call *call, const karl_record *record, const karl_workload *workload,
                       const karl_value *old, karl_value *annotation) {
    *annotation = record->annotation ? *record->annotation : KARL_ABSENT;
    return record->annotation ||
           spell(call, record, key_of(&call->arena, workload), old, annotation);
}

// The other placement of a Plan may have changed the annotation already, in the same draft.
static bool write_beside_others(karl_call *call, const karl_record *record,
                                const karl_workload *workload, karl_draft *object) {
    karl_arena *arena = &call->arena;
    karl_draft *draft = karl_draft_field(arena, object, KARL_STR("metadata"));
    draft = karl_draft_field(arena, draft, KARL_STR("annotations"));
    draft = karl_draft_field(arena, draft, KARL_STR(KARL_RECORD_KEY));
    karl_value annotation;
    if (!draft || !spell(call, record, key_of(arena, workload), &draft->value, &annotation)) {
        return false;
    }
    if (!karl_value_equal(&draft->value, &annotation)) {
        karl_draft_set(draft, &annotation);
    }
    return true;
}

bool karl_record_write(karl_call *call, const karl_record *record, const karl_workload *workload,
                       karl_draft *object) {
    if (karl_has_own_rules(workload)) {
        return write_beside_others(call, record, workload, object);
    }
    const karl_str key = KARL_STR(KARL_RECORD_KEY);
    const karl_path *root = workload->object->path;
    const karl_path *owner =
        record->home == KARL_RECORD_ON_TEMPLATE ? karl_record_template(workload) : root;
    const karl_value *old = karl_annotation(owner->value, key);
    karl_value annotation;
    if (!karl_record_spell(call, record, workload, old, &annotation)) {
        return false;
    }
    if (!karl_value_equal(old, &annotation) &&
        !karl_draft_annotation(call, workload->object, object, owner, key, &annotation)) {
        return false;
    }
    return owner == root || karl_annotation(root->value, key)->kind == KARL_NULL ||
           karl_draft_annotation(call, workload->object, object, root, key, &KARL_ABSENT);
}

static bool read_required_node_rules(karl_call *call, karl_str text, karl_rules *rules) {
    karl_value value = karl_value_of_str(text);
    karl_program program;
    if (!karl_program_read(call, &value, &program)) {
        return false;
    }
    KARL_EACH (const karl_rule, rule, program.rules) {
        if (karl_rule_requires_nodes(rule) && !KARL_APPEND(&call->arena, rules, *rule)) {
            return false;
        }
    }
    return true;
}

// The API server stores some node terms and spread constraints that no rule can say.
static bool is_sound(karl_call *call, const karl_placement *placement) {
    karl_error error;
    bool is_valid =
        karl_placement_is_empty(placement) || karl_validate_placement(call, placement, KARL_SOUND);
    (void)(is_valid || karl_call_recover(call, &error));
    return is_valid;
}

bool karl_record_difference(karl_call *call, const karl_placement *before,
                            const karl_placement *after, karl_record *record) {
    record->added = karl_entries_without(&call->arena, after, before);
    record->replaced = karl_entries_without(&call->arena, before, after);
    record->annotation = NULL;
    if (is_sound(call, &record->replaced)) {
        return !call->arena.exhausted;
    }
    // Those can't be put back. The rules' own terms are recorded, to be factored out later.
    karl_rules required = {0};
    karl_placement own;
    record->replaced = (karl_placement){0};
    if (!read_required_node_rules(call, record->rules, &required) ||
        !karl_lower(call, &required, &(karl_selector){0}, &own)) {
        return false;
    }
    if (record->added.required_nodes.count > 0) {
        record->added.required_nodes = own.required_nodes;
    }
    return true;
}

bool karl_records_say_the_same(karl_arena *arena, const karl_record *a, const karl_record *b) {
    return karl_placements_equivalent(arena, &a->added, &b->added) &&
           karl_placements_equivalent(arena, &a->replaced, &b->replaced);
}

bool karl_assume_record(karl_call *call, karl_recorded *recorded) {
    const karl_value *rules = karl_workload_rules(&recorded->workload);
    karl_placement wanted;
    if (!karl_lower_object_rules(call, &recorded->workload, &wanted)) {
        return false;
    }
    recorded->record = (karl_record){KARL_RECORD_ASSUMED, karl_value_str(rules), .added = wanted};
    return true;
}

// Where the required node terms are not as recorded, others are mixed in with them. Then the rules
// are factored out.
static bool factor_out_node_rules(karl_call *call, karl_recorded *recorded) {
    karl_program required = {0};
    karl_edit edit = {.program = &required, .mode = KARL_EDIT_REMOVE};
    karl_error error;
    // Terms of which only some have a rule were written by hand.
    return (read_required_node_rules(call, recorded->record.rules, &required.rules) &&
            karl_edit_in_memory(call, &edit, &recorded->workload)) ||
           karl_call_recover(call, &error);
}

bool karl_take_out_recorded(karl_call *call, const karl_placement *by_hand,
                            karl_recorded *recorded) {
    karl_arena *arena = &call->arena;
    const karl_record *record = &recorded->record;
    if (record->home == KARL_UNRECORDED) {
        return true;
    }
    karl_placement not_by_hand = karl_entries_without(arena, &recorded->placement, by_hand);
    karl_placement ours = karl_entries_within(arena, &record->added, &not_by_hand);
    karl_placement hidden = karl_entries_under(arena, &record->replaced, &ours);
    bool has_edited_terms = record->added.required_nodes.count > 0 &&
                            not_by_hand.required_nodes.count > 0 && ours.required_nodes.count == 0;
    karl_placement hidden_terms = {.required_nodes = hidden.required_nodes};
    hidden.required_nodes = (karl_node_terms){0};
    // Overwritten first, an entry keeps its place, which among tolerations has a meaning.
    return karl_edit_entries(call, KARL_EDIT_ADD, &hidden, &recorded->workload) &&
           karl_edit_entries(call, KARL_EDIT_REMOVE, &ours, &recorded->workload) &&
           karl_edit_entries(call, KARL_EDIT_ADD, &hidden_terms, &recorded->workload) &&
           (!has_edited_terms || factor_out_node_rules(call, recorded)) &&
           karl_workload_read(call, &recorded->workload, KARL_ACCEPTED, &recorded->placement);
}
