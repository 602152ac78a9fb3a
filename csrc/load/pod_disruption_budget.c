// PodDisruptionBudgets.
#include "cluster/policies.h"
#include "load/read.h"

static bool load(karl_loader *loader, const karl_object *object) {
    karl_cluster *cluster = loader->cluster;
    const karl_value *status = karl_object_field(object, "status");
    const karl_value *disrupted = NULL;
    karl_budget budget = {0};
    karl_words names = {0};
    if (!karl_load_selector(loader, karl_object_field(object, "spec"), "selector",
                            &budget.selector) ||
        !karl_load_integer(loader, status, "disruptionsAllowed", 0, INT32_MAX,
                           &budget.disruptions_allowed) ||
        !karl_load_map(loader, status, "disruptedPods", &disrupted)) {
        return false;
    }
    for (uint32_t i = 0; disrupted->kind == KARL_MAP && i < disrupted->count; i++) {
        (void)KARL_APPEND(&loader->call->arena, &names,
                          ((karl_word){karl_value_str_or_empty(&disrupted->members[i].key), NULL}));
    }
    return karl_ids_of_words(cluster, &names, &budget.disrupted_pods) &&
           karl_load_put_namespaced(loader, object, KARL_POD_DISRUPTION_BUDGET, &budget,
                                    sizeof budget);
}

static const char *const FIELDS[] = {"spec/selector", "status/disruptionsAllowed",
                                     "status/disruptedPods", NULL};

const karl_object_kind KARL_POD_DISRUPTION_BUDGET_KIND = {
    "policy",
    "v1",
    "PodDisruptionBudget",
    "poddisruptionbudgets",
    KARL_POD_DISRUPTION_BUDGET,
    load,
    .fields = FIELDS,
};
