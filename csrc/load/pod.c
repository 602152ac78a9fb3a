// A pod of a dump. What can't be read of one is left out and noted, so that the rest still loads.
#include "cluster/demand.h"
#include "cluster/owners.h"
#include "cluster/pod_rules.h"
#include "kube/decode.h"
#include "kube/read.h"
#include "load/pod_fields.h"

// Turns the call's error into a note. False if it was a lack of memory.
static bool forgive(karl_loader *loader, const karl_object *object, karl_str name,
                    const char *loss) {
    karl_call *call = loader->call;
    karl_cluster *cluster = loader->cluster;
    karl_error error;
    if (!karl_call_recover(call, &error) || error.code == KARL_NO_ERROR) {
        return false;
    }
    if (++cluster->unsound_count > KARL_MOST_UNSOUND_LISTED) {
        return true;
    }
    karl_object_locate(call, object, object->path, &error);
    karl_buffer message = karl_buffer_in(&call->arena);
    karl_buffer_printf(&message, "the %s of pod %s are ignored: %s", loss,
                       karl_printable(call, name), error.message);
    if (error.place.path) {
        karl_buffer_printf(&message, " (at %s)", error.place.path);
    }
    return karl_cluster_add_note(cluster, KARL_NOTE_UNSOUND_POD, karl_buffer_str(&message));
}

// Bytes that are the same only for the same value. Notes whether it has label keys to merge.
static void add_spelling(karl_buffer *out, const karl_value *value, bool *has_label_keys) {
    uint32_t head[] = {value->kind, value->count};
    karl_buffer_add(out, (karl_str){(const char *)head, sizeof head});
    if (value->kind == KARL_STRING) {
        karl_buffer_add(out, karl_value_str(value));
        *has_label_keys |= karl_str_ends_with(karl_value_str(value), KARL_STR("matchLabelKeys"));
    } else if (value->kind == KARL_INTEGER || value->kind == KARL_FLOAT) {
        karl_buffer_add(out, (karl_str){(const char *)&value->integer, sizeof value->integer});
    }
    for (uint32_t i = 0; value->kind == KARL_LIST && i < value->count; i++) {
        add_spelling(out, &value->items[i], has_label_keys);
    }
    for (uint32_t i = 0; value->kind == KARL_MAP && i < value->count; i++) {
        add_spelling(out, &value->members[i].key, has_label_keys);
        add_spelling(out, &value->members[i].value, has_label_keys);
    }
}

// All that the pod's rules depend on.
static karl_str key_of_rules(karl_loader *loader, const karl_workload *workload,
                             const karl_pod *pod) {
    karl_buffer key = karl_buffer_in(&loader->call->arena);
    bool has_label_keys = false;
    karl_buffer_reserve(&key, 1024);
    for (int field = 0; field < KARL_FIELD_COUNT; field++) {
        add_spelling(&key,
                     karl_value_get(workload->holder->value,
                                    KARL_NAME_TEXTS[workload->layout->fields[field]]),
                     &has_label_keys);
    }
    karl_id context[] = {karl_namespace_of(loader->cluster, pod),
                         has_label_keys ? pod->identity : 0,
                         has_label_keys && karl_workload_is_stored_pod(workload)};
    karl_buffer_add(&key, (karl_str){(const char *)context, sizeof context});
    return karl_buffer_str(&key);
}

// Judges the rules as their author wrote them, but keeps what the API server made of them.
static bool read_placement(karl_call *call, const karl_workload *workload,
                           karl_placement *placement) {
    if (!karl_decode_placement(call, workload, placement)) {
        return false;
    }
    karl_placement written = *placement;
    for (int verb = 0; verb < KARL_POD_VERB_COUNT; verb++) {
        KARL_DETACH(&call->arena, &written.pod_terms[verb]);
        KARL_EACH (karl_pod_term, term, written.pod_terms[verb]) {
            term->match_label_keys = term->mismatch_label_keys = (karl_words){0};
        }
    }
    KARL_DETACH(&call->arena, &written.spreads);
    KARL_EACH (karl_spread, spread, written.spreads) {
        spread->match_label_keys = (karl_words){0};
    }
    return karl_validate_placement(call, &written, KARL_ONCE_ACCEPTED);
}

static bool read_rules(karl_loader *loader, const karl_object *object, karl_pod *pod) {
    karl_path spec = {object->path, KARL_GET(object->path->value, "spec"), KARL_STR("spec"), 0};
    karl_workload workload = {object, karl_kind_of(object), &KARL_POD_SPEC_LAYOUT, .holder = &spec};
    karl_str key = key_of_rules(loader, &workload, pod);
    karl_cluster *cluster = loader->cluster;
    karl_id known = karl_paged_find(&cluster->rule_keys, key);
    if (known != KARL_NO_ID) {
        pod->rules = *(const karl_id *)karl_paged_at(&cluster->rules_by_key, known, sizeof known);
        return true;
    }
    karl_placement placement;
    return read_placement(loader->call, &workload, &placement) &&
           karl_pod_rules_keep(loader->call, cluster, &placement, pod->identity,
                               karl_workload_is_stored_pod(&workload), &pod->rules) &&
           KARL_PAGED_APPEND(&cluster->tables, &cluster->rules_by_key, pod->rules) &&
           karl_cluster_intern(cluster, &cluster->rule_keys, key) != KARL_NO_ID;
}

const karl_value *karl_find_controller(const karl_value *metadata) {
    const karl_value *owners = KARL_GET(metadata, "ownerReferences");
    for (uint32_t i = 0; owners->kind == KARL_LIST && i < owners->count; i++) {
        const karl_value *flag = KARL_GET(&owners->items[i], "controller");
        if (karl_value_is_true(flag)) {
            return &owners->items[i];
        }
    }
    return NULL;
}

void karl_read_owner(karl_cluster *cluster, karl_arena *scratch, const karl_value *metadata,
                     karl_pod *pod) {
    const karl_value *owner = karl_find_controller(metadata);
    if (!owner) {
        return;
    }
    karl_str kind = karl_value_str_or_empty(KARL_GET(owner, "kind"));
    karl_str name = karl_value_str_or_empty(KARL_GET(owner, "name"));
    karl_str parts[] = {karl_symbol_text(cluster, karl_namespace_of(cluster, pod)), kind, name};
    bool is_replica_set = karl_str_equal(kind, KARL_STR("ReplicaSet"));
    if (karl_str_equal(kind, KARL_STR("ReplicationController")) ||
        (karl_value_is_text(KARL_GET(owner, "apiVersion"), KARL_STR("apps/v1")) &&
         (is_replica_set || karl_str_equal(kind, KARL_STR("StatefulSet"))))) {
        pod->owner = karl_symbol_join(cluster, scratch, parts, KARL_COUNT(parts));
    }
    // A Deployment names its ReplicaSets after itself and the hash.
    karl_str hash =
        karl_value_str_or_empty(KARL_GET(KARL_GET(metadata, "labels"), "pod-template-hash"));
    if (is_replica_set && hash.size > 0 && name.size > hash.size + 1 &&
        karl_str_ends_with(name, hash)) {
        parts[1] = KARL_STR("Deployment");
        parts[2].size -= hash.size + 1;
    }
    pod->workload = karl_symbol_join(cluster, scratch, parts + 1, 2);
}

static bool has_finished(const karl_value *status) {
    const karl_value *phase = KARL_GET(status, "phase");
    return karl_value_is_text(phase, KARL_STR("Succeeded")) ||
           karl_value_is_text(phase, KARL_STR("Failed"));
}

// A pod that says nothing of it is taken to be ready.
static bool is_unready(const karl_value *conditions) {
    for (uint32_t i = 0; conditions->kind == KARL_LIST && i < conditions->count; i++) {
        if (karl_value_is_text(KARL_GET(&conditions->items[i], "type"), KARL_STR("Ready"))) {
            return !karl_value_is_text(KARL_GET(&conditions->items[i], "status"), KARL_STR("True"));
        }
    }
    return false;
}

bool karl_read_pod_status(karl_cluster *cluster, const karl_value *object, karl_pod *pod) {
    const karl_value *status = KARL_GET(object, "status");
    const karl_value *conditions = KARL_GET(status, "conditions");
    bool is_pending = pod->node_name == KARL_NO_ID;
    pod->since =
        karl_time_of(is_pending ? KARL_GET(KARL_GET(object, "metadata"), "creationTimestamp")
                                : KARL_GET(status, "startTime"));
    if (!is_pending && !pod->is_terminating) {
        pod->is_unready = is_unready(conditions);
        return true;
    }
    karl_str nominated = karl_value_str_or_empty(KARL_GET(status, "nominatedNodeName"));
    karl_pod_status read = {nominated.size > 0 ? karl_symbol(cluster, nominated) : KARL_NO_ID,
                            KARL_NO_ID, karl_namespace_of(cluster, pod), pod->workload,
                            KARL_VERDICT_NONE};
    for (uint32_t i = 0; conditions->kind == KARL_LIST && i < conditions->count; i++) {
        const karl_value *condition = &conditions->items[i];
        const karl_value *reason = KARL_GET(condition, "reason");
        bool holds = karl_value_is_text(KARL_GET(condition, "status"), KARL_STR("True"));
        pod->is_preempted |= pod->is_terminating && holds &&
                             karl_value_is_text(reason, KARL_STR("PreemptionByScheduler"));
        if (!holds && karl_value_is_text(KARL_GET(condition, "type"), KARL_STR("PodScheduled"))) {
            read.message =
                karl_symbol(cluster, karl_value_str_or_empty(KARL_GET(condition, "message")));
            bool is_stuck = nominated.size == 0 && !pod->is_terminating &&
                            karl_value_is_text(reason, KARL_STR("Unschedulable"));
            read.verdict = is_stuck ? KARL_VERDICT_UNCHECKED : KARL_VERDICT_NONE;
        }
    }
    if (!is_pending || (read.nominated_node == KARL_NO_ID && read.message == KARL_NO_ID)) {
        return true;
    }
    pod->status = cluster->statuses.count;
    cluster->has_unchecked_verdicts |= read.verdict == KARL_VERDICT_UNCHECKED;
    return KARL_PAGED_APPEND(&cluster->tables, &cluster->statuses, read);
}

static bool read_demand(const karl_loader *loader, const karl_object *object, karl_pod *pod) {
    karl_call *call = loader->call;
    karl_cluster *cluster = loader->cluster;
    const karl_value *value = karl_object_field(object, "spec");
    const karl_value *volumes = KARL_GET(value, "volumes");
    karl_pod_spec spec;
    karl_mounts mounts = {0};
    bool is_read =
        karl_pod_spec_read(call, cluster, value, &KARL_ABSENT, &spec) &&
        karl_pod_spec_read_status(call, cluster, karl_object_field(object, "status"), &spec);
    for (uint32_t i = 0; is_read && volumes->kind == KARL_LIST && i < volumes->count; i++) {
        is_read =
            karl_load_mount(loader, &volumes->items[i], object->name, &mounts, &spec.demand.notes);
    }
    if (!is_read || !karl_check_mount_count(call, value, mounts.count)) {
        return false;
    }
    karl_default_pod_level(&call->arena, &spec);
    pod->mounts = karl_mounts_keep(cluster, &mounts);
    return karl_demand_make(call, cluster, &spec, &pod->demand);
}

static bool read_pod(karl_loader *loader, const karl_object *object, karl_str name,
                     karl_identity identity, karl_pod *pod) {
    karl_call *call = loader->call;
    karl_cluster *cluster = loader->cluster;
    const karl_value *metadata = KARL_GET(object->path->value, "metadata");
    const karl_value *spec = KARL_GET(object->path->value, "spec");
    if (!karl_labels_read(call, cluster, KARL_GET(metadata, "labels"), &identity.labels)) {
        identity.labels.count = 0;
        if (!forgive(loader, object, name, "labels")) {
            return false;
        }
    }
    if (!karl_identity_keep(cluster, &call->arena, identity, &pod->identity)) {
        return false;
    }
    karl_read_owner(cluster, &call->arena, metadata, pod);
    pod->is_terminating = KARL_GET(metadata, "deletionTimestamp")->kind != KARL_NULL;
    karl_str node = karl_value_str_or_empty(KARL_GET(spec, "nodeName"));
    pod->node_name = node.size > 0 ? karl_symbol(cluster, node) : KARL_NO_ID;
    return (read_rules(loader, object, pod) || forgive(loader, object, name, "rules")) &&
           karl_read_pod_status(cluster, object->path->value, pod) &&
           (read_demand(loader, object, pod) ||
            (forgive(loader, object, name, "requests, ports and volumes") &&
             karl_demand_of_unknown(call, cluster, 0, &pod->demand)));
}

static bool load(karl_loader *loader, const karl_object *object) {
    karl_call *call = loader->call;
    karl_cluster *cluster = loader->cluster;
    karl_identity identity = {
        .namespace_name = karl_object_namespace(cluster, object, loader->default_namespace)};
    karl_buffer full_name = karl_buffer_in(&call->arena);
    karl_buffer_add(&full_name, karl_symbol_text(cluster, identity.namespace_name));
    karl_buffer_add_byte(&full_name, '/');
    karl_buffer_add(&full_name, object->name);
    karl_str name = karl_buffer_str(&full_name);
    if (!karl_require_name(call, object)) {
        return forgive(loader, object, KARL_STR("without a name"), "contents");
    }
    const karl_value *status = KARL_GET(object->path->value, "status");
    karl_id id = KARL_NO_ID;
    if (has_finished(status)) {
        if ((id = karl_cluster_find_pod(cluster, name)) != KARL_NO_ID) {
            karl_cluster_remove_pod(cluster, id);
        }
        return true;
    }
    karl_pod pod = KARL_BLANK_POD;
    if (!read_pod(loader, object, name, identity, &pod) || call->arena.exhausted) {
        return false;
    }
    cluster->changed_types |= (uint64_t)karl_pod_is_daemon(cluster, &pod) << KARL_DAEMON_SET;
    return karl_cluster_put_pod(call, cluster, name, &pod, &id);
}

#define RESIZE_FIELDS KARL_KEEP("resources"), KARL_KEEP("allocatedResources")

static const karl_kept_field FIELDS[] = {
    KARL_KEEP_IN("metadata", KARL_KEEP("labels"), KARL_KEEP("uid"),
                 KARL_KEEP_EMPTY("resourceVersion"), KARL_KEEP("creationTimestamp"),
                 KARL_KEEP("deletionTimestamp"),
                 KARL_KEEP_IN("ownerReferences", KARL_KEEP("apiVersion"), KARL_KEEP("kind"),
                              KARL_KEEP("name"), KARL_KEEP("controller")),
                 KARL_KEEP_IN("annotations", KARL_KEEP("karl/rules"))),
    KARL_KEEP_IN("spec", KARL_POD_SPEC_FIELDS(KARL_KEEP_EMPTY("volumeClaimTemplate"))),
    KARL_KEEP_IN(
        "status", KARL_KEEP("phase"), KARL_KEEP("startTime"), KARL_KEEP("nominatedNodeName"),
        KARL_KEEP_IN("conditions", KARL_KEEP("type"), KARL_KEEP("status"), KARL_KEEP("reason"),
                     KARL_KEEP_BESIDE("message", "PodScheduled")),
        KARL_KEEP_IN("containerStatuses", KARL_KEEP("name"), RESIZE_FIELDS),
        KARL_KEEP_IN("initContainerStatuses", KARL_KEEP("name"), RESIZE_FIELDS), RESIZE_FIELDS),
    KARL_END_OF_FIELDS};

const karl_object_kind KARL_POD_KIND = {
    "", "v1", "Pod", "pods", KARL_POD, load, .fields = FIELDS, .is_essential = true,
};
