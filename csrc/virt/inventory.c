#include "virt/inventory.h"

static bool read_vsphere(const karl_loader *loader, const karl_value *value, karl_source_vm *vm) {
    int32_t count = 0;
    int32_t cores = 1;
    int32_t mebibytes = 0;
    if (!karl_load_integer(loader, value, "cpuCount", 0, KARL_MOST_VCPUS, &count) ||
        !karl_load_integer(loader, value, "coresPerSocket", 0, KARL_MOST_VCPUS, &cores) ||
        !karl_load_integer(loader, value, "memoryMB", 0, KARL_MOST_VM_MEMORY >> 20, &mebibytes)) {
        return false;
    }
    vm->machine.vcpus = cores == 0 ? count : count < cores ? cores : count - count % cores;
    vm->machine.guest_memory = (int64_t)mebibytes << 20;
    const karl_value *state = KARL_GET(value, "powerState");
    vm->is_on = !karl_value_is_text(state, KARL_STR("poweredOff")) &&
                !karl_value_is_text(state, KARL_STR("suspended"));
    return karl_load_flag(loader, value, "tpmEnabled", &vm->has_tpm);
}

static bool read_ovirt(const karl_loader *loader, const karl_value *value, karl_source_vm *vm) {
    static const char *const LEVELS[] = {"cpuSockets", "cpuCores", "cpuThreads"};
    karl_machine *machine = &vm->machine;
    machine->vcpus = 1;
    for (size_t i = 0; i < KARL_COUNT(LEVELS); i++) {
        int32_t count = 1;
        if (!karl_load_integer(loader, value, LEVELS[i], 0, KARL_MOST_VCPUS, &count)) {
            return false;
        }
        machine->vcpus *= count > 0 ? count : 1;
    }
    const karl_value *status = KARL_GET(value, "status");
    vm->is_on = status->kind == KARL_NULL || karl_value_is_text(status, KARL_STR("up")) ||
                karl_value_is_text(status, KARL_STR("powering_up"));
    machine->is_dedicated =
        karl_value_is_text(KARL_GET(value, "cpuPinningPolicy"), KARL_STR("dedicated"));
    vm->cpu_model = karl_value_str_or_empty(KARL_GET(value, "customCpuModel"));
    return karl_load_memory(loader, value, "memory", &machine->guest_memory);
}

static bool add_name(karl_arena *arena, karl_inventory *inventory, karl_str name, karl_id vm) {
    karl_id known = karl_intern_add(arena, &inventory->names, name);
    if (known < inventory->named.count && inventory->named.items[known] != vm) {
        inventory->named.items[known] = KARL_NO_ID;
    }
    return known < inventory->named.count ||
           (known != KARL_NO_ID && KARL_APPEND(arena, &inventory->named, vm));
}

static bool add_vm(const karl_loader *loader, const karl_value *value, karl_inventory *inventory) {
    karl_call *call = loader->call;
    karl_source_vm vm = {karl_value_str_or_empty(KARL_GET(value, "id")),
                         karl_value_str_or_empty(KARL_GET(value, "name")),
                         .is_ovirt = KARL_GET(value, "cpuSockets")->kind != KARL_NULL};
    if (value->count == 1 && KARL_GET(value, "message")->kind == KARL_STRING) {
        return true; // which stands for an empty list
    }
    if (vm.id.size == 0 && vm.name.size == 0) {
        karl_error_set(call, KARL_MISSING_FIELD, value,
                       "a VM of an inventory needs an id or a name");
        return karl_hint(call, "`kubectl mtv get inventory vms -o json` prints an inventory");
    }
    karl_id index = inventory->vms.count;
    karl_str id = vm.id.size > 0 ? vm.id : vm.name;
    if (karl_intern_add(&call->arena, &inventory->ids, id) < index) {
        return karl_fail(call, KARL_AMBIGUOUS, value, "the inventory has the VM %s twice",
                         karl_quote(call, id));
    }
    return (vm.is_ovirt ? read_ovirt : read_vsphere)(loader, value, &vm) &&
           add_name(&call->arena, inventory, vm.name, index) &&
           add_name(&call->arena, inventory, karl_value_str_or_empty(KARL_GET(value, "path")),
                    index) &&
           KARL_APPEND(&call->arena, &inventory->vms, vm) && !call->arena.exhausted;
}

bool karl_inventory_read(karl_call *call, const karl_value *source,
                         const karl_inventory **inventory) {
    if (source->kind == KARL_NULL) {
        return true;
    }
    karl_loader loader = {.call = call};
    karl_source read = {0};
    karl_inventory *vms = KARL_ZEROS(&call->arena, karl_inventory, 1);
    *inventory = vms;
    if (!vms || !karl_source_read(call, source, &read)) {
        return false;
    }
    KARL_EACH (const karl_object, object, read.objects) {
        if (!add_vm(&loader, object->path->value, vms)) {
            karl_object_locate(call, object, object->path, &call->error);
            return false;
        }
    }
    return true;
}

bool karl_inventory_find(karl_call *call, const karl_inventory *inventory, const karl_value *item,
                         const karl_source_vm **found) {
    *found = NULL;
    if (!inventory) {
        return true;
    }
    karl_str id = karl_value_str_or_empty(KARL_GET(item, "id"));
    karl_str name = karl_value_str_or_empty(KARL_GET(item, "name"));
    karl_id index = id.size > 0 ? karl_intern_find(&inventory->ids, id) : KARL_NO_ID;
    karl_id known =
        id.size == 0 && name.size > 0 ? karl_intern_find(&inventory->names, name) : KARL_NO_ID;
    if (known != KARL_NO_ID && (index = inventory->named.items[known]) == KARL_NO_ID) {
        karl_error_set(call, KARL_AMBIGUOUS, KARL_GET(item, "name"),
                       "the inventory has several VMs named %s", karl_quote(call, name));
        return karl_hint(call, "give this one's id");
    }
    *found = index == KARL_NO_ID ? NULL : &inventory->vms.items[index];
    return true;
}
