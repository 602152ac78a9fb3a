#include "kube/read.h"

#include "base/intern.h"
#include "kube/decode.h"
#include "kube/fields.h"
#include "kube/operators.h"
#include "kube/values.h"

// The pod or template that the pod spec is the `spec` of, or NULL.
static const karl_path *template_of(const karl_workload *workload) {
    const karl_path *holder = workload->holder;
    bool is_spec =
        holder != workload->object->path && karl_str_equal(holder->key, KARL_STR("spec"));
    return is_spec && !workload->layout->labels ? holder->parent : NULL;
}

const karl_value *karl_workload_labels(const karl_workload *workload) {
    if (workload->operand) {
        return &workload->operand->labels;
    }
    if (workload->layout->labels) {
        return karl_value_get(workload->holder->value, KARL_NAME_TEXTS[workload->layout->labels]);
    }
    // The labels of a custom object itself are not its pods'.
    const karl_path *template = template_of(workload);
    bool is_custom_object =
        template == workload->object->path && !workload->kind && workload->object->kind.size > 0;
    return template && !is_custom_object ? KARL_GET(KARL_GET(template->value, "metadata"), "labels")
                                         : &KARL_ABSENT;
}

bool karl_workload_selector(karl_call *call, const karl_workload *workload,
                            karl_selector *selector) {
    *selector = (karl_selector){0};
    if (workload->operand) {
        return karl_read_label_map(call, &workload->operand->self, "labels", selector);
    }
    const karl_path *template = template_of(workload);
    if (!template || template == workload->object->path) {
        return true;
    }
    const karl_value *value = KARL_GET(template->parent->value, "selector");
    if (karl_value_find(value, KARL_STR("matchLabels")) ||
        karl_value_find(value, KARL_STR("matchExpressions"))) {
        return karl_decode_label_selector(call, value, selector);
    }
    // In a custom kind, a selector of any other shape may be about anything.
    return !workload->kind || karl_read_label_map(call, value, "selector", selector);
}

bool karl_is_controller_label(karl_str key) {
    static const char *const KEYS[] = {
        "pod-template-hash",
        "pod-template-generation",
        "controller-revision-hash",
        "rollouts-pod-template-hash",
        "statefulset.kubernetes.io/pod-name",
        "apps.kubernetes.io/pod-index",
        "controller-uid",
        "batch.kubernetes.io/controller-uid",
        "batch.kubernetes.io/job-completion-index",
        "kubevirt.io/created-by",
        "kubevirt.io/nodeName",
    };
    for (size_t i = 0; i < KARL_COUNT(KEYS); i++) {
        if (karl_str_equal(key, karl_str_of(KEYS[i]))) {
            return true;
        }
    }
    return false;
}

static bool read_own_labels(karl_call *call, const karl_workload *workload, karl_selector *self) {
    karl_selector labels = {0};
    if (!karl_read_label_map(call, karl_workload_labels(workload), "labels", &labels)) {
        return false;
    }
    KARL_EACH (const karl_requirement, label, labels.requirements) {
        if (!karl_is_controller_label(label->key.text) &&
            !KARL_APPEND(&call->arena, &self->requirements, *label)) {
            return false;
        }
    }
    return true;
}

bool karl_workload_self(karl_call *call, const karl_workload *workload, karl_selector *self) {
    if (karl_workload_selector(call, workload, self) &&
        (self->requirements.count > 0 || workload->operand ||
         read_own_labels(call, workload, self)) &&
        karl_validate_label_selector(call, self)) {
        return true;
    }
    karl_workload_locate(call, workload, &call->error);
    return false;
}

static bool is_pod(const karl_workload *workload) {
    const karl_object *object = workload->object;
    return karl_str_equal(object->kind, KARL_STR("Pod")) ||
           (object->kind.size == 0 && template_of(workload) == object->path);
}

bool karl_workload_is_stored_pod(const karl_workload *workload) {
    const karl_value *metadata = KARL_GET(workload->object->path->value, "metadata");
    return is_pod(workload) && (KARL_GET(metadata, "uid")->kind != KARL_NULL ||
                                KARL_GET(metadata, "resourceVersion")->kind != KARL_NULL ||
                                KARL_GET(metadata, "creationTimestamp")->kind != KARL_NULL);
}

typedef struct {
    karl_arena *arena;
    const karl_value *labels;
    bool is_stored;
    karl_intern label_keys; // filled when first asked
} pod_context;

static bool has_label(pod_context *pod, karl_str key) {
    bool needs_filling = pod->label_keys.strings.count == 0 && pod->labels->kind == KARL_MAP;
    for (uint32_t i = 0; needs_filling && i < pod->labels->count; i++) {
        karl_intern_add(pod->arena, &pod->label_keys,
                        karl_value_str_or_empty(&pod->labels->members[i].key));
    }
    return karl_intern_find(&pod->label_keys, key) != KARL_NO_ID;
}

// The API server appended `key in [value]`, or `not in`, for each key that the pod has a label for.
static void take_out_merged(pod_context *pod, karl_selector *selector, const karl_words *keys,
                            karl_operator op) {
    karl_requirements *requirements = &selector->requirements;
    for (uint32_t left = pod->is_stored ? keys->count : 0; left > 0 && requirements->count > 0;
         left--) {
        karl_str key = keys->items[left - 1].text;
        const karl_requirement *last = &requirements->items[requirements->count - 1];
        if (last->op == op && last->values.count == 1 && karl_str_equal(last->key.text, key) &&
            has_label(pod, key)) {
            requirements->count--;
        }
    }
}

// A key that the pod has no label for does nothing. The API server therefore lets it be repeated,
// or be tested once by the selector, which no rule may do; such a key is left out.
static void drop_idle_keys(pod_context *pod, const karl_selector *selector, karl_words *keys) {
    karl_intern tested = {0};
    karl_intern tested_twice = {0};
    KARL_EACH (const karl_requirement, requirement, selector->requirements) {
        bool is_repeat = karl_intern_find(&tested, requirement->key.text) != KARL_NO_ID;
        karl_intern_add(pod->arena, is_repeat ? &tested_twice : &tested, requirement->key.text);
    }
    uint32_t kept = 0;
    KARL_EACH (const karl_word, key, *keys) {
        if (karl_intern_find(&tested, key->text) == KARL_NO_ID ||
            karl_intern_find(&tested_twice, key->text) != KARL_NO_ID || has_label(pod, key->text)) {
            keys->items[kept++] = *key;
        }
        karl_intern_add(pod->arena, &tested, key->text);
    }
    keys->count = kept;
}

static void restore_selector(pod_context *pod, karl_selector *selector, karl_words *keys) {
    if (keys->count > 0) {
        take_out_merged(pod, selector, keys, KARL_IN);
        drop_idle_keys(pod, selector, keys);
    }
}

static bool restore_pod(karl_call *call, const karl_workload *workload, karl_placement *placement) {
    pod_context pod = {&call->arena, karl_workload_labels(workload),
                       .is_stored = karl_workload_is_stored_pod(workload)};
    for (int verb = 0; verb < KARL_POD_VERB_COUNT; verb++) {
        KARL_EACH (karl_pod_term, term, placement->pod_terms[verb]) {
            take_out_merged(&pod, &term->selector, &term->mismatch_label_keys, KARL_NOT_IN);
            restore_selector(&pod, &term->selector, &term->match_label_keys);
        }
    }
    KARL_EACH (karl_spread, spread, placement->spreads) {
        restore_selector(&pod, &spread->selector, &spread->match_label_keys);
    }
    return !call->arena.exhausted;
}

// Prometheus' additionalLabelSelectors adds the labels of its pods to a constraint's selector.
static bool resolve_added_labels(karl_call *call, const karl_workload *workload,
                                 karl_spreads *spreads) {
    karl_selector self;
    if (!karl_workload_selector(call, workload, &self)) {
        return false;
    }
    KARL_EACH (karl_spread, spread, *spreads) {
        if (KARL_GET(spread->origin, "additionalLabelSelectors")->kind != KARL_NULL) {
            spread->selector.is_none = false;
            karl_selector_extend(&call->arena, &spread->selector, &self);
        }
    }
    return !call->arena.exhausted;
}

bool karl_workload_read(karl_call *call, const karl_workload *workload, karl_rigour rigour,
                        karl_placement *placement) {
    if ((workload->nature == KARL_VALUES ? karl_decode_values
                                         : karl_decode_placement)(call, workload, placement) &&
        (!workload->layout->spreads_add_labels ||
         resolve_added_labels(call, workload, &placement->spreads)) &&
        (!is_pod(workload) || restore_pod(call, workload, placement)) &&
        karl_validate_placement(call, placement, rigour)) {
        return true;
    }
    karl_workload_locate(call, workload, &call->error);
    return false;
}
