#include "kube/admission.h"

#include "kube/admission_update.h"

karl_str karl_request_namespace(const karl_value *request) {
    karl_str given = karl_value_str_or_empty(KARL_GET(request, "namespace"));
    const karl_value *metadata = KARL_GET(KARL_GET(request, "object"), "metadata");
    return given.size > 0 ? given : karl_value_str_or_empty(KARL_GET(metadata, "namespace"));
}

bool karl_admit(karl_call *call, const karl_value *request, const karl_cluster_policy *policy,
                karl_admission *admission) {
    const karl_value *value = KARL_GET(request, "object");
    // Denying an update of what is being deleted would keep its finalizers there.
    if (value->kind == KARL_NULL ||
        karl_value_str_or_empty(KARL_GET(request, "subResource")).size > 0 ||
        KARL_GET(KARL_GET(value, "metadata"), "deletionTimestamp")->kind != KARL_NULL) {
        return true;
    }
    karl_source source = {0};
    if (!karl_source_read(call, value, &source)) {
        return false;
    }
    if (source.objects.count != 1) {
        return true;
    }
    admission->object = source.objects.items;
    return policy->program || karl_request_is_update(request)
               ? karl_admit_under_policy(call, request, policy, admission)
               : karl_admit_annotated(call, request, admission->object, admission);
}
