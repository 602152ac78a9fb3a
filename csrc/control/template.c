#include "control/template.h"

#include "base/limits.h"
#include "cluster/demand.h"
#include "cluster/notes.h"
#include "control/controllers.h"
#include "load/kinds.h"
#include "sched/domains.h"

static const karl_value *object_of(const karl_template *template) {
    const karl_object *object = template->subject->workload.object;
    return object ? object->path->value : &KARL_ABSENT;
}

static karl_runs runs_of(const karl_template *template) {
    const karl_kind_info *kind = template->subject->workload.kind;
    return kind ? kind->runs : KARL_RUNS_ONE;
}

// The pod spec, where there is one.
static const karl_value *spec_of(const karl_template *template) {
    const karl_workload *workload = &template->subject->workload;
    return workload->object && runs_of(template) != KARL_RUNS_PLAN ? workload->holder->value
                                                                   : &KARL_ABSENT;
}

static bool read_count(karl_call *call, karl_template *template, long long replicas) {
    const karl_workload *workload = &template->subject->workload;
    const karl_value *given = karl_kind_count(&call->arena, workload->kind, workload->object);
    long long count = 1;
    if (runs_of(template) == KARL_RUNS_PLAN) {
        count = given->kind == KARL_LIST ? given->count : 0;
    } else if (replicas < 0 && given->kind != KARL_NULL &&
               !(karl_value_to_integer(given, &count) && count >= 0)) {
        return karl_fail_type(call, KARL_INVALID_NUMBER, given, workload->kind->count,
                              "a whole number, 0 or more");
    }
    count = replicas < 0 ? count : replicas;
    if (count > KARL_MAX_REPLICAS) {
        return karl_fail(call, KARL_LIMIT_EXCEEDED, given,
                         "%lld replicas are past the limit of 1,000,000", count);
    }
    template->count = (uint32_t)count;
    template->is_daemon_set = runs_of(template) == KARL_RUNS_ON_EACH_NODE;
    bool is_single = runs_of(template) == KARL_RUNS_ONE && count == 1;
    template->keeps_name = is_single && workload->kind != NULL;
    return true;
}

static karl_str vm_field(const karl_template *template, const char *field) {
    const karl_value *vms = KARL_GET(KARL_GET(object_of(template), "spec"), "vms");
    bool is_listed = runs_of(template) == KARL_RUNS_PLAN && vms->kind == KARL_LIST &&
                     template->made < vms->count;
    return is_listed ? karl_value_str_or_empty(
                           karl_value_get(&vms->items[template->made], karl_str_of(field)))
                     : KARL_STR("");
}

static karl_str vm_name(const karl_template *template) {
    karl_str name = vm_field(template, "targetName");
    name = name.size > 0 ? name : vm_field(template, "name");
    return name.size > 0 ? name : vm_field(template, "id");
}

static void add_label_value(karl_buffer *out, const karl_template *template,
                            const karl_added_label *label, karl_str pod_name) {
    const karl_value *metadata = KARL_GET(object_of(template), "metadata");
    karl_str given = label->source == KARL_VALUE_UID
                         ? karl_value_str_or_empty(KARL_GET(metadata, "uid"))
                     : label->source == KARL_VALUE_VM_NAME ? vm_name(template)
                     : label->source == KARL_VALUE_VM_ID   ? vm_field(template, "id")
                                                           : KARL_STR("");
    if (given.size > 0 || label->source == KARL_VALUE_TEXT) {
        karl_buffer_add(out, given.size > 0 ? given : karl_str_of(label->text));
    } else if (label->source == KARL_VALUE_NAME) {
        karl_buffer_add(out, template->name);
    } else if (label->source == KARL_VALUE_ORDINAL) {
        karl_buffer_add_integer(out, template->ordinal - 1);
    } else if (label->source >= KARL_VALUE_POD_NAME) {
        karl_buffer_add(out, pod_name);
    } else {
        if (label->source != KARL_VALUE_REVISION) {
            karl_buffer_add(out, template->name);
            karl_buffer_add_byte(out, '-');
        }
        karl_buffer_printf(out, "%010llx", (unsigned long long)(template->revision >> 24));
    }
}

// Adds the labels that all pods share, or for a `pod_name` the others.
static void add_labels(karl_arena *arena, karl_cluster *cluster, const karl_template *template,
                       karl_str pod_name, karl_label_set *labels) {
    for (const karl_added_label *label = template->controller->labels; label->key; label++) {
        if ((label->source >= KARL_VALUE_POD_NAME) == (pod_name.data != NULL)) {
            karl_buffer value = karl_buffer_in(arena);
            add_label_value(&value, template, label, pod_name);
            karl_labels_add(cluster, arena, labels, karl_str_of(label->key),
                            karl_buffer_str(&value));
        }
    }
}

static bool read_identity(karl_call *call, karl_cluster *cluster, karl_template *template,
                          karl_id home) {
    const karl_subject *subject = template->subject;
    const karl_workload *workload = &subject->workload;
    karl_identity identity = {
        .namespace_name =
            workload->object ? karl_object_namespace(cluster, workload->object, home) : home};
    karl_str target =
        karl_value_str_or_empty(KARL_GET(KARL_GET(object_of(template), "spec"), "targetNamespace"));
    if (runs_of(template) == KARL_RUNS_PLAN && target.size > 0) {
        identity.namespace_name = karl_symbol(cluster, target);
    }
    if (workload->object &&
        !karl_labels_read(call, cluster, karl_workload_labels(workload), &identity.labels)) {
        return false;
    }
    // A fragment is as bare as rules are.
    for (uint32_t i = 0; !workload->kind && i < subject->given_labels.requirements.count; i++) {
        const karl_requirement *label = &subject->given_labels.requirements.items[i];
        karl_labels_add(cluster, &call->arena, &identity.labels, label->key.text,
                        label->values.items->text);
    }
    if (template->controller->labels->key) {
        template->revision ^=
            karl_value_fingerprint(workload->holder->parent->value == object_of(template)
                                       ? workload->holder->value
                                       : workload->holder->parent->value);
    }
    add_labels(&call->arena, cluster, template, (karl_str){0}, &identity.labels);
    return karl_identity_keep(cluster, &call->arena, identity, &template->pod.identity);
}

static bool tolerates(const karl_tolerations *tolerations, karl_str key, karl_name effect) {
    KARL_EACH (const karl_toleration, toleration, *tolerations) {
        const karl_taint_pattern *taint = &toleration->taint;
        if ((taint->any_key || karl_str_equal(taint->key.text, key)) &&
            (taint->effect == KARL_NO_NAME || taint->effect == effect)) {
            return true;
        }
    }
    return false;
}

// The API server gives every pod the first two, for a while. A DaemonSet gives them all for good.
static bool add_tolerations(karl_arena *arena, karl_template *template) {
    enum { FOR_EVERY_POD = 2, DEFAULT_SECONDS = 300 };
    static const karl_str KEYS[] = {
        KARL_STR_INIT("node.kubernetes.io/not-ready"),
        KARL_STR_INIT("node.kubernetes.io/unreachable"),
        KARL_STR_INIT("node.kubernetes.io/disk-pressure"),
        KARL_STR_INIT("node.kubernetes.io/memory-pressure"),
        KARL_STR_INIT("node.kubernetes.io/pid-pressure"),
        KARL_STR_INIT("node.kubernetes.io/unschedulable"),
        KARL_STR_INIT("node.kubernetes.io/network-unavailable"), // only with hostNetwork
    };
    const karl_value *network = KARL_GET(spec_of(template), "hostNetwork");
    size_t count =
        template->is_daemon_set ? KARL_COUNT(KEYS) - !karl_value_is_true(network) : FOR_EVERY_POD;
    karl_tolerations *tolerations = &template->placement.tolerations;
    KARL_DETACH(arena, tolerations);
    for (size_t i = 0; i < count; i++) {
        karl_toleration added = {
            {{KEYS[i], NULL},
             {KARL_STR(""), NULL},
             i < FOR_EVERY_POD ? KARL_NAME_NO_EXECUTE : KARL_NAME_NO_SCHEDULE,
             .any_value = true},
            {DEFAULT_SECONDS, template->is_daemon_set ? NULL : &KARL_ABSENT},
        };
        if (template->is_daemon_set || !tolerates(tolerations, KEYS[i], added.taint.effect)) {
            (void)KARL_APPEND(arena, tolerations, added);
        }
    }
    return !arena->exhausted;
}

static bool has_key_that_differs(const karl_template *template, const karl_words *keys) {
    KARL_EACH (const karl_word, key, *keys) {
        for (const karl_added_label *label = template->controller->labels; label->key; label++) {
            if (label->source >= KARL_VALUE_POD_NAME &&
                karl_str_equal(key->text, karl_str_of(label->key))) {
                return true;
            }
        }
    }
    return false;
}

static bool rules_differ(const karl_template *template) {
    bool differ = false;
    for (int verb = 0; verb < KARL_POD_VERB_COUNT; verb++) {
        KARL_EACH (const karl_pod_term, term, template->placement.pod_terms[verb]) {
            differ = differ || has_key_that_differs(template, &term->match_label_keys) ||
                     has_key_that_differs(template, &term->mismatch_label_keys);
        }
    }
    KARL_EACH (const karl_spread, spread, template->placement.spreads) {
        differ = differ || has_key_that_differs(template, &spread->match_label_keys);
    }
    return differ;
}

// Adds the ReplicaSet, or the like, that would own the pods.
static bool add_owner(karl_call *call, karl_cluster *cluster, karl_template *template) {
    karl_identity identity = karl_identity_at(cluster, template->pod.identity);
    karl_selector selector;
    if (!karl_workload_selector(call, &template->subject->workload, &selector)) {
        return false;
    }
    karl_str parts[] = {karl_symbol_text(cluster, identity.namespace_name),
                        karl_str_of(template->controller->kind), template->name, KARL_STR("")};
    karl_word key = {karl_str_of(template->controller->selects_by), NULL};
    if (key.text.size > 0) {
        karl_id revision = karl_label_value(&identity.labels, karl_symbol(cluster, key.text));
        karl_requirement *added = karl_selector_add(&call->arena, &selector, key, KARL_IN);
        if (!added || revision == KARL_NO_ID) {
            return false;
        }
        parts[3] = karl_symbol_text(cluster, revision);
        (void)KARL_APPEND(&call->arena, &added->values, ((karl_word){parts[3], NULL}));
    }
    template->pod.owner =
        karl_symbol_join(cluster, &call->arena, parts, KARL_COUNT(parts) - (key.text.size == 0));
    karl_pod_group group = {.namespace_name = identity.namespace_name};
    return karl_pod_matcher_make(cluster, &selector, &group.selector) &&
           karl_cluster_put_group(cluster, template->pod.owner, group);
}

static bool read_origins(karl_call *call, karl_cluster *cluster, karl_template *template) {
    const karl_object *object = template->subject->workload.object;
    if (object && karl_object_is(object, "", "Pod")) {
        karl_read_owner(cluster, &call->arena, KARL_GET(object->path->value, "metadata"),
                        &template->pod);
    }
    karl_str node = karl_value_str_or_empty(KARL_GET(spec_of(template), "nodeName"));
    template->pod.wanted_node = node.size > 0 ? karl_symbol(cluster, node) : KARL_NO_ID;
    if (template->pod.workload == KARL_NO_ID) {
        bool has_kind = object && object->kind.size > 0;
        karl_str parts[] = {has_kind ? object->kind : template->name, template->name};
        template->pod.workload = karl_symbol_join(cluster, &call->arena, parts, has_kind ? 2 : 1);
    }
    return !template->controller->selects_by || add_owner(call, cluster, template);
}

// Those that the workload's own fields call for, apart from its pod spec.
static unsigned notes_of(const karl_template *template) {
    const karl_workload *workload = &template->subject->workload;
    const karl_value *object = object_of(template);
    const karl_value *spec = KARL_GET(object, "spec");
    unsigned notes = template->controller->runs_virtual_machines ? KARL_NOTE_VIRTUAL_MACHINE : 0;
    bool has_count = KARL_GET(spec, "replicas")->kind != KARL_NULL ||
                     KARL_GET(object, "replicas")->kind != KARL_NULL;
    if (workload->object && !workload->kind && (workload->object->kind.size > 0 || has_count)) {
        notes |= KARL_NOTE_UNKNOWN_KIND;
    }
    if (karl_value_is_true(KARL_GET(spec, "suspend")) ||
        karl_value_is_true(KARL_GET(spec, "paused")) ||
        karl_value_is_true(KARL_GET(KARL_GET(KARL_GET(spec, "jobTemplate"), "spec"), "suspend"))) {
        notes |= KARL_NOTE_SUSPENDED;
    }
    const karl_value *claims = KARL_GET(spec, "volumeClaimTemplates");
    return notes | (claims->kind == KARL_LIST && claims->count > 0 ? KARL_NOTE_VOLUMES : 0);
}

bool karl_template_read(karl_call *call, karl_cluster *cluster, const karl_subject *subject,
                        const karl_template_options *options, karl_template *template) {
    const karl_object *object = subject->workload.object;
    *template = (karl_template){subject, karl_controller_of(&subject->workload), subject->placement,
                                object && object->name.size > 0 ? object->name : options->name,
                                .pod = KARL_BLANK_POD};
    template->revision = options->is_restarted ? UINT64_MAX : 0;
    template->rules_differ = rules_differ(template);
    karl_pod *pod = &template->pod;
    if (!karl_subject_check(call, subject)) {
        return false;
    }
    if (read_count(call, template, options->replicas) &&
        read_identity(call, cluster, template, options->namespace_name) &&
        read_origins(call, cluster, template) && add_tolerations(&call->arena, template) &&
        karl_pod_rules_keep(call, cluster, &template->placement, pod->identity, false,
                            &pod->rules) &&
        karl_demand_read(call, cluster, spec_of(template), options->requests, notes_of(template),
                         &pod->demand)) {
        return true;
    }
    if (call->error.code != KARL_NO_ERROR) {
        karl_subject_locate(call, subject, &call->error);
    }
    return false;
}

bool karl_template_check(karl_call *call, karl_cluster *scratch, const karl_subject *subject) {
    const karl_workload *workload = &subject->workload;
    karl_template template = {.subject = subject};
    karl_label_set labels = {0};
    karl_selector selector;
    if (read_count(call, &template, -1) &&
        karl_labels_read(call, scratch, karl_workload_labels(workload), &labels) &&
        (!karl_controller_of(workload)->selects_by ||
         karl_workload_selector(call, workload, &selector)) &&
        karl_demand_read(call, scratch, spec_of(&template), &KARL_ABSENT, 0,
                         &template.pod.demand)) {
        return true;
    }
    if (call->error.code != KARL_NO_ERROR) {
        karl_subject_locate(call, subject, &call->error);
    }
    return false;
}

bool karl_template_read_count(karl_call *call, const karl_subject *subject, uint32_t *count) {
    karl_template template = {.subject = subject};
    bool is_read = read_count(call, &template, -1);
    *count = template.count;
    return is_read;
}

bool karl_template_count(karl_simulation *sim, karl_template *template) {
    karl_state *state = sim->state;
    if (!template->is_daemon_set) {
        return true;
    }
    karl_bits unfit = KARL_NEW(state->arena, uint64_t, state->chunks);
    if (!unfit || !karl_reject_unselected(state, &template->pod, unfit)) {
        return false;
    }
    karl_reject_tainted(state, sim->cluster->rules.items[template->pod.rules], unfit);
    karl_id wanted = template->pod.wanted_node;
    template->daemon_nodes = (karl_ids){0};
    for (karl_id node = 0; node < state->node_count; node++) {
        if (karl_bits_has(state->present, node) && !karl_bits_has(unfit, node) &&
            (wanted == KARL_NO_ID || wanted == sim->cluster->nodes.items[node].name)) {
            (void)KARL_APPEND(state->arena, &template->daemon_nodes, node);
        }
    }
    template->count = template->daemon_nodes.count;
    return !karl_state_exhausted(state);
}

// Writes "namespace/name".
static void add_free_name(karl_buffer *out, const karl_cluster *cluster, karl_template *template) {
    karl_str own_name =
        template->keeps_name && template->made == 0 ? template->name : vm_name(template);
    karl_buffer_add(out, karl_symbol_text(cluster, karl_namespace_of(cluster, &template->pod)));
    karl_buffer_add_byte(out, '/');
    karl_buffer_add(out, own_name.size > 0 ? own_name : template->name);
    karl_buffer_add_text(
        out, template->subject->workload.layout == &KARL_PLAN_LAYOUTS[1] ? "-convertor" : "");
    bool is_free =
        own_name.size > 0 && (template->keeps_name ||
                              karl_cluster_find_pod(cluster, karl_buffer_str(out)) == KARL_NO_ID);
    for (size_t stem = out->size; !is_free && !out->arena->exhausted;) {
        out->size = stem;
        karl_buffer_add_byte(out, '-');
        karl_buffer_add_integer(out, template->ordinal++);
        is_free = karl_cluster_find_pod(cluster, karl_buffer_str(out)) == KARL_NO_ID;
    }
}

static bool add_own_labels(karl_call *call, karl_cluster *cluster, const karl_template *template,
                           karl_str full_name, karl_pod *pod) {
    karl_identity identity = karl_identity_at(cluster, pod->identity);
    size_t skipped = karl_symbol_text(cluster, identity.namespace_name).size + 1;
    uint32_t shared_count = identity.labels.count;
    KARL_DETACH(&call->arena, &identity.labels);
    add_labels(&call->arena, cluster, template,
               (karl_str){full_name.data + skipped, full_name.size - skipped}, &identity.labels);
    return (identity.labels.count == shared_count ||
            karl_identity_keep(cluster, &call->arena, identity, &pod->identity)) &&
           (!template->rules_differ || karl_pod_rules_keep(call, cluster, &template->placement,
                                                           pod->identity, false, &pod->rules));
}

bool karl_template_add_pod(karl_simulation *sim, karl_template *template, karl_id *pod) {
    karl_call *call = sim->call;
    karl_state *state = sim->state;
    karl_cluster *cluster = sim->cluster;
    karl_arena_mark mark = karl_arena_mark_here(&call->arena);
    karl_buffer name = karl_buffer_in(&call->arena);
    karl_pod made = template->pod;
    add_free_name(&name, cluster, template);
    if (template->is_daemon_set) {
        made.daemon_node = cluster->nodes.items[template->daemon_nodes.items[template->made]].name;
    }
    if (call->arena.exhausted ||
        !add_own_labels(call, cluster, template, karl_buffer_str(&name), &made) ||
        !karl_state_add_pod(call, state, karl_buffer_str(&name), &made, pod)) {
        return false;
    }
    template->made++;
    karl_arena_rewind(&call->arena, mark);
    return true;
}

bool karl_template_add_pods(karl_simulation *sim, karl_template *template, karl_ids *pods) {
    for (karl_id pod = 0; pod != KARL_NO_ID && template->made < template->count;) {
        if (!karl_template_add_pod(sim, template, &pod) || !karl_progress_step(&sim->progress) ||
            (pod != KARL_NO_ID &&
             !(karl_enqueue(sim, pod) && KARL_APPEND(sim->state->arena, pods, pod)))) {
            return false;
        }
    }
    return true;
}
