#include "whatif/pools.h"

#include "cluster/bits.h"
#include "cluster/node_copy.h"
#include "cluster/pod_rules.h"

#include <stdlib.h>

static void add_tested_keys(const karl_matcher *matcher, karl_bits keys) {
    KARL_EACH (const karl_label_test, test, matcher->tests) {
        if (test->key != KARL_NO_ID) {
            karl_bits_put(keys, test->key, true);
        }
    }
}

// By symbol. NULL when memory ran out.
static karl_bits find_keys_that_matter(karl_arena *arena, const karl_cluster *cluster) {
    karl_bits keys = KARL_ZEROS(arena, uint64_t, karl_bits_chunks(cluster->symbols.strings.count));
    for (uint32_t i = 0; keys && i < cluster->rules.count; i++) {
        const karl_pod_rules *rules = karl_rules_at(cluster, i);
        add_tested_keys(&rules->node_selector, keys);
        KARL_EACH (const karl_matcher, term, rules->required_nodes) {
            add_tested_keys(term, keys);
        }
        KARL_EACH (const karl_affinity_term, term, rules->affinity_terms) {
            karl_bits_put(keys, term->key, true);
        }
        KARL_EACH (const karl_spread_term, term, rules->spreads) {
            karl_bits_put(keys, term->key, true);
        }
    }
    return keys;
}

// Machines of one type report slightly different amounts. This keeps the top six bits.
static uint64_t roughly(double amount) {
    enum { PRECISION = 64 };
    uint64_t top = amount < 0x1p63 ? (uint64_t)amount : INT64_MAX;
    unsigned shift = 0;
    for (; top >= PRECISION; top >>= 1) {
        shift++;
    }
    return top << shift;
}

static void add_number(karl_buffer *out, uint64_t number) {
    karl_buffer_add(out, (karl_str){(const char *)&number, sizeof number});
}

// Bytes that are the same for the nodes of one pool.
static void add_traits(karl_buffer *out, const karl_cluster *cluster, const karl_node *node,
                       const uint64_t *keys) {
    KARL_EACH (const karl_label, label, node->labels) {
        if (karl_bits_has(keys, label->key) && !karl_label_names_node(cluster, node, *label)) {
            add_number(out, (uint64_t)label->key << 32 | label->value);
        }
    }
    KARL_EACH (const karl_taint, taint, node->taints) {
        if (karl_taint_lasts(cluster, taint)) {
            add_number(out, (uint64_t)taint->key << 32 | taint->value);
            add_number(out, taint->effect);
        }
    }
    KARL_EACH (const karl_amount, amount, node->allocatable) {
        add_number(out, amount->name);
        add_number(out, roughly(amount->amount));
    }
}

// Clouds charge about as much for one CPU as for 8Gi.
static double size_of(double cpu, double memory) {
    return cpu / 1000 + memory / 0x1p33;
}

static double exact_size(const karl_node *node) {
    return size_of(karl_amount_of(&node->allocatable, KARL_SYMBOL_CPU),
                   karl_amount_of(&node->allocatable, KARL_SYMBOL_MEMORY));
}

static karl_pool pool_of(const karl_cluster *cluster, const karl_node *node) {
    return (karl_pool){
        node->name, karl_node_pool(cluster, node),
        karl_label_value(&node->labels, KARL_SYMBOL_ZONE),
        size_of((double)roughly(karl_amount_of(&node->allocatable, KARL_SYMBOL_CPU)),
                (double)roughly(karl_amount_of(&node->allocatable, KARL_SYMBOL_MEMORY)))};
}

typedef struct {
    karl_pool pool;
    karl_id node; // the model's index
} found_pool;

static int compare_pools(const void *first, const void *second) {
    const found_pool *a = first;
    const found_pool *b = second;
    if (a->pool.size != b->pool.size) {
        return a->pool.size < b->pool.size ? -1 : 1;
    }
    return karl_compare_ids(&a->node, &b->node);
}

static bool list_workers(karl_arena *arena, const karl_cluster *cluster, karl_ids *workers) {
    karl_ids others = {0};
    for (karl_id node = 0; node < cluster->nodes.count; node++) {
        karl_ids *list =
            karl_node_is_control_plane(cluster, &cluster->nodes.items[node]) ? &others : workers;
        (void)KARL_APPEND(arena, list, node);
    }
    *workers = workers->count > 0 ? *workers : others;
    return !arena->exhausted;
}

bool karl_find_pools(karl_arena *arena, const karl_cluster *cluster, const karl_ids *nodes,
                     karl_pools *pools) {
    karl_ids chosen = nodes ? *nodes : (karl_ids){0};
    const uint64_t *keys = find_keys_that_matter(arena, cluster);
    if (!keys || (!nodes && !list_workers(arena, cluster, &chosen))) {
        return false;
    }
    KARL_ARRAY(found_pool) found = {0};
    karl_intern known = {0};
    karl_buffer traits = karl_buffer_in(arena);
    KARL_EACH (const karl_id, index, chosen) {
        const karl_node *node = &cluster->nodes.items[*index];
        found_pool own = {pool_of(cluster, node), *index};
        traits.size = 0;
        add_number(&traits, (uint64_t)own.pool.name << 32 | own.pool.zone);
        add_traits(&traits, cluster, node, keys);
        karl_id id = karl_intern_keep(arena, &known, arena, karl_buffer_str(&traits));
        if (id == KARL_NO_ID || (id == found.count && !KARL_APPEND(arena, &found, own))) {
            return false;
        }
        if (id < found.count &&
            exact_size(node) < exact_size(&cluster->nodes.items[found.items[id].node])) {
            found.items[id] = own;
        }
    }
    if (found.count > 0) {
        qsort(found.items, found.count, sizeof *found.items, compare_pools);
    }
    KARL_EACH (const found_pool, each, found) {
        (void)KARL_APPEND(arena, pools, each->pool);
    }
    return !arena->exhausted;
}
