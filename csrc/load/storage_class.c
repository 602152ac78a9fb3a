// StorageClasses.
#include "load/volumes.h"

static bool load_term(const karl_loader *loader, const karl_value *value,
                      karl_topology_terms *terms) {
    karl_values expressions;
    bool is_read = karl_load_list(loader, value, "matchLabelExpressions", &expressions);
    karl_matcher term = {.is_none = expressions.count == 0};
    KARL_EACH (const karl_value, expression, expressions) {
        karl_label_test test = {.op = KARL_IN};
        is_read = is_read && karl_load_symbol(loader, expression, "key", &test.key) &&
                  karl_load_symbols(loader, expression, "values", &test.values) &&
                  KARL_APPEND(loader->cluster->store, &term.tests, test);
    }
    return is_read && KARL_APPEND(loader->cluster->store, terms, term);
}

static bool load_is_default(const karl_loader *loader, const karl_object *object,
                            bool *is_default) {
    static const char *const KEYS[] = {"storageclass.kubernetes.io/is-default-class",
                                       "storageclass.beta.kubernetes.io/is-default-class"};
    for (size_t i = 0; i < KARL_COUNT(KEYS); i++) {
        karl_id given = KARL_SYMBOL_EMPTY;
        if (!karl_load_symbol(loader, karl_object_annotations(object), KEYS[i], &given)) {
            return false;
        }
        *is_default |= karl_str_equal(karl_symbol_text(loader->cluster, given), KARL_STR("true"));
    }
    return true;
}

static bool load(karl_loader *loader, const karl_object *object) {
    static const char *const MODES[] = {"Immediate", "WaitForFirstConsumer", NULL};
    static const char *const POLICIES[] = {"Delete", "Retain", NULL};
    const karl_value *value = object->path->value;
    karl_storage_class class = {
        .created = karl_time_of(KARL_GET(KARL_GET(value, "metadata"), "creationTimestamp"))};
    karl_values terms;
    karl_id provisioner = KARL_SYMBOL_EMPTY;
    int mode = 0;
    int policy = 0;
    bool is_read = karl_load_list(loader, value, "allowedTopologies", &terms) &&
                   load_is_default(loader, object, &class.is_default) &&
                   karl_load_symbol(loader, value, "provisioner", &provisioner) &&
                   karl_load_choice(loader, value, "volumeBindingMode", MODES, &mode) &&
                   karl_load_choice(loader, value, "reclaimPolicy", POLICIES, &policy);
    KARL_EACH (const karl_value, term, terms) {
        is_read = is_read && load_term(loader, term, &class.allowed);
    }
    if (!is_read) {
        return false;
    }
    if (provisioner == KARL_SYMBOL_EMPTY) {
        return karl_fail(loader->call, KARL_MISSING_FIELD, value,
                         "a StorageClass needs a provisioner");
    }
    class.waits_for_pod = mode == 1;
    class.deletes_volumes = policy == 0;
    karl_set_provisioner(loader->cluster, karl_symbol_text(loader->cluster, provisioner), &class);
    return karl_load_put(loader, object, KARL_STORAGE_CLASS, &class, sizeof class) &&
           karl_load_check_count(loader, object, KARL_STORAGE_CLASS, KARL_SYMBOL_EMPTY,
                                 KARL_MAX_STORAGE_CLASSES, "10,000 StorageClasses");
}

static const karl_kept_field FIELDS[] = {
    KARL_KEEP_IN("metadata", KARL_KEEP("creationTimestamp"),
                 KARL_KEEP_IN("annotations",
                              KARL_KEEP("storageclass.kubernetes.io/is-default-class"),
                              KARL_KEEP("storageclass.beta.kubernetes.io/is-default-class"))),
    KARL_KEEP("provisioner"),
    KARL_KEEP("volumeBindingMode"),
    KARL_KEEP("reclaimPolicy"),
    KARL_KEEP("allowedTopologies"),
    KARL_END_OF_FIELDS};

const karl_object_kind KARL_STORAGE_CLASS_KIND = {
    "storage.k8s.io",   "v1", "StorageClass",   "storageclasses",
    KARL_STORAGE_CLASS, load, .fields = FIELDS, .joins_with_workloads = true,
};
