// A Deployment's strategy, checked as the API server does and rounded as the controller does.
#include "control/deployment.h"
#include "kube/share.h"

// `given` is the caller's, and `own` the Deployment's.
static bool read_either(karl_call *call, const karl_value *given, const char *option,
                        const karl_value *own, const char *field, karl_share *read) {
    static const char SHARE[] = "a whole number, 0 or more, or a percentage such as \"25%\"";
    if (given->kind == KARL_NULL) {
        return karl_share_read(own, read) ||
               karl_fail_type(call, KARL_INVALID_NUMBER, own, field, SHARE);
    }
    return karl_share_read(given, read) ||
           karl_fail(call, KARL_INVALID_ARGUMENT, given, KARL_ARGUMENT("%s") " must be %s, not %s",
                     option, SHARE, karl_value_describe(call, given));
}

static bool read_type(karl_call *call, const karl_value *own, bool *recreates) {
    const karl_value *type = KARL_GET(own, "type");
    const karl_value *update = KARL_GET(own, "rollingUpdate");
    *recreates = karl_value_is_text(type, KARL_STR("Recreate"));
    if (own->kind != KARL_NULL && !karl_value_is_map(own)) {
        return karl_fail_type(call, KARL_INVALID_FIELD, own, "strategy", "a mapping");
    }
    if (update->kind != KARL_NULL && !karl_value_is_map(update)) {
        return karl_fail_type(call, KARL_INVALID_FIELD, update, "rollingUpdate", "a mapping");
    }
    if (*recreates && update->kind != KARL_NULL) {
        return karl_fail(call, KARL_INVALID_FIELD, update,
                         "the strategy Recreate takes no rollingUpdate");
    }
    return *recreates || type->kind == KARL_NULL ||
           karl_value_is_text(type, KARL_STR("RollingUpdate")) ||
           karl_fail_type(call, KARL_INVALID_FIELD, type, "the strategy's type",
                          "RollingUpdate or Recreate");
}

bool karl_strategy_read(karl_call *call, const karl_template *template, const karl_value *max_surge,
                        const karl_value *max_unavailable, karl_strategy *strategy) {
    const karl_value *own =
        KARL_GET(KARL_GET(template->subject->workload.object->path->value, "spec"), "strategy");
    const karl_value *update = KARL_GET(own, "rollingUpdate");
    const karl_value *limit = KARL_GET(update, "maxUnavailable");
    uint32_t replicas = template->count;
    karl_share surge;
    karl_share unavailable;
    if (!read_type(call, own, &strategy->recreates) ||
        !read_either(call, max_surge, "max_surge", KARL_GET(update, "maxSurge"), "maxSurge",
                     &surge) ||
        !read_either(call, max_unavailable, "max_unavailable", limit, "maxUnavailable",
                     &unavailable)) {
        return false;
    }
    bool is_own = max_surge->kind == KARL_NULL && max_unavailable->kind == KARL_NULL;
    bool is_past_all = unavailable.is_percentage && unavailable.number > 100;
    if (is_past_all || (surge.number == 0 && unavailable.number == 0)) {
        return karl_fail(call, is_own ? KARL_INVALID_NUMBER : KARL_INVALID_ARGUMENT,
                         is_own ? limit : NULL, "maxUnavailable can't be %s",
                         is_past_all ? "more than 100%" : "0 when maxSurge is 0");
    }
    if (strategy->recreates && is_own) {
        *strategy = (karl_strategy){true, 0, replicas};
        return true;
    }
    uint32_t extra = karl_share_in_pods(surge, replicas, true);
    uint32_t missing = karl_share_in_pods(unavailable, replicas, false);
    missing += extra == 0 && missing == 0; // or nothing could ever move
    *strategy = (karl_strategy){false, extra, missing < replicas ? missing : replicas};
    return true;
}
