// PodDisruptionBudgets.
#include "cluster/policies.h"
#include "load/read.h"

static bool read_share(const karl_loader *loader, const karl_value *spec, karl_budget *budget) {
    const karl_value *least = KARL_GET(spec, "minAvailable");
    const karl_value *most = KARL_GET(spec, "maxUnavailable");
    budget->caps_unavailable = most->kind != KARL_NULL;
    budget->has_share = budget->caps_unavailable || least->kind != KARL_NULL;
    if (budget->caps_unavailable && least->kind != KARL_NULL) {
        return karl_fail(loader->call, KARL_INVALID_FIELD, most,
                         "a budget takes minAvailable or maxUnavailable, and not both");
    }
    return karl_share_read(budget->caps_unavailable ? most : least, &budget->share) ||
           karl_fail_type(loader->call, KARL_INVALID_NUMBER,
                          budget->caps_unavailable ? most : least,
                          budget->caps_unavailable ? "maxUnavailable" : "minAvailable",
                          "a whole number, 0 or more, or a percentage such as \"25%\"");
}

// No index finds its pods, so each pod of its namespace must be tried.
static bool is_broad(const karl_budget *budget) {
    bool requires_label = budget->selector.is_none;
    KARL_EACH (const karl_label_test, test, budget->selector.tests) {
        requires_label |= test->op == KARL_IN;
    }
    return !requires_label;
}

static bool check_broad_count(const karl_loader *loader, const karl_object *object) {
    karl_id home = karl_object_namespace(loader->cluster, object, loader->default_namespace);
    size_t count = 0;
    KARL_EACH_OBJECT (each, loader->cluster, KARL_POD_DISRUPTION_BUDGET, home) {
        count += is_broad(karl_object_at(loader->cluster, each)->record);
    }
    return count <= KARL_MAX_BROAD_BUDGETS ||
           karl_fail(loader->call, KARL_LIMIT_EXCEEDED, object->path->value,
                     "a namespace is past the limit of 256 budgets that require no label");
}

static bool load(karl_loader *loader, const karl_object *object) {
    karl_cluster *cluster = loader->cluster;
    // `kubectl apply` sends no status, though a generated manifest may hold one of zeros.
    const karl_value *status =
        loader->is_manifest ? &KARL_ABSENT : karl_object_field(object, "status");
    const karl_value *disrupted = NULL;
    const karl_value *spec = karl_object_field(object, "spec");
    karl_budget budget = {.always_allows_unready =
                              karl_value_is_text(KARL_GET(spec, "unhealthyPodEvictionPolicy"),
                                                 KARL_STR("AlwaysAllow")),
                          .recorded_healthy = -1,
                          .recorded_expected = -1};
    karl_words names = {0};
    if (!karl_load_selector(loader, spec, "selector", &budget.selector) ||
        !read_share(loader, spec, &budget) ||
        !karl_load_integer(loader, status, "currentHealthy", 0, INT32_MAX,
                           &budget.recorded_healthy) ||
        !karl_load_integer(loader, status, "expectedPods", 0, INT32_MAX,
                           &budget.recorded_expected) ||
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
                                    sizeof budget) &&
           (!is_broad(&budget) || check_broad_count(loader, object));
}

static const karl_kept_field FIELDS[] = {
    KARL_KEEP_IN("spec", KARL_KEEP("selector"), KARL_KEEP("minAvailable"),
                 KARL_KEEP("maxUnavailable"), KARL_KEEP("unhealthyPodEvictionPolicy")),
    KARL_KEEP_IN("status", KARL_KEEP("currentHealthy"), KARL_KEEP("expectedPods"),
                 KARL_KEEP("disruptionsAllowed"), KARL_KEEP("disruptedPods")),
    KARL_END_OF_FIELDS};

const karl_object_kind KARL_POD_DISRUPTION_BUDGET_KIND = {
    "policy",
    "v1",
    "PodDisruptionBudget",
    "poddisruptionbudgets",
    KARL_POD_DISRUPTION_BUDGET,
    load,
    .fields = FIELDS,
    .joins_with_workloads = true,
};
