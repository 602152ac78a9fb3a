// Tells `kubectl rollout undo` from other updates.
#include "kube/admission_update.h"
#include "kube/applied.h"
#include "kube/entries.h"

// The API server names the manager after the client's program, and notes what that one sets.
static bool has_fields_set_by(const karl_update *update, karl_str program) {
    const karl_str operation = KARL_STR("Update");
    const karl_value *fields =
        karl_managed_fields(KARL_GET(update->request, "object"), program, operation);
    return fields->kind != KARL_NULL &&
           !karl_value_equal(fields, karl_managed_fields(KARL_GET(update->request, "oldObject"),
                                                         program, operation));
}

// A template without a record may as well be from a program that writes its own over the stored
// one, and that expects the rules to be added again.
static bool brings_unrecorded_revision(const karl_update *update) {
    karl_str kind = update->sent.workload.object->kind;
    if (!karl_update_is_of_stored(update) || !(karl_str_equal(kind, KARL_STR("DaemonSet")) ||
                                               karl_str_equal(kind, KARL_STR("StatefulSet")))) {
        return false;
    }
    // An undo that only removes fields leaves no trace of kubectl.
    const karl_value *user = KARL_GET(KARL_GET(update->request, "userInfo"), "username");
    const karl_record *old = &update->old.record;
    return has_fields_set_by(update, KARL_STR("kubectl")) ||
           has_fields_set_by(update, KARL_STR("oc")) ||
           (old->home == KARL_RECORD_ON_TEMPLATE && old->follows_unrecorded &&
            !karl_str_starts_with(karl_value_str_or_empty(user),
                                  KARL_STR("system:serviceaccount:")));
}

// Nothing tells who wrote an entry of that revision. Those that are not written by hand today have
// to go with the next apply, so they count as added.
static bool infer_record(karl_call *call, const karl_update *update, karl_record *record) {
    karl_recorded by_hand = update->old;
    if (!karl_take_out_recorded(call, &(karl_placement){0}, &by_hand)) {
        return false;
    }
    record->rules = KARL_STR("");
    if (!karl_record_difference(call, &by_hand.placement, &update->sent.placement, record)) {
        return false;
    }
    record->home = KARL_RECORD_ON_OBJECT;
    record->rules = karl_placement_text(call, &record->added);
    return !karl_call_failed(call);
}

bool karl_recognize_undo(karl_call *call, const karl_update *update, karl_record *record) {
    const karl_record *sent = &update->sent.record;
    const karl_record *old = &update->old.record;
    *record = (karl_record){0};
    // Unlike an undo, each of kubectl's ways to write an object names a field manager.
    if (!update->has_old || !update->keeps_annotations || update->manager.size > 0 ||
        karl_placements_equivalent(&call->arena, &update->sent.placement, &update->old.placement)) {
        return !call->arena.exhausted;
    }
    if (sent->home != KARL_RECORD_ON_TEMPLATE) {
        return !brings_unrecorded_revision(update) || infer_record(call, update, record);
    }
    const karl_value *rules = karl_annotated_rules(KARL_GET(update->request, "object"));
    if (!karl_value_is_text(rules, sent->rules) &&
        !(old->annotation && karl_value_equal(old->annotation, sent->annotation))) {
        *record = *sent;
    }
    return true;
}
