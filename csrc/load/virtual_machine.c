// VirtualMachines and their instances: what becomes of each when its node is drained or lost.
#include "load/virtual_machine.h"

bool karl_load_eviction_strategy(const karl_loader *loader, const karl_value *map,
                                 karl_eviction_strategy *strategy) {
    static const char *const NAMES[] = {"None", "LiveMigrate", "LiveMigrateIfPossible", "External",
                                        NULL};
    int index = (int)*strategy;
    bool is_read = karl_load_choice(loader, map, "evictionStrategy", NAMES, &index);
    *strategy = (karl_eviction_strategy)index;
    return is_read;
}

bool karl_load_run_strategy(const karl_loader *loader, const karl_value *spec,
                            karl_run_strategy *strategy) {
    static const char *const NAMES[] = {"Always",         "RerunOnFailure", "Once", "Manual",
                                        "WaitAsReceiver", "Halted",         NULL};
    const karl_value *running = KARL_GET(spec, "running");
    if (running->kind != KARL_NULL && KARL_GET(spec, "runStrategy")->kind != KARL_NULL) {
        return karl_fail(loader->call, KARL_INVALID_FIELD, running,
                         "running and runStrategy are mutually exclusive");
    }
    int index = karl_value_is_true(running) ? KARL_RUN_ALWAYS : KARL_RUN_HALTED;
    bool is_read = karl_load_flag(loader, spec, "running", &(bool){false}) &&
                   karl_load_choice(loader, spec, "runStrategy", NAMES, &index);
    *strategy = (karl_run_strategy)index;
    return is_read;
}

static bool load_vm(karl_loader *loader, const karl_object *object) {
    karl_run_strategy strategy = KARL_RUN_UNKNOWN;
    return karl_load_run_strategy(loader, karl_object_field(object, "spec"), &strategy) &&
           karl_load_put_namespaced(loader, object, KARL_VIRTUAL_MACHINE, &strategy,
                                    sizeof strategy);
}

static void read_condition(const karl_loader *loader, const karl_value *condition,
                           karl_instance *instance) {
    if (!karl_value_is_text(KARL_GET(condition, "type"), KARL_STR("LiveMigratable"))) {
        return;
    }
    instance->is_judged = true;
    if (!karl_value_is_text(KARL_GET(condition, "status"), KARL_STR("True"))) {
        karl_str why = karl_value_str_or_empty(KARL_GET(condition, "message"));
        why = why.size > 0 ? why : karl_value_str_or_empty(KARL_GET(condition, "reason"));
        instance->obstacle =
            karl_symbol(loader->cluster, why.size > 0 ? why : KARL_STR("it is not LiveMigratable"));
    }
}

static bool load_instance(karl_loader *loader, const karl_object *object) {
    const karl_value *spec = karl_object_field(object, "spec");
    karl_str model =
        karl_value_str_or_empty(KARL_GET(KARL_GET(KARL_GET(spec, "domain"), "cpu"), "model"));
    karl_instance instance = {KARL_EVICTION_UNKNOWN, KARL_RUN_ONCE,
                              .has_host_model =
                                  model.size == 0 || karl_str_equal(model, KARL_STR("host-model"))};
    karl_values owners;
    karl_values conditions;
    if (!karl_load_eviction_strategy(loader, spec, &instance.eviction) ||
        !karl_load_list(loader, karl_object_field(object, "metadata"), "ownerReferences",
                        &owners) ||
        !karl_load_list(loader, karl_object_field(object, "status"), "conditions", &conditions)) {
        return false;
    }
    KARL_EACH (const karl_value, owner, owners) {
        if (karl_value_is_text(KARL_GET(owner, "kind"), KARL_STR("VirtualMachine"))) {
            instance.run_strategy = KARL_RUN_UNKNOWN;
        } else if (karl_value_is_text(KARL_GET(owner, "kind"),
                                      KARL_STR("VirtualMachineInstanceReplicaSet"))) {
            instance.run_strategy = KARL_RUN_ALWAYS;
        }
    }
    KARL_EACH (const karl_value, condition, conditions) {
        read_condition(loader, condition, &instance);
    }
    return karl_load_put_namespaced(loader, object, KARL_VIRTUAL_MACHINE_INSTANCE, &instance,
                                    sizeof instance);
}

static const karl_kept_field VM_FIELDS[] = {
    KARL_KEEP_IN("spec", KARL_KEEP("running"), KARL_KEEP("runStrategy")), KARL_END_OF_FIELDS};

const karl_object_kind KARL_VIRTUAL_MACHINE_KIND = {
    "kubevirt.io",        "v1",    "VirtualMachine",    "virtualmachines",
    KARL_VIRTUAL_MACHINE, load_vm, .fields = VM_FIELDS, .is_custom = true,
};

static const karl_kept_field INSTANCE_FIELDS[] = {
    KARL_KEEP_IN("metadata", KARL_KEEP_IN("ownerReferences", KARL_KEEP("kind"))),
    KARL_KEEP_IN("spec", KARL_KEEP("evictionStrategy"),
                 KARL_KEEP_IN("domain", KARL_KEEP_IN("cpu", KARL_KEEP("model")))),
    KARL_KEEP_IN("status", KARL_KEEP_IN("conditions", KARL_KEEP("type"), KARL_KEEP("status"),
                                        KARL_KEEP("reason"), KARL_KEEP("message"))),
    KARL_END_OF_FIELDS};

const karl_object_kind KARL_VIRTUAL_MACHINE_INSTANCE_KIND = {
    "kubevirt.io",
    "v1",
    "VirtualMachineInstance",
    "virtualmachineinstances",
    KARL_VIRTUAL_MACHINE_INSTANCE,
    load_instance,
    .fields = INSTANCE_FIELDS,
    .is_custom = true,
};
