#include "control/stored.h"

#include "doc/json_reader.h"
#include "kube/read.h"
#include "load/kinds.h"

#include <strings.h>

bool karl_stored_manifest(karl_call *call, const karl_stored_workload *stored,
                          karl_value *manifest) {
    karl_json_reader json = {
        .call = call, .text = stored->manifest, .cursor = stored->manifest.data};
    return karl_json_read(&json, manifest);
}

bool karl_stored_template(karl_call *call, karl_cluster *cluster, karl_id object,
                          karl_template *template) {
    const karl_stored_workload *stored = karl_object_at(cluster, object)->record;
    karl_template_options how = {.namespace_name = karl_object_at(cluster, object)->namespace_name,
                                 .requests = &KARL_ABSENT,
                                 .replicas = stored->replicas};
    karl_value *manifest = KARL_NEW(&call->arena, karl_value, 1);
    karl_source source = {0};
    karl_subjects found = {0};
    return manifest && karl_stored_manifest(call, stored, manifest) &&
           karl_source_read(call, manifest, &source) &&
           karl_find_subjects(call, &source, (karl_choice){0}, &found) && found.count > 0 &&
           karl_workload_read(call, &found.items->workload, KARL_ONCE_ACCEPTED,
                              &found.items->placement) &&
           karl_template_read(call, cluster, found.items, &how, template);
}

// By any name that kubectl takes for it; or NULL.
static const karl_object_kind *find_kind(karl_str word) {
    static const struct {
        karl_object_type type;
        const char *short_name;
    } KINDS[] = {{KARL_DEPLOYMENT, "deploy"}, {KARL_STATEFUL_SET, "sts"},
                 {KARL_DAEMON_SET, "ds"},     {KARL_JOB, "job"},
                 {KARL_REPLICA_SET, "rs"},    {KARL_REPLICATION_CONTROLLER, "rc"}};
    (void)karl_str_cut(&word, '.'); // as in deployment.apps
    for (size_t i = 0; i < KARL_COUNT(KINDS); i++) {
        const karl_object_kind *kind = KARL_OBJECT_KINDS[KINDS[i].type];
        const char *names[] = {kind->kind, kind->resource, KINDS[i].short_name};
        for (size_t j = 0; j < KARL_COUNT(names); j++) {
            if (word.size == strlen(names[j]) && strncasecmp(word.data, names[j], word.size) == 0) {
                return kind;
            }
        }
    }
    return NULL;
}

typedef struct {
    karl_str home, name;
    const karl_object_kind *kind;
} workload_name;

static workload_name split(karl_str text) {
    karl_str second = karl_str_cut(&text, '/');
    karl_str third = karl_str_cut(&second, '/');
    return third.data ? (workload_name){text, third, find_kind(second)}
                      : (workload_name){{0}, second, find_kind(text)};
}

bool karl_is_workload_name(karl_str text) {
    workload_name parts = split(text);
    return parts.kind && parts.name.size > 0 && !karl_str_has(parts.name, '/');
}

bool karl_pick_stored_workload(karl_call *call, karl_cluster *cluster, karl_str name, karl_id *home,
                               const karl_stored_workload **stored) {
    workload_name asked = split(name);
    karl_str parts[] = {karl_str_of(asked.kind->kind), asked.name};
    karl_id workload = karl_symbol_join(cluster, &call->arena, parts, KARL_COUNT(parts));
    *home = asked.home.data ? karl_symbol(cluster, asked.home) : *home;
    if ((*stored = karl_cluster_get(cluster, KARL_WORKLOAD, *home, workload))) {
        return true;
    }
    karl_error_set(call, KARL_NOT_FOUND, NULL, "the cluster has no %s %s in the namespace %s",
                   asked.kind->kind, karl_quote(call, asked.name),
                   karl_quote(call, karl_symbol_text(cluster, *home)));
    for (karl_id at = 0; at < cluster->objects.count; at++) {
        const karl_stored_object *other = karl_object_at(cluster, at);
        if (other->type == KARL_WORKLOAD && other->name == workload && other->record) {
            return karl_hint(call, "there is %s/%s",
                             karl_printable(call, karl_symbol_text(cluster, other->namespace_name)),
                             karl_printable(call, karl_symbol_text(cluster, workload)));
        }
    }
    return karl_cluster_lists(cluster, asked.kind->type)
               ? false
               : karl_hint(call, "add %s to the dump, or give the manifest", asked.kind->resource);
}
