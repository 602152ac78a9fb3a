#include "control/daemons.h"

#include "cluster/owners.h"
#include "cluster/storage.h"
#include "control/pods.h"
#include "control/quota.h"
#include "control/stored.h"

// The node that a pod's required affinity names, if that is all it does; or KARL_NO_ID.
static karl_id pinned_node(const karl_cluster *cluster, const karl_pod *pod) {
    const karl_pod_rules *rules = karl_rules_at(cluster, pod->rules);
    if (rules->required_nodes.count != 1 || rules->required_nodes.items->tests.count != 1) {
        return KARL_NO_ID;
    }
    const karl_label_test *test = rules->required_nodes.items->tests.items;
    return test->key == KARL_NO_ID && test->op == KARL_IN && test->values.count == 1
               ? *test->values.items
               : KARL_NO_ID;
}

bool karl_daemon_pod_is_pinned(const karl_cluster *cluster, const karl_pod *pod) {
    return karl_pod_is_daemon(cluster, pod) && pinned_node(cluster, pod) != KARL_NO_ID;
}

karl_id karl_daemon_host(const karl_cluster *cluster, const karl_pod *pod) {
    return pod->node_name != KARL_NO_ID     ? pod->node_name
           : pod->daemon_node != KARL_NO_ID ? pod->daemon_node
                                            : pinned_node(cluster, pod);
}

static bool term_selects(const karl_cluster *cluster, const karl_matcher *term,
                         const karl_node *node) {
    bool selects = !term->is_none;
    KARL_EACH (const karl_label_test, test, term->tests) {
        karl_id value =
            test->key == KARL_NO_ID ? node->name : karl_label_value(&node->labels, test->key);
        selects = selects && karl_label_test_passes(cluster, test, value);
    }
    return selects;
}

static bool selects(const karl_cluster *cluster, const karl_daemon_set *set,
                    const karl_node *node) {
    const karl_pod_rules *rules = karl_rules_at(cluster, set->pod.rules);
    bool has_term = rules->required_nodes.count == 0 || set->is_affinity_unknown;
    KARL_EACH (const karl_matcher, term, rules->required_nodes) {
        has_term = has_term || term_selects(cluster, term, node);
    }
    return has_term && term_selects(cluster, &rules->node_selector, node);
}

static bool suits(const karl_cluster *cluster, const karl_daemon_set *set, const karl_node *node) {
    bool is_repelled = set->pod.wanted_node != KARL_NO_ID && set->pod.wanted_node != node->name;
    KARL_EACH (const karl_taint, taint, node->taints) {
        is_repelled =
            is_repelled || karl_taint_repels(karl_rules_at(cluster, set->pod.rules), taint);
    }
    return !is_repelled && selects(cluster, set, node);
}

typedef struct {
    karl_id namespace_name, workload;
} set_key;

static karl_id find_set(const karl_daemons *daemons, const karl_cluster *cluster,
                        const karl_pod *pod) {
    set_key key = {karl_namespace_of(cluster, pod), pod->workload};
    return karl_intern_find(&daemons->keys, (karl_str){(const char *)&key, sizeof key});
}

// The pod's DaemonSet, which if it is new takes the pod for its model. NULL when memory ran out.
static karl_daemon_set *keep_set(karl_arena *arena, karl_daemons *daemons,
                                 const karl_cluster *cluster, const karl_pod *pod) {
    set_key key = {karl_namespace_of(cluster, pod), pod->workload};
    karl_id id =
        karl_intern_keep(arena, &daemons->keys, arena, (karl_str){(const char *)&key, sizeof key});
    bool is_kept =
        id < daemons->sets.count ||
        (id != KARL_NO_ID && KARL_APPEND(arena, &daemons->sets, ((karl_daemon_set){.pod = *pod})));
    return is_kept ? &daemons->sets.items[id] : NULL;
}

// One that can't be read is left to its pods.
static bool gather_stored(karl_call *call, karl_cluster *cluster, karl_daemons *daemons) {
    for (karl_id id = 0; id < cluster->objects.count; id++) {
        const karl_stored_object *object = karl_object_at(cluster, id);
        karl_template template;
        karl_error ignored;
        if (object->type != KARL_WORKLOAD || !object->record ||
            !karl_str_starts_with(karl_symbol_text(cluster, object->name),
                                  KARL_STR("DaemonSet/"))) {
            continue;
        }
        if (!karl_stored_template(call, cluster, id, &template)) {
            if (!karl_call_recover(call, &ignored) || ignored.code == KARL_NO_ERROR) {
                return false;
            }
            continue;
        }
        template.pod.mounts = karl_mounts_keep(cluster, &template.volumes.shared);
        karl_daemon_set *set = keep_set(&call->arena, daemons, cluster, &template.pod);
        if (!set) {
            return false;
        }
        set->is_stored = true;
        set->is_skipped = template.standing_refusal.data != NULL;
    }
    return true;
}

static bool gather_pods(karl_arena *arena, const karl_cluster *cluster, karl_daemons *daemons) {
    for (karl_id id = 0; id < cluster->pods.count; id++) {
        const karl_pod *pod = karl_pod_at(cluster, id);
        if (pod->is_deleted || pod->is_terminating) {
            continue;
        }
        if (karl_pod_is_static(cluster, pod)) {
            (void)KARL_APPEND(arena, &daemons->static_pods, id);
        } else if (karl_pod_is_daemon(cluster, pod)) {
            karl_daemon_set *set = keep_set(arena, daemons, cluster, pod);
            if (!set || !KARL_APPEND(arena, &set->hosts, karl_daemon_host(cluster, pod))) {
                return false;
            }
            // In the middle of an update, the newest pod shows the template.
            set->pod = !set->is_stored && pod->since >= set->pod.since ? *pod : set->pod;
        }
    }
    return !arena->exhausted;
}

// Keeps the marks that the node has, or those that it lacks.
static void sift_marks(karl_label_set *marks, const karl_node *node, bool has) {
    uint32_t kept = 0;
    KARL_EACH (const karl_label, mark, *marks) {
        if (mark->key != KARL_SYMBOL_HOSTNAME &&
            (karl_label_value(&node->labels, mark->key) == mark->value) == has) {
            marks->items[kept++] = *mark;
        }
    }
    marks->count = kept;
}

static bool infer_affinity(karl_arena *arena, const karl_cluster *cluster, karl_daemon_set *set) {
    KARL_EACH (const karl_id, host, set->hosts) {
        karl_id node = karl_directory_find(&cluster->node_directory, *host);
        if (node == KARL_NO_ID || cluster->nodes.items[node].origin != KARL_NODE_DUMPED) {
            continue;
        }
        if (!set->marks.items) {
            set->marks = cluster->nodes.items[node].labels;
            KARL_DETACH(arena, &set->marks);
        }
        sift_marks(&set->marks, &cluster->nodes.items[node], true);
    }
    KARL_EACH (const karl_node, node, cluster->nodes) {
        if (node->origin == KARL_NODE_DUMPED && !karl_ids_have(&set->hosts, node->name) &&
            suits(cluster, set, node)) {
            (void)KARL_APPEND(arena, &set->passed_over, node->name);
            sift_marks(&set->marks, node, false);
        }
    }
    if (set->passed_over.count == 0) {
        set->marks.count = 0;
    } else {
        karl_ids_sort_distinct(set->passed_over.items, set->passed_over.count);
    }
    return !arena->exhausted;
}

bool karl_daemons_find(karl_call *call, karl_cluster *cluster, karl_daemons *daemons) {
    *daemons = (karl_daemons){0};
    if (!gather_stored(call, cluster, daemons) || !gather_pods(&call->arena, cluster, daemons)) {
        return false;
    }
    KARL_EACH (karl_daemon_set, set, daemons->sets) {
        if (set->hosts.count > 0) {
            set->hosts.count = karl_ids_sort_distinct(set->hosts.items, set->hosts.count);
        }
        set->is_affinity_unknown = !set->is_stored && karl_daemon_pod_is_pinned(cluster, &set->pod);
        if (set->is_affinity_unknown && !infer_affinity(&call->arena, cluster, set)) {
            return false;
        }
    }
    return true;
}

void karl_daemons_skip(karl_daemons *daemons, const karl_cluster *cluster, const karl_pod *pod) {
    karl_id id = find_set(daemons, cluster, pod);
    if (id != KARL_NO_ID) {
        daemons->sets.items[id].is_skipped = true;
    }
}

bool karl_daemons_disown(const karl_daemons *daemons, const karl_cluster *cluster,
                         const karl_pod *pod, karl_id *rules) {
    karl_id id = karl_pod_is_daemon(cluster, pod) ? find_set(daemons, cluster, pod) : KARL_NO_ID;
    if (id == KARL_NO_ID) {
        return false;
    }
    karl_daemon_set own = {*pod, .is_affinity_unknown = karl_daemon_pod_is_pinned(cluster, pod)};
    const karl_daemon_set *set =
        daemons->sets.items[id].is_stored ? &daemons->sets.items[id] : &own;
    if (selects(cluster, set, &cluster->nodes.items[pod->node])) {
        return false;
    }
    *rules = set->pod.rules;
    return true;
}

// In doubt a node gets the pod, so that it never seems to have more room than it will.
static bool lacks_pod(const karl_cluster *cluster, const karl_daemon_set *set,
                      const karl_node *node) {
    bool is_marked = set->marks.count == 0;
    KARL_EACH (const karl_label, mark, set->marks) {
        is_marked = is_marked || karl_label_value(&node->labels, mark->key) == mark->value;
    }
    return !set->is_skipped && is_marked && !karl_ids_have(&set->passed_over, node->model) &&
           !karl_ids_have(&set->hosts, node->name) && suits(cluster, set, node);
}

// An ephemeral claim is its own pod's.
static karl_id shared_mounts(karl_arena *scratch, karl_cluster *cluster, const karl_pod *pod) {
    karl_mounts all = karl_mounts_at(cluster, pod->mounts);
    karl_mounts shared = {0};
    KARL_EACH (const karl_mount, mount, all) {
        (void)(mount->kind != KARL_MOUNT_EPHEMERAL && KARL_APPEND(scratch, &shared, *mount));
    }
    return karl_mounts_keep(cluster, &shared);
}

// Adds a Pending pod like `model`, named STEM-NODE. `*id` is KARL_NO_ID if a quota refuses it.
static bool add_pod(karl_simulation *sim, karl_pod pod, karl_str stem, karl_id node, karl_id *id) {
    karl_cluster *cluster = sim->cluster;
    karl_arena *scratch = &sim->call->arena;
    karl_arena_mark mark = karl_arena_mark_here(scratch);
    karl_buffer name = karl_buffer_in(scratch);
    karl_buffer refusal = karl_buffer_in(scratch);
    pod.node = pod.node_name = KARL_NO_ID;
    pod.since = KARL_NOW;
    pod.status = 0;
    pod.mounts = shared_mounts(scratch, cluster, &pod);
    karl_buffer_add(&name, karl_symbol_text(cluster, karl_namespace_of(cluster, &pod)));
    karl_buffer_add_byte(&name, '/');
    karl_buffer_add(&name, stem);
    do {
        karl_buffer_add_byte(&name, '-');
        karl_buffer_add(&name, karl_symbol_text(cluster, cluster->nodes.items[node].name));
    } while (!scratch->exhausted &&
             karl_cluster_find_pod(cluster, karl_buffer_str(&name)) != KARL_NO_ID);
    *id = KARL_NO_ID;
    if ((!karl_pod_is_static(cluster, &pod) && !karl_check_pod_quotas(sim, &pod, &refusal)) ||
        scratch->exhausted ||
        (refusal.size == 0 &&
         !karl_state_add_pod(sim->call, sim->state, karl_buffer_str(&name), &pod, id))) {
        return false;
    }
    karl_arena_rewind(scratch, mark);
    return karl_progress_step(&sim->progress);
}

// A kubelet names a static pod after its file and its node.
static bool copy_static_pod(karl_simulation *sim, karl_id original, karl_id node) {
    karl_cluster *cluster = sim->cluster;
    karl_pod pod = *karl_pod_at(cluster, original);
    karl_str stem = karl_pod_name(cluster, original);
    karl_str host = karl_symbol_text(cluster, pod.node_name);
    stem.size -= stem.size > host.size + 1 && karl_str_ends_with(stem, host) ? host.size + 1 : 0;
    karl_str owner[] = {KARL_STR("Node"),
                        karl_symbol_text(cluster, cluster->nodes.items[node].name)};
    pod.workload = karl_symbol_join(cluster, &sim->call->arena, owner, KARL_COUNT(owner));
    karl_id id = KARL_NO_ID;
    if (!add_pod(sim, pod, stem, node, &id)) {
        return false;
    }
    karl_start_pod(sim->state, id, node);
    return true;
}

static bool start_static_pods(karl_simulation *sim, const karl_ids *pods, const karl_ids *nodes) {
    KARL_EACH (const karl_id, node, *nodes) {
        karl_id model = sim->cluster->nodes.items[*node].model;
        for (uint32_t i = 0; model != KARL_SYMBOL_EMPTY && i < pods->count; i++) {
            if (karl_state_pod(sim->state, pods->items[i])->node_name == model &&
                !copy_static_pod(sim, pods->items[i], *node)) {
                return false;
            }
        }
    }
    return true;
}

static bool enqueue_pods(karl_simulation *sim, const karl_daemon_set *set, const karl_ids *nodes) {
    karl_str kind = karl_symbol_text(sim->cluster, set->pod.workload);
    karl_str name = karl_str_cut(&kind, '/');
    KARL_EACH (const karl_id, node, *nodes) {
        karl_pod pod = set->pod;
        karl_id id = KARL_NO_ID;
        pod.daemon_node = sim->cluster->nodes.items[*node].name;
        if (lacks_pod(sim->cluster, set, &sim->cluster->nodes.items[*node]) &&
            !(add_pod(sim, pod, name, *node, &id) && (id == KARL_NO_ID || karl_enqueue(sim, id)))) {
            return false;
        }
    }
    return true;
}

bool karl_daemons_start(karl_simulation *sim, const karl_daemons *daemons, const karl_ids *nodes) {
    bool is_made = start_static_pods(sim, &daemons->static_pods, nodes);
    KARL_EACH (const karl_daemon_set, set, daemons->sets) {
        is_made = is_made && enqueue_pods(sim, set, nodes);
    }
    return is_made && karl_run_queue(sim);
}
