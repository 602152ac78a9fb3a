// Adds the rules of an object's own annotations, and takes out those that it had before.
#include "kube/admission_update.h"
#include "kube/applied.h"
#include "kube/default_tolerations.h"
#include "kube/entries.h"

static const char HAS_NO_EFFECT[] =
    "karl: this object has been placed already, so the new " KARL_RULES_KEY " has no effect";

static bool is_annotated_alike(const karl_value *request, karl_str key) {
    return karl_value_equal(karl_annotation(KARL_GET(request, "oldObject"), key),
                            karl_annotation(KARL_GET(request, "object"), key));
}

static bool keeps_rules(const karl_value *request) {
    return is_annotated_alike(request, KARL_STR(KARL_RULES_KEY));
}

static bool admit_pod(karl_call *call, const karl_object *object, karl_draft *draft,
                      karl_admission *admission) {
    karl_recorded pod;
    if (!karl_pick_annotated(call, object, &pod.workload) ||
        !karl_workload_read(call, &pod.workload, KARL_ACCEPTED, &pod.placement)) {
        return false;
    }
    karl_recorded placed = pod;
    karl_placement defaults = {0};
    if (!karl_take_out_default_tolerations(call, &placed, &defaults) ||
        !karl_add_object_rules(call, &placed.workload, &placed.placement) ||
        !karl_put_back_default_tolerations(call, &placed, &defaults)) {
        return false;
    }
    if (!karl_placements_equivalent(&call->arena, &pod.placement, &placed.placement)) {
        karl_draft_placement(&call->arena, &pod.workload, placed.workload.holder->value, draft);
    }
    admission->outcome.workload = placed.workload;
    admission->outcome.placement = placed.placement;
    return true;
}

// Whether the stored object's `karl/rules` are for the placement that is being admitted.
static bool had_same_place(const karl_update *update) {
    const karl_workload *workload = &update->sent.workload;
    const karl_value *at =
        karl_annotation(KARL_GET(update->request, "oldObject"), KARL_STR(KARL_AT_KEY));
    return karl_has_own_rules(workload)
               ? karl_value_is_text(at, karl_str_of(workload->layout->alias))
               : is_annotated_alike(update->request, KARL_STR(KARL_AT_KEY));
}

// Reads the same placement of the stored object. One that can't be read tells nothing.
static bool read_old(karl_call *call, karl_update *update, karl_admission *admission) {
    const karl_value *old = KARL_GET(update->request, "oldObject");
    karl_error error;
    update->has_old = karl_recorded_read_in(call, old, &update->sent.workload, &update->old);
    if (!update->has_old) {
        return karl_call_recover(call, &error);
    }
    if (update->old.record.home == KARL_UNRECORDED &&
        karl_annotated_rules(old)->kind != KARL_NULL && had_same_place(update) &&
        !karl_assume_record(call, &update->old)) {
        admission->warning =
            "karl: the rules of the previous " KARL_RULES_KEY " could not be taken out";
        return karl_call_recover(call, &error);
    }
    return true;
}

// Gives an object that comes without a record the stored one's, if it has the same entries in it.
static void inherit_record(karl_arena *arena, karl_update *update) {
    if (update->has_old && update->sent.record.home == KARL_UNRECORDED &&
        (update->old.record.home == KARL_RECORD_ASSUMED ||
         (update->keeps_annotations &&
          karl_placements_equivalent(arena, &update->sent.placement, &update->old.placement)))) {
        update->sent.record = update->old.record;
    }
}

// Takes out the recorded entries and adds the annotation's, which are then the recorded ones.
static bool place(karl_call *call, const karl_placement *by_hand, karl_recorded *recorded) {
    if (!karl_take_out_recorded(call, by_hand, recorded)) {
        return false;
    }
    karl_placement before = recorded->placement;
    if (!karl_add_object_rules(call, &recorded->workload, &recorded->placement)) {
        return false;
    }
    recorded->record.rules = karl_value_str(karl_workload_rules(&recorded->workload));
    return karl_record_difference(call, &before, &recorded->placement, &recorded->record);
}

// A manifest may have gained by hand an entry that the webhook added earlier. That is asked only
// if the placement changes, and so never of an object that comes from the webhook itself.
static bool place_as_applied(karl_call *call, const karl_update *update, karl_recorded *placed) {
    const karl_recorded *sent = &update->sent;
    karl_placement by_hand = {0};
    *placed = *sent;
    if (!place(call, &by_hand, placed)) {
        return false;
    }
    if (!update->has_old || sent->record.home == KARL_UNRECORDED ||
        karl_placements_equivalent(&call->arena, &sent->placement, &placed->placement)) {
        return true;
    }
    *placed = *sent;
    return karl_read_applied_entries(call, sent, update->manager, &by_hand) &&
           place(call, &by_hand, placed);
}

typedef struct {
    bool is_edited; // the placement differs from the one that was sent
    bool is_new;    // it differs from the stored one, so the pods restart anyway
} changes;

// Any change of a pod template restarts the pods. So a record that still holds keeps its spelling,
// and a template gains its first one only together with a new placement.
static const karl_record *choose_record(karl_arena *arena, const karl_update *update, changes is,
                                        karl_record *fresh) {
    const karl_record *sent = &update->sent.record;
    const karl_record *old = update->has_old ? &update->old.record : &(const karl_record){0};
    if (!is.is_new && old->home != KARL_UNRECORDED &&
        karl_records_say_the_same(arena, old, fresh)) {
        return &update->old.record;
    }
    if (sent->home != KARL_UNRECORDED && karl_records_say_the_same(arena, sent, fresh) &&
        (sent->home == KARL_RECORD_ON_TEMPLATE || !is.is_edited)) {
        return sent;
    }
    // The undo of a Deployment brings back a template together with its annotations.
    if (!is.is_edited && is.is_new && sent->home <= KARL_RECORD_ASSUMED &&
        update->manager.size == 0 && karl_update_is_of_stored(update) &&
        old->home != KARL_UNRECORDED) {
        return sent;
    }
    bool was_on_template = old->home == KARL_RECORD_ON_TEMPLATE;
    bool is_on_template = karl_record_template(&update->sent.workload) &&
                          (is.is_new || was_on_template || sent->home == KARL_RECORD_ON_TEMPLATE);
    fresh->home = is_on_template ? KARL_RECORD_ON_TEMPLATE : KARL_RECORD_ON_OBJECT;
    fresh->follows_unrecorded =
        is_on_template && update->has_old && (!was_on_template || old->follows_unrecorded);
    return fresh;
}

static bool admit_undo(karl_call *call, const karl_update *update, const karl_record *record,
                       karl_draft *draft, karl_admission *admission) {
    const karl_workload *workload = &update->sent.workload;
    karl_value rules = karl_value_of_str(record->rules);
    admission->warning =
        "karl: " KARL_RULES_KEY " went back with the pod template; the next apply sets it again";
    return karl_draft_annotation(call, workload->object, draft, workload->object->path,
                                 KARL_STR(KARL_RULES_KEY), &rules) &&
           karl_record_write(call, record, workload, draft);
}

static bool admit_placement(karl_call *call, const karl_update *update, karl_draft *draft,
                            karl_admission *admission) {
    karl_arena *arena = &call->arena;
    const karl_recorded *sent = &update->sent;
    karl_recorded placed;
    if (!place_as_applied(call, update, &placed)) {
        return false;
    }
    changes is = {
        .is_edited = !karl_placements_equivalent(arena, &sent->placement, &placed.placement),
        .is_new = !update->has_old ||
                  !karl_placements_equivalent(arena, &update->old.placement, &placed.placement),
    };
    if (is.is_new && !karl_check_job_change(call, update, &placed.placement)) {
        return false;
    }
    if (is.is_edited) {
        // The same entries in another order would restart the pods.
        const karl_workload *source = is.is_new ? &placed.workload : &update->old.workload;
        karl_draft_placement(arena, &sent->workload, source->holder->value, draft);
    }
    admission->outcome.workload = placed.workload;
    admission->outcome.placement = placed.placement;
    const karl_record *record = choose_record(arena, update, is, &placed.record);
    return record->home <= KARL_RECORD_ASSUMED ||
           karl_record_write(call, record, &sent->workload, draft);
}

static bool lacks_only_recorded(karl_arena *arena, const karl_placement *sent,
                                const karl_recorded *old) {
    karl_placement lost = karl_entries_without(arena, &old->placement, sent);
    karl_placement gained = karl_entries_without(arena, sent, &old->placement);
    lost = karl_entries_without(arena, &lost, &old->record.added);
    gained = karl_entries_without(arena, &gained, &old->record.replaced);
    return karl_placement_is_empty(&lost) && karl_placement_is_empty(&gained);
}

static void admit_fixed_job(karl_arena *arena, const karl_update *update, karl_draft *draft,
                            karl_admission *admission) {
    admission->warning = keeps_rules(update->request) ? NULL : HAS_NO_EFFECT;
    // An apply resets the lists that its manifest has. Only with the recorded entries back in them
    // does the API server take the update.
    if (update->has_old && lacks_only_recorded(arena, &update->sent.placement, &update->old)) {
        karl_draft_placement(arena, &update->sent.workload, update->old.workload.holder->value,
                             draft);
    }
}

static bool admit_workload(karl_call *call, karl_update *update, karl_draft *draft,
                           karl_admission *admission) {
    if (!karl_recorded_read(call, &update->sent) ||
        (karl_request_is_update(update->request) && !read_old(call, update, admission))) {
        return false;
    }
    if (karl_is_fixed_job(&call->arena, update)) {
        admit_fixed_job(&call->arena, update, draft, admission);
        return true;
    }
    karl_record undone;
    if (!karl_recognize_undo(call, update, &undone)) {
        return false;
    }
    if (undone.home != KARL_UNRECORDED) {
        return admit_undo(call, update, &undone, draft, admission);
    }
    inherit_record(&call->arena, update);
    return admit_placement(call, update, draft, admission);
}

// The placement stays when its annotation is deleted. Where that annotation was all the record
// there was, one is written now, for the next annotation to go by. False where none is.
static bool admit_deleted_annotation(karl_call *call, karl_update *update,
                                     const karl_object *object, karl_draft *draft) {
    karl_source source = {0};
    karl_recorded *old = &update->old;
    if (!karl_source_read(call, KARL_GET(update->request, "oldObject"), &source) ||
        source.objects.count != 1 || !karl_object_is_annotated(source.objects.items) ||
        !karl_pick_annotated(call, source.objects.items, &old->workload) ||
        !karl_recorded_read(call, old) || old->record.home != KARL_UNRECORDED ||
        !karl_assume_record(call, old)) {
        return false;
    }
    karl_recorded *sent = &update->sent;
    old->record.home = KARL_RECORD_ON_OBJECT;
    return karl_recorded_read_in(call, object->path->value, &old->workload, sent) &&
           sent->record.home == KARL_UNRECORDED &&
           karl_placements_equivalent(&call->arena, &sent->placement, &old->placement) &&
           karl_record_write(call, &old->record, &sent->workload, draft);
}

static void start_update(const karl_value *request, bool keeps_annotations, karl_update *update) {
    update->request = request;
    update->manager = karl_request_manager(request);
    update->has_old = false;
    update->keeps_annotations = keeps_annotations;
}

static bool admit_object(karl_call *call, const karl_value *request, const karl_object *object,
                         karl_draft *draft, karl_admission *admission) {
    bool is_annotated = karl_object_is_annotated(object);
    if (karl_object_is_placed_once(object)) {
        if (is_annotated && karl_request_is_update(request) && !keeps_rules(request)) {
            admission->warning = HAS_NO_EFFECT;
        }
        return !is_annotated || karl_request_is_update(request) ||
               admit_pod(call, object, draft, admission);
    }
    karl_update update;
    start_update(request,
                 keeps_rules(request) && is_annotated_alike(request, KARL_STR(KARL_AT_KEY)),
                 &update);
    if (is_annotated) {
        return karl_pick_annotated(call, object, &update.sent.workload) &&
               admit_workload(call, &update, draft, admission);
    }
    karl_error error;
    return !karl_request_is_update(request) ||
           admit_deleted_annotation(call, &update, object, draft) ||
           karl_call_recover(call, &error);
}

// A denial has no file, so an error within the object's own rules is named after the annotation.
static bool name_the_annotation(karl_call *call, const karl_object *object, const char *key) {
    karl_place *place = &call->error.place;
    if (!call->arena.exhausted && place->line > 0) {
        place->file = key;
        if (call->error.origin == karl_annotation(object->path->value, karl_str_of(key))) {
            place->object = place->path = NULL;
        }
    }
    return false;
}

static bool admit_own_rules(karl_call *call, const karl_value *request,
                            const karl_workload *workload, karl_draft *draft,
                            karl_admission *admission) {
    const char *key = karl_rules_key(workload);
    karl_admission own = {.warning = admission->warning};
    karl_update update;
    start_update(request, is_annotated_alike(request, karl_str_of(key)), &update);
    update.sent.workload = *workload;
    if (!admit_workload(call, &update, draft, &own)) {
        return name_the_annotation(call, workload->object, key);
    }
    admission->warning = own.warning;
    return KARL_APPEND(&call->arena, &admission->own_outcomes, own.outcome);
}

static bool admit_plan(karl_call *call, const karl_value *request, const karl_source *source,
                       karl_draft *draft, karl_admission *admission) {
    karl_workload_list workloads = {0};
    if (!karl_find_workloads(call, source, (karl_choice){0}, &workloads)) {
        return false;
    }
    KARL_EACH (const karl_workload, workload, workloads) {
        if (karl_has_own_rules(workload) &&
            !admit_own_rules(call, request, workload, draft, admission)) {
            return false;
        }
    }
    return true;
}

bool karl_admit_annotated(karl_call *call, const karl_value *request, const karl_object *object,
                          karl_admission *admission) {
    karl_source source = {.objects = {(karl_object *)object, 1, 1}};
    karl_draft *draft = karl_draft_of(&call->arena, object->path->value);
    if (!draft || !admit_object(call, request, object, draft, admission) ||
        !karl_check_templates(call, request, &source, &admission->outcome)) {
        return name_the_annotation(call, object, KARL_RULES_KEY);
    }
    if ((karl_str_equal(object->kind, KARL_STR("Plan")) &&
         !admit_plan(call, request, &source, draft, admission)) ||
        !karl_draft_settle(&call->arena, draft)) {
        return false;
    }
    admission->draft = draft->state == KARL_DRAFT_KEPT ? NULL : draft;
    return true;
}
