// The cluster's policy is a layer over all else. It is taken off the sent object and the stored
// one, the annotations are admitted as if there were no policy, and then it is put back on: today's
// policy if the pods are new anyway, and else exactly what is stored, so that none restarts.
#include "kube/admission_update.h"
#include "kube/applied.h"
#include "kube/entries.h"
#include "kube/policy.h"
#include "kube/policy_layer.h"

static const char WAITS[] =
    "karl: the cluster's policy has other rules for this workload by now. They come with the next "
    "change of its pod template, such as kubectl rollout restart";
static const char LACKS_SELF[] =
    "karl: the pods have no labels, so the cluster's policy adds none of its rules about self";

typedef struct {
    const karl_value *request;
    karl_program rules; // what the policy has for this workload
    karl_edit_mode mode;
    bool is_fixed; // it is an update of a Pod or a Job, which keeps the rules that it began with
    bool has_old;
    karl_recorded sent;
    karl_recorded old;
    karl_recorded old_bare; // without the layer
} policy_update;

// One way through the layers.
typedef struct {
    karl_admission annotated; // of the object without the layer
    karl_recorded bare;       // what that gives
    karl_recorded placed;     // the same with today's layer
    bool keeps_pods;
    bool lacks_self;
} attempt;

// What an owner makes has its rules from the owner's template. An edit would make the two differ,
// and the owner would replace it without end. A pod that names its node is past the scheduler.
static bool find_governed(karl_call *call, const karl_value *request, const karl_object *object,
                          karl_workload *workload) {
    const karl_kind_info *kind = karl_kind_of(object);
    if (!kind || karl_object_has_owner(object)) {
        return false;
    }
    const karl_path *holder = karl_path_to_keys(&call->arena, object->path, kind->holder);
    *workload = (karl_workload){
        .object = object, .kind = kind, .layout = &KARL_POD_SPEC_LAYOUT, .holder = holder};
    if (!holder || holder->value->kind != KARL_MAP) {
        return false;
    }
    return karl_object_is_placed_once(object)
               ? karl_request_is_update(request) ||
                     karl_value_str_or_empty(KARL_GET(holder->value, "nodeName")).size == 0
               : holder->parent != object->path &&
                     karl_str_equal(holder->parent->key, KARL_STR("template"));
}

// A stored object that can't be read tells nothing.
static bool read_old(karl_call *call, policy_update *update) {
    karl_error error;
    update->has_old =
        karl_request_is_update(update->request) && karl_layer_read(call, &update->old);
    update->old_bare = update->old;
    update->has_old =
        update->has_old && karl_layer_take_off(call, &(karl_placement){0}, &update->old_bare);
    return update->has_old || karl_call_recover(call, &error);
}

// The request as it would be if there had never been a policy.
static const karl_value *bare_request(karl_arena *arena, const policy_update *update,
                                      const karl_workload *sent) {
    karl_draft *request = karl_draft_of(arena, update->request);
    karl_draft_set(karl_draft_field(arena, request, KARL_STR("object")), sent->object->path->value);
    if (update->has_old) {
        karl_draft_set(karl_draft_field(arena, request, KARL_STR("oldObject")),
                       update->old_bare.workload.object->path->value);
    }
    return request && karl_draft_settle(arena, request) ? &request->value : NULL;
}

// Whether the update asks for the pods that are stored. A manifest lacks the layer, and a copy of
// the stored object may lack only its record.
static bool keeps_pods(karl_arena *arena, const policy_update *update, const karl_recorded *bare) {
    return update->has_old &&
           (karl_placements_equivalent(arena, &bare->placement, &update->old_bare.placement) ||
            karl_placements_equivalent(arena, &bare->placement, &update->old.placement)) &&
           (update->is_fixed ||
            karl_same_but_for_placement(arena, &bare->workload, &update->old_bare.workload));
}

static bool try_layers(karl_call *call, const policy_update *update, const karl_placement *by_hand,
                       attempt *tried) {
    karl_recorded *bare = &tried->bare;
    *tried = (attempt){.bare = update->sent};
    const karl_value *request = karl_layer_take_off(call, by_hand, bare)
                                    ? bare_request(&call->arena, update, &bare->workload)
                                    : NULL;
    if (!request ||
        !karl_admit_annotated(call, request, bare->workload.object, &tried->annotated)) {
        return false;
    }
    const karl_draft *draft = tried->annotated.draft;
    if (draft && !(karl_workload_move(&call->arena, &bare->workload, &draft->value) &&
                   karl_workload_read(call, &bare->workload, KARL_ACCEPTED, &bare->placement))) {
        return false;
    }
    tried->keeps_pods = keeps_pods(&call->arena, update, bare);
    tried->placed = *bare;
    if (karl_layer_put_on(call, &update->rules, update->mode, &tried->placed, &tried->lacks_self)) {
        return true;
    }
    // Pods that stay have no need of today's layer.
    karl_error error;
    tried->placed = update->old;
    return tried->keeps_pods && karl_call_recover(call, &error);
}

// A manifest may have gained by hand an entry that the policy added earlier. That is asked only if
// the placement changes, and so never of an object that comes from the webhook itself.
static bool try_as_applied(karl_call *call, const policy_update *update, attempt *tried) {
    const karl_recorded *sent = &update->sent;
    karl_placement by_hand = {0};
    if (!try_layers(call, update, &by_hand, tried)) {
        return false;
    }
    if (!update->has_old || sent->record.home == KARL_UNRECORDED || tried->keeps_pods ||
        karl_placements_equivalent(&call->arena, &sent->placement, &tried->placed.placement)) {
        return true;
    }
    return karl_read_applied_entries(call, sent, karl_request_manager(update->request), &by_hand) &&
           try_layers(call, update, &by_hand, tried);
}

// The placement is spelt as it is stored or was sent, if it is the same. So a second pass changes
// nothing, and an undo finds its ReplicaSet again.
static const karl_recorded *spelling_of(karl_arena *arena, const policy_update *update,
                                        const karl_recorded *placed) {
    const karl_recorded *known[] = {&update->sent, update->has_old ? &update->old : NULL};
    for (size_t i = 0; i < KARL_COUNT(known) && known[i]; i++) {
        if (karl_placements_equivalent(arena, &known[i]->placement, &placed->placement) &&
            karl_records_say_the_same(arena, &known[i]->record, &placed->record)) {
            return known[i];
        }
    }
    return placed;
}

// Sets what differs between two values in a draft of the first. A list is set as a whole.
static void draft_difference(karl_arena *arena, const karl_value *from, const karl_value *to,
                             karl_draft *draft) {
    if (from->kind != KARL_MAP || to->kind != KARL_MAP) {
        karl_draft_set(draft, to);
        return;
    }
    // An edit keeps the order of keys and adds new ones last, so only a few need a search.
    uint32_t next = 0;
    for (uint32_t i = 0; i < from->count; i++) {
        const karl_member *old = &from->members[i];
        karl_str key = karl_value_str(&old->key);
        bool is_next = next < to->count && karl_value_is_text(&to->members[next].key, key);
        const karl_value *new = is_next ? &to->members[next++].value : karl_value_get(to, key);
        if (new == &KARL_ABSENT) {
            karl_draft_remove(karl_draft_field(arena, draft, key));
        } else if (!karl_value_equal(&old->value, new)) {
            draft_difference(arena, &old->value, new, karl_draft_field(arena, draft, key));
        }
    }
    for (; next < to->count; next++) {
        karl_str key = karl_value_str(&to->members[next].key);
        if (!karl_value_find(from, key)) {
            karl_draft_set(karl_draft_field(arena, draft, key), &to->members[next].value);
        }
    }
}

static bool finish(karl_call *call, const policy_update *update, const attempt *tried,
                   karl_admission *admission) {
    karl_arena *arena = &call->arena;
    bool is_kept = tried->keeps_pods;
    const karl_recorded *layer = !is_kept ? spelling_of(arena, update, &tried->placed)
                                 : karl_layer_is_on(&update->old.workload) ? &update->old
                                                                           : &tried->bare;
    karl_subject result = {.workload = tried->bare.workload, .placement = layer->placement};
    const karl_value *sent = admission->object->path->value;
    karl_draft *draft = karl_draft_of(arena, sent);
    if (!draft || !karl_layer_copy(call, layer, &result.workload)) {
        return false;
    }
    draft_difference(arena, sent, result.workload.object->path->value, draft);
    if (!karl_draft_settle(arena, draft)) {
        return false;
    }
    admission->draft = draft->state == KARL_DRAFT_KEPT ? NULL : draft;
    admission->warning = tried->annotated.warning;

    karl_policy_outcome *policy = &admission->policy;
    policy->rules = layer->record.rules;
    bool is_applied = !is_kept && !update->is_fixed && update->rules.rules.count > 0;
    if (is_applied) {
        policy->result = KARL_POLICY_APPLIED;
        policy->warning = tried->lacks_self ? LACKS_SELF : NULL;
    } else if (is_kept && !update->is_fixed &&
               !karl_placements_equivalent(arena, &layer->placement, &tried->placed.placement)) {
        policy->result = KARL_POLICY_DEFERRED;
        policy->warning = WAITS;
    }
    if (!is_applied && !tried->annotated.outcome.workload.object) {
        return !arena->exhausted;
    }
    // A bad rule on a template has been denied by now, unless it is stored already.
    karl_error error;
    admission->outcome = result;
    if (karl_add_template_rules(call, &result.workload, &result.annotation) &&
        karl_workload_read(call, &result.workload, KARL_ACCEPTED, &result.placement)) {
        admission->outcome = result;
    }
    return karl_call_recover(call, &error);
}

static bool choose_rules(karl_call *call, const karl_cluster_policy *policy,
                         policy_update *update) {
    if (update->is_fixed) {
        karl_value recorded = karl_value_of_str(update->old.record.rules);
        return !update->has_old || update->old.record.home == KARL_UNRECORDED ||
               karl_program_read(call, &recorded, &update->rules);
    }
    karl_policy_context context = {.home = karl_request_namespace(update->request)};
    return !policy->program || karl_policy_rules_for(call, policy->program, &update->sent.workload,
                                                     &context, &update->rules);
}

// Its author can't mend the policy, and may not even see it. So the object is admitted without,
// unless its own annotations are at fault.
static bool admit_without(karl_call *call, const karl_value *request, karl_admission *admission) {
    karl_error error;
    if (!karl_call_recover(call, &error) ||
        !karl_admit_annotated(call, request, admission->object, admission)) {
        return false;
    }
    karl_buffer warning = karl_buffer_in(&call->arena);
    karl_buffer_printf(&warning, "karl: the cluster's policy could not be applied: %s",
                       error.message);
    admission->policy = (karl_policy_outcome){
        KARL_POLICY_FAILED, .warning = karl_buffer_text(&warning), .error = error};
    return !call->arena.exhausted;
}

bool karl_admit_under_policy(karl_call *call, const karl_value *request,
                             const karl_cluster_policy *policy, karl_admission *admission) {
    const karl_object *object = admission->object;
    karl_workload workload;
    if (!find_governed(call, request, object, &workload)) {
        return karl_admit_annotated(call, request, object, admission);
    }
    karl_workload old = workload;
    bool is_update = karl_request_is_update(request);
    if (is_update && !karl_workload_move(&call->arena, &old, KARL_GET(request, "oldObject"))) {
        return false;
    }
    bool has_layer = karl_layer_is_on(&workload) || karl_layer_is_on(&old);
    bool is_fixed = is_update && karl_object_has_fixed_pods(object);
    if (!has_layer && (!policy->program || is_fixed)) {
        return karl_admit_annotated(call, request, object, admission);
    }
    policy_update update = {
        .request = request,
        .mode = policy->mode,
        .is_fixed = is_fixed,
        .sent.workload = workload,
        .old.workload = old,
    };
    if (!read_old(call, &update) || !choose_rules(call, policy, &update)) {
        return admit_without(call, request, admission);
    }
    if (!has_layer && update.rules.rules.count == 0) {
        return karl_admit_annotated(call, request, object, admission);
    }
    attempt tried;
    return (karl_layer_read(call, &update.sent) && try_as_applied(call, &update, &tried) &&
            finish(call, &update, &tried, admission)) ||
           admit_without(call, request, admission);
}
