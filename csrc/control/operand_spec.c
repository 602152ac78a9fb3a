#include "control/operand_spec.h"

#include "cluster/notes.h"
#include "cluster/quantity.h"
#include "doc/tree.h"
#include "kube/operator_pods.h"
#include "kube/operator_rules.h"

bool karl_read_operand_labels(karl_call *call, karl_cluster *cluster, const karl_workload *workload,
                              karl_id home, karl_label_set *labels) {
    const karl_operand_kind *kind = workload->operand->kind;
    // The user's are read where they stand, so that a fault in them has a place.
    KARL_EACH_PART(field, karl_column(kind->user_labels), ',') {
        if (!karl_labels_read(call, cluster, karl_operand_get(workload, field), labels)) {
            return false;
        }
    }
    karl_draft *own = karl_draft_of(&call->arena, NULL);
    karl_str namespace_name = karl_symbol_text(cluster, home);
    karl_operand_set_pairs(&call->arena, workload, kind->self, namespace_name, own);
    karl_operand_set_pairs(&call->arena, workload, kind->labels, namespace_name, own);
    return own && karl_draft_settle(&call->arena, own) &&
           karl_labels_read(call, cluster, &own->value, labels);
}

typedef struct {
    karl_call *call;
    karl_arena *arena;
    const karl_workload *workload;
    const karl_operand_kind *kind;
    const karl_value *overlay; // or KARL_ABSENT
} maker;

static const karl_value *settled(karl_arena *arena, karl_draft *draft) {
    return draft && karl_draft_settle(arena, draft) ? &draft->value : &KARL_ABSENT;
}

static void set(karl_arena *arena, karl_draft *map, const char *key, const karl_value *value) {
    if (value->kind != KARL_NULL) {
        karl_draft_set(karl_draft_field(arena, map, karl_str_of(key)), value);
    }
}

// A field of the pod spec that the user writes.
static const karl_value *given(const maker *make, const char *key) {
    const karl_value *value = karl_value_get(make->overlay, karl_str_of(key));
    return value->kind != KARL_NULL
               ? value
               : karl_value_get(make->workload->holder->value, karl_str_of(key));
}

// Where there is nothing to merge, or one is no mapping, the result is the original, whose faults
// have a place.
static const karl_value *merged(karl_arena *arena, const karl_value *under,
                                const karl_value *over) {
    if (under->kind != KARL_MAP || over->kind != KARL_MAP) {
        return over->kind == KARL_NULL || (under->kind != KARL_NULL && !karl_value_is_map(under))
                   ? under
                   : over;
    }
    karl_draft *both = karl_draft_of(arena, under);
    karl_draft_set_members(arena, both, over);
    return settled(arena, both);
}

static const karl_value *pairs(const maker *make, const char *pattern) {
    karl_draft *map = karl_draft_of(make->arena, NULL);
    karl_operand_set_pairs(make->arena, make->workload, pattern, KARL_STR(""), map);
    return settled(make->arena, map);
}

static const karl_value *main_resources(const maker *make, const karl_value *patch) {
    const karl_operand_kind *kind = make->kind;
    const karl_value *own = karl_operand_field(make->workload, kind->resources);
    const karl_value *under = kind->resources_win ? patch : own;
    const karl_value *over = kind->resources_win ? own : patch;
    const karl_value *whole = merged(make->arena, under, over);
    if (whole->kind != KARL_NULL && !karl_value_is_map(whole)) {
        return whole;
    }
    bool takes_usual = kind->usual == KARL_FOR_EACH_RESOURCE ||
                       (kind->usual == KARL_IF_EMPTY ? whole->count == 0 : own->kind == KARL_NULL);
    const char *const keys[] = {"requests", "limits"};
    const char *const usual[] = {kind->usual_requests, kind->usual_limits};
    karl_draft *resources = karl_draft_of(make->arena, NULL);
    for (size_t i = 0; i < KARL_COUNT(keys); i++) {
        const karl_value *written = merged(make->arena, karl_value_get(under, karl_str_of(keys[i])),
                                           karl_value_get(over, karl_str_of(keys[i])));
        set(make->arena, resources, keys[i],
            merged(make->arena, pairs(make, takes_usual ? usual[i] : NULL), written));
    }
    return settled(make->arena, resources);
}

static const karl_value *sidecar_resources(const maker *make) {
    const karl_value *own = karl_operand_field(make->workload, make->kind->sidecar_resources);
    karl_draft *usual = karl_draft_of(make->arena, NULL);
    set(make->arena, usual, "requests", pairs(make, make->kind->sidecar));
    set(make->arena, usual, "limits", pairs(make, make->kind->sidecar));
    return own->kind == KARL_NULL ? settled(make->arena, usual) : own;
}

static void add_container(const maker *make, const karl_value *written, const karl_value *resources,
                          const karl_value *ports, karl_values *containers) {
    karl_draft *container = karl_draft_of(make->arena, NULL);
    karl_draft_set_members(make->arena, container, written);
    set(make->arena, container, "resources", resources);
    set(make->arena, container, "ports", ports);
    (void)KARL_APPEND(make->arena, containers, *settled(make->arena, container));
}

static bool is_named(const karl_value *item, const char *name) {
    return name && karl_value_is_text(KARL_GET(item, "name"), karl_str_of(name));
}

static karl_value list_of(const karl_values *items) {
    return (karl_value){KARL_LIST, .count = items->count, .items = items->items};
}

static karl_value make_containers(const maker *make) {
    const karl_operand_kind *kind = make->kind;
    const karl_value *listed = kind->more_containers
                                   ? karl_operand_field(make->workload, kind->more_containers)
                                   : given(make, "containers");
    const karl_value *patch = &KARL_ABSENT;
    bool sizes_reloader = false;
    karl_values containers = {0};
    if (listed->kind != KARL_NULL && !karl_value_is_list(listed)) {
        return *listed;
    }
    for (uint32_t i = 0; i < listed->count; i++) {
        const karl_value *item = &listed->items[i];
        sizes_reloader |=
            is_named(item, "config-reloader") && KARL_GET(item, "resources")->count > 0;
        if (is_named(item, kind->container)) {
            patch = item;
        } else {
            (void)KARL_APPEND(make->arena, &containers, *item);
        }
    }
    if (kind->container || kind->resources || containers.count == 0) {
        add_container(make, patch, main_resources(make, KARL_GET(patch, "resources")),
                      karl_operand_field(make->workload, kind->ports), &containers);
    }
    KARL_EACH_PART(field, karl_column(kind->more_resources), ',') {
        const karl_value *resources = karl_operand_get(make->workload, field);
        if (resources->kind != KARL_NULL) {
            add_container(make, &KARL_ABSENT, resources, &KARL_ABSENT, &containers);
        }
    }
    if (kind->sidecar && !sizes_reloader &&
        (!kind->sidecar_needs || karl_operand_is_set(make->workload, kind->sidecar_needs))) {
        add_container(make, &KARL_ABSENT, sidecar_resources(make), &KARL_ABSENT, &containers);
    }
    return list_of(&containers);
}

static karl_draft *draft_at(karl_arena *arena, karl_draft *draft, const char *keys) {
    KARL_EACH_PART(key, karl_str_of(keys), '.') {
        draft = karl_draft_field(arena, draft, key);
    }
    return draft;
}

// The operator names each claim, and says how it is accessed if the user does not.
static void add_claim(const maker *make, const karl_value *spec, karl_values *claims) {
    static const karl_value ONCE = {KARL_STRING, .count = sizeof "ReadWriteOnce" - 1,
                                    .text = "ReadWriteOnce"};
    karl_buffer text = karl_buffer_in(make->arena);
    karl_buffer_printf(&text, "data%.0u", (unsigned)claims->count);
    karl_value name = karl_value_of_str(karl_buffer_str(&text));
    karl_draft *usual = karl_draft_of(make->arena, NULL);
    karl_draft *claim = karl_draft_of(make->arena, NULL);
    set(make->arena, usual, "accessModes", &(karl_value){KARL_LIST, .count = 1, .items = &ONCE});
    karl_draft_set(draft_at(make->arena, claim, "metadata.name"), &name);
    set(make->arena, claim, "spec", merged(make->arena, settled(make->arena, usual), spec));
    (void)KARL_APPEND(make->arena, claims, *settled(make->arena, claim));
}

static const karl_value *first_of(const karl_value *map, const char *fields) {
    KARL_EACH_PART(keys, karl_str_of(fields), '|') {
        const karl_value *value = karl_value_at_keys(map, keys);
        if (value->kind != KARL_NULL) {
            return value;
        }
    }
    return &KARL_ABSENT;
}

// Each operator spells a disk's size and class in its own way. One without a size makes no claim.
static bool add_disk(const maker *make, const karl_value *disk, karl_values *claims) {
    karl_value usual = karl_value_of_str(karl_column(make->kind->usual_disk));
    const karl_value *size = first_of(disk, "size|storage|pvcTemplate.resources.requests.storage");
    int64_t thousandths = 0;
    size = size->kind == KARL_NULL && usual.count > 0 ? &usual : size;
    if (!karl_read_quantity(make->call, size, &thousandths)) {
        return false;
    }
    if (thousandths > 0) {
        karl_draft *spec = karl_draft_of(make->arena, NULL);
        karl_draft_set(draft_at(make->arena, spec, "resources.requests.storage"), size);
        set(make->arena, spec, "storageClassName",
            first_of(disk, "storageClass|storageClassName|class|pvcTemplate.storageClassName"));
        add_claim(make, settled(make->arena, spec), claims);
    }
    return true;
}

// A list's items, or any other value alone.
static karl_value as_list(const karl_value *value) {
    return karl_value_is_list(value)
               ? *value
               : (karl_value){KARL_LIST, .count = value->kind != KARL_NULL, .items = value};
}

static bool has_own_data_volume(const maker *make) {
    karl_value volumes = as_list(given(make, "volumes"));
    for (uint32_t i = 0; i < volumes.count; i++) {
        if (is_named(&volumes.items[i], "elasticsearch-data")) {
            return true;
        }
    }
    return false;
}

static bool make_claims(const maker *make, karl_values *claims) {
    karl_value written = as_list(karl_operand_field(make->workload, make->kind->claims));
    for (uint32_t i = 0; i < written.count; i++) {
        add_claim(make, KARL_GET(&written.items[i], "spec"), claims);
    }
    bool has_disk = written.count > 0 || has_own_data_volume(make);
    KARL_EACH_PART(field, karl_column(written.count > 0 ? NULL : make->kind->disks), ',') {
        karl_value disks = as_list(karl_operand_get(make->workload, field));
        for (uint32_t i = 0; i < disks.count; i++) {
            has_disk = true;
            if (!add_disk(make, &disks.items[i], claims)) {
                return false;
            }
        }
    }
    return has_disk || add_disk(make, &KARL_ABSENT, claims);
}

bool karl_make_operand_spec(karl_call *call, const karl_workload *workload, karl_value *spec,
                            karl_value *claims) {
    static const char *const PASSED_ON[] = {
        "hostNetwork",   "initContainers",    "overhead",       "preemptionPolicy",
        "priority",      "priorityClassName", "resourceClaims", "runtimeClassName",
        "schedulerName", "schedulingGates",   "volumes"};
    const char *overlay = workload->layout->overlay;
    const karl_operand_kind *kind = workload->operand->kind;
    maker make = {call, &call->arena, workload, kind,
                  overlay ? karl_value_at_keys(workload->holder->value, karl_str_of(overlay))
                          : &KARL_ABSENT};
    const karl_value *resources = karl_operand_field(workload, kind->resources);
    if (resources->kind != KARL_NULL && !karl_value_is_map(resources)) {
        return karl_fail_type(call, KARL_INVALID_FIELD, resources, "resources", "a mapping");
    }
    karl_draft *made = karl_draft_of(make.arena, NULL);
    for (size_t i = 0; i < KARL_COUNT(PASSED_ON); i++) {
        set(make.arena, made, PASSED_ON[i], given(&make, PASSED_ON[i]));
    }
    // In a real pod spec, these are the whole pod's.
    if (karl_str_ends_with(karl_str_of(kind->holder), KARL_STR("spec"))) {
        set(make.arena, made, "resources", given(&make, "resources"));
    }
    set(make.arena, made, "priorityClassName", karl_operand_field(workload, kind->priority_class));
    karl_value containers = make_containers(&make);
    set(make.arena, made, "containers", &containers);
    *spec = *settled(make.arena, made);
    karl_values list = {0};
    bool is_made = make_claims(&make, &list);
    *claims = list_of(&list);
    return is_made && !call->arena.exhausted;
}

// Whether the selector could match the pods through a label that karl doesn't know them to have.
static bool rests_on_unknown_label(const karl_operand *operand, const karl_selector *selector) {
    bool rests = false;
    KARL_EACH (const karl_requirement, test, selector->requirements) {
        const karl_value *value = karl_value_get(&operand->labels, test->key.text);
        bool is_listed = test->op == KARL_EQUALS || test->op == KARL_IN;
        if (value->kind == KARL_STRING && is_listed &&
            !karl_words_have(&test->values, karl_value_str(value))) {
            return false;
        }
        KARL_EACH_PART(family, karl_column(operand->kind->label_families), ',') {
            rests |= value->kind == KARL_NULL && karl_str_contains(test->key.text, family);
        }
    }
    return rests;
}

unsigned karl_operand_notes(const karl_workload *workload, const karl_placement *placement,
                            bool is_count_given) {
    const karl_operand *operand = workload->operand;
    const karl_value *fault = NULL;
    bool is_uncounted = !is_count_given && !operand->runs_on_each_node &&
                        karl_operand_count(workload, &fault) == KARL_NO_COUNT;
    // On the host's network, the ports that the operator opens are host ports.
    bool is_unsure = is_uncounted || karl_operator_rules_are_unsure(workload) ||
                     (!workload->layout->needs_containers &&
                      karl_value_is_true(KARL_GET(workload->holder->value, "hostNetwork")));
    static const karl_verb HARD[] = {KARL_REQUIRE, KARL_AVOID};
    for (size_t i = 0; i < KARL_COUNT(HARD); i++) {
        KARL_EACH (const karl_pod_term, term, placement->pod_terms[HARD[i]]) {
            is_unsure |= rests_on_unknown_label(operand, &term->selector);
        }
    }
    KARL_EACH (const karl_spread, spread, placement->spreads) {
        is_unsure |= spread->is_hard && rests_on_unknown_label(operand, &spread->selector);
    }
    return is_unsure ? KARL_NOTE_OPERATOR : 0;
}
