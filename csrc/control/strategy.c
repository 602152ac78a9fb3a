#include "control/strategy.h"

#include "kube/operators.h"
#include "load/read.h"

const char *const KARL_STRATEGY_TYPES[] = {"RollingUpdate", "Recreate", "OnDelete"};

typedef struct {
    const char *kind, *field;
    karl_strategy_type other_type; // than RollingUpdate
    karl_share max_surge, max_unavailable;
} defaults;

static const defaults DEFAULTS[] = {
    [KARL_DEPLOYMENT_CONTROLLER] =
        {"Deployment", "strategy", KARL_RECREATE, {25, true}, {25, true}},
    [KARL_STATEFUL_SET_CONTROLLER] =
        {"StatefulSet", "updateStrategy", KARL_ON_DELETE, {0, false}, {1, false}},
    [KARL_DAEMON_SET_CONTROLLER] =
        {"DaemonSet", "updateStrategy", KARL_ON_DELETE, {0, false}, {1, false}},
};

static const defaults *defaults_of(const karl_workload *workload) {
    for (size_t i = 0; workload->kind && i < KARL_COUNT(DEFAULTS); i++) {
        if (karl_str_equal(workload->kind->kind, karl_str_of(DEFAULTS[i].kind))) {
            return &DEFAULTS[i];
        }
    }
    return NULL;
}

bool karl_has_strategy(const karl_workload *workload) {
    return defaults_of(workload) != NULL;
}

// `given` is the caller's, and `own` the workload's.
static bool read_either(karl_call *call, const karl_value *given, const char *option,
                        const karl_value *own, const char *field, karl_share *read) {
    static const char SHARE[] = "a whole number, 0 or more, or a percentage such as \"25%\"";
    if (given->kind == KARL_NULL) {
        return own->kind == KARL_NULL || karl_share_read(own, read) ||
               karl_fail_type(call, KARL_INVALID_NUMBER, own, field, SHARE);
    }
    return karl_share_read(given, read) ||
           karl_fail(call, KARL_INVALID_ARGUMENT, given, KARL_ARGUMENT("%s") " must be %s, not %s",
                     option, SHARE, karl_value_describe(call, given));
}

static bool read_type(karl_call *call, const defaults *kind, const karl_value *own,
                      karl_strategy *strategy) {
    const karl_value *type = KARL_GET(own, "type");
    const karl_value *update = KARL_GET(own, "rollingUpdate");
    const char *other = KARL_STRATEGY_TYPES[kind->other_type];
    if (own->kind != KARL_NULL && !karl_value_is_map(own)) {
        return karl_fail_type(call, KARL_INVALID_FIELD, own, kind->field, "a mapping");
    }
    if (update->kind != KARL_NULL && !karl_value_is_map(update)) {
        return karl_fail_type(call, KARL_INVALID_FIELD, update, "rollingUpdate", "a mapping");
    }
    if (karl_value_is_text(type, karl_str_of(other))) {
        strategy->type = kind->other_type;
        return update->kind == KARL_NULL || strategy->controller == KARL_DAEMON_SET_CONTROLLER ||
               karl_fail(call, KARL_INVALID_FIELD, update, "the strategy %s takes no rollingUpdate",
                         other);
    }
    return type->kind == KARL_NULL || karl_value_is_text(type, KARL_STR("RollingUpdate")) ||
           karl_fail_type(call, KARL_INVALID_FIELD, type, "the strategy's type",
                          kind->other_type == KARL_RECREATE ? "RollingUpdate or Recreate"
                                                            : "RollingUpdate or OnDelete");
}

// What is wrong with maxUnavailable, or NULL.
static const char *find_fault(const karl_strategy *strategy) {
    bool surges = strategy->max_surge.number > 0;
    if (strategy->max_unavailable.is_percentage && strategy->max_unavailable.number > 100) {
        return "more than 100%";
    }
    if (strategy->max_unavailable.number == 0) {
        return surges                                                 ? NULL
               : strategy->controller == KARL_STATEFUL_SET_CONTROLLER ? "0"
                                                                      : "0 when maxSurge is 0";
    }
    return surges && strategy->controller == KARL_DAEMON_SET_CONTROLLER
               ? "other than 0 when a DaemonSet has a maxSurge; it is 1 unless it is given"
               : NULL;
}

static bool read_order(karl_call *call, const karl_value *spec, const karl_value *update,
                       const karl_value *max_surge, karl_strategy *strategy) {
    static const char *const POLICIES[] = {"OrderedReady", "Parallel", NULL};
    karl_loader loader = {.call = call};
    int policy = 0;
    bool is_read =
        karl_load_choice(&loader, spec, "podManagementPolicy", POLICIES, &policy) &&
        karl_load_integer(&loader, update, "partition", 0, INT32_MAX, &strategy->partition);
    strategy->is_ordered = policy == 0;
    strategy->max_surge.number = 0;
    return is_read && (max_surge->kind == KARL_NULL ||
                       karl_fail(call, KARL_INVALID_ARGUMENT, NULL,
                                 "a StatefulSet makes no spare pod, so it takes no " KARL_ARGUMENT(
                                     "max_surge")));
}

bool karl_strategy_read(karl_call *call, const karl_workload *workload, const karl_value *max_surge,
                        const karl_value *max_unavailable, karl_strategy *strategy) {
    const defaults *kind = defaults_of(workload);
    if (workload->operand && workload->operand->runs_on_each_node) {
        *strategy = (karl_strategy){KARL_DAEMON_SET_CONTROLLER, KARL_ROLLING_UPDATE,
                                    .max_unavailable = {1, false}};
        return true;
    }
    if (!kind) {
        *strategy = (karl_strategy){KARL_DEPLOYMENT_CONTROLLER, .type = KARL_RECREATE};
        return true;
    }
    const karl_value *spec = karl_object_field(workload->object, "spec");
    const karl_value *own = karl_value_get(spec, karl_str_of(kind->field));
    const karl_value *update = KARL_GET(own, "rollingUpdate");
    const karl_value *limit = KARL_GET(update, "maxUnavailable");
    *strategy = (karl_strategy){(karl_controller_type)(kind - DEFAULTS), KARL_ROLLING_UPDATE,
                                kind->max_surge, .max_unavailable = kind->max_unavailable};
    if (!read_type(call, kind, own, strategy) ||
        !read_either(call, max_surge, "max_surge", KARL_GET(update, "maxSurge"), "maxSurge",
                     &strategy->max_surge) ||
        !read_either(call, max_unavailable, "max_unavailable", limit, "maxUnavailable",
                     &strategy->max_unavailable) ||
        (strategy->controller == KARL_STATEFUL_SET_CONTROLLER &&
         !read_order(call, spec, update, max_surge, strategy))) {
        return false;
    }
    bool is_own = max_surge->kind == KARL_NULL && max_unavailable->kind == KARL_NULL;
    strategy->type = is_own ? strategy->type : KARL_ROLLING_UPDATE;
    const char *fault = strategy->type == KARL_ROLLING_UPDATE ? find_fault(strategy) : NULL;
    return !fault || karl_fail(call, is_own ? KARL_INVALID_NUMBER : KARL_INVALID_ARGUMENT,
                               !is_own                    ? NULL
                               : limit->kind == KARL_NULL ? update
                                                          : limit,
                               "maxUnavailable can't be %s", fault);
}
