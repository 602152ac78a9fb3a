#include "control/admission.h"

#include "cluster/demand.h"
#include "cluster/notes.h"
#include "cluster/policies.h"

// The first refusal stands.
KARL_PRINTF(2) static void refuse(karl_admitted_pod *pod, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (pod->refusal.size == 0) {
        karl_buffer_vprintf(&pod->refusal, format, arguments);
    }
    va_end(arguments);
}

// Adds a label to the node selector. Returns the other value that it has for the key, or NULL.
static const karl_word *select_nodes(const karl_admitted_pod *pod, karl_word key, karl_word value) {
    karl_selector *selector = &pod->placement->node_selector;
    if (pod->arena->exhausted) {
        return NULL; // a requirement may have been left without its value
    }
    KARL_EACH (const karl_requirement, own, selector->requirements) {
        if (karl_str_equal(own->key.text, key.text)) {
            return karl_str_equal(own->values.items->text, value.text) ? NULL : own->values.items;
        }
    }
    KARL_DETACH(pod->arena, &selector->requirements);
    karl_requirement *added = karl_selector_add(pod->arena, selector, key, KARL_EQUALS);
    (void)(added && KARL_APPEND(pod->arena, &added->values, value) &&
           karl_requirements_sort(pod->arena, &selector->requirements));
    return NULL;
}

// PodNodeSelector, or OpenShift's like of it.
static void add_namespace_selector(karl_admitted_pod *pod) {
    const karl_cluster *cluster = pod->cluster;
    const karl_namespace_policy *policy =
        karl_cluster_get(cluster, KARL_NAMESPACE, KARL_SYMBOL_EMPTY, pod->namespace_name);
    if (!policy) {
        return;
    }
    if (policy->is_malformed) {
        refuse(pod, "the node selector of the namespace %s is not a list of key=value",
               karl_admission_text(pod, pod->namespace_name));
    }
    karl_id node = karl_directory_find(&cluster->node_directory, pod->node_name);
    KARL_EACH (const karl_label, label, policy->node_selector) {
        if (select_nodes(pod, (karl_word){karl_symbol_text(cluster, label->key), NULL},
                         (karl_word){karl_symbol_text(cluster, label->value), NULL})) {
            refuse(pod, "pod node label selector conflicts with its %s node label selector",
                   policy->is_openshift ? "project" : "namespace");
        } else if (policy->is_openshift && node != KARL_NO_ID &&
                   karl_label_value(&cluster->nodes.items[node].labels, label->key) !=
                       label->value) {
            refuse(pod, "pod node name conflicts with project node label selector");
        }
    }
}

static karl_id default_priority_class(const karl_cluster *cluster) {
    karl_id name = KARL_SYMBOL_EMPTY;
    int64_t lowest = INT64_MAX;
    KARL_EACH_OBJECT (object, cluster, KARL_PRIORITY_CLASS, KARL_SYMBOL_EMPTY) {
        const karl_priority_class *class = karl_object_at(cluster, object)->record;
        if (class->is_default && class->value < lowest) {
            name = karl_object_at(cluster, object)->name;
            lowest = class->value;
        }
    }
    return name;
}

// Without the cluster's classes, a pod that runs in one shows what it stands for.
static void guess_priority(karl_admitted_pod *pod) {
    karl_demand *own = &pod->spec->demand;
    if (pod->spec->has_priority || own->priority_class == KARL_SYMBOL_EMPTY) {
        return;
    }
    for (karl_id at = 0; at < pod->cluster->demands.count; at++) {
        const karl_demand *other = karl_demand_at(pod->cluster, at);
        if (other->priority_class == own->priority_class &&
            !(other->traits & KARL_HAS_NO_PRIORITY)) {
            own->priority = other->priority;
            own->traits = (own->traits & ~(unsigned)KARL_HAS_NO_PRIORITY) |
                          (other->traits & KARL_NEVER_PREEMPTS);
            return;
        }
    }
    own->notes |= KARL_NOTE_PREEMPTION;
}

static void set_priority(karl_admitted_pod *pod) {
    static const karl_priority_class NONE = {0};
    static const char *const POLICIES[] = {"PreemptLowerPriority", "Never"};
    karl_demand *own = &pod->spec->demand;
    own->priority_class = own->priority_class == KARL_SYMBOL_EMPTY
                              ? default_priority_class(pod->cluster)
                              : own->priority_class;
    const karl_priority_class *class = karl_find_priority_class(pod->cluster, own->priority_class);
    if (!class && !karl_cluster_lists(pod->cluster, KARL_PRIORITY_CLASS)) {
        guess_priority(pod);
        return;
    }
    if (!class && own->priority_class != KARL_SYMBOL_EMPTY) {
        refuse(pod, "no PriorityClass with name %s was found",
               karl_admission_text(pod, own->priority_class));
    }
    class = class ? class : &NONE;
    if (pod->spec->has_priority && own->priority != class->value) {
        refuse(pod,
               "the integer value of priority (%d) must not be provided in pod spec; priority "
               "admission controller computed %d from the given PriorityClass name",
               (int)own->priority, (int)class->value);
    }
    bool never_preempts = own->traits & KARL_NEVER_PREEMPTS;
    if (pod->spec->has_preemption_policy && never_preempts != class->never_preempts) {
        refuse(pod,
               "the string value of PreemptionPolicy (%s) must not be provided in pod spec; "
               "priority admission controller computed %s from the given PriorityClass name",
               POLICIES[never_preempts], POLICIES[class->never_preempts]);
    }
    own->priority = class->value;
    own->traits = (own->traits & ~(unsigned)KARL_HAS_NO_PRIORITY) |
                  (class->never_preempts ? KARL_NEVER_PREEMPTS : 0);
}

// DefaultTolerationSeconds: a pod stays on a failed node for a while, unless it says otherwise.
static void tolerate_failure(const karl_admitted_pod *pod, karl_str key) {
    enum { SECONDS = 300 };
    karl_tolerations *tolerations = &pod->placement->tolerations;
    KARL_EACH (const karl_toleration, toleration, *tolerations) {
        const karl_taint_pattern *taint = &toleration->taint;
        if ((taint->any_key || karl_str_equal(taint->key.text, key)) &&
            (taint->effect == KARL_NO_NAME || taint->effect == KARL_NAME_NO_EXECUTE)) {
            return;
        }
    }
    karl_toleration added = {
        {{key, NULL}, {KARL_STR(""), NULL}, KARL_NAME_NO_EXECUTE, .any_value = true},
        {SECONDS, &KARL_ABSENT}};
    (void)KARL_APPEND(pod->arena, tolerations, added);
}

static void add_runtime_class(karl_admitted_pod *pod) {
    karl_pod_spec *spec = pod->spec;
    karl_id name = spec->demand.runtime_class;
    const karl_runtime_class *class =
        karl_cluster_get(pod->cluster, KARL_RUNTIME_CLASS, KARL_SYMBOL_EMPTY, name);
    if (!class) {
        if (name != KARL_SYMBOL_EMPTY && karl_cluster_lists(pod->cluster, KARL_RUNTIME_CLASS)) {
            refuse(pod, "pod rejected: RuntimeClass \"%s\" not found",
                   karl_admission_text(pod, name));
        }
        spec->demand.notes |= name != KARL_SYMBOL_EMPTY ? KARL_NOTE_RUNTIME_CLASS : 0;
        return;
    }
    bool is_same = spec->overhead.count == 0 || spec->overhead.count == class->overhead.count;
    KARL_EACH (const karl_quantity, each, spec->overhead) {
        is_same = is_same && karl_quantity_of(&class->overhead, each->name) == each->thousandths;
    }
    if (!is_same && class->overhead.count > 0) {
        refuse(pod, "pod rejected: Pod's Overhead doesn't match RuntimeClass's defined Overhead");
    }
    spec->overhead = class->overhead.count > 0 ? class->overhead : spec->overhead;
    KARL_EACH (const karl_requirement, label,
               class->scheduling->placement.node_selector.requirements) {
        const karl_word *other = select_nodes(pod, (karl_word){label->key.text, NULL},
                                              (karl_word){label->values.items->text, NULL});
        if (other) {
            refuse(pod,
                   "conflict: runtimeClass.scheduling.nodeSelector[%.*s] = %.*s; "
                   "pod.spec.nodeSelector[%.*s] = %.*s",
                   KARL_STR_ARGS(label->key.text), KARL_STR_ARGS(label->values.items->text),
                   KARL_STR_ARGS(label->key.text), KARL_STR_ARGS(other->text));
        }
    }
    KARL_EACH (const karl_toleration, toleration, class->scheduling->placement.tolerations) {
        (void)KARL_APPEND(pod->arena, &pod->placement->tolerations, *toleration);
    }
}

static void check_overhead(karl_admitted_pod *pod) {
    karl_id name = pod->spec->demand.runtime_class;
    const karl_runtime_class *class =
        karl_cluster_get(pod->cluster, KARL_RUNTIME_CLASS, KARL_SYMBOL_EMPTY, name);
    if (pod->spec->overhead.count > 0 && class && class->overhead.count == 0) {
        refuse(pod, "pod rejected: Pod Overhead set without corresponding RuntimeClass defined "
                    "Overhead");
    }
}

// A key in both matchLabelKeys and the selector was once refused even if the pod has no such label.
// Reading leaves such a key out, so this looks at the constraint as it was written.
static void check_spread_keys(karl_admitted_pod *pod) {
    const karl_spreads *spreads = &pod->placement->spreads;
    KARL_EACH (const karl_spread, spread, *spreads) {
        const karl_value *keys = KARL_GET(spread->origin, "matchLabelKeys");
        if (keys->kind != KARL_LIST || keys->count == spread->match_label_keys.count) {
            continue;
        }
        karl_intern tested = {0};
        KARL_EACH (const karl_requirement, test, spread->selector.requirements) {
            karl_intern_add(pod->arena, &tested, test->key.text);
        }
        for (uint32_t i = 0; i < keys->count; i++) {
            karl_str key = karl_value_str_or_empty(&keys->items[i]);
            if (karl_intern_find(&tested, key) != KARL_NO_ID) {
                refuse(pod,
                       "spec.topologySpreadConstraints[%u].matchLabelKeys[%u]: Invalid value: "
                       "\"%.*s\": exists in both matchLabelKeys and labelSelector",
                       (unsigned)(spread - spreads->items), (unsigned)i, KARL_STR_ARGS(key));
            }
        }
    }
}

void karl_admit_pod(karl_admitted_pod *pod) {
    bool defaults_last = karl_cluster_has(pod->cluster, KARL_POD_LEVEL_DEFAULTS_LAST);
    if (!karl_cluster_has(pod->cluster, KARL_POD_LEVEL_RESOURCES)) {
        pod->spec->pod_level = (karl_resources){0};
    }
    if (!defaults_last) {
        karl_default_pod_level(pod->arena, pod->spec);
    }
    KARL_DETACH(pod->arena, &pod->placement->tolerations);
    karl_default_limits(pod);
    add_namespace_selector(pod);
    set_priority(pod);
    tolerate_failure(pod, KARL_STR("node.kubernetes.io/not-ready"));
    tolerate_failure(pod, KARL_STR("node.kubernetes.io/unreachable"));
    add_runtime_class(pod);
    if (defaults_last && karl_has_pod_level_resources(pod->spec)) {
        karl_fill_pod_level_requests(pod->arena, pod->spec);
    }
    if (!karl_cluster_has(pod->cluster, KARL_SPREAD_KEYS_MERGED)) {
        check_spread_keys(pod);
    }
    karl_check_limits(pod);
    check_overhead(pod);
}
