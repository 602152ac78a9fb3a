// Works out a rollout's two revisions.
#include "api/whatif.h"

#include "control/pods.h"

static bool read_deployment(karl_call *call, karl_cluster *cluster, karl_arg source,
                            karl_arg options, karl_template **template) {
    karl_templates kept = {0};
    if (!karl_read_templates_of_kind(call, cluster, source, options, "Deployment", &kept)) {
        return false;
    }
    if (kept.count == 0) {
        karl_error_set(call, KARL_NOT_FOUND, NULL, "a rollout needs a Deployment");
        return karl_hint(
            call, "give its manifest, and any rules to add to it with " KARL_ARGUMENT("rules"));
    }
    *template = kept.items;
    return karl_check_one_template(call, cluster, &kept);
}

// The old revision is found by the new one's name, and takes neither `rules` nor `replicas`.
static bool read_old(karl_call *call, karl_cluster *cluster, karl_arg source, karl_arg options,
                     const karl_template *fresh, karl_template **old) {
    karl_str home = karl_symbol_text(cluster, karl_namespace_of(cluster, &fresh->pod));
    bool has_name = fresh->subject->workload.object->name.size > 0;
    karl_member members[] = {
        {karl_value_of_str(KARL_STR("namespace")), karl_value_of_str(home)},
        {karl_value_of_str(KARL_STR("requests")), *KARL_GET(options, "requests")},
        {karl_value_of_str(KARL_STR("name")), karl_value_of_str(fresh->name)},
    };
    karl_value own = {KARL_MAP, .count = has_name ? 3 : 2, .members = members};
    karl_templates all = {0};
    if (!karl_read_templates_of_kind(call, cluster, source, &own, "Deployment", &all)) {
        return false;
    }
    KARL_EACH (karl_template, each, all) {
        if (each->pod.workload == fresh->pod.workload &&
            karl_namespace_of(cluster, &each->pod) == karl_namespace_of(cluster, &fresh->pod)) {
            *old = each;
            return true;
        }
    }
    return karl_fail(call, KARL_NOT_FOUND, NULL,
                     KARL_ARGUMENT("old") " has no Deployment %s in the namespace %s",
                     karl_quote(call, fresh->name), karl_quote(call, home));
}

// Gives the template another hash, as `kubectl rollout restart` does.
static bool restart(karl_call *call, karl_cluster *cluster, karl_arg options,
                    karl_template *template) {
    karl_template_options how = {template->name, karl_namespace_of(cluster, &template->pod),
                                 KARL_GET(options, "requests"), template->count,
                                 .is_restarted = true};
    return karl_template_read(call, cluster, template->subject, &how, template);
}

static bool read_revisions(karl_call *call, karl_cluster *cluster, karl_arg source,
                           karl_arg options, karl_template **old, karl_template **fresh) {
    karl_arg given = KARL_GET(options, "old");
    karl_ids pods = {0};
    if (!read_deployment(call, cluster, source, options, fresh) ||
        !karl_workload_pods(&call->arena, cluster, &(*fresh)->pod, &pods)) {
        return false;
    }
    if ((given->kind != KARL_NULL || pods.count == 0) &&
        !read_old(call, cluster, given->kind == KARL_NULL ? source : given, options, *fresh, old)) {
        return false;
    }
    // A manifest without a count leaves the live one as it is.
    karl_arg spec = KARL_GET((*fresh)->subject->workload.object->path->value, "spec");
    if (KARL_GET(spec, "replicas")->kind == KARL_NULL &&
        KARL_GET(options, "replicas")->kind == KARL_NULL) {
        (*fresh)->count = *old ? (*old)->count : pods.count;
    }
    if (*old && given->kind == KARL_NULL) {
        (*old)->count = (*fresh)->count;
    }
    bool is_same = !*old || (*old)->pod.owner == (*fresh)->pod.owner;
    for (uint32_t i = 0; !*old && i < pods.count; i++) {
        is_same = is_same && cluster->pods.items[pods.items[i]].owner == (*fresh)->pod.owner;
    }
    return !is_same || restart(call, cluster, options, *fresh);
}

static bool rollout(karl_whatif *ask, karl_cluster *cluster, karl_arg source, karl_arg options) {
    karl_template *old = NULL;
    karl_template *fresh = NULL;
    karl_strategy strategy;
    if (!read_revisions(ask->call, cluster, source, options, &old, &fresh)) {
        return false;
    }
    if (!karl_strategy_read(ask->call, fresh, KARL_GET(options, "max_surge"),
                            KARL_GET(options, "max_unavailable"), &strategy)) {
        if (ask->call->error.code != KARL_INVALID_ARGUMENT) {
            karl_subject_locate(ask->call, fresh->subject, &ask->call->error);
        }
        return false;
    }
    return karl_whatif_begin(ask, cluster, options, "rollout") &&
           karl_whatif_rollout(ask, old, fresh, strategy) && karl_whatif_add_cluster(ask);
}

KARL_FUNCTION(cluster_rollout, karl_arg cluster, karl_arg source, karl_arg options) {
    static const char *const OPTIONS[] = {
        "old",  "rules",    "replicas", "max_surge", "max_unavailable", "name", "namespace",
        "seed", "progress", "assume",   NULL};
    karl_ask(call, result, rollout, OPTIONS, cluster, source, options);
}
