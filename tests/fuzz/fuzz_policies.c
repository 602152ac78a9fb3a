// Policies. The input is a policy, then a NUL and the manifests, if it has any of its own.
//
// Formatting is idempotent, and keeps what the policy does. In every mode twice equals once, a
// workload that gets no rule stays as it is, and so does each document that holds none that does.
#include "laws.h"

#include "api/arguments.h"
#include "kube/policy.h"
#include "lang/formatter.h"

static const karl_str MANIFESTS = KARL_STR_INIT(
    "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web, namespace: shop}\n"
    "spec:\n  replicas: 3  # three\n  template:\n    metadata: {labels: &own {app: web, a: '1'}}\n"
    "    spec:\n      nodeSelector: {a: x}\n      affinity:\n        nodeAffinity:\n"
    "          requiredDuringSchedulingIgnoredDuringExecution:\n            nodeSelectorTerms:\n"
    "            - matchExpressions: [{key: b, operator: In, values: ['1', '8']}]\n"
    "            - matchExpressions: [{key: b, operator: Gt, values: ['8']}]\n"
    "        podAntiAffinity:\n          requiredDuringSchedulingIgnoredDuringExecution:\n"
    "          - {labelSelector: {matchLabels: *own}, topologyKey: kubernetes.io/hostname}\n"
    "---\n# no workload\n{apiVersion: v1, kind: Service, metadata: {name: web}}\n"
    "---\napiVersion: apps/v1\nkind: DaemonSet\nmetadata: {name: agent}\n"
    "spec:\n    template:\n        metadata: {labels: {app: agent}}\n        spec:\n"
    "            tolerations:\n            - {key: a, operator: Exists, effect: NoExecute,"
    " tolerationSeconds: 8}\n            - operator: Exists\n"
    "            topologySpreadConstraints: [{maxSkew: 1, topologyKey: topology.kubernetes.io/zone,"
    " whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: agent}}}]\n"
    "---\n{apiVersion: v1, kind: Pod, metadata: {name: p, labels: {b: x}}, spec: {hostname: h}}");

static const karl_value MODES[] = {TEXT("add"), TEXT("default"), TEXT("replace"), TEXT("remove")};

static bool read_policy(karl_call *call, karl_str text, karl_program *policy) {
    karl_value argument = karl_value_of_str(text);
    return karl_read_policy(call, &argument, policy);
}

static karl_str format(karl_call *call, const karl_program *policy) {
    karl_buffer formatted = karl_buffer_in(&call->arena);
    karl_format_program(policy, KARL_STR("\n"), &formatted);
    return karl_buffer_str(&formatted);
}

// The data is NULL if the edit is refused.
static karl_str apply(karl_call *call, karl_str manifests, karl_str policy, karl_value mode) {
    const karl_member members[] = {{TEXT("mode"), mode}};
    karl_value arguments[] = {karl_value_of_str(manifests), karl_value_of_str(policy),
                              MAP_OF(members)};
    karl_tree_sink tree;
    karl_error error;
    karl_tree_sink_init(&tree, &call->arena);
    karl_apply(call, &tree.sink, &arguments[0], &arguments[1], &arguments[2]);
    if (is_refused(call, !karl_call_failed(call))) {
        LAW(call, karl_call_recover(call, &error));
        return (karl_str){0};
    }
    return karl_value_str(karl_tree_sink_root(&tree));
}

static karl_str bytes_of(const karl_text *text, const karl_value *value) {
    return (karl_str){text->input.text.data + value->start, value->end - value->start};
}

static uint32_t document_of(const karl_object *object) {
    const karl_path *step = object->path;
    while (step->parent->parent) {
        step = step->parent;
    }
    return step->index;
}

static void check_rest_stays(karl_call *call, const karl_program *policy, karl_str before,
                             karl_str after) {
    karl_source old;
    karl_source new;
    karl_workload_list workloads = {0};
    LAW(call, read_source(call, before, &old) && read_source(call, after, &new));
    LAW(call, karl_find_workloads(call, &old, (karl_choice){0}, &workloads));
    const karl_text *texts[] = {*old.texts.items, *new.texts.items};
    LAW(call, texts[0]->roots.count == texts[1]->roots.count);
    bool *is_matched = KARL_ZEROS(&call->arena, bool, texts[0]->roots.count);
    karl_policy_context context = karl_policy_context_of(&call->arena, &old, KARL_STR(""));
    KARL_EACH (const karl_workload, workload, workloads) {
        karl_program rules;
        LAW(call, karl_policy_rules_for(call, policy, workload, &context, &rules));
        is_matched[document_of(workload->object)] |= rules.rules.count > 0;
    }
    for (uint32_t i = 0; i < texts[0]->roots.count; i++) {
        LAW(call, is_matched[i] || karl_str_equal(bytes_of(texts[0], &texts[0]->roots.items[i]),
                                                  bytes_of(texts[1], &texts[1]->roots.items[i])));
    }
}

// A fragment that loses its last field is no longer known for one.
static bool has_only_objects(karl_call *call, karl_str manifests) {
    karl_source source;
    LAW(call, read_source(call, manifests, &source));
    KARL_EACH (const karl_object, object, source.objects) {
        if (!karl_kind_of(object) && source.objects.count == 1) {
            return false;
        }
    }
    return true;
}

void fuzz(karl_call *call, karl_str text) {
    karl_str manifests = karl_str_cut(&text, '\0');
    manifests = manifests.data ? manifests : MANIFESTS;
    karl_value arguments[] = {karl_value_of_str(manifests), karl_value_of_str(text), NO_OPTIONS};
    check_call(call, "apply", arguments, NULL);

    karl_program policy;
    karl_program again;
    if (is_refused(call, read_policy(call, text, &policy)) || policy.sections.count == 0) {
        return;
    }
    karl_str formatted = format(call, &policy);
    LAW(call, read_policy(call, formatted, &again));
    LAW(call, karl_str_equal(formatted, format(call, &again)));

    for (size_t i = 0; i < KARL_COUNT(MODES); i++) {
        karl_str once = apply(call, manifests, text, MODES[i]);
        karl_str tidily = apply(call, manifests, formatted, MODES[i]);
        LAW(call, !once.data == !tidily.data);
        if (once.data && has_only_objects(call, manifests)) {
            LAW(call, karl_str_equal(once, tidily));
            LAW(call, karl_str_equal(once, apply(call, once, text, MODES[i])));
            check_rest_stays(call, &policy, manifests, once);
        }
    }
}
