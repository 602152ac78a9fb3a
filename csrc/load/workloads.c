// Deployments, StatefulSets, DaemonSets, Jobs, and the objects that hold their revisions.
#include "load/workloads.h"

#include "load/fingerprint.h"
#include "load/pod_fields.h"
#include "load/read.h"
#include "load/snapshot.h"

static const karl_value *template_of(const karl_value *object) {
    return KARL_GET(KARL_GET(object, "spec"), "template");
}

static const karl_value *template_of_revision(const karl_value *object) {
    return template_of(KARL_GET(object, "data"));
}

static bool read_counts(const karl_loader *loader, const karl_object *object,
                        karl_stored_workload *record) {
    const karl_value *spec = karl_object_field(object, "spec");
    const karl_value *status =
        loader->is_manifest ? &KARL_ABSENT : karl_object_field(object, "status");
    bool is_job = karl_object_is(object, "batch", "Job");
    bool is_daemon_set = karl_object_is(object, "apps", "DaemonSet");
    int32_t failed = 0;
    int32_t made = 0;
    int32_t updated = 0;
    record->replicas = is_job || is_daemon_set ? -1 : 1;
    record->retries = is_job && KARL_GET(spec, "backoffLimitPerIndex")->kind == KARL_NULL
                          ? KARL_DEFAULT_BACKOFF_LIMIT
                          : INT32_MAX;
    bool is_read =
        (record->replicas < 0 ||
         karl_load_integer(loader, spec, "replicas", 0, INT32_MAX, &record->replicas)) &&
        (!is_job ||
         (karl_load_integer(loader, spec, "backoffLimit", 0, INT32_MAX, &record->retries) &&
          karl_load_integer(loader, spec, "completions", 0, INT32_MAX, &record->completions))) &&
        karl_load_integer(loader, status, "failed", 0, INT32_MAX, &failed) &&
        karl_load_integer(loader, status, is_daemon_set ? "currentNumberScheduled" : "replicas", 0,
                          INT32_MAX, &made) &&
        karl_load_integer(loader, status,
                          is_daemon_set ? "updatedNumberScheduled" : "updatedReplicas", 0,
                          INT32_MAX, &updated);
    record->retries -= failed;
    record->is_settled = updated >= made;
    record->is_finished =
        record->retries < 0 || KARL_GET(status, "completionTime")->kind != KARL_NULL;
    return is_read;
}

// The action of a Job's first rule on evicted pods, or KARL_ABSENT.
static const karl_value *action_on_eviction(const karl_value *spec) {
    const karl_value *rules = KARL_GET(KARL_GET(spec, "podFailurePolicy"), "rules");
    for (uint32_t i = 0; rules->kind == KARL_LIST && i < rules->count; i++) {
        const karl_value *conditions = KARL_GET(&rules->items[i], "onPodConditions");
        for (uint32_t j = 0; conditions->kind == KARL_LIST && j < conditions->count; j++) {
            const karl_value *status = KARL_GET(&conditions->items[j], "status");
            if (karl_value_is_text(KARL_GET(&conditions->items[j], "type"),
                                   KARL_STR("DisruptionTarget")) &&
                (status->kind == KARL_NULL || karl_value_is_text(status, KARL_STR("True")))) {
                return KARL_GET(&rules->items[i], "action");
            }
        }
    }
    return &KARL_ABSENT;
}

// How many evictions a Job bears, if it has `retries` left. One index that fails fails the Job.
static int32_t count_evictions_borne(const karl_value *spec, int32_t retries) {
    karl_str action = karl_value_str_or_empty(action_on_eviction(spec));
    long long per_index = 1;
    (void)karl_value_to_integer(KARL_GET(spec, "backoffLimitPerIndex"), &per_index);
    return karl_str_equal(action, KARL_STR("Ignore"))                         ? INT32_MAX
           : karl_str_starts_with(action, KARL_STR("Fail")) || per_index == 0 ? 0
                                                                              : retries;
}

bool karl_workload_record(const karl_loader *loader, const karl_object *object,
                          karl_fingerprint template, karl_stored_workload *record) {
    karl_call *call = loader->call;
    karl_arena_mark mark = karl_arena_mark_here(&call->arena);
    const karl_value *value = object->path->value;
    const karl_value *spec = KARL_GET(value, "spec");
    karl_str node =
        karl_value_str_or_empty(KARL_GET(KARL_GET(template_of(value), "spec"), "nodeName"));
    *record = (karl_stored_workload){
        .template = template.whole,
        .immutable = karl_fingerprint_immutable(call, object->kind, value),
        .node_name = node.size > 0 ? karl_symbol(loader->cluster, node) : KARL_NO_ID,
        .is_ordered =
            karl_object_is(object, "apps", "StatefulSet") &&
            !karl_value_is_text(KARL_GET(spec, "podManagementPolicy"), KARL_STR("Parallel"))};
    if (!read_counts(loader, object, record) ||
        !karl_cut_object(call, karl_object_kind_of(object), value, template.contents,
                         &record->manifest)) {
        return false;
    }
    record->retries = count_evictions_borne(spec, record->retries);
    record->manifest = karl_arena_copy(loader->cluster->store, record->manifest);
    karl_arena_rewind(&call->arena, mark);
    return true;
}

static karl_id workload_name(const karl_loader *loader, karl_str kind, karl_str name) {
    karl_str parts[] = {kind, name};
    return karl_symbol_join(loader->cluster, &loader->call->arena, parts, KARL_COUNT(parts));
}

// Of two revisions with one template, as after a restart, the later counts.
static bool put_revision(const karl_loader *loader, const karl_object *object, karl_id workload,
                         karl_str label, int32_t number) {
    karl_cluster *cluster = loader->cluster;
    const karl_value *value = object->path->value;
    karl_id home = karl_object_namespace(cluster, object, loader->default_namespace);
    karl_id name =
        karl_revision_name(cluster, &loader->call->arena, workload,
                           karl_fingerprint_template(
                               loader->call, value, karl_object_kind_of(object)->template_of(value))
                               .whole);
    const karl_revision *known = karl_cluster_get(cluster, KARL_REVISION, home, name);
    karl_revision revision = {karl_symbol(cluster, label), number};
    return label.size == 0 || (known && known->number > number) ||
           karl_cluster_put(cluster, KARL_REVISION, home, name, &revision, sizeof revision);
}

// A dump that was cut down by hand may have a controller's selector and nothing else.
static bool load_workload(karl_loader *loader, const karl_object *object) {
    const karl_value *value = object->path->value;
    karl_stored_workload record;
    karl_id name = workload_name(loader, object->kind, object->name);
    karl_str revision =
        karl_value_str_or_empty(KARL_GET(karl_object_field(object, "status"), "updateRevision"));
    return karl_require_name(loader->call, object) &&
           (template_of(value)->kind != KARL_MAP ||
            (karl_workload_record(
                 loader, object, karl_fingerprint_template(loader->call, value, template_of(value)),
                 &record) &&
             karl_cluster_put(
                 loader->cluster, KARL_WORKLOAD,
                 karl_object_namespace(loader->cluster, object, loader->default_namespace), name,
                 &record, sizeof record) &&
             (revision.size == 0 || put_revision(loader, object, name, revision, INT32_MAX))));
}

static bool load_grouping_workload(karl_loader *loader, const karl_object *object) {
    return karl_load_pod_group(loader, object) && load_workload(loader, object);
}

static karl_id owner_of(const karl_loader *loader, const karl_value *owner) {
    return workload_name(loader, karl_value_str_or_empty(KARL_GET(owner, "kind")),
                         karl_value_str_or_empty(KARL_GET(owner, "name")));
}

static bool load_replica_set(karl_loader *loader, const karl_object *object) {
    const karl_value *owner = karl_find_controller(karl_object_field(object, "metadata"));
    karl_str number = karl_value_str_or_empty(
        KARL_GET(karl_object_annotations(object), "deployment.kubernetes.io/revision"));
    int32_t replicas = 1;
    long long revision = 0;
    if (!owner || !karl_value_is_text(KARL_GET(owner, "kind"), KARL_STR("Deployment"))) {
        return load_grouping_workload(loader, object);
    }
    (void)karl_str_to_integer(number, &revision);
    // One without pods is as good as a new one.
    return karl_load_pod_group(loader, object) &&
           karl_load_integer(loader, karl_object_field(object, "spec"), "replicas", 0, INT32_MAX,
                             &replicas) &&
           (replicas == 0 || put_revision(loader, object, owner_of(loader, owner),
                                          karl_value_str_or_empty(KARL_GET(
                                              karl_object_labels(object), "pod-template-hash")),
                                          (int32_t)(revision & INT32_MAX)));
}

// A DaemonSet's pods are labelled with its revision's hash, and a StatefulSet's with its name.
static bool load_revision(karl_loader *loader, const karl_object *object) {
    const karl_value *owner = karl_find_controller(karl_object_field(object, "metadata"));
    karl_str hash =
        karl_value_str_or_empty(KARL_GET(karl_object_labels(object), "controller-revision-hash"));
    int32_t number = 0;
    return !owner ||
           (karl_load_integer(loader, object->path->value, "revision", 0, INT32_MAX, &number) &&
            put_revision(loader, object, owner_of(loader, owner),
                         hash.size > 0 ? hash : object->name, number));
}

#define OWNER_FIELDS \
    KARL_KEEP_IN("ownerReferences", KARL_KEEP("kind"), KARL_KEEP("name"), KARL_KEEP("controller"))
#define CLAIM_FIELDS                       \
    KARL_KEEP("spec"),                     \
        KARL_KEEP_IN(                      \
            "metadata", KARL_KEEP("name"), \
            KARL_KEEP_IN("annotations", KARL_KEEP("volume.beta.kubernetes.io/storage-class")))

static const karl_kept_field FIELDS[] = {
    KARL_KEEP_IN("metadata", OWNER_FIELDS, KARL_KEEP_IN("labels", KARL_KEEP("pod-template-hash")),
                 KARL_KEEP_IN("annotations", KARL_KEEP("deployment.kubernetes.io/revision"))),
    KARL_KEEP_IN("spec", KARL_KEEP("selector"), KARL_KEEP("replicas"), KARL_KEEP("strategy"),
                 KARL_KEEP("updateStrategy"), KARL_KEEP("paused"), KARL_KEEP("ordinals"),
                 KARL_KEEP("serviceName"), KARL_KEEP("podManagementPolicy"),
                 KARL_KEEP("parallelism"), KARL_KEEP("completions"), KARL_KEEP("completionMode"),
                 KARL_KEEP("suspend"), KARL_KEEP("backoffLimit"), KARL_KEEP("backoffLimitPerIndex"),
                 KARL_KEEP("podFailurePolicy"), KARL_KEEP("successPolicy"), KARL_KEEP("managedBy"),
                 KARL_KEEP("manualSelector"),
                 KARL_KEEP_IN("template", KARL_KEEP_IN("metadata", KARL_KEEP("labels")),
                              KARL_KEEP_IN("spec", KARL_POD_SPEC_FIELDS(KARL_KEEP_IN(
                                                       "volumeClaimTemplate", CLAIM_FIELDS)))),
                 KARL_KEEP_IN("volumeClaimTemplates", CLAIM_FIELDS)),
    KARL_KEEP_IN("status", KARL_KEEP("replicas"), KARL_KEEP("updatedReplicas"),
                 KARL_KEEP("currentNumberScheduled"), KARL_KEEP("updatedNumberScheduled"),
                 KARL_KEEP("updateRevision"), KARL_KEEP("failed"), KARL_KEEP("completionTime")),
    KARL_END_OF_FIELDS};

static const karl_kept_field REVISION_FIELDS[] = {
    KARL_KEEP_IN("metadata", OWNER_FIELDS,
                 KARL_KEEP_IN("labels", KARL_KEEP("controller-revision-hash"))),
    KARL_KEEP("revision"),
    KARL_KEEP_IN("data",
                 KARL_KEEP_IN("spec", KARL_KEEP_IN("template",
                                                   KARL_KEEP_IN("spec", KARL_PLACEMENT_FIELDS)))),
    KARL_END_OF_FIELDS};

#define WORKLOAD_KIND(type, group, kind, resource, load) \
    const karl_object_kind type##_KIND = {               \
        group, "v1", kind, resource, type, load, .fields = FIELDS, .template_of = template_of}

WORKLOAD_KIND(KARL_DEPLOYMENT, "apps", "Deployment", "deployments", load_workload);
WORKLOAD_KIND(KARL_DAEMON_SET, "apps", "DaemonSet", "daemonsets", load_workload);
WORKLOAD_KIND(KARL_JOB, "batch", "Job", "jobs", load_workload);
WORKLOAD_KIND(KARL_STATEFUL_SET, "apps", "StatefulSet", "statefulsets", load_grouping_workload);
WORKLOAD_KIND(KARL_REPLICA_SET, "apps", "ReplicaSet", "replicasets", load_replica_set);
WORKLOAD_KIND(KARL_REPLICATION_CONTROLLER, "", "ReplicationController", "replicationcontrollers",
              load_grouping_workload);

const karl_object_kind KARL_CONTROLLER_REVISION_KIND = {
    "apps",
    "v1",
    "ControllerRevision",
    "controllerrevisions",
    KARL_CONTROLLER_REVISION,
    load_revision,
    .fields = REVISION_FIELDS,
    .template_of = template_of_revision,
};
