#include "control/template.h"

#include "base/limits.h"
#include "cluster/demand.h"
#include "cluster/notes.h"
#include "cluster/workloads.h"
#include "control/admission.h"
#include "control/controllers.h"
#include "control/operand_spec.h"
#include "control/pod_labels.h"
#include "control/quota.h"
#include "kube/operator_pods.h"
#include "load/fingerprint.h"
#include "load/read.h"
#include "sched/domains.h"

static bool read_count(karl_call *call, karl_template *template, long long replicas) {
    const karl_workload *workload = &template->subject->workload;
    const karl_value *given = karl_kind_count(&call->arena, workload->kind, workload->object);
    long long count = 1;
    template->has_own_count = given->kind != KARL_NULL;
    if (workload->operand) {
        const karl_value *fault = NULL;
        count = karl_operand_count(workload, &fault);
        if (fault && replicas < 0) {
            return karl_fail_type(call, KARL_INVALID_NUMBER, fault, "a count of pods",
                                  "a whole number, 0 or more");
        }
        given = karl_operand_field(workload, workload->operand->kind->count);
        count = count == KARL_NO_COUNT ? 1 : count;
    } else if (karl_template_runs(template) == KARL_RUNS_PLAN) {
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
    template->is_daemon_set = karl_template_runs(template) == KARL_RUNS_ON_EACH_NODE;
    bool is_single = karl_template_runs(template) == KARL_RUNS_ONE && count == 1;
    template->keeps_name = is_single && workload->kind != NULL;
    return true;
}

// The cluster may have pods of this very template.
static void find_revision(karl_call *call, karl_cluster *cluster, karl_template *template,
                          karl_id home) {
    const karl_workload *workload = &template->subject->workload;
    karl_str parts[] = {workload->object->kind, template->name};
    template->fingerprint = karl_fingerprint_template(call, karl_template_object(template),
                                                      workload->holder->parent->value);
    const karl_revision *known = karl_cluster_get(
        cluster, KARL_REVISION, home,
        karl_revision_name(cluster, &call->arena,
                           karl_symbol_join(cluster, &call->arena, parts, KARL_COUNT(parts)),
                           template->fingerprint.whole));
    template->revision_label = template->options.revision.data || !known
                                   ? template->options.revision
                                   : karl_symbol_text(cluster, known->label);
}

static bool read_labels(karl_call *call, karl_cluster *cluster, const karl_workload *workload,
                        karl_id home, karl_label_set *labels) {
    return workload->operand
               ? karl_read_operand_labels(call, cluster, workload, home, labels)
               : karl_labels_read(call, cluster, karl_workload_labels(workload), labels);
}

static bool read_identity(karl_call *call, karl_cluster *cluster, karl_template *template,
                          karl_id home) {
    const karl_subject *subject = template->subject;
    const karl_workload *workload = &subject->workload;
    karl_identity identity = {
        .namespace_name =
            workload->object ? karl_object_namespace(cluster, workload->object, home) : home};
    karl_str target = karl_value_str_or_empty(
        KARL_GET(KARL_GET(karl_template_object(template), "spec"), "targetNamespace"));
    if (karl_template_runs(template) == KARL_RUNS_PLAN && target.size > 0) {
        identity.namespace_name = karl_symbol(cluster, target);
    }
    if (workload->object &&
        !read_labels(call, cluster, workload, identity.namespace_name, &identity.labels)) {
        return false;
    }
    // A fragment is as bare as rules are.
    for (uint32_t i = 0; !workload->kind && i < subject->given_labels.requirements.count; i++) {
        const karl_requirement *label = &subject->given_labels.requirements.items[i];
        karl_labels_add(cluster, &call->arena, &identity.labels, label->key.text,
                        label->values.items->text);
    }
    if (workload->kind) {
        find_revision(call, cluster, template, identity.namespace_name);
    }
    karl_add_controller_labels(&call->arena, cluster, template, (karl_str){0}, &identity.labels);
    return karl_identity_keep(cluster, &call->arena, identity, &template->pod.identity);
}

// The controller's tolerations replace equal ones of the template's, seconds and all.
static void add_daemon_tolerations(karl_arena *arena, karl_template *template) {
    enum { NO_EXECUTE_COUNT = 2 };
    static const karl_str KEYS[] = {
        KARL_STR_INIT("node.kubernetes.io/not-ready"),
        KARL_STR_INIT("node.kubernetes.io/unreachable"),
        KARL_STR_INIT("node.kubernetes.io/disk-pressure"),
        KARL_STR_INIT("node.kubernetes.io/memory-pressure"),
        KARL_STR_INIT("node.kubernetes.io/pid-pressure"),
        KARL_STR_INIT("node.kubernetes.io/unschedulable"),
        KARL_STR_INIT("node.kubernetes.io/network-unavailable"), // only with hostNetwork
    };
    size_t count = KARL_COUNT(KEYS) -
                   !karl_value_is_true(KARL_GET(karl_template_spec(template), "hostNetwork"));
    karl_tolerations *tolerations = &template->placement.tolerations;
    KARL_DETACH(arena, tolerations);
    for (size_t i = 0; i < count; i++) {
        karl_toleration added = {
            .taint = {{KEYS[i], NULL},
                      {KARL_STR(""), NULL},
                      i < NO_EXECUTE_COUNT ? KARL_NAME_NO_EXECUTE : KARL_NAME_NO_SCHEDULE,
                      .any_value = true}};
        bool is_there = false;
        KARL_EACH (karl_toleration, own, *tolerations) {
            if (!own->taint.any_key && own->taint.any_value &&
                own->taint.effect == added.taint.effect &&
                karl_str_equal(own->taint.key.text, KEYS[i])) {
                *own = added;
                is_there = true;
            }
        }
        (void)(is_there || KARL_APPEND(arena, tolerations, added));
    }
}

// Adds the ReplicaSet, or the like, that would own the pods. Bare rules get one too.
static bool add_owner(karl_call *call, karl_cluster *cluster, karl_template *template) {
    karl_identity identity = karl_identity_at(cluster, template->pod.identity);
    karl_selector selector = template->subject->given_labels;
    bool is_bare = !template->subject->workload.object;
    if (!is_bare && !karl_workload_selector(call, &template->subject->workload, &selector)) {
        return false;
    }
    karl_str parts[] = {karl_symbol_text(cluster, identity.namespace_name),
                        karl_str_of(template->controller->kind), template->name, KARL_STR("")};
    karl_word key = {karl_str_of(is_bare ? "" : template->controller->selects_by), NULL};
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
        if (!karl_read_pod_status(cluster, object->path->value, &template->pod)) {
            return false;
        }
    }
    karl_str node = karl_value_str_or_empty(KARL_GET(karl_template_spec(template), "nodeName"));
    template->pod.wanted_node = node.size > 0 ? karl_symbol(cluster, node) : KARL_NO_ID;
    if (template->pod.workload == KARL_NO_ID) {
        bool has_kind = object && object->kind.size > 0;
        karl_str parts[] = {has_kind ? object->kind : template->name, template->name};
        template->pod.workload = karl_symbol_join(cluster, &call->arena, parts, has_kind ? 2 : 1);
    }
    return (object && !template->controller->selects_by) || add_owner(call, cluster, template);
}

// Those that the workload's own fields call for, apart from its pod spec.
static unsigned notes_of(const karl_cluster *cluster, const karl_template *template) {
    const karl_workload *workload = &template->subject->workload;
    const karl_value *object = karl_template_object(template);
    const karl_value *spec = KARL_GET(object, "spec");
    unsigned notes = 0;
    bool has_count = KARL_GET(spec, "replicas")->kind != KARL_NULL ||
                     KARL_GET(object, "replicas")->kind != KARL_NULL;
    if (workload->operand) {
        notes |=
            karl_operand_notes(workload, &template->placement, template->options.replicas >= 0);
    } else if (workload->object && !workload->kind &&
               (workload->object->kind.size > 0 || has_count)) {
        notes |= KARL_NOTE_UNKNOWN_KIND;
    }
    if (karl_value_is_true(KARL_GET(spec, "suspend")) ||
        karl_value_is_true(KARL_GET(spec, "paused")) ||
        karl_value_is_true(KARL_GET(KARL_GET(KARL_GET(spec, "jobTemplate"), "spec"), "suspend"))) {
        notes |= KARL_NOTE_SUSPENDED;
    }
    for (karl_id at = 0; at < cluster->statuses.count; at++) {
        const karl_pod_status *status = karl_status_at(cluster, at);
        bool is_own = status->workload == template->pod.workload &&
                      status->namespace_name == karl_namespace_of(cluster, &template->pod);
        notes |= is_own && status->verdict == KARL_VERDICT_UNEXPLAINED ? KARL_NOTE_RECORDED : 0;
    }
    return notes;
}

static bool read_spec(karl_call *call, karl_cluster *cluster, karl_template *template,
                      const karl_value *requests, karl_pod_spec *spec) {
    const karl_value *own = KARL_GET(karl_template_object(template), "spec");
    int32_t start = 0;
    if (!karl_load_integer(&(karl_loader){call, .cluster = cluster}, KARL_GET(own, "ordinals"),
                           "start", 0, INT32_MAX, &start)) {
        return false;
    }
    template->ordinal = (uint32_t)start;
    const karl_value *written = karl_template_spec(template);
    const karl_value *claims = KARL_GET(own, "volumeClaimTemplates");
    if (template->subject->workload.operand) {
        karl_value *made = KARL_NEW(&call->arena, karl_value, 2);
        if (!made ||
            !karl_make_operand_spec(call, &template->subject->workload, &made[0], &made[1])) {
            return false;
        }
        written = &made[0];
        claims = &made[1];
    }
    return karl_pod_spec_read(call, cluster, written, requests, spec) &&
           karl_volume_template_read(call, cluster, written, claims, &template->volumes,
                                     &spec->demand.notes);
}

// A Pod that the API server has stored has been through admission already.
bool karl_template_admit(karl_call *call, karl_cluster *cluster, karl_template *template,
                         karl_pod_spec *spec) {
    karl_pod *pod = &template->pod;
    karl_admitted_pod admitted = {&call->arena,
                                  cluster,
                                  karl_namespace_of(cluster, pod),
                                  pod->wanted_node,
                                  spec,
                                  &template->placement,
                                  karl_buffer_in(&call->arena)};
    const karl_workload *workload = &template->subject->workload;
    bool is_stored = workload->object && karl_workload_is_stored_pod(workload);
    spec->demand.notes |= notes_of(cluster, template);
    if (template->is_daemon_set) {
        add_daemon_tolerations(&call->arena, template);
    }
    if (!is_stored) {
        karl_admit_pod(&admitted);
    }
    if (!karl_pod_rules_keep(call, cluster, &template->placement, pod->identity, false,
                             &pod->rules) ||
        !karl_demand_make(call, cluster, spec, &pod->demand)) {
        return false;
    }
    if (!is_stored) {
        karl_check_quota_needs(cluster, pod, spec, &admitted.refusal);
    }
    template->standing_refusal =
        admitted.refusal.size > 0 ? karl_buffer_str(&admitted.refusal) : (karl_str){0};
    return !call->arena.exhausted;
}

bool karl_template_read(karl_call *call, karl_cluster *cluster, const karl_subject *subject,
                        const karl_template_options *options, karl_template *template) {
    const karl_object *object = subject->workload.object;
    *template = (karl_template){subject,
                                karl_controller_of(&subject->workload),
                                subject->placement,
                                object && object->name.size > 0 ? object->name : options->name,
                                *options,
                                .pod = KARL_BLANK_POD,
                                .strategy = {.type = KARL_RECREATE}};
    if (subject->workload.operand) {
        template->name = karl_operand_name(&call->arena, &subject->workload);
    }
    template->rules_differ = karl_rules_differ_by_pod(template);
    karl_pod_spec spec;
    if (!karl_subject_check(call, subject)) {
        return false;
    }
    if (read_count(call, template, options->replicas) &&
        read_identity(call, cluster, template, options->namespace_name) &&
        read_origins(call, cluster, template) &&
        (template->controller->runs_virtual_machines
             ? karl_read_launchers(call, cluster, options, template)
             : read_spec(call, cluster, template, options->requests, &spec) &&
                   karl_template_admit(call, cluster, template, &spec))) {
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
        read_labels(call, scratch, workload, KARL_SYMBOL_DEFAULT, &labels) &&
        (!karl_controller_of(workload)->selects_by ||
         karl_workload_selector(call, workload, &selector)) &&
        read_spec(call, scratch, &template, &KARL_ABSENT, &(karl_pod_spec){0}) &&
        karl_strategy_read(call, workload, &KARL_ABSENT, &KARL_ABSENT, &template.strategy)) {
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
    karl_reject_tainted(state, karl_rules_at(sim->cluster, template->pod.rules), unfit);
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
