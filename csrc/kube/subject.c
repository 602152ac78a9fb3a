#include "kube/subject.h"

#include "kube/entries.h"
#include "kube/policy_layer.h"

void karl_subject_locate(karl_call *call, const karl_subject *subject, karl_error *error) {
    if (subject->program) {
        karl_program_locate(call, subject->program, error);
        return;
    }
    karl_workload_locate(call, &subject->workload, error);
    karl_text *text = subject->workload.object ? subject->workload.object->text : NULL;
    // What has no line of its own came from the annotation.
    if (text && subject->annotation && subject->annotation->end > 0 && error->place.line == 0 &&
        !call->arena.exhausted) {
        karl_place place = karl_text_place(call, text, subject->annotation);
        place.object = error->place.object;
        place.path = error->place.path;
        error->place = place;
    }
}

// The cluster's policy comes after the annotation, and may have overwritten one of its entries.
static bool restore_policy(karl_call *call, karl_recorded *stored, karl_workload *workload) {
    if (!karl_layer_read(call, stored)) {
        return false;
    }
    karl_placement entries =
        karl_entries_within(&call->arena, &stored->record.added, &stored->placement);
    entries.required_nodes = (karl_node_terms){0};
    return karl_edit_entries(call, KARL_EDIT_ADD, &entries, workload);
}

// As the webhook does for an object that is created.
static bool add_object_rules(karl_call *call, karl_subject *subject) {
    karl_recorded recorded = {.workload = subject->workload};
    subject->annotation = karl_workload_rules(&subject->workload);
    if (!karl_recorded_read(call, &recorded) ||
        !karl_take_out_recorded(call, &(karl_placement){0}, &recorded) ||
        !karl_add_object_rules(call, &recorded.workload, &recorded.placement)) {
        return false;
    }
    karl_recorded stored = {.workload = subject->workload};
    subject->workload = recorded.workload;
    return !karl_layer_is_on(&stored.workload) || restore_policy(call, &stored, &subject->workload);
}

static bool add_subject(karl_call *call, const karl_workload *workload, bool has_rules,
                        karl_subjects *subjects) {
    karl_subject subject = {.workload = *workload};
    return (((!has_rules || add_object_rules(call, &subject)) &&
             karl_add_template_rules(call, &subject.workload, &subject.annotation)) ||
            karl_call_recover(call, &subject.error)) &&
           KARL_APPEND(&call->arena, subjects, subject);
}

// A stored pod has had its rules, and later ones have no effect.
static bool takes_its_rules(const karl_object *object) {
    return karl_object_is_annotated(object) &&
           !(karl_object_is_placed_once(object) &&
             KARL_GET(KARL_GET(object->path->value, "metadata"), "uid")->kind != KARL_NULL);
}

// `found` are the object's chosen workloads. Where nothing was chosen, `karl/at` may add one.
static bool add_subjects_of(karl_call *call, const karl_object *object, karl_workload_list found,
                            bool is_all, karl_subjects *subjects) {
    karl_workload picked = {0};
    // An operator may copy its annotations to all that it makes.
    bool is_meant =
        takes_its_rules(object) && (found.count > 0 || (is_all && !karl_object_has_owner(object)));
    if (is_meant && !karl_pick_annotated(call, object, &picked)) {
        karl_workload whole = {object, NULL, &KARL_POD_SPEC_LAYOUT, .holder = object->path};
        karl_subject denied = {.workload = found.count > 0 ? *found.items : whole};
        return karl_call_recover(call, &denied.error) &&
               KARL_APPEND(&call->arena, subjects, denied);
    }
    bool is_found = false;
    KARL_EACH (const karl_workload, workload, found) {
        bool is_picked = is_meant && karl_is_same_place(workload, &picked);
        is_found = is_found || is_picked;
        if (!add_subject(call, workload, is_picked || karl_has_own_rules(workload), subjects)) {
            return false;
        }
    }
    return !is_meant || is_found || !is_all || add_subject(call, &picked, true, subjects);
}

bool karl_find_subjects(karl_call *call, const karl_source *source, karl_choice choice,
                        karl_subjects *subjects) {
    karl_workload_list workloads = {0};
    if (!karl_find_workloads(call, source, choice, &workloads)) {
        return false;
    }
    uint32_t next = 0;
    KARL_EACH (const karl_object, object, source->objects) {
        karl_workload_list own = {0};
        for (; next < workloads.count && workloads.items[next].object == object; next++) {
            own.items = own.count++ == 0 ? &workloads.items[next] : own.items;
        }
        if (!add_subjects_of(call, object, own, !choice.name.data && !choice.at.data, subjects)) {
            return false;
        }
    }
    return true;
}

bool karl_subject_finish(karl_call *call, karl_subject *subject, karl_rigour rigour) {
    bool is_unread = subject->is_unread;
    subject->is_unread = false;
    return !is_unread ||
           karl_workload_read(call, &subject->workload, rigour, &subject->placement) ||
           karl_call_recover(call, &subject->error);
}
