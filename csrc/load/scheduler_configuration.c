// The scheduler's settings.
#include "cluster/pod_rules.h"
#include "kube/decode.h"
#include "kube/validate.h"
#include "load/kinds.h"

bool karl_cluster_set_default_spreads(karl_call *call, karl_cluster *cluster,
                                      const karl_value *list) {
    karl_placement placement = {0};
    if (!karl_value_is_list(list)) {
        return karl_fail_type(call, KARL_INVALID_ARGUMENT, list, "default_constraints", "a list");
    }
    if (!karl_decode_spreads(call, list, &placement.spreads) ||
        !karl_validate_placement(call, &placement, KARL_SOUND)) {
        return false;
    }
    KARL_EACH (const karl_spread, spread, placement.spreads) {
        if (!spread->selector.is_none) {
            karl_error_set(call, KARL_INVALID_FIELD, spread->origin,
                           "a default constraint takes no labelSelector");
            return karl_hint(call,
                             "the scheduler takes it from each pod's Services and controller");
        }
    }
    karl_id nobody = KARL_NO_ID;
    karl_id rules = KARL_NO_ID;
    if (!karl_identity_keep(cluster, &call->arena,
                            (karl_identity){.namespace_name = KARL_SYMBOL_DEFAULT}, &nobody) ||
        !karl_pod_rules_keep(call, cluster, &placement, nobody, true, &rules)) {
        return false;
    }
    cluster->default_spreads = cluster->rules.items[rules];
    return true;
}
