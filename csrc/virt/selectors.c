// The node rules that KubeVirt adds to a launcher.
#include "virt/launcher.h"

#define CPU_FEATURE "cpu-feature.node.kubevirt.io/"

void karl_require_node_label(karl_arena *arena, karl_placement *placement, karl_str key,
                             karl_str value, bool replaces) {
    karl_selector *selector = &placement->node_selector;
    karl_requirement *label = NULL;
    KARL_DETACH(arena, &selector->requirements);
    KARL_EACH (karl_requirement, own, selector->requirements) {
        label = karl_str_equal(own->key.text, key) ? own : label;
    }
    if (label && !replaces) {
        return;
    }
    label = label ? label : karl_selector_add(arena, selector, (karl_word){key, NULL}, KARL_EQUALS);
    if (label) {
        label->values = (karl_words){0};
        (void)(KARL_APPEND(arena, &label->values, ((karl_word){value, NULL})) &&
               karl_requirements_sort(arena, &selector->requirements));
    }
}

karl_pod_term *karl_add_host_term(karl_arena *arena, karl_placement *placement, karl_verb verb,
                                  karl_str key, karl_str value) {
    karl_pod_terms *terms = &placement->pod_terms[verb];
    karl_pod_term term = {.topology.key.text = KARL_NAME_TEXTS[KARL_NAME_HOSTNAME_LABEL]};
    karl_requirement *label =
        karl_selector_add(arena, &term.selector, (karl_word){key, NULL}, KARL_EQUALS);
    KARL_DETACH(arena, terms);
    return label && KARL_APPEND(arena, &label->values, ((karl_word){value, NULL})) &&
                   KARL_APPEND(arena, terms, term)
               ? &terms->items[terms->count - 1]
               : NULL;
}

static karl_str key_of(const karl_virt_pod *pod, const char *prefix, karl_str name) {
    karl_buffer key = karl_buffer_in(pod->arena);
    karl_buffer_add_text(&key, prefix);
    karl_buffer_add(&key, name);
    return karl_buffer_str(&key);
}

static void need(const karl_virt_pod *pod, karl_str key) {
    karl_require_node_label(pod->arena, pod->placement, key, KARL_STR("true"), true);
}

// In each required term.
static void shun(const karl_virt_pod *pod, karl_str key) {
    karl_node_terms *terms = &pod->placement->required_nodes;
    KARL_DETACH(pod->arena, terms);
    (void)(terms->count > 0 || KARL_APPEND(pod->arena, terms, (karl_node_term){0}));
    KARL_EACH (karl_node_term, term, *terms) {
        KARL_DETACH(pod->arena, &term->selector.requirements);
        term->selector.is_none = false;
        karl_selector_add(pod->arena, &term->selector, (karl_word){key, NULL}, KARL_MISSING);
    }
}

static void add_defaults(const karl_virt_pod *pod, const karl_label_set *labels) {
    KARL_EACH (const karl_label, label, *labels) {
        karl_require_node_label(pod->arena, pod->placement,
                                karl_symbol_text(pod->cluster, label->key),
                                karl_symbol_text(pod->cluster, label->value), false);
    }
}

static karl_str machine_type_of(const karl_virt_pod *pod, const karl_vm *vm) {
    karl_str architecture = karl_vm_architecture(pod, vm);
    karl_id type =
        vm->machine_type != KARL_SYMBOL_EMPTY
            ? vm->machine_type
            : karl_label_value(&vm->config->machine_types, karl_symbol(pod->cluster, architecture));
    return type != KARL_NO_ID                                ? karl_symbol_text(pod->cluster, type)
           : karl_str_equal(architecture, KARL_STR("arm64")) ? KARL_STR("virt")
           : karl_str_equal(architecture, KARL_STR("s390x")) ? KARL_STR("s390-ccw-virtio")
                                                             : KARL_STR("q35");
}

static void select_cpu(const karl_virt_pod *pod, const karl_vm *vm) {
    const karl_machine *machine = &vm->machine;
    karl_str model = karl_symbol_text(pod->cluster, machine->cpu_model);
    if (machine->is_dedicated) {
        need(pod, pod->installation->cpu_manager_label);
    }
    if (machine->is_realtime) {
        need(pod, KARL_STR("kubevirt.io/realtime"));
    }
    if (machine->launch_security == KARL_SEV || machine->launch_security == KARL_TDX) {
        need(pod, karl_str_of(machine->launch_security == KARL_SEV ? "kubevirt.io/sev"
                                                                   : "kubevirt.io/tdx"));
    }
    if (vm->instance.has_host_model) {
        shun(pod, KARL_STR("node-labeller.kubevirt.io/obsolete-host-model"));
    } else if (!karl_str_equal(model, KARL_STR("host-passthrough"))) {
        need(pod, key_of(pod, "cpu-model.node.kubevirt.io/", model));
    }
    KARL_EACH (const karl_id, name, vm->needed_features) {
        need(pod, key_of(pod, CPU_FEATURE, karl_symbol_text(pod->cluster, *name)));
    }
    KARL_EACH (const karl_id, name, vm->banned_features) {
        shun(pod, key_of(pod, CPU_FEATURE, karl_symbol_text(pod->cluster, *name)));
    }
}

void karl_add_launcher_selectors(const karl_virt_pod *pod, const karl_vm *vm) {
    const karl_installation *installation = pod->installation;
    add_defaults(pod, &vm->machine.node_selector);
    add_defaults(pod, &vm->config->node_selector);
    if (installation->labels_architecture) {
        karl_require_node_label(pod->arena, pod->placement, KARL_STR("kubernetes.io/arch"),
                                karl_vm_architecture(pod, vm), false);
    }
    if (!installation->is_installed) {
        return;
    }
    karl_require_node_label(pod->arena, pod->placement, KARL_STR("kubevirt.io/schedulable"),
                            KARL_STR("true"), false);
    if (installation->labels_machine_types) {
        need(pod, key_of(pod, "machine-type.node.kubevirt.io/", machine_type_of(pod, vm)));
    }
    select_cpu(pod, vm);
}

bool karl_machines_select_alike(const karl_machine *a, const karl_machine *b) {
    return a->is_dedicated == b->is_dedicated && a->is_realtime == b->is_realtime &&
           a->launch_security == b->launch_security && a->cpu_model == b->cpu_model &&
           a->node_selector.count == b->node_selector.count &&
           (a->node_selector.count == 0 || a->node_selector.items == b->node_selector.items);
}
