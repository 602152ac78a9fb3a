// The questions about a release, and about one update.
#include "api/whatif.h"

#include "cluster/workloads.h"
#include "control/backlog.h"
#include "control/compare.h"
#include "control/pods.h"

static bool deploy(karl_whatif *ask, karl_cluster *cluster, karl_arg source, karl_arg options) {
    karl_templates templates = {0};
    karl_race race;
    return karl_read_race(ask->call, options, &race) &&
           (cluster = karl_schedule_backlog(ask->call, cluster)) &&
           karl_read_release(ask->call, cluster, source, options, &templates) &&
           karl_compare_templates(ask->call, cluster, &templates, KARL_KEEP_UNCHANGED) &&
           karl_whatif_begin(ask, cluster, options, "deploy") &&
           karl_whatif_deploy(ask, &templates, &race) && karl_whatif_add_cluster(ask);
}

KARL_FUNCTION(cluster_deploy, karl_arg cluster, karl_arg source, karl_arg options) {
    static const char *const OPTIONS[] = {"rules", "name",    "namespace", "inventory", "runs",
                                          "seed",  "threads", "progress",  "assume",    NULL};
    karl_ask(call, result, deploy, OPTIONS, cluster, source, options);
}

static bool read_new(karl_call *call, karl_cluster *cluster, karl_arg source, karl_arg options,
                     karl_templates *one) {
    if (!karl_read_templates_with_strategy(call, cluster, source, options, one)) {
        return false;
    }
    if (one->count == 0) {
        karl_error_set(call, KARL_NOT_FOUND, NULL,
                       "a rollout needs a Deployment, a StatefulSet or a DaemonSet");
        return karl_hint(
            call, "give its manifest, and any rules to add to it with " KARL_ARGUMENT("rules"));
    }
    return karl_check_one_template(call, cluster, one);
}

// The old revision is found by the new one's name, and takes neither `rules` nor `replicas`.
static bool read_old(karl_call *call, karl_cluster *cluster, karl_arg source,
                     const karl_template *fresh, karl_templates *old) {
    karl_str home = karl_symbol_text(cluster, karl_namespace_of(cluster, &fresh->pod));
    const karl_object *object = fresh->subject->workload.object;
    karl_member members[] = {
        {karl_value_of_str(KARL_STR("namespace")), karl_value_of_str(home)},
        {karl_value_of_str(KARL_STR("name")), karl_value_of_str(fresh->name)},
    };
    karl_value own = {KARL_MAP, .count = object->name.size > 0 ? 2 : 1, .members = members};
    karl_templates all = {0};
    if (!karl_read_templates_with_strategy(call, cluster, source, &own, &all)) {
        return false;
    }
    KARL_EACH (karl_template, each, all) {
        if (each->pod.workload == fresh->pod.workload &&
            karl_namespace_of(cluster, &each->pod) == karl_namespace_of(cluster, &fresh->pod)) {
            *old = (karl_templates){each, 1, 1};
            return true;
        }
    }
    return karl_fail(
        call, KARL_NOT_FOUND, NULL, KARL_ARGUMENT("old") " has no %s %s in the namespace %s",
        karl_printable(call, object->kind), karl_quote(call, fresh->name), karl_quote(call, home));
}

// An update of a workload that was never asked about would be a false all clear.
static bool check_namespace(karl_call *call, const karl_cluster *cluster,
                            const karl_template *fresh, karl_arg options) {
    if (fresh->subject->workload.object->namespace_name.size > 0 ||
        KARL_GET(options, "namespace")->kind != KARL_NULL) {
        return true;
    }
    for (karl_id at = 0; at < cluster->pods.count; at++) {
        const karl_pod *pod = karl_pod_at(cluster, at);
        if (!pod->is_deleted && pod->workload == fresh->pod.workload) {
            const char *other =
                karl_quote(call, karl_symbol_text(cluster, karl_namespace_of(cluster, pod)));
            karl_error_set(
                call, KARL_NOT_FOUND, NULL, "%s has no pods in the namespace %s, but runs in %s",
                karl_printable(call, karl_symbol_text(cluster, pod->workload)),
                karl_quote(call,
                           karl_symbol_text(cluster, karl_namespace_of(cluster, &fresh->pod))),
                other);
            return karl_hint(call, "say which is meant with " KARL_ARGUMENT("namespace"));
        }
    }
    return true;
}

// Runs `old` in place of whatever pods the workload has.
static bool assume_old_pods(karl_call *call, karl_cluster *cluster, const karl_ids *pods,
                            karl_templates *old) {
    karl_template *template = old->items;
    karl_simulation *sim = karl_simulation_new(call, cluster);
    if (!sim) {
        return false;
    }
    KARL_EACH (const karl_id, pod, *pods) {
        karl_release_claims(sim->state, karl_state_pod(sim->state, *pod));
        karl_state_remove_pod(sim->state, *pod);
    }
    karl_state_put(sim->state, KARL_WORKLOAD, karl_namespace_of(cluster, &template->pod),
                   template->pod.workload, NULL, 0);

    return karl_compare_templates(call, cluster, old, KARL_RESTART) &&
           karl_apply_templates(sim, old, false) && karl_progress_end(&sim->progress);
}

static bool read_revisions(karl_call *call, karl_cluster *cluster, karl_arg source,
                           karl_arg options, karl_templates *one, bool *assumes_old) {
    karl_arg given = KARL_GET(options, "old");
    karl_ids pods = {0};
    karl_templates old = {0};
    if (!read_new(call, cluster, source, options, one) ||
        !karl_workload_pods(&call->arena, cluster, &one->items->pod, &pods)) {
        return false;
    }
    karl_template *fresh = one->items;
    *assumes_old = given->kind != KARL_NULL || pods.count == 0;
    if (!*assumes_old) {
        return true;
    }
    if ((given->kind == KARL_NULL && !check_namespace(call, cluster, fresh, options)) ||
        !read_old(call, cluster, given->kind == KARL_NULL ? source : given, fresh, &old)) {
        return false;
    }
    if (given->kind == KARL_NULL && fresh->options.replicas >= 0) {
        old.items->count = fresh->count;
        old.items->options.replicas = fresh->count;
    }
    karl_template_options how = fresh->options;
    return assume_old_pods(call, cluster, &pods, &old) &&
           karl_template_read(call, cluster, fresh->subject, &how, fresh);
}

static bool rollout(karl_whatif *ask, karl_cluster *cluster, karl_arg source, karl_arg options) {
    karl_call *call = ask->call;
    karl_templates one = {0};
    karl_race race;
    bool assumes_old = false;
    return karl_read_race(call, options, &race) &&
           (cluster = karl_schedule_backlog(call, cluster)) &&
           read_revisions(call, cluster, source, options, &one, &assumes_old) &&
           karl_compare_templates(call, cluster, &one, KARL_RESTART) &&
           karl_strategy_read(call, &one.items->subject->workload, KARL_GET(options, "max_surge"),
                              KARL_GET(options, "max_unavailable"), &one.items->strategy) &&
           karl_whatif_begin(ask, cluster, options, "rollout") &&
           karl_whatif_rollout(ask, &one, assumes_old, &race) && karl_whatif_add_cluster(ask);
}

KARL_FUNCTION(cluster_rollout, karl_arg cluster, karl_arg source, karl_arg options) {
    static const char *const OPTIONS[] = {
        "old",  "rules", "replicas", "max_surge", "max_unavailable", "name", "namespace",
        "runs", "seed",  "threads",  "progress",  "assume",          NULL};
    karl_ask(call, result, rollout, OPTIONS, cluster, source, options);
}
