#include "placement_laws.h"

typedef struct {
    karl_str name;
    const node_sketch *sketch; // its model's, for a copy
    bool is_cordoned;
} seen_node;

typedef struct {
    karl_str name;
    int app;
    workload_kind kind;
    const pod_shape *shape;
    const seen_node *node; // NULL while it is Pending
    bool is_terminating;
    bool may_be_pinned; // by either revision, as a dump does not show a template's nodeName
    bool is_bound;      // by this question
} seen_pod;

typedef struct {
    KARL_ARRAY(seen_node) nodes;
    KARL_ARRAY(seen_pod) pods;
} seen_cluster;

typedef struct {
    karl_call *call;
    const scenario *world;
    const question *asked;
    const karl_value *report;
    seen_cluster before, after;
} hearing;

static karl_str text_at(const karl_value *map, const char *key) {
    return karl_value_str_or_empty(karl_value_get(map, karl_str_of(key)));
}

static bool is_set(const karl_value *map, const char *key) {
    return karl_value_is_true(karl_value_get(map, karl_str_of(key)));
}

// Of "n3", "n3-new-1" or "w3-0".
static int index_in(karl_str name) {
    return name.size > 1 ? name.data[1] - '0' : NONE;
}

static const seen_node *find_node(const seen_cluster *cluster, karl_str name) {
    KARL_EACH (const seen_node, node, cluster->nodes) {
        if (karl_str_equal(node->name, name)) {
            return node;
        }
    }
    return NULL;
}

static const seen_pod *find_pod(const seen_cluster *cluster, karl_str name) {
    KARL_EACH (const seen_pod, pod, cluster->pods) {
        if (karl_str_equal(pod->name, name)) {
            return pod;
        }
    }
    return NULL;
}

static seen_cluster look_at(karl_call *call, const scenario *world, karl_value handle) {
    karl_value fields = description_of(call, handle).fields;
    seen_cluster seen = {0};
    EACH_ITEM (item, KARL_GET(&fields, "nodes")) {
        karl_str name = text_at(item, "name");
        seen_node node = {name, &world->nodes[index_in(name)], is_set(item, "cordoned")};
        LAW(call, KARL_APPEND(&call->arena, &seen.nodes, node));
    }
    EACH_ITEM (item, KARL_GET(&fields, "pods")) {
        int shape = index_in(text_at(KARL_GET(item, "labels"), "shape"));
        const workload_sketch *own = &world->workloads[shape / 2];
        seen_pod pod = {text_at(item, "name"),
                        shape / 2,
                        own->kind,
                        &own->shapes[shape % 2],
                        find_node(&seen, text_at(item, "node")),
                        is_set(item, "terminating"),
                        .may_be_pinned = own->shapes[0].pinned_node != NONE ||
                                         own->shapes[1].pinned_node != NONE};
        LAW(call, KARL_APPEND(&call->arena, &seen.pods, pod));
    }
    return seen;
}

static bool has_stayed(const seen_pod *was, const seen_pod *is) {
    return was && is && was->shape == is->shape && was->node && is->node &&
           karl_str_equal(was->node->name, is->node->name);
}

static bool is_question(const hearing *trial, const char *function) {
    return strcmp(trial->asked->function, function) == 0;
}

static bool has_domain(const seen_node *node, topology on) {
    return node && (on == BY_NODE || node->sketch->zone != NONE);
}

static bool share_domain(const seen_node *a, const seen_node *b, topology on) {
    return has_domain(a, on) && has_domain(b, on) &&
           (on == BY_NODE ? a == b : a->sketch->zone == b->sketch->zone);
}

static bool selects(const pod_shape *shape, const node_sketch *node) {
    return (shape->pool == NONE || shape->pool == node->pool) &&
           (shape->banned_zone == NONE || shape->banned_zone != node->zone);
}

// It meets only its kubelet's checks.
static bool may_have_skipped_the_scheduler(const seen_pod *pod) {
    return pod->is_bound && pod->may_be_pinned;
}

static void check_node_rules(const hearing *trial, const seen_pod *pod) {
    karl_call *call = trial->call;
    const pod_shape *shape = pod->shape;
    const node_sketch *node = pod->node->sketch;
    const seen_node *was = find_node(&trial->before, pod->node->name);
    LAW(call, selects(shape, node));
    LAW(call, node->taint != NO_EXECUTE || shape->tolerance != NONE);
    if (!may_have_skipped_the_scheduler(pod)) {
        LAW(call, node->taint != NO_SCHEDULE || shape->tolerance != NONE);
        LAW(call, shape->disk_zone == NONE || shape->disk_zone == node->zone);
        LAW(call, !(was && was->is_cordoned) || shape->tolerance == TOLERATES_ALL ||
                      pod->kind == DAEMON_SET);
    }
}

static void check_room(const hearing *trial, const seen_pod *pod) {
    int cpus = 0;
    int pods = 0;
    int host_ports = 0;
    KARL_EACH (const seen_pod, other, trial->after.pods) {
        if (other->node == pod->node) {
            cpus += other->shape->cpus;
            pods++;
            host_ports += other->shape->has_host_port;
        }
    }
    LAW(trial->call, pods <= pod->node->sketch->most_pods);
    LAW(trial->call, pod->shape->cpus == 0 || cpus <= pod->node->sketch->cpus);
    LAW(trial->call, !pod->shape->has_host_port || host_ports == 1);
}

static bool meets(pod_rule rule, const seen_pod *pod, const seen_pod *other) {
    return other != pod && rule.app == other->app && share_domain(pod->node, other->node, rule.on);
}

// A node that is deleted in its turn comes back with the pods that don't move, whatever came
// meanwhile.
static bool may_have_been_away(const hearing *trial, const seen_pod *pod) {
    return (pod->kind == DAEMON_SET || pod->is_terminating) &&
           is_set(&trial->asked->options, "rolling") && is_set(&trial->asked->options, "delete");
}

static void check_anti_affinity(const hearing *trial, const seen_pod *pod) {
    KARL_EACH (const seen_pod, other, trial->after.pods) {
        if (!may_have_skipped_the_scheduler(pod) && !may_have_skipped_the_scheduler(other) &&
            !may_have_been_away(trial, other)) {
            LAW(trial->call, !meets(pod->shape->avoids, pod, other));
            LAW(trial->call, !meets(other->shape->avoids, other, pod));
        }
    }
}

// The first of a group that requires itself may start alone.
static void check_affinity(const hearing *trial, const seen_pod *pod) {
    pod_rule rule = pod->shape->requires;
    bool has_partner = false;
    bool is_first = rule.app == pod->app;
    KARL_EACH (const seen_pod, other, trial->after.pods) {
        has_partner |= meets(rule, pod, other);
        is_first &= other->app != rule.app || other->is_bound || !has_domain(other->node, rule.on);
    }
    LAW(trial->call,
        rule.app == NONE || (has_domain(pod->node, rule.on) && (has_partner || is_first)));
}

static int count_siblings_near(const hearing *trial, const seen_pod *pod, const seen_node *node) {
    int count = 0;
    KARL_EACH (const seen_pod, other, trial->after.pods) {
        count += other->app == pod->app && !other->is_terminating &&
                 share_domain(node, other->node, pod->shape->spreads.on) &&
                 selects(pod->shape, other->node->sketch);
    }
    return count;
}

// The last pod to enter a domain kept it within the skew, and the other domains only grew since.
static void check_spread(const hearing *trial, const seen_pod *pod) {
    topology on = pod->shape->spreads.on;
    KARL_EACH (const seen_pod, other, trial->after.pods) {
        if (other->app == pod->app && other->is_bound && other->shape != pod->shape) {
            return;
        }
    }
    LAW(trial->call, has_domain(pod->node, on));
    int here = count_siblings_near(trial, pod, pod->node);
    KARL_EACH (const seen_node, node, trial->after.nodes) {
        if (has_domain(node, on) && selects(pod->shape, node->sketch)) {
            LAW(trial->call, here - count_siblings_near(trial, pod, node) <= pod->shape->max_skew);
        }
    }
}

// Affinity and spread hold when a pod is bound, and can be checked later only if no pod has left.
static bool has_only_added(const hearing *trial) {
    bool has_all = (is_question(trial, "cluster_place") || is_question(trial, "cluster_deploy") ||
                    is_question(trial, "cluster_capacity")) &&
                   KARL_GET(trial->report, "preempted")->count == 0;
    KARL_EACH (const seen_pod, was, trial->before.pods) {
        const seen_pod *is = find_pod(&trial->after, was->name);
        has_all &= was->node ? has_stayed(was, is) : is && is->shape == was->shape;
    }
    return has_all;
}

static void check_bindings(const hearing *trial) {
    bool is_all_there = has_only_added(trial);
    KARL_EACH (const seen_pod, pod, trial->after.pods) {
        if (!pod->is_bound) {
            continue;
        }
        check_node_rules(trial, pod);
        check_room(trial, pod);
        check_anti_affinity(trial, pod);
        if (is_all_there && !may_have_skipped_the_scheduler(pod)) {
            check_affinity(trial, pod);
            if (pod->shape->spreads.app != NONE && pod->kind != DAEMON_SET) {
                check_spread(trial, pod);
            }
        }
    }
}

// NULL if the name may have stood for pods of both revisions.
static const seen_pod *find_unambiguous(const hearing *trial, karl_str name) {
    const seen_pod *was = find_pod(&trial->before, name);
    const seen_pod *is = find_pod(&trial->after, name);
    return was && is && was->shape != is->shape ? NULL : is;
}

static int priority_of(const pod_shape *shape) {
    return shape->priority_class == NONE ? 0 : PRIORITIES[shape->priority_class];
}

static void check_victims(const hearing *trial) {
    EACH_ITEM (each, KARL_GET(trial->report, "preempted")) {
        karl_str home = text_at(each, "by");
        const seen_pod *preemptor = find_unambiguous(trial, karl_str_cut(&home, '/'));
        const seen_pod *victim = find_unambiguous(trial, text_at(each, "name"));
        if (preemptor && victim) {
            LAW(trial->call, priority_of(victim->shape) < priority_of(preemptor->shape));
            LAW(trial->call, preemptor->shape->priority_class != HIGH_AND_PATIENT);
        }
    }
}

static int count_running(const seen_cluster *cluster, int app) {
    int count = 0;
    KARL_EACH (const seen_pod, pod, cluster->pods) {
        count += pod->app == app && pod->node && !pod->is_terminating;
    }
    return count;
}

static bool may_be_preempted(const hearing *trial, const pod_shape *shape) {
    KARL_EACH (const seen_pod, pod, trial->before.pods) {
        if (priority_of(pod->shape) > priority_of(shape)) {
            return true;
        }
    }
    return false;
}

// Only while the workload is as the scenario has it, with every pod ready or Pending.
static bool is_as_sketched(const hearing *trial, int app) {
    const workload_sketch *own = &trial->world->workloads[app];
    int count = 0;
    KARL_EACH (const seen_pod, pod, trial->before.pods) {
        count += pod->app != app ? 0 : pod->shape == own->shapes ? 1 : MOST_PODS;
    }
    for (int i = 0; i < trial->world->pod_count; i++) {
        count += trial->world->pods[i].app == app && trial->world->pods[i].condition != READY;
    }
    return count == own->replicas[0];
}

// Preemption asks no budget, and nor does deleting a node with the pods that stay or come back.
static void check_budget(const hearing *trial, budget_sketch budget) {
    const workload_sketch *own = &trial->world->workloads[budget.app];
    bool may_come_back =
        own->shapes->tolerance == TOLERATES_ALL || own->shapes->pinned_node != NONE;
    bool goes_with_node =
        own->kind == DAEMON_SET || (may_come_back && is_set(&trial->asked->options, "delete"));
    if (goes_with_node || may_be_preempted(trial, own->shapes) ||
        !is_as_sketched(trial, budget.app)) {
        return;
    }
    int needed = budget.is_of_unready ? own->replicas[0] - budget.count : budget.count;
    int had = count_running(&trial->before, budget.app);
    LAW(trial->call, count_running(&trial->after, budget.app) >= (had < needed ? had : needed));
    KARL_EACH (const seen_pod, was, trial->before.pods) {
        bool is_held = was->app == budget.app && had == own->replicas[0] && had <= needed;
        LAW(trial->call, !is_held || has_stayed(was, find_pod(&trial->after, was->name)));
    }
}

// Such a pod preempts before any node is lost, which is no fault of the drain.
static bool has_higher_pending(const hearing *trial, const pod_shape *shape) {
    KARL_EACH (const seen_pod, pod, trial->before.pods) {
        if (!pod->node && priority_of(pod->shape) > priority_of(shape)) {
            return true;
        }
    }
    return false;
}

static void check_drain(const hearing *trial) {
    const scenario *world = trial->world;
    for (size_t i = 0; !is_set(trial->report, "crash") && i < KARL_COUNT(world->budgets); i++) {
        if (world->budgets[i].app != NONE) {
            check_budget(trial, world->budgets[i]);
        }
    }
    if (!is_set(trial->report, "survives") && KARL_GET(trial->report, "nodes")->count == 0) {
        return;
    }
    KARL_EACH (const seen_pod, was, trial->before.pods) {
        const seen_pod *is = find_pod(&trial->after, was->name);
        if (was->node && !was->is_terminating && was->kind != DAEMON_SET &&
            priority_of(was->shape) >= 0 && !has_higher_pending(trial, was->shape)) {
            LAW(trial->call, is && is->node && !is->is_terminating);
        }
    }
}

static void check_yes(const hearing *trial) {
    EACH_ITEM (each, KARL_GET(trial->report, "workloads")) {
        karl_str kind = text_at(each, "workload");
        int app = index_in(karl_str_cut(&kind, '/'));
        const workload_sketch *own = &trial->world->workloads[app];
        if (own->kind <= STATEFUL_SET) {
            LAW(trial->call, count_running(&trial->after, app) >= own->replicas[1]);
        }
    }
}

// What lingers on a dead node is not made anew.
static void check_quota(const hearing *trial) {
    uint32_t count = trial->after.pods.count;
    LAW(trial->call, trial->world->most_pods == NONE || is_set(trial->report, "crash") ||
                         count <= trial->before.pods.count ||
                         count <= (uint32_t)trial->world->most_pods);
}

void check_placement_laws(karl_call *call, const scenario *world, karl_value before,
                          const question *asked, const report *given) {
    hearing trial = {call,
                     world,
                     asked,
                     &given->fields,
                     look_at(call, world, before),
                     look_at(call, world, given->cluster)};
    KARL_EACH (seen_pod, pod, trial.after.pods) {
        pod->is_bound = pod->node && !pod->is_terminating &&
                        !has_stayed(find_pod(&trial.before, pod->name), pod);
    }
    check_bindings(&trial);
    check_victims(&trial);
    check_quota(&trial);
    if (is_question(&trial, "cluster_drain") || is_question(&trial, "cluster_shrink")) {
        check_drain(&trial);
    } else if (is_set(trial.report, "ok")) {
        check_yes(&trial);
    }
}
