// Karpenter's NodePools.
#include "cluster/node_pool.h"
#include "kube/fields.h"
#include "load/read.h"

static karl_word word_of(const karl_loader *loader, karl_id symbol) {
    return (karl_word){karl_symbol_text(loader->cluster, symbol), NULL};
}

static bool add_test(const karl_loader *loader, karl_node_pool *pool, karl_id key, karl_operator op,
                     karl_ids values) {
    karl_arena *store = loader->cluster->store;
    karl_requirement *test = karl_selector_add(store, &pool->labels, word_of(loader, key), op);
    bool is_added = test != NULL;
    KARL_EACH (const karl_id, value, values) {
        is_added = is_added && KARL_APPEND(store, &test->values, word_of(loader, *value));
    }
    return is_added;
}

// `step` turns Gte and Lte, which Kubernetes lacks, into Gt and Lt.
static bool add_bound(const karl_loader *loader, karl_node_pool *pool, const karl_value *given,
                      karl_id key, karl_operator op, int step, karl_ids values) {
    long long bound = 0;
    if (values.count != 1 || !karl_str_to_integer(word_of(loader, *values.items).text, &bound) ||
        bound < 0 || bound == INT64_MAX) {
        return karl_fail(loader->call, KARL_INVALID_FIELD, given,
                         "a requirement that compares needs one whole number, 0 or more");
    }
    karl_buffer text = karl_buffer_in(&loader->call->arena);
    karl_buffer_add_integer(&text, bound + step);
    karl_id value = karl_symbol(loader->cluster, karl_buffer_str(&text));
    return bound + step < 0 ? add_test(loader, pool, key, KARL_EXISTS, (karl_ids){0})
                            : add_test(loader, pool, key, op, (karl_ids){&value, 1, 1});
}

static bool load_requirement(const karl_loader *loader, const karl_value *given,
                             karl_node_pool *pool) {
    static const char *const NAMES[] = {"In",  "NotIn", "Exists", "DoesNotExist", "Gt", "Lt",
                                        "Gte", "Lte",   NULL};
    static const struct {
        karl_operator op;
        int step;
    } MEANINGS[] = {{KARL_IN, 0},      {KARL_NOT_IN, 0}, {KARL_EXISTS, 0},   {KARL_MISSING, 0},
                    {KARL_GREATER, 0}, {KARL_LESS, 0},   {KARL_GREATER, -1}, {KARL_LESS, 1}};
    karl_id key = KARL_SYMBOL_EMPTY;
    karl_ids values = {0};
    int choice = 0;
    if (!karl_load_symbol(loader, given, "key", &key) ||
        !karl_load_symbols(loader, given, "values", &values) ||
        !karl_load_choice(loader, given, "operator", NAMES, &choice)) {
        return false;
    }
    karl_operator op = MEANINGS[choice].op;
    return karl_operator_compares(op)
               ? add_bound(loader, pool, given, key, op, MEANINGS[choice].step, values)
               : add_test(loader, pool, key, op, op <= KARL_NOT_IN ? values : (karl_ids){0});
}

static bool load_labels(const karl_loader *loader, const karl_object *object,
                        const karl_value *template, karl_node_pool *pool) {
    karl_label_set labels = {0};
    bool is_read = karl_labels_read(loader->call, loader->cluster,
                                    KARL_GET(KARL_GET(template, "metadata"), "labels"), &labels);
    karl_labels_add(loader->cluster, &loader->call->arena, &labels,
                    KARL_STR("karpenter.sh/nodepool"), object->name);
    KARL_EACH (karl_label, label, labels) {
        is_read = is_read &&
                  (label->value == KARL_NO_ID ||
                   add_test(loader, pool, label->key, KARL_IN, (karl_ids){&label->value, 1, 1}));
    }
    return is_read;
}

// A pool with `replicas` has a fixed size, and a limit of 0 is how one is switched off.
static bool is_closed(const karl_object *object) {
    const karl_value *spec = karl_object_field(object, "spec");
    const karl_value *limits = KARL_GET(spec, "limits");
    for (uint32_t i = 0; limits->kind == KARL_MAP && i < limits->count; i++) {
        const karl_value *limit = &limits->members[i].value;
        long long number = 1;
        if (karl_value_is_text(limit, KARL_STR("0")) ||
            (karl_value_to_integer(limit, &number) && number == 0)) {
            return true;
        }
    }
    return KARL_GET(spec, "replicas")->kind != KARL_NULL || karl_object_is_terminating(object);
}

static bool load(karl_loader *loader, const karl_object *object) {
    const karl_value *template = KARL_GET(karl_object_field(object, "spec"), "template");
    const karl_value *spec = KARL_GET(template, "spec");
    karl_node_pool pool = {.is_closed = is_closed(object)};
    karl_values requirements;
    bool is_read = karl_load_list(loader, spec, "requirements", &requirements) &&
                   karl_load_taints(loader, KARL_GET(spec, "taints"), &pool.taints) &&
                   load_labels(loader, object, template, &pool);
    KARL_EACH (const karl_value, requirement, requirements) {
        is_read = is_read && load_requirement(loader, requirement, &pool);
    }
    return is_read && karl_load_put(loader, object, KARL_NODE_POOL, &pool, sizeof pool);
}

static const karl_kept_field FIELDS[] = {
    KARL_KEEP_IN("metadata", KARL_KEEP("deletionTimestamp")),
    KARL_KEEP_IN(
        "spec", KARL_KEEP("limits"), KARL_KEEP("replicas"),
        KARL_KEEP_IN("template", KARL_KEEP_IN("metadata", KARL_KEEP("labels")),
                     KARL_KEEP_IN("spec", KARL_KEEP("requirements"), KARL_KEEP("taints")))),
    KARL_END_OF_FIELDS};

const karl_object_kind KARL_NODE_POOL_KIND = {
    "karpenter.sh",
    "v1",
    "NodePool",
    "nodepools",
    KARL_NODE_POOL,
    load,
    .fields = FIELDS,
    .is_custom = true,
    .joins_with_workloads = true,
};
