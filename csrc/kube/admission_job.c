// What Kubernetes lets an update change about a Job.
#include "kube/admission_update.h"
#include "kube/equivalent.h"

static bool is_job_update(const karl_update *update) {
    const karl_kind_info *kind = update->sent.workload.kind;
    return KARL_GET(update->request, "oldObject")->kind != KARL_NULL && kind &&
           karl_str_equal(kind->kind, KARL_STR("Job"));
}

static bool has_never_started(const karl_value *job) {
    return karl_value_is_true(KARL_GET(KARL_GET(job, "spec"), "suspend")) &&
           KARL_GET(KARL_GET(job, "status"), "startTime")->kind == KARL_NULL;
}

bool karl_check_job_change(karl_call *call, const karl_update *update,
                           const karl_placement *placement) {
    if (!is_job_update(update)) {
        return true;
    }
    karl_canon canon = {.arena = &call->arena};
    for (karl_list_id list = 0; list < KARL_LIST_COUNT; list++) {
        if (((int)list < KARL_POD_VERB_COUNT || list == KARL_LIST_SPREADS) &&
            !karl_lists_equivalent(&canon, &update->old.placement, placement, list)) {
            karl_error_set(call, KARL_CANNOT_EDIT, NULL,
                           "Kubernetes lets no Job change its rules about pods, even while it is "
                           "suspended");
            return karl_hint(call, "change only rules about nodes and taints, or create it anew");
        }
    }
    return true;
}

bool karl_is_fixed_job(karl_arena *arena, const karl_update *update) {
    return is_job_update(update) &&
           (!update->has_old || !has_never_started(KARL_GET(update->request, "oldObject")) ||
            (update->keeps_annotations &&
             karl_placements_equivalent(arena, &update->sent.placement, &update->old.placement)));
}
