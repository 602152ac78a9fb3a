#include "lint/node_pools.h"

#include "cluster/node_pool.h"
#include "lint/trial.h"

karl_str karl_lint_find_pool(karl_linter *linter, const karl_selector *also) {
    const karl_cluster *cluster = linter->survey->given;
    karl_pool_search search = {&linter->call->arena, linter->trial->rules, linter->trial->effort};
    karl_id name = karl_find_node_pool(&search, cluster, also);
    linter->trial->effort = search.effort;
    return name == KARL_NO_ID ? KARL_STR("") : karl_symbol_text(cluster, name);
}

bool karl_lint_pool_has_key(karl_linter *linter, karl_word key) {
    karl_requirement test = {.key = key, .op = KARL_EXISTS};
    return karl_lint_find_pool(linter, &(karl_selector){.requirements = {&test, 1, 1}}).size > 0;
}

void karl_add_pool_keys(karl_arena *arena, const karl_source *source, karl_intern *keys) {
    KARL_EACH (const karl_object, object, source->objects) {
        if (!karl_str_equal(object->kind, KARL_STR("NodePool"))) {
            continue;
        }
        const karl_value *template = KARL_GET(KARL_GET(object->path->value, "spec"), "template");
        const karl_value *labels = KARL_GET(KARL_GET(template, "metadata"), "labels");
        for (uint32_t i = 0; labels->kind == KARL_MAP && i < labels->count; i++) {
            (void)karl_intern_add(arena, keys, karl_value_str_or_empty(&labels->members[i].key));
        }
    }
}

static bool names_key(const karl_node_pool *pool, karl_str key) {
    KARL_EACH (const karl_requirement, test, pool->labels.requirements) {
        if (test->op == KARL_IN && karl_str_equal(test->key.text, key)) {
            return true;
        }
    }
    return false;
}

bool karl_lint_pool_names_key(const karl_linter *linter, karl_str key) {
    if (!linter->survey) {
        return linter->pool_keys && karl_intern_find(linter->pool_keys, key) != KARL_NO_ID;
    }
    const karl_cluster *cluster = linter->survey->given; // which has the input's pools too
    KARL_EACH_OBJECT (id, cluster, KARL_NODE_POOL, KARL_SYMBOL_EMPTY) {
        if (names_key(karl_object_at(cluster, id)->record, key)) {
            return true;
        }
    }
    return false;
}
