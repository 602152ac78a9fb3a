#include "cluster/cluster.h"

#include "base/limits.h"
#include "base/spelling.h"
#include "cluster/pod_rules.h"

#include <stdlib.h>

typedef struct karl_store {
    karl_handle handle;
    karl_arena arena;
    karl_handle *older;          // the store of the cluster that this one's was a copy of
    _Alignas(8) char space[512]; // every later cluster keeps this, so a small change takes no block
} karl_store;

static karl_handle *destroy_store(karl_handle *handle) {
    karl_store *store = (karl_store *)handle;
    karl_handle *older = store->older;
    karl_arena_free(&store->arena);
    free(store);
    return older;
}

static karl_handle *destroy_cluster(karl_handle *handle) {
    karl_cluster *cluster = (karl_cluster *)handle;
    karl_handle *store = &cluster->shared->handle;
    karl_arena_free(&cluster->tables);
    free(cluster);
    return store;
}

static size_t weigh_cluster(const karl_handle *handle) {
    const karl_cluster *cluster = (const karl_cluster *)handle;
    return sizeof *cluster + cluster->tables.heap_bytes + cluster->store->heap_bytes;
}

// An empty store is passed over, so that a long line of changes that store nothing costs nothing.
static karl_handle *retain_contents(karl_store *store) {
    bool is_empty = store->arena.next == store->space && store->arena.heap_bytes == 0;
    karl_handle *needed = is_empty ? store->older : &store->handle;
    return needed ? karl_handle_retain(needed) : NULL;
}

static void copy_tables(karl_cluster *cluster) {
    karl_arena *arena = &cluster->tables;
    karl_intern_detach(arena, &cluster->symbols);
    karl_intern_detach(arena, &cluster->pod_names);
    karl_intern_detach(arena, &cluster->bare_names);
    karl_intern_detach(arena, &cluster->identities);
    karl_intern_detach(arena, &cluster->demand_keys);
    karl_intern_detach(arena, &cluster->mounts);
    karl_intern_detach(arena, &cluster->object_keys);
    KARL_DETACH(arena, &cluster->objects);
    KARL_DETACH(arena, &cluster->statuses);
    KARL_DETACH(arena, &cluster->varying_demands);
    KARL_DETACH(arena, &cluster->is_tested);
    KARL_DETACH(arena, &cluster->nodes);
    KARL_DETACH(arena, &cluster->node_directory.places);
    KARL_DETACH(arena, &cluster->pods);
    KARL_DETACH(arena, &cluster->rules); // NOLINT(bugprone-sizeof-expression): it holds pointers
    KARL_DETACH(arena, &cluster->demands);
    KARL_DETACH(arena, &cluster->namespaces);
    KARL_DETACH(arena, &cluster->namespace_directory.places);
    KARL_DETACH(arena, &cluster->groups);
    KARL_DETACH(arena, &cluster->group_directory.places);
    KARL_DETACH(arena, &cluster->worded_notes);
}

static void start_tables(karl_cluster *cluster) {
#define TEXT(id, text) KARL_STR_INIT(text),
    static const karl_str TEXTS[] = {KARL_SYMBOLS(TEXT)};
#undef TEXT
    static const karl_pod_rules NO_RULES;
    for (size_t i = 0; i < KARL_COUNT(TEXTS); i++) {
        karl_symbol(cluster, TEXTS[i]);
    }
    cluster->release = (karl_release){KARL_NEWEST_MINOR, KARL_LATEST_PATCH};
    karl_intern_add(&cluster->tables, &cluster->mounts, KARL_STR(""));
    (void)KARL_APPEND(&cluster->tables, &cluster->statuses,
                      ((karl_pod_status){KARL_NO_ID, .message = KARL_NO_ID}));
    cluster->default_namespace = KARL_SYMBOL_DEFAULT;
    (void)KARL_APPEND(&cluster->tables, &cluster->rules, &NO_RULES);
}

karl_cluster *karl_cluster_copy(karl_call *call, const karl_cluster *parent) {
    karl_cluster *cluster = calloc(1, sizeof *cluster);
    karl_store *store = calloc(1, sizeof *store);
    if (!cluster || !store) {
        free(cluster);
        free(store);
        return karl_arena_exhaust(&call->arena);
    }
    if (parent) {
        // Other threads may be counting references, so the handle is not to be read.
        size_t skipped = offsetof(karl_cluster, symbols);
        memcpy((char *)cluster + skipped, (const char *)parent + skipped,
               sizeof *cluster - skipped);
        store->older = retain_contents(parent->shared);
    }
    atomic_init(&store->handle.references, 1);
    store->handle.destroy = destroy_store;
    atomic_init(&cluster->handle.references, 1);
    cluster->handle.destroy = destroy_cluster;
    cluster->handle.weigh = weigh_cluster;
    cluster->shared = store;
    cluster->store = &store->arena;
    karl_arena_init(&store->arena, store->space, sizeof store->space);
    // Nothing is allocated in either once the call has ended.
    cluster->tables.served = store->arena.served = &call->arena;
    (parent ? copy_tables : start_tables)(cluster);
    bool is_held =
        !karl_cluster_exhausted(cluster) && karl_handle_hold(&call->arena, &cluster->handle);
    karl_handle_release(&cluster->handle);
    return is_held ? cluster : NULL;
}

karl_id karl_symbol(karl_cluster *cluster, karl_str text) {
    karl_id symbol = karl_intern_keep(&cluster->tables, &cluster->symbols, cluster->store, text);
    bool is_kept = symbol < cluster->is_tested.count ||
                   (symbol == cluster->is_tested.count &&
                    KARL_APPEND(&cluster->tables, &cluster->is_tested, false));
    return is_kept ? symbol : KARL_SYMBOL_EMPTY;
}

karl_id karl_symbol_join(karl_cluster *cluster, karl_arena *scratch, const karl_str *parts,
                         size_t count) {
    karl_buffer text = karl_buffer_in(scratch);
    for (size_t i = 0; i < count; i++) {
        karl_buffer_add(&text, i > 0 ? KARL_STR("/") : KARL_STR(""));
        karl_buffer_add(&text, parts[i]);
    }
    return karl_symbol(cluster, karl_buffer_str(&text));
}

bool karl_directory_put(karl_arena *arena, karl_directory *directory, karl_id symbol,
                        karl_id place) {
    while (directory->places.count <= symbol) {
        if (!KARL_APPEND(arena, &directory->places, KARL_NO_ID)) {
            return false;
        }
    }
    directory->places.items[symbol] = place;
    return true;
}

bool karl_cluster_put_node(karl_call *call, karl_cluster *cluster, const karl_node *node) {
    karl_id known = karl_directory_find(&cluster->node_directory, node->name);
    if (known != KARL_NO_ID) {
        cluster->nodes.items[known] = *node;
        return true;
    }
    if (cluster->nodes.count == KARL_MAX_NODES) {
        return karl_fail(call, KARL_LIMIT_EXCEEDED, NULL,
                         "the cluster is past the limit of 100,000 nodes");
    }
    return karl_directory_put(&cluster->tables, &cluster->node_directory, node->name,
                              cluster->nodes.count) &&
           KARL_APPEND(&cluster->tables, &cluster->nodes, *node);
}

bool karl_cluster_name_pod(karl_call *call, karl_cluster *cluster, karl_str name,
                           const karl_pod *model, karl_id *id) {
    karl_pod deleted = *model;
    deleted.is_deleted = true;
    deleted.node = deleted.node_name = KARL_NO_ID;
    *id = karl_intern_keep(&cluster->tables, &cluster->pod_names, cluster->store, name);
    if (*id == KARL_NO_ID ||
        (*id == cluster->pods.count && !KARL_APPEND(&cluster->tables, &cluster->pods, deleted))) {
        return false;
    }
    return cluster->pod_count < KARL_MAX_PODS || !cluster->pods.items[*id].is_deleted ||
           karl_fail(call, KARL_LIMIT_EXCEEDED, NULL,
                     "the cluster is past the limit of 2,000,000 pods");
}

bool karl_cluster_put_pod(karl_call *call, karl_cluster *cluster, karl_str name,
                          const karl_pod *pod, karl_id *id) {
    if (!karl_cluster_name_pod(call, cluster, name, pod, id)) {
        return false;
    }
    cluster->pod_count += cluster->pods.items[*id].is_deleted;
    cluster->pods.items[*id] = *pod;
    return true;
}

void karl_cluster_remove_pod(karl_cluster *cluster, karl_id pod) {
    karl_pod *removed = &cluster->pods.items[pod];
    cluster->pod_count -= !removed->is_deleted;
    removed->is_deleted = true;
    removed->node = removed->node_name = KARL_NO_ID;
}

bool karl_cluster_put_group(karl_cluster *cluster, karl_id name, karl_pod_group group) {
    karl_id known = karl_directory_find(&cluster->group_directory, name);
    if (known != KARL_NO_ID) {
        cluster->groups.items[known] = group;
        return true;
    }
    return karl_directory_put(&cluster->tables, &cluster->group_directory, name,
                              cluster->groups.count) &&
           KARL_APPEND(&cluster->tables, &cluster->groups, group);
}

karl_id karl_cluster_find_node(const karl_cluster *cluster, karl_str name) {
    return karl_directory_find(&cluster->node_directory, karl_intern_find(&cluster->symbols, name));
}

karl_id karl_cluster_find_pod(const karl_cluster *cluster, karl_str name) {
    karl_id pod = karl_intern_find(&cluster->pod_names, name);
    return pod == KARL_NO_ID || cluster->pods.items[pod].is_deleted ? KARL_NO_ID : pod;
}

// Takes the part before the first "/" off `rest`. Its data is NULL if there is no "/".
static karl_str take_prefix(karl_str *rest) {
    const char *slash = rest->size > 0 ? memchr(rest->data, '/', rest->size) : NULL;
    if (!slash) {
        return (karl_str){0};
    }
    karl_str prefix = karl_str_between(rest->data, slash);
    *rest = karl_str_between(slash + 1, karl_str_end(*rest));
    return prefix;
}

bool karl_cluster_pick_pod(karl_call *call, const karl_cluster *cluster, karl_str name,
                           karl_id *pod) {
    if ((*pod = karl_cluster_find_pod(cluster, name)) != KARL_NO_ID) {
        return true;
    }
    karl_str bare = name;
    karl_str home = take_prefix(&bare);
    karl_str second = take_prefix(&bare);
    if (karl_str_is_keyword(home, KARL_STR("pod"))) {
        home = second;
    } else if (second.data && !karl_str_is_keyword(second, KARL_STR("pod"))) {
        bare = name;
    }
    if (!home.data && cluster->default_namespace != KARL_SYMBOL_DEFAULT) {
        karl_buffer nearest = karl_buffer_in(&call->arena);
        karl_buffer_add(&nearest, karl_symbol_text(cluster, cluster->default_namespace));
        karl_buffer_add_byte(&nearest, '/');
        karl_buffer_add(&nearest, bare);
        if ((*pod = karl_cluster_find_pod(cluster, karl_buffer_str(&nearest))) != KARL_NO_ID) {
            return true;
        }
    }
    karl_spelling spelling = {.written = bare};
    for (karl_id id = 0; id < cluster->pods.count; id++) {
        const karl_pod *candidate = &cluster->pods.items[id];
        if (candidate->is_deleted || !karl_str_equal(karl_pod_name(cluster, id), bare) ||
            (home.data &&
             !karl_str_equal(home,
                             karl_symbol_text(cluster, karl_namespace_of(cluster, candidate))))) {
            continue;
        }
        if (*pod != KARL_NO_ID) {
            karl_error_set(call, KARL_AMBIGUOUS, NULL, "several pods are named %s",
                           karl_quote(call, bare));
            return karl_hint(call, "give the namespace too, as in %s",
                             karl_quote(call, karl_pod_full_name(cluster, id)));
        }
        *pod = id;
    }
    if (*pod != KARL_NO_ID) {
        return true;
    }
    for (karl_id id = 0; !home.data && id < cluster->pods.count; id++) {
        if (!cluster->pods.items[id].is_deleted) {
            karl_spelling_consider(&spelling, karl_pod_name(cluster, id));
        }
    }
    karl_error_set(call, KARL_NOT_FOUND, NULL, "the cluster has no pod named %s",
                   karl_quote(call, name));
    return karl_spelling_hint(
        call, &spelling, "a pod is \"name\" or \"namespace/name\"; finished pods are not kept");
}
