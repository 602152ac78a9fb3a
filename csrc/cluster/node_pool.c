#include "cluster/node_pool.h"

#include "kube/known_keys.h"
#include "kube/selector_set.h"

// A node has these labels whether or not its pool names them.
static bool is_set_by_cloud(karl_str key) {
    static const karl_str PREFIXES[] = {
        KARL_STR_INIT("kubernetes.io/os"),
        KARL_STR_INIT("kubernetes.io/arch"),
        KARL_STR_INIT("node.kubernetes.io/"),
        KARL_STR_INIT("topology."),
        KARL_STR_INIT("karpenter."),
        KARL_STR_INIT("eks.amazonaws.com/"),
        KARL_STR_INIT("kubernetes.azure.com/"),
    };
    bool is_set = karl_key_successor(key).size > 0;
    for (size_t i = 0; i < KARL_COUNT(PREFIXES); i++) {
        is_set |= karl_str_starts_with(key, PREFIXES[i]);
    }
    return is_set && karl_key_meant(key).size == 0 &&
           !karl_str_equal(key, KARL_STR("topology.kubernetes.io/rack"));
}

// Whether a node of the pool can match the node selector, and both of these.
static bool can_match(karl_pool_search *search, const karl_node_pool *pool,
                      const karl_selector *term, const karl_selector *also) {
    karl_arena *arena = search->arena;
    karl_arena_mark mark = karl_arena_mark_here(arena);
    karl_selector all = {.is_none = term->is_none || also->is_none};
    karl_selector_extend(arena, &all, &pool->labels);
    karl_selector_extend(arena, &all, &search->rules->placement.node_selector);
    karl_selector_extend(arena, &all, term);
    karl_selector_extend(arena, &all, also);
    karl_selector_set named = karl_set_of(arena, &pool->labels);
    karl_selector_set nodes = karl_set_of(arena, &all);
    bool matches = karl_effort_spend(&search->effort, nodes.size) && !nodes.is_empty;
    KARL_EACH (const karl_range, range, nodes.ranges) {
        // The name of a node that is yet to come is in no list.
        bool is_name = karl_str_equal(range->key, KARL_NODE_NAME_KEY) ||
                       karl_str_equal(range->key, KARL_NAME_TEXTS[KARL_NAME_HOSTNAME_LABEL]);
        matches = matches && (is_name ? !range->is_listed
                                      : range->may_be_absent || is_set_by_cloud(range->key) ||
                                            karl_set_range(&named, range->key));
    }
    karl_arena_rewind(arena, mark);
    return matches;
}

static bool can_serve(karl_pool_search *search, const karl_node_pool *pool,
                      const karl_selector *also) {
    static const karl_selector EVERY_NODE;
    const karl_pod_rules *rules = search->rules;
    KARL_EACH (const karl_taint, taint, pool->taints) {
        if (karl_taint_repels(rules, taint)) {
            return false;
        }
    }
    also = also ? also : &EVERY_NODE;
    KARL_EACH (const karl_node_term, term, rules->placement.required_nodes) {
        if (search->effort > 0 && can_match(search, pool, &term->selector, also)) {
            return true;
        }
    }
    return rules->placement.required_nodes.count == 0 && can_match(search, pool, &EVERY_NODE, also);
}

karl_id karl_find_node_pool(karl_pool_search *search, const karl_cluster *cluster,
                            const karl_selector *also) {
    KARL_EACH_OBJECT (id, cluster, KARL_NODE_POOL, KARL_SYMBOL_EMPTY) {
        const karl_stored_object *object = karl_object_at(cluster, id);
        const karl_node_pool *pool = object->record;
        if (!pool->is_closed && search->effort > 0 && can_serve(search, pool, also)) {
            return object->name;
        }
    }
    return KARL_NO_ID;
}
