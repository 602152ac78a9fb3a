#include "control/compare.h"

#include "cluster/owners.h"
#include "control/controllers.h"
#include "control/object_quota.h"
#include "control/operand_running.h"
#include "control/pod_labels.h"
#include "control/pods.h"
#include "kube/equivalent.h"
#include "load/workloads.h"

static bool have_same_amounts(const karl_amounts *a, const karl_amounts *b) {
    bool are_same = a->count == b->count;
    KARL_EACH (const karl_amount, each, *a) {
        are_same = are_same && karl_amount_of(b, each->name) == each->amount;
    }
    return are_same;
}

static bool have_same_demand(const karl_demand *a, const karl_demand *b) {
    bool are_same =
        have_same_amounts(&a->requests, &b->requests) &&
        have_same_amounts(&a->limits, &b->limits) && a->scheduler_name == b->scheduler_name &&
        a->runtime_class == b->runtime_class && a->priority_class == b->priority_class &&
        a->ports.count == b->ports.count && a->images.count == b->images.count;
    for (uint32_t i = 0; are_same && i < a->ports.count; i++) {
        are_same = a->ports.items[i].number == b->ports.items[i].number;
    }
    for (uint32_t i = 0; are_same && i < a->images.count; i++) {
        are_same = a->images.items[i] == b->images.items[i];
    }
    return are_same;
}

// Whether the pod could be the template's, for all that the scheduler sees of it.
static bool is_alike(karl_arena *scratch, const karl_cluster *cluster,
                     const karl_template *template, const karl_pod *pod) {
    karl_label_set labels = karl_identity_at(cluster, pod->identity).labels;
    karl_label_set wanted = karl_identity_at(cluster, template->pod.identity).labels;
    const karl_volume_template *volumes = &template->volumes;
    bool is_same =
        have_same_demand(karl_demand_of(cluster, pod), karl_demand_of(cluster, &template->pod)) &&
        karl_mounts_at(cluster, pod->mounts).count ==
            volumes->shared.count + volumes->claims.count &&
        (template->pod.wanted_node == KARL_NO_ID || template->pod.wanted_node == pod->node_name);
    KARL_EACH (const karl_label, label, wanted) {
        is_same = is_same && karl_label_value(&labels, label->key) == label->value;
    }
    karl_placement own = karl_rules_at(cluster, pod->rules)->placement;
    const karl_placement *asked = &karl_rules_at(cluster, template->pod.rules)->placement;
    if (template->is_daemon_set) {
        own.required_nodes = asked->required_nodes; // the controller puts a node's name there
    }
    karl_arena_mark mark = karl_arena_mark_here(scratch);
    is_same = is_same && karl_placements_equivalent(scratch, &own, asked);
    karl_arena_rewind(scratch, mark);
    return is_same;
}

bool karl_pod_is_up_to_date(karl_arena *scratch, const karl_cluster *cluster,
                            const karl_template *template, const karl_pod *pod) {
    if (template->subject->workload.operand) {
        return karl_operand_pod_is_alike(scratch, cluster, template, pod);
    }
    karl_id revision = karl_revision_of(cluster, template, &template->pod);
    if (revision != KARL_NO_ID) {
        return karl_revision_of(cluster, template, pod) == revision;
    }
    // A Job or a ReplicaSet replaces no pod.
    return template->change.is_stored ? template->change.action != KARL_CREATE
                                      : is_alike(scratch, cluster, template, pod);
}

// What the cluster has of a workload.
typedef struct {
    karl_template *template;
    karl_ids pods;
    karl_id newest;
} running;

typedef struct {
    karl_call *call;
    karl_cluster *cluster;
    karl_comparison how;
    karl_intern keys;              // a namespace and a workload
    KARL_ARRAY(running) workloads; // by key
    karl_ids names;                // their symbols
    karl_directory homes;          // by workload: some namespace that has it
    karl_pager pager;              // for that
    karl_object_tally *tally;
} comparison;

typedef struct {
    karl_id home, workload;
} workload_key;

static karl_str bytes_of(const workload_key *key) {
    return (karl_str){(const char *)key, sizeof *key};
}

// Whether it stands for an object of the cluster. Bare rules, for one, only add pods.
static bool is_named(const karl_template *template, karl_comparison how) {
    const karl_workload *workload = &template->subject->workload;
    return (workload->kind || workload->operand) &&
           karl_template_runs(template) != KARL_RUNS_PLAN &&
           (workload->object->name.size > 0 || how == KARL_RESTART);
}

static bool is_pod(const karl_template *template) {
    return karl_object_is(template->subject->workload.object, "", "Pod");
}

static bool list_workloads(comparison *all, karl_templates *templates) {
    karl_arena *arena = &all->call->arena;
    KARL_EACH (karl_template, template, *templates) {
        if (!is_named(template, all->how)) {
            continue;
        }
        workload_key key = {karl_namespace_of(all->cluster, &template->pod),
                            is_pod(template) ? karl_symbol(all->cluster, template->name)
                                             : template->pod.workload};
        karl_id id = karl_intern_keep(arena, &all->keys, arena, bytes_of(&key));
        if (id < all->workloads.count) {
            all->workloads.items[id].template->subject = NULL;
            all->workloads.items[id].template = template;
        } else if (id == KARL_NO_ID ||
                   !KARL_APPEND(arena, &all->workloads,
                                ((running){template, .newest = KARL_NO_ID})) ||
                   !KARL_APPEND(arena, &all->names, key.workload) ||
                   !karl_directory_put(&all->pager, &all->homes, key.workload, KARL_SYMBOL_EMPTY)) {
            return false;
        }
    }
    return true;
}

static bool find_pods(comparison *all) {
    const karl_cluster *cluster = all->cluster;
    karl_arena *arena = &all->call->arena;
    karl_ids pods = {0};
    all->names.count = karl_ids_sort_distinct(all->names.items, all->names.count);
    if (!karl_find_pods_of(arena, cluster, &all->names, &pods)) {
        return false;
    }
    KARL_EACH (const karl_id, each, pods) {
        karl_id id = *each;
        const karl_pod *pod = karl_pod_at(cluster, id);
        workload_key key = {karl_namespace_of(cluster, pod), pod->workload};
        karl_id found = karl_intern_find(&all->keys, bytes_of(&key));
        if (found == KARL_NO_ID) {
            karl_directory_put(&all->pager, &all->homes, pod->workload, key.home);
            continue;
        }
        running *own = &all->workloads.items[found];
        if (own->newest == KARL_NO_ID || pod->since >= karl_pod_at(cluster, own->newest)->since) {
            own->newest = id;
        }
        (void)KARL_APPEND(arena, &own->pods, id);
    }
    return !arena->exhausted;
}

static bool read_again(const comparison *all, karl_template *template, karl_str revision) {
    karl_template_options how = template->options;
    how.revision = revision;
    return karl_template_read(all->call, all->cluster, template->subject, &how, template);
}

// Where the cluster lists no revisions, the newest pod's may be the template's.
static bool find_revision(const comparison *all, const running *own,
                          const karl_stored_workload *stored) {
    karl_cluster *cluster = all->cluster;
    karl_template *template = own->template;
    karl_id label = own->newest == KARL_NO_ID
                        ? KARL_NO_ID
                        : karl_revision_of(cluster, template, karl_pod_at(cluster, own->newest));
    if (label == KARL_NO_ID || template->revision_label.data ||
        (stored ? stored->template != template->fingerprint.whole
                : all->how == KARL_KEEP_UNCHANGED)) {
        return true;
    }
    if (!read_again(all, template, karl_symbol_text(cluster, label))) {
        return false;
    }
    return (stored && stored->is_settled) ||
           is_alike(&all->call->arena, cluster, template, karl_pod_at(cluster, own->newest)) ||
           read_again(all, template, (karl_str){0});
}

static bool has_old_pods(const comparison *all, const running *own) {
    KARL_EACH (const karl_id, pod, own->pods) {
        if (!karl_pod_is_up_to_date(&all->call->arena, all->cluster, own->template,
                                    karl_pod_at(all->cluster, *pod))) {
            return true;
        }
    }
    return false;
}

// Gives the template a revision that no pod has had, as `kubectl rollout restart` does.
static bool restart(const comparison *all, karl_template *template) {
    karl_buffer label = karl_buffer_in(&all->call->arena);
    unsigned number = 0;
    do {
        label.size = 0;
        karl_buffer_printf(&label, "restart-%u", ++number);
    } while (!label.arena->exhausted &&
             karl_find_symbol(all->cluster, karl_buffer_str(&label)) != KARL_NO_ID);
    bool is_read = read_again(all, template, karl_buffer_str(&label));
    template->change.is_restart = true;
    return is_read;
}

// A manifest without a count leaves the live one as it is, within its autoscaler's bounds.
static void settle_count(const comparison *all, const running *own,
                         const karl_stored_workload *stored) {
    karl_template *template = own->template;
    const karl_workload *workload = &template->subject->workload;
    const karl_autoscaler *scaler = karl_autoscaler_of(all->cluster, &template->pod);
    if (template->options.replicas >= 0 || karl_template_runs(template) != KARL_RUNS_COUNT ||
        strcmp(workload->kind->count, "spec.replicas") != 0 || template->has_own_count) {
        return;
    }
    uint32_t count = stored                ? (uint32_t)stored->replicas
                     : own->pods.count > 0 ? own->pods.count
                                           : 1;
    if (scaler && count > 0) {
        count = count < (uint32_t)scaler->least  ? (uint32_t)scaler->least
                : count > (uint32_t)scaler->most ? (uint32_t)scaler->most
                                                 : count;
    }
    template->count = count;
}

static karl_action action_of(const comparison *all, const running *own,
                             const karl_stored_workload *stored) {
    const karl_template *template = own->template;
    if (!stored && own->pods.count == 0) {
        return KARL_CREATE;
    }
    if (template->change.is_restart ||
        (stored ? stored->template != template->fingerprint.whole : has_old_pods(all, own))) {
        return KARL_UPDATE;
    }
    bool is_scaled = stored ? stored->replicas >= 0 && (uint32_t)stored->replicas != template->count
                            : !template->is_daemon_set && own->pods.count != template->count;
    return is_scaled ? KARL_SCALE : KARL_UNCHANGED;
}

static karl_str immutable_refusal(const karl_template *template) {
    const karl_object *object = template->subject->workload.object;
    return karl_object_is(object, "apps", "StatefulSet")
               ? KARL_STR("spec: its selector, serviceName, volumeClaimTemplates and "
                          "podManagementPolicy are immutable")
           : karl_object_is(object, "batch", "Job")
               ? KARL_STR("spec: its template, selector, completions, completionMode, "
                          "podFailurePolicy, successPolicy, backoffLimitPerIndex and managedBy "
                          "are immutable")
               : KARL_STR("spec.selector: field is immutable");
}

// The completions of any other Job are immutable.
static bool resizes_job_unevenly(const karl_object *object, const karl_stored_workload *before,
                                 const karl_stored_workload *after) {
    long long parallelism = 1;
    const karl_value *spec = KARL_GET(object->path->value, "spec");
    (void)karl_value_to_integer(KARL_GET(spec, "parallelism"), &parallelism);
    return karl_value_is_text(KARL_GET(spec, "completionMode"), KARL_STR("Indexed")) &&
           before->completions != after->completions && after->completions != parallelism;
}

static bool has_record(const karl_template *template) {
    const karl_workload *workload = &template->subject->workload;
    return workload->kind && karl_is_stored_as_workload(karl_object_kind_of(workload->object));
}

static bool make_record(karl_call *call, karl_cluster *cluster, const karl_template *template,
                        karl_stored_workload *record) {
    return karl_workload_record(&(karl_loader){call, .cluster = cluster, .is_manifest = true},
                                template->subject->workload.object, template->fingerprint, record);
}

bool karl_record_early(karl_call *call, karl_cluster *cluster, karl_template *template) {
    karl_stored_workload record;
    if (!has_record(template)) {
        return true;
    }
    if (!make_record(call, cluster, template, &record)) {
        return karl_call_recover(call, &(karl_error){0});
    }
    template->options.record = karl_array_copy(&call->arena, &record, sizeof record);
    return template->options.record != NULL;
}

static bool store(const comparison *all, karl_template *template,
                  const karl_stored_workload *stored) {
    karl_cluster *cluster = all->cluster;
    const karl_object *object = template->subject->workload.object;
    karl_id home = karl_namespace_of(cluster, &template->pod);
    karl_revision revision = {karl_revision_of(cluster, template, &template->pod), INT32_MAX};
    karl_stored_workload record;
    if (template->options.record) {
        record = *template->options.record;
    } else if (!make_record(all->call, cluster, template, &record)) {
        return false;
    }
    if (stored && stored->immutable != record.immutable) {
        template->change.refusal = immutable_refusal(template);
        return true;
    }
    if (stored && resizes_job_unevenly(object, stored, &record)) {
        template->change.refusal =
            KARL_STR("spec.completions: it can only change together with parallelism, to the same");
        return true;
    }
    record.replicas = record.replicas < 0 ? -1 : (int32_t) template->count;
    record.is_finished = stored && stored->is_finished;
    record.retries = stored && stored->retries < record.retries ? stored->retries : record.retries;
    return karl_cluster_put(cluster, KARL_WORKLOAD, home, template->pod.workload, &record,
                            sizeof record) &&
           (revision.label == KARL_NO_ID ||
            karl_cluster_put(cluster, KARL_REVISION, home,
                             karl_revision_name(cluster, &all->call->arena, template->pod.workload,
                                                template->fingerprint.whole),
                             &revision, sizeof revision));
}

// Helm deletes a hook's last Job before it makes the next.
static bool is_hook(const karl_template *template) {
    const karl_value *metadata = KARL_GET(karl_template_object(template), "metadata");
    return KARL_GET(KARL_GET(metadata, "annotations"), "helm.sh/hook")->kind != KARL_NULL;
}

static bool compare(const comparison *all, const running *own) {
    karl_template *template = own->template;
    bool is_stored = has_record(template);
    const karl_stored_workload *stored =
        is_stored && !is_hook(template) ? karl_workload_of(all->cluster, &template->pod) : NULL;
    if (!find_revision(all, own, stored) || (all->how == KARL_RESTART && own->pods.count > 0 &&
                                             !has_old_pods(all, own) && !restart(all, template))) {
        return false;
    }
    karl_change_of_workload *change = &template->change;
    karl_id elsewhere = karl_directory_find(&all->homes, template->pod.workload);
    settle_count(all, own, stored);
    change->pods = own->pods;
    change->action = is_hook(template) ? KARL_CREATE : action_of(all, own, stored);
    change->is_stored = stored || is_hook(template);
    change->is_assumed = !stored && change->action == KARL_UPDATE && !change->is_restart;
    change->elsewhere = change->action == KARL_CREATE ? elsewhere : KARL_SYMBOL_EMPTY;
    // A Job near its end runs fewer pods than it began with.
    if (stored && karl_object_is(template->subject->workload.object, "batch", "Job") &&
        (stored->is_finished || own->pods.count > 0)) {
        template->count = own->pods.count;
    }
    // A rollout is of a workload that exists, whether or not the cluster shows it.
    if (is_stored && change->action == KARL_CREATE && all->how != KARL_RESTART) {
        karl_tally_new_workload(all->tally, template);
    }
    return !is_stored || change->refusal.data || store(all, template, stored);
}

bool karl_compare_templates(karl_call *call, karl_cluster *cluster, karl_templates *templates,
                            karl_comparison how) {
    karl_object_tally tally = {&call->arena, .cluster = cluster};
    comparison all = {call, cluster, how, .tally = &tally};
    karl_pager_init(&all.pager, &call->arena);
    if (!list_workloads(&all, templates) || !find_pods(&all) ||
        !karl_compare_operands(call, cluster, templates)) {
        return false;
    }
    const karl_subject *failed = NULL;
    KARL_EACH (const running, own, all.workloads) {
        if (!failed && own->template->subject->workload.kind && !is_pod(own->template) &&
            !(karl_may_go_on(call) && compare(&all, own))) {
            failed = own->template->subject;
        }
    }
    uint32_t kept = 0;
    KARL_EACH (karl_template, template, *templates) {
        if (!failed && template->subject) {
            failed = karl_strategy_read(call, &template->subject->workload, &KARL_ABSENT,
                                        &KARL_ABSENT, &template->strategy)
                         ? NULL
                         : template->subject;
            template->change.notes |= template->options.notes;
            karl_tally_owned_workload(&tally, template);
            templates->items[kept++] = *template;
        }
    }
    templates->count = kept;
    if (failed && call->error.code != KARL_NO_ERROR) {
        karl_subject_locate(call, failed, &call->error);
    }
    return !failed;
}
