#include "cluster/cluster.h"

#include "base/limits.h"
#include "base/spelling.h"

karl_id karl_symbol(karl_cluster *cluster, karl_str text) {
    karl_id symbol = karl_cluster_intern(cluster, &cluster->symbols, text);
    return symbol == KARL_NO_ID ? KARL_SYMBOL_EMPTY : symbol;
}

void *karl_cluster_share(karl_cluster *cluster, const void *bytes, size_t size) {
    static const uint64_t NOTHING = 0;
    if (size == 0) {
        return (void *)&NOTHING;
    }
    karl_id id = karl_cluster_intern(cluster, &cluster->shared_bytes, (karl_str){bytes, size});
    return id == KARL_NO_ID ? NULL : (void *)karl_paged_string(&cluster->shared_bytes, id).data;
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

static karl_pod as_deleted(karl_pod pod) {
    pod.is_deleted = true;
    pod.node = pod.node_name = KARL_NO_ID;
    return pod;
}

bool karl_cluster_name_pod(karl_call *call, karl_cluster *cluster, karl_str name,
                           const karl_pod *model, karl_id *id) {
    karl_pod deleted = as_deleted(*model);
    *id = karl_cluster_intern(cluster, &cluster->pod_names, name);
    if (*id == KARL_NO_ID || karl_cluster_exhausted(cluster) ||
        (*id == cluster->pods.count &&
         !KARL_PAGED_APPEND(&cluster->tables, &cluster->pods, deleted))) {
        return false;
    }
    return cluster->pod_count < KARL_MAX_PODS || !karl_pod_at(cluster, *id)->is_deleted ||
           karl_fail(call, KARL_LIMIT_EXCEEDED, NULL,
                     "the cluster is past the limit of 2,000,000 pods");
}

static bool is_stray(const karl_pod *pod) {
    return pod->node == KARL_NO_ID && pod->node_name != KARL_NO_ID;
}

static bool is_leaving(const karl_pod *pod) {
    return pod->is_terminating && !pod->is_deleted;
}

void karl_cluster_set_pod(karl_cluster *cluster, karl_id id, const karl_pod *pod) {
    karl_pod *kept = karl_paged_edit(&cluster->tables, &cluster->pods, id, sizeof *pod);
    if (kept) {
        cluster->pod_count += (uint32_t)(kept->is_deleted - pod->is_deleted);
        cluster->stray_count += (uint32_t)(is_stray(pod) - is_stray(kept));
        cluster->pending_count += (uint32_t)(karl_pod_is_pending(pod) - karl_pod_is_pending(kept));
        cluster->terminating_count += (uint32_t)(is_leaving(pod) - is_leaving(kept));
        *kept = *pod;
    }
}

bool karl_cluster_put_pod(karl_call *call, karl_cluster *cluster, karl_str name,
                          const karl_pod *pod, karl_id *id) {
    karl_pod linked = *pod;
    if (!karl_cluster_name_pod(call, cluster, name, pod, id)) {
        return false;
    }
    linked.node = karl_directory_find(&cluster->node_directory, pod->node_name);

    karl_cluster_set_pod(cluster, *id, &linked);
    return !karl_cluster_exhausted(cluster);
}

void karl_cluster_remove_pod(karl_cluster *cluster, karl_id pod) {
    karl_pod deleted = as_deleted(*karl_pod_at(cluster, pod));
    karl_cluster_set_pod(cluster, pod, &deleted);
}

karl_id karl_next_changed_pod(const karl_cluster *cluster, const karl_cluster *older, karl_id id) {
    for (; (id = karl_paged_next_change(&cluster->pods, &older->pods, id)) < older->pods.count;
         id++) {
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): unequal padding only costs time
        if (memcmp(karl_pod_at(cluster, id), karl_pod_at(older, id), sizeof(karl_pod)) != 0) {
            break;
        }
    }
    return id;
}

karl_id karl_cluster_add_rules(karl_cluster *cluster, const karl_pod_rules *rules) {
    karl_id id = cluster->rules.count;
    return karl_paged_put(&cluster->tables, &cluster->rules, id, &rules, sizeof(karl_pod_rules *))
               ? id
               : 0;
}

bool karl_cluster_put_group(karl_cluster *cluster, karl_id name, karl_pod_group group) {
    karl_id place = karl_directory_find(&cluster->group_directory, name);
    place = place == KARL_NO_ID ? cluster->groups.count : place;
    return KARL_PAGED_PUT(&cluster->tables, &cluster->groups, place, group) &&
           karl_directory_put(&cluster->tables, &cluster->group_directory, name, place);
}

karl_id karl_cluster_find_node(const karl_cluster *cluster, karl_str name) {
    return karl_directory_find(&cluster->node_directory, karl_find_symbol(cluster, name));
}

karl_id karl_cluster_find_pod(const karl_cluster *cluster, karl_str name) {
    karl_id pod = karl_paged_find(&cluster->pod_names, name);
    return pod == KARL_NO_ID || karl_pod_at(cluster, pod)->is_deleted ? KARL_NO_ID : pod;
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
        const karl_pod *candidate = karl_pod_at(cluster, id);
        if (candidate->is_deleted || !karl_str_equal(karl_pod_name(cluster, id), bare)) {
            continue;
        }
        karl_str own = karl_symbol_text(cluster, karl_namespace_of(cluster, candidate));
        if (home.data && !karl_str_equal(home, own)) {
            spelling.best = karl_pod_full_name(cluster, id);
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
        if (!karl_pod_at(cluster, id)->is_deleted) {
            karl_spelling_consider(&spelling, karl_pod_name(cluster, id));
        }
    }
    karl_error_set(call, KARL_NOT_FOUND, NULL, "the cluster has no pod named %s",
                   karl_quote(call, name));
    return karl_spelling_hint(
        call, &spelling, "a pod is \"name\" or \"namespace/name\"; finished pods are not kept");
}
