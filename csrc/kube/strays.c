#include "kube/strays.h"

#include "base/spelling.h"
#include "base/utf8.h"
#include "doc/tree.h"
#include "kube/fields.h"

// The one of `names` that `key` is, or misses by a slip or two; else KARL_NO_NAME.
static karl_name nearest(karl_str text, const karl_name *names, size_t count) {
    // Indentation that was pasted from a web page becomes part of the key.
    while (karl_str_starts_with(text, KARL_NO_BREAK_SPACE) ||
           karl_str_starts_with(text, KARL_STR(" "))) {
        text = karl_str_between(text.data + (*text.data == ' ' ? 1 : KARL_NO_BREAK_SPACE.size),
                                karl_str_end(text));
    }
    for (size_t i = 0; i < count && text.size > 0; i++) {
        karl_str name = KARL_NAME_TEXTS[names[i]];
        // A key that begins otherwise, or is much shorter or longer, is another word and no slip.
        if (text.size + 2 < name.size || text.size > name.size + 3 ||
            (text.data[0] | 0x20) != name.data[0]) {
            continue;
        }
        if (karl_str_equal(text, name) ||
            karl_spelling_is_within(text, name, name.size > 8 ? 2 : 1)) {
            return names[i];
        }
    }
    return KARL_NO_NAME;
}

// The same for a key. Most are too short for any field of placement, or begin like none.
static KARL_INLINE karl_name resembled(const karl_value *key, const karl_name *names,
                                       size_t count) {
    if (key->kind != KARL_STRING || key->count + 2 < sizeof "affinity" - 1) {
        return KARL_NO_NAME;
    }
    char first = (char)(*key->text | 0x20);
    bool may_be_near = first == 'a' || first == 'c' || first == 'n' || first == 'p' ||
                       first == 't' || first < 'a' || first > 'z';
    return may_be_near ? nearest(karl_value_str(key), names, count) : KARL_NO_NAME;
}

// Charts have settings such as `podAntiAffinity: soft`, which are none of Kubernetes' fields.
static bool is_setting(const karl_value *value) {
    return value->kind != KARL_NULL && value->kind < KARL_LIST;
}

bool karl_holds_placement_fields(const karl_value *map) {
    for (uint32_t i = 0; map->kind == KARL_MAP && i < map->count; i++) {
        if (resembled(&map->members[i].key, KARL_POD_SPEC_LAYOUT.fields, KARL_FIELD_COUNT)) {
            return true;
        }
    }
    return false;
}

bool karl_holds_affinity_fields(const karl_value *map) {
    for (uint32_t i = 0; map->kind == KARL_MAP && i < map->count; i++) {
        if (!is_setting(&map->members[i].value) &&
            resembled(&map->members[i].key, KARL_AFFINITY_FIELDS, KARL_AFFINITY_COUNT)) {
            return true;
        }
    }
    return false;
}

karl_name karl_placement_field_like(const karl_value *key) {
    karl_name name = resembled(key, KARL_POD_SPEC_LAYOUT.fields, KARL_FIELD_COUNT);
    return name ? name : resembled(key, KARL_AFFINITY_FIELDS, KARL_AFFINITY_COUNT);
}

// `map` is a part of a built-in kind that has no room for placement.
static bool check_no_placement(karl_call *call, const karl_workload *workload,
                               const karl_value *map) {
    for (uint32_t i = 0; map->kind == KARL_MAP && i < map->count; i++) {
        const karl_value *key = &map->members[i].key;
        if (karl_placement_field_like(key)) {
            karl_error_set(call, KARL_UNKNOWN_FIELD, key, "%s has no effect here",
                           karl_quote(call, karl_value_str(key)));
            if (karl_str_starts_with(karl_value_str(key), KARL_NO_BREAK_SPACE)) {
                return karl_hint(call, "it is indented with no-break spaces; type plain ones");
            }
            if (workload->layout->alias) {
                return karl_hint(call, "a Plan has spec.targetAffinity, targetNodeSelector, "
                                       "convertorAffinity and convertorNodeSelector");
            }
            return karl_hint(call, "a %s keeps its placement in %s", workload->kind->kind.data,
                             workload->kind->holder);
        }
    }
    return true;
}

static bool check_given_once(karl_call *call, const karl_value *map, const karl_member *member) {
    const karl_member *last = karl_value_find(map, karl_value_str(&member->key));
    return last == member || karl_fail_duplicate_key(call, &last->key);
}

// `at` may lead to the mapping that holds the fields, or to an affinity, but no further in.
static bool check_not_inside(karl_call *call, const karl_path *path) {
    karl_value key = karl_value_of_str(path->key);
    if (!path->key.data || karl_str_equal(path->key, KARL_STR("affinity")) ||
        !karl_placement_field_like(&key)) {
        return true;
    }
    karl_error_set(call, KARL_INVALID_ARGUMENT, path->value,
                   KARL_ARGUMENT("at") " leads into %s itself", karl_quote(call, path->key));
    return karl_hint(call, "point at the mapping that holds this field");
}

static bool check_way(karl_call *call, const karl_workload *workload, const karl_path *path) {
    if (path == workload->object->path) {
        return true;
    }
    const karl_value *parent = path->parent->value;
    if (!check_way(call, workload, path->parent) ||
        (!workload->kind && !check_not_inside(call, path)) ||
        (workload->kind && (!check_no_placement(call, workload, parent) ||
                            !check_no_placement(call, workload, KARL_GET(parent, "metadata"))))) {
        return false;
    }
    for (uint32_t i = 0; parent->kind == KARL_MAP && i < parent->count; i++) {
        const karl_member *member = &parent->members[i];
        if (karl_value_is_text(&member->key, path->key) &&
            !check_given_once(call, parent, member)) {
            return false;
        }
    }
    const karl_value *value = path->value;
    bool may_be_list = !workload->kind && path != workload->holder;
    return value->kind == KARL_NULL || karl_value_is_map(value) || may_be_list ||
           karl_fail_type(call, KARL_INVALID_FIELD, value,
                          path->key.data ? karl_quote(call, path->key) : "this item", "a mapping");
}

static const char *role_of(const karl_workload *workload) {
    return workload->layout->alias ? "a Plan's placement" : "the pod spec";
}

static bool check_own_fields(karl_call *call, const karl_workload *workload,
                             const karl_member *member, const karl_name *names, size_t count) {
    karl_name meant = resembled(&member->key, names, count);
    if (meant == KARL_NO_NAME) {
        return true;
    }
    // A chart may spell its own fields as it likes.
    return karl_value_is_text(&member->key, KARL_NAME_TEXTS[meant])
               ? check_given_once(call, workload->holder->value, member)
               : workload->nature == KARL_VALUES ||
                     karl_fail_unknown_field(call, &member->key, role_of(workload), &meant, 1);
}

// Fields that only an affinity has, and those that people expect of a pod spec or a Plan in vain.
static bool is_out_of_reach(const karl_value *key) {
    static const karl_str KEYS[] = {
        KARL_STR_INIT("requiredDuringSchedulingIgnoredDuringExecution"),
        KARL_STR_INIT("preferredDuringSchedulingIgnoredDuringExecution"),
        KARL_STR_INIT("nodeSelectorTerms"),
        KARL_STR_INIT("antiAffinity"),
        KARL_STR_INIT("nodeAntiAffinity"),
        KARL_STR_INIT("targetTolerations"),
        KARL_STR_INIT("convertorTolerations"),
        KARL_STR_INIT("targetTopologySpreadConstraints"),
        KARL_STR_INIT("convertorTopologySpreadConstraints"),
    };
    return karl_str_is_among(karl_value_str_or_empty(key), KEYS, KARL_COUNT(KEYS));
}

static bool check_holder_member(karl_call *call, const karl_workload *workload,
                                const karl_member *member) {
    if (!check_own_fields(call, workload, member, workload->layout->fields, KARL_FIELD_COUNT)) {
        return false;
    }
    if (workload->kind && is_out_of_reach(&member->key)) {
        const karl_layout *layout = workload->layout;
        return karl_fail_unknown_field(call, &member->key, role_of(workload), layout->fields,
                                       layout->alias ? KARL_FIELD_AFFINITY + 1 : KARL_FIELD_COUNT);
    }
    if (workload->layout->is_affinity) {
        return check_own_fields(call, workload, member, KARL_AFFINITY_FIELDS, KARL_AFFINITY_COUNT);
    }
    if (!resembled(&member->key, KARL_AFFINITY_FIELDS, KARL_AFFINITY_COUNT) ||
        (!workload->kind && is_setting(&member->value)) || workload->nature == KARL_VALUES) {
        return true;
    }
    karl_fail_unknown_field(call, &member->key, "the pod spec", NULL, 0);
    return karl_hint(call, "it belongs under affinity");
}

static bool is_scalar_pod_field(const karl_value *key) {
    static const char *const FIELDS[] = {"activeDeadlineSeconds",
                                         "automountServiceAccountToken",
                                         "dnsPolicy",
                                         "enableServiceLinks",
                                         "hostIPC",
                                         "hostNetwork",
                                         "hostPID",
                                         "hostUsers",
                                         "hostname",
                                         "hostnameOverride",
                                         "nodeName",
                                         "preemptionPolicy",
                                         "priority",
                                         "priorityClassName",
                                         "restartPolicy",
                                         "runtimeClassName",
                                         "schedulerName",
                                         "serviceAccount",
                                         "serviceAccountName",
                                         "setHostnameAsFQDN",
                                         "shareProcessNamespace",
                                         "subdomain",
                                         "terminationGracePeriodSeconds",
                                         "$patch"};
    for (size_t i = 0; i < KARL_COUNT(FIELDS); i++) {
        if (karl_value_is_text(key, karl_str_of(FIELDS[i]))) {
            return true;
        }
    }
    return false;
}

bool karl_belongs_in_pod_spec(const karl_value *key) {
    static const char *const FIELDS[] = {"containers",
                                         "dnsConfig",
                                         "ephemeralContainers",
                                         "hostAliases",
                                         "imagePullSecrets",
                                         "initContainers",
                                         "os",
                                         "overhead",
                                         "readinessGates",
                                         "resourceClaims",
                                         "resources",
                                         "schedulingGates",
                                         "securityContext",
                                         "volumes"};
    for (size_t i = 0; i < KARL_COUNT(FIELDS); i++) {
        if (karl_value_is_text(key, karl_str_of(FIELDS[i]))) {
            return true;
        }
    }
    return karl_placement_field_like(key) || is_out_of_reach(key) || is_scalar_pod_field(key);
}

// A label that lost its indentation leaves nodeSelector empty, and stands beside it.
static bool check_node_selector_indented(karl_call *call, const karl_value *spec) {
    const karl_member *selector = karl_value_find(spec, KARL_STR("nodeSelector"));
    if (!selector || selector->value.kind != KARL_NULL) {
        return true;
    }
    for (uint32_t i = 0; i < spec->count; i++) {
        const karl_member *member = &spec->members[i];
        if (is_setting(&member->value) && !is_scalar_pod_field(&member->key)) {
            karl_error_set(call, KARL_UNKNOWN_FIELD, &member->key,
                           "%s is no field of a pod spec, and nodeSelector beside it is empty",
                           karl_quote(call, karl_value_str_or_empty(&member->key)));
            return karl_hint(call, "if it is a node's label, indent it under nodeSelector");
        }
    }
    return true;
}

static bool check_items(karl_call *call, const karl_workload *workload, const karl_value *list) {
    for (uint32_t i = 0; list->kind == KARL_LIST && i < list->count; i++) {
        const karl_value *item = &list->items[i];
        if (!check_no_placement(call, workload, item) ||
            !check_no_placement(call, workload, KARL_GET(item, "resources")) ||
            !check_no_placement(call, workload, KARL_GET(item, "securityContext"))) {
            return false;
        }
    }
    return true;
}

// Checks the mappings at and below `map`, but not the holder, nor those whose keys are data.
static bool check_elsewhere(karl_call *call, const karl_workload *workload, const karl_value *map) {
    if (map == workload->holder->value || map->kind != KARL_MAP) {
        return true;
    }
    for (uint32_t i = 0; i < map->count; i++) {
        const karl_value *key = &map->members[i].key;
        bool is_data = karl_value_is_text(key, KARL_STR("metadata")) ||
                       karl_value_is_text(key, KARL_STR("selector")) ||
                       karl_value_is_text(key, KARL_STR("status"));
        // Anchors are often parked in unknown fields at the top.
        bool is_parked =
            map == workload->object->path->value && workload->holder->value != &KARL_ABSENT;
        if (!is_data && !(is_parked && !karl_value_is_text(key, KARL_STR("spec"))) &&
            !check_elsewhere(call, workload, &map->members[i].value)) {
            return false;
        }
    }
    return check_no_placement(call, workload, map);
}

bool karl_check_strays(karl_call *call, const karl_workload *workload) {
    const karl_value *holder = workload->holder->value;
    if (workload->operand || workload->nature == KARL_LOOKALIKE) {
        // Nobody knows which other fields a lookalike's schema has.
        return !workload->operand || karl_check_operand_strays(call, workload);
    }
    if (!check_way(call, workload, workload->holder) ||
        (workload->layout->alias && !check_no_placement(call, workload, holder))) {
        return false;
    }
    for (uint32_t i = 0; holder->kind == KARL_MAP && i < holder->count; i++) {
        if (!check_holder_member(call, workload, &holder->members[i])) {
            return false;
        }
    }
    if (!workload->kind || workload->layout->alias) {
        return true;
    }
    // Without what a pod spec must have, the real one may well stand at another path.
    bool is_complete = karl_value_find(holder, KARL_STR("containers")) ||
                       karl_value_find(holder, KARL_STR("domain"));
    return (!karl_value_find(holder, KARL_STR("containers")) ||
            check_node_selector_indented(call, holder)) &&
           check_no_placement(call, workload, KARL_GET(holder, "securityContext")) &&
           check_items(call, workload, KARL_GET(holder, "containers")) &&
           check_items(call, workload, KARL_GET(holder, "initContainers")) &&
           check_items(call, workload, KARL_GET(holder, "volumes")) &&
           (is_complete ||
            check_no_placement(call, workload, KARL_GET(KARL_GET(holder, "template"), "spec"))) &&
           (is_complete || check_elsewhere(call, workload, workload->object->path->value));
}
