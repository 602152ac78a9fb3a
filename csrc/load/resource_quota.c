// ResourceQuotas.
#include "cluster/quota.h"
#include "load/read.h"
#include "load/workloads.h"

#include <stdlib.h>

static bool take(karl_str *text, karl_str prefix) {
    bool is_there = karl_str_starts_with(*text, prefix);
    *text = is_there ? karl_str_between(text->data + prefix.size, karl_str_end(*text)) : *text;
    return is_there;
}

static bool is(karl_str text, const char *name) {
    return karl_str_equal(text, karl_str_of(name));
}

// `counted` is a resource with its group, as in "deployments.apps".
static void count_objects(karl_cluster *cluster, karl_str counted, karl_quota_item *item) {
    karl_str resource = counted;
    karl_str group = karl_str_cut(&resource, '.');
    item->counts = KARL_QUOTA_OBJECTS;
    for (size_t i = 0; i < KARL_OBJECT_TYPE_COUNT; i++) {
        const karl_object_kind *kind = KARL_OBJECT_KINDS[i];
        if (karl_is_stored_as_workload(kind) && is(resource, kind->resource) &&
            is(group, kind->group)) {
            item->counts = KARL_QUOTA_WORKLOADS;
            counted = karl_str_of(kind->kind);
        }
    }
    item->of = karl_symbol(cluster, counted);
}

// Sets what the item `counts`. False if that is nothing that karl knows.
static bool interpret(karl_cluster *cluster, karl_str name, karl_quota_item *item) {
    static const karl_str OF_CLASS = KARL_STR_INIT(".storageclass.storage.k8s.io");
    karl_str class = name;
    karl_str rest = karl_str_cut(&class, '/');
    item->of = KARL_NO_ID;
    if (rest.data && karl_str_ends_with(class, OF_CLASS)) {
        item->of = karl_symbol(cluster, (karl_str){class.data, class.size - OF_CLASS.size});
        name = rest;
    }
    if (is(name, "requests.storage") || is(name, "persistentvolumeclaims") ||
        is(name, "count/persistentvolumeclaims")) {
        item->counts = is(name, "requests.storage") ? KARL_QUOTA_STORAGE : KARL_QUOTA_CLAIMS;
        return true;
    }
    if (is(name, "pods") || is(name, "count/pods")) {
        item->counts = KARL_QUOTA_PODS;
        return true;
    }
    static const char *const COUNTED[] = {
        "configmaps", "replicationcontrollers", "resourcequotas",     "secrets",
        "services",   "services.loadbalancers", "services.nodeports", NULL};
    if (take(&name, KARL_STR("count/")) || karl_str_is_listed(name, COUNTED)) {
        count_objects(cluster, name, item);
        return true;
    }
    bool is_limit = take(&name, KARL_STR("limits."));
    bool is_request = !is_limit && take(&name, KARL_STR("requests."));
    bool is_basic = is(name, "cpu") || is(name, "memory") || is(name, "ephemeral-storage");
    item->counts = is_limit ? KARL_QUOTA_LIMITS : KARL_QUOTA_REQUESTS;
    item->of = karl_symbol(cluster, name);
    return is_basic || is_request ||
           (!is_limit && karl_str_starts_with(name, KARL_STR("hugepages-")));
}

typedef struct {
    karl_str name; // first, for karl_compare_strs()
    karl_quota_item item;
} named_item;

static bool load_items(const karl_loader *loader, const karl_object *object, karl_quota *quota) {
    karl_call *call = loader->call;
    karl_cluster *cluster = loader->cluster;
    karl_quantities hard = {0};
    karl_quantities used = {0};
    KARL_ARRAY(named_item) items = {0};
    if (!karl_quantities_read(call, cluster, &call->arena,
                              KARL_GET(karl_object_field(object, "spec"), "hard"), "hard", &hard) ||
        !karl_quantities_read(call, cluster, &call->arena,
                              KARL_GET(karl_object_field(object, "status"), "used"), "used",
                              &used)) {
        return false;
    }
    KARL_EACH (const karl_quantity, each, hard) {
        named_item made = {karl_symbol_text(cluster, each->name), {.name = each->name}};
        if (interpret(cluster, made.name, &made.item)) {
            int64_t recorded = karl_quantity_of(&used, each->name);
            made.item.hard = karl_in_units(made.item.of, each->thousandths);
            made.item.unseen = made.item.recorded =
                karl_in_units(made.item.of, recorded > 0 ? recorded : 0);
            (void)KARL_APPEND(&call->arena, &items, made);
        }
    }
    if (items.count > 1) {
        qsort(items.items, items.count, sizeof *items.items, karl_compare_strs);
    }
    KARL_EACH (const named_item, each, items) {
        (void)KARL_APPEND(cluster->store, &quota->items, each->item);
    }
    return true;
}

// `expression` is absent for a plain scope.
static bool load_scope(const karl_loader *loader, const karl_value *name,
                       const karl_value *expression, karl_quota *quota) {
    enum {
        TERMINATING,
        NOT_TERMINATING,
        BEST_EFFORT,
        NOT_BEST_EFFORT,
        CROSS_NAMESPACE,
        PRIORITY_CLASS,
        OF_CLAIMS
    };
    static const char *const SCOPES[] = {"Terminating",
                                         "NotTerminating",
                                         "BestEffort",
                                         "NotBestEffort",
                                         "CrossNamespacePodAffinity",
                                         "PriorityClass",
                                         "VolumeAttributesClass",
                                         NULL};
    static const char *const OPERATORS[] = {"Exists", "DoesNotExist", "In", "NotIn", NULL};
    static const karl_operator MEANINGS[] = {KARL_EXISTS, KARL_MISSING, KARL_IN, KARL_NOT_IN};
    int scope = 0;
    int op = 0;
    karl_label_test test = {0};
    if (!karl_match_choice(loader, name, "a scope", SCOPES, &scope) ||
        !karl_load_choice(loader, expression, "operator", OPERATORS, &op) ||
        !karl_load_symbols(loader, expression, "values", &test.values)) {
        return false;
    }
    test.op = MEANINGS[op];
    quota->has_scopes = true;
    quota->needed_traits |= scope == TERMINATING   ? KARL_HAS_DEADLINE
                            : scope == BEST_EFFORT ? KARL_IS_BEST_EFFORT
                                                   : 0;
    quota->barred_traits |= scope == NOT_TERMINATING   ? KARL_HAS_DEADLINE
                            : scope == NOT_BEST_EFFORT ? KARL_IS_BEST_EFFORT
                                                       : 0;
    quota->needs_cross_namespace_terms |= scope == CROSS_NAMESPACE;
    quota->items.count = scope == OF_CLAIMS ? 0 : quota->items.count;
    return scope != PRIORITY_CLASS ||
           KARL_APPEND(loader->cluster->store, &quota->priority_class.tests, test);
}

static bool load(karl_loader *loader, const karl_object *object) {
    const karl_value *spec = karl_object_field(object, "spec");
    karl_quota quota = {0};
    karl_values scopes = {0};
    karl_values expressions = {0};
    bool is_read =
        load_items(loader, object, &quota) && karl_load_list(loader, spec, "scopes", &scopes) &&
        karl_load_list(loader, KARL_GET(spec, "scopeSelector"), "matchExpressions", &expressions);
    KARL_EACH (const karl_value, scope, scopes) {
        is_read = is_read && load_scope(loader, scope, &KARL_ABSENT, &quota);
    }
    KARL_EACH (const karl_value, expression, expressions) {
        const karl_value *name = KARL_GET(expression, "scopeName");
        is_read = is_read && load_scope(loader, name->kind == KARL_NULL ? expression : name,
                                        expression, &quota);
    }
    // Applying a quota again keeps what is known to be used.
    const karl_quota *stored =
        loader->is_manifest ? karl_cluster_get(loader->cluster, KARL_RESOURCE_QUOTA,
                                               karl_object_namespace(loader->cluster, object,
                                                                     loader->default_namespace),
                                               karl_symbol(loader->cluster, object->name))
                            : NULL;
    for (uint32_t i = 0; loader->is_manifest && i < quota.items.count; i++) {
        karl_quota_item *item = &quota.items.items[i];
        item->unseen = 0;
        for (uint32_t at = 0; stored && at < stored->items.count; at++) {
            item->unseen = stored->items.items[at].name == item->name
                               ? stored->items.items[at].unseen
                               : item->unseen;
        }
    }
    return is_read &&
           karl_load_put_namespaced(loader, object, KARL_RESOURCE_QUOTA, &quota, sizeof quota) &&
           karl_load_check_count(
               loader, object, KARL_RESOURCE_QUOTA,
               karl_object_namespace(loader->cluster, object, loader->default_namespace),
               KARL_MAX_NAMESPACE_POLICIES, "256 ResourceQuotas in a namespace");
}

static const karl_kept_field FIELDS[] = {
    KARL_KEEP("spec"), KARL_KEEP_IN("status", KARL_KEEP("used")), KARL_END_OF_FIELDS};

const karl_object_kind KARL_RESOURCE_QUOTA_KIND = {
    "",
    "v1",
    "ResourceQuota",
    "resourcequotas",
    KARL_RESOURCE_QUOTA,
    load,
    .fields = FIELDS,
    .joins_with_workloads = true,
};
