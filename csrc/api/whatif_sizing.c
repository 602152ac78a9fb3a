// The questions of how many nodes a cluster needs.
#include "api/whatif.h"

#include "cluster/change.h"
#include "cluster/node_copy.h"
#include "control/compare.h"
#include "whatif/sizing.h"

static bool check_no_pod_options(karl_call *call, karl_arg options) {
    static const char *const FOR_NEW_PODS[] = {KARL_POD_OPTIONS, "replicas"};
    for (size_t i = 0; i < KARL_COUNT(FOR_NEW_PODS); i++) {
        if (karl_value_get(options, karl_str_of(FOR_NEW_PODS[i]))->kind != KARL_NULL) {
            karl_error_set(call, KARL_INVALID_ARGUMENT, NULL,
                           KARL_ARGUMENT("%s") " is about a workload, and none is given",
                           FOR_NEW_PODS[i]);
            return karl_hint(call, "give a manifest, or rules, as the first argument");
        }
    }
    return true;
}

static bool grow(karl_whatif *ask, karl_cluster *cluster, karl_arg subject, karl_arg options) {
    karl_call *call = ask->call;
    karl_arg like = KARL_GET(options, "like");
    karl_templates templates = {0};
    karl_ids models = {0};
    if (!(subject->kind == KARL_NULL
              ? check_no_pod_options(call, options)
              : karl_read_templates(call, cluster, subject, options, &templates)) ||
        (like->kind != KARL_NULL && !karl_cluster_pick(call, cluster, like, &models, NULL))) {
        return false;
    }
    if ((like->kind == KARL_NULL ? cluster->nodes.count : models.count) == 0) {
        return karl_fail(call, KARL_NOT_FOUND, NULL, "there is no node to copy");
    }
    return karl_compare_templates(call, cluster, &templates, KARL_KEEP_ALIKE) &&
           karl_whatif_begin(ask, cluster, options, "grow") &&
           karl_whatif_grow(ask, &templates, like->kind == KARL_NULL ? NULL : &models) &&
           karl_whatif_add_cluster(ask);
}

KARL_FUNCTION(cluster_grow, karl_arg cluster, karl_arg subject, karl_arg options) {
    static const char *const OPTIONS[] = {KARL_POD_OPTIONS, "like",   "replicas", "seed",
                                          "progress",       "assume", NULL};
    karl_ask(call, result, grow, OPTIONS, cluster, subject, options);
}

// Without targets, all but the control plane's.
static bool read_candidates(karl_call *call, karl_cluster *cluster, karl_arg targets,
                            karl_ids *nodes) {
    bool has_targets = !karl_value_is_list(targets) || targets->count > 0;
    for (karl_id node = 0; !has_targets && node < cluster->nodes.count; node++) {
        (void)(!karl_node_is_control_plane(cluster, &cluster->nodes.items[node]) &&
               KARL_APPEND(&call->arena, nodes, node));
    }
    if (!karl_cluster_pick(call, cluster, targets, nodes, NULL) || call->arena.exhausted) {
        return false;
    }
    nodes->count = nodes->count > 0 ? karl_ids_sort_distinct(nodes->items, nodes->count) : 0;
    return true;
}

static bool shrink(karl_whatif *ask, karl_cluster *cluster, karl_arg targets, karl_arg options) {
    karl_ids candidates = {0};
    karl_race race;
    return karl_read_race(ask->call, options, &race) &&
           read_candidates(ask->call, cluster, targets, &candidates) &&
           karl_whatif_begin(ask, cluster, options, "shrink") &&
           karl_whatif_shrink(ask, &candidates, race) && karl_whatif_add_cluster(ask);
}

KARL_FUNCTION(cluster_shrink, karl_arg cluster, karl_arg targets, karl_arg options) {
    static const char *const OPTIONS[] = {"seed", "progress", "assume", NULL};
    karl_ask(call, result, shrink, OPTIONS, cluster, targets, options);
}
