// The life of a cluster: copies that share what they have not changed, and when that is freed.
#include "cluster/pod_rules.h"

#include <stdlib.h>

// An arena that later clusters keep alive, with those before it.
typedef struct karl_layer {
    karl_handle handle;
    karl_handle *older;
    size_t older_bytes;
    karl_arena arena;
    size_t space_size;
    _Alignas(8) char space[]; // so that a small change takes no block
} layer;

// clang-format off
#define ARRAY(member, item) {offsetof(karl_cluster, member), sizeof(item)}
#define PART(member, part) (offsetof(karl_cluster, member) + offsetof(karl_paged_intern, part))
#define INTERN(member) \
    {PART(member, strings), sizeof(karl_str)}, {PART(member, slots), KARL_PAGED_SLOT_SIZE}
// clang-format on

static const struct {
    size_t offset, item_size;
} TABLES[] = {
    INTERN(symbols),
    INTERN(shared_bytes),
    INTERN(pod_names),
    INTERN(bare_names),
    INTERN(identities),
    INTERN(rule_keys),
    INTERN(demand_keys),
    INTERN(mounts),
    INTERN(object_keys),
    ARRAY(is_tested, bool),
    ARRAY(node_directory.places, karl_id),
    ARRAY(pods, karl_pod),
    ARRAY(rules, const karl_pod_rules *),
    ARRAY(rules_by_key, karl_id),
    ARRAY(demands, karl_demand),
    ARRAY(varying_demands, karl_varying_demand),
    ARRAY(statuses, karl_pod_status),
    ARRAY(namespaces, karl_identity),
    ARRAY(namespace_directory.places, karl_id),
    ARRAY(groups, karl_pod_group),
    ARRAY(group_directory.places, karl_id),
    ARRAY(objects, karl_stored_object),
};

static karl_paged *table_of(karl_cluster *cluster, size_t index) {
    return (karl_paged *)(void *)((char *)cluster + TABLES[index].offset);
}

static karl_handle *destroy_layer(karl_handle *handle) {
    layer *own = (layer *)handle;
    karl_handle *older = own->older;
    karl_arena_free(&own->arena);
    free(own);
    return older;
}

// An empty layer is passed over, so that a long line of changes that store nothing costs nothing.
static layer *add_layer(karl_call *call, layer *below, size_t space_size) {
    layer *added = malloc(sizeof *added + space_size);
    if (!added) {
        return karl_arena_exhaust(&call->arena);
    }
    *added = (layer){.space_size = space_size};
    atomic_init(&added->handle.references, 1);
    added->handle.destroy = destroy_layer;
    karl_arena_init(&added->arena, added->space, space_size);
    added->arena.served = &call->arena; // nothing is allocated in it once the call has ended
    if (below) {
        bool is_empty = below->arena.next == below->space && below->arena.heap_bytes == 0;
        karl_handle *needed = is_empty ? below->older : &below->handle;
        added->older = needed ? karl_handle_retain(needed) : NULL;
        added->older_bytes =
            below->older_bytes + (is_empty ? 0 : below->space_size + below->arena.heap_bytes);
    }
    return added;
}

static karl_handle *destroy_cluster(karl_handle *handle) {
    karl_cluster *cluster = (karl_cluster *)handle;
    karl_handle *store = (karl_handle *)cluster->store_layer;
    karl_handle_release(atomic_load(&cluster->kept_after_backlog));
    karl_handle_release(atomic_load(&cluster->kept_baseline));
    karl_handle_release(cluster->older_baseline);
    karl_handle_release(cluster->node_array);
    karl_arena_free(&cluster->own);
    karl_handle_release((karl_handle *)cluster->table_layer);
    free(cluster);
    return store;
}

static size_t weigh_cluster(const karl_handle *handle) {
    const karl_cluster *cluster = (const karl_cluster *)handle;
    bool shares_nodes = !cluster->node_array || atomic_load(&cluster->node_array->references) > 1;
    return sizeof *cluster + (shares_nodes ? 0 : cluster->nodes.capacity * sizeof(karl_node)) +
           cluster->own.heap_bytes + cluster->tables.arena->heap_bytes + cluster->store->heap_bytes;
}

static void start_tables(karl_cluster *cluster) {
#define TEXT(id, text) KARL_STR_INIT(text),
    static const karl_str TEXTS[] = {KARL_SYMBOLS(TEXT)};
#undef TEXT
    static const karl_pod_rules NO_RULES;
    static const karl_pod_status NO_STATUS = {KARL_NO_ID, .message = KARL_NO_ID};
    for (size_t i = 0; i < KARL_COUNT(TEXTS); i++) {
        karl_symbol(cluster, TEXTS[i]);
    }
    cluster->release = (karl_release){KARL_NEWEST_MINOR, KARL_LATEST_PATCH};
    cluster->default_namespace = KARL_SYMBOL_DEFAULT;
    karl_cluster_intern(cluster, &cluster->mounts, KARL_STR(""));
    KARL_PAGED_APPEND(&cluster->tables, &cluster->statuses, NO_STATUS);
    karl_cluster_add_rules(cluster, &NO_RULES);
}

static void copy_tables(karl_cluster *cluster, bool shares_pages) {
    for (size_t i = 0; i < KARL_COUNT(TABLES); i++) {
        if (shares_pages) {
            karl_paged_fork(&cluster->tables, table_of(cluster, i));
        } else {
            karl_paged_detach(&cluster->tables, table_of(cluster, i), TABLES[i].item_size);
        }
    }
    if (cluster->node_array) {
        karl_handle_retain(cluster->node_array);
    }
    KARL_DETACH(&cluster->own, &cluster->worded_notes);
}

static karl_cluster *copy(karl_call *call, const karl_cluster *parent, bool shares_pages) {
    enum { STORE_SPACE = 512, TABLE_SPACE = 12 << 10 };
    karl_cluster *cluster = calloc(1, sizeof *cluster);
    if (!cluster) {
        return karl_arena_exhaust(&call->arena);
    }
    atomic_init(&cluster->handle.references, 1);
    atomic_init(&cluster->kept_baseline, NULL);
    atomic_init(&cluster->kept_after_backlog, NULL);
    cluster->own.served = &call->arena;
    cluster->handle.destroy = destroy_cluster;
    cluster->handle.weigh = weigh_cluster;
    cluster->store_layer = add_layer(call, parent ? parent->store_layer : NULL, STORE_SPACE);
    cluster->table_layer =
        add_layer(call, parent && shares_pages ? parent->table_layer : NULL, TABLE_SPACE);
    bool has_layers = cluster->store_layer && cluster->table_layer;
    cluster->store = has_layers ? &cluster->store_layer->arena : NULL;
    if (has_layers && parent) {
        // Other threads may be at work on what comes before.
        size_t skipped = offsetof(karl_cluster, symbols);
        memcpy((char *)cluster + skipped, (const char *)parent + skipped,
               sizeof *cluster - skipped);
        karl_pager_fork(&cluster->tables, &cluster->table_layer->arena, &parent->tables);
        cluster->tables.list_arena = &cluster->own;
        copy_tables(cluster, shares_pages);
    } else if (has_layers) {
        karl_pager_init(&cluster->tables, &cluster->table_layer->arena);
        cluster->tables.list_arena = &cluster->own;
        start_tables(cluster);
    }
    bool is_held = has_layers && !karl_cluster_exhausted(cluster) &&
                   karl_handle_hold(&call->arena, &cluster->handle);
    karl_handle_release(&cluster->handle);
    return is_held ? cluster : NULL;
}

karl_cluster *karl_cluster_copy(karl_call *call, const karl_cluster *parent) {
    return copy(call, parent, true);
}

// Whether most of the pages that it keeps alive are those that later ones have replaced. Copying
// the rest then costs no more than making those did.
static bool is_mostly_waste(karl_cluster *cluster) {
    enum { TOLERATED_BYTES = 256 << 10 };
    size_t used = 0;
    for (size_t i = 0; i < KARL_COUNT(TABLES); i++) {
        used += table_of(cluster, i)->count * TABLES[i].item_size;
    }
    return cluster->table_layer->older_bytes > 2 * used + TOLERATED_BYTES;
}

bool karl_cluster_hand_over(karl_call *call, karl_cluster *cluster, karl_sink *sink,
                            karl_name key) {
    karl_cluster *given = is_mostly_waste(cluster) ? copy(call, cluster, false) : cluster;
    if (!given) {
        return false;
    }
    given->asked = NULL;
    given->baseline = NULL;
    given->backlog = NULL;
    given->changed_types = 0;
    karl_sink_handle(sink, key, &given->handle);
    return true;
}
