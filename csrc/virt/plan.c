#include "virt/plan.h"

#include "base/label.h"
#include "virt/instancetypes.h"

enum { LONGEST_SUBDOMAIN = 253, LONGEST_CLEANED = 63 };

static bool is_lower_or_digit(char byte) {
    return KARL_BYTE_CLASS[(unsigned char)byte] == KARL_BYTE_LOWER_OR_DIGIT;
}

static bool is_subdomain(karl_str name) {
    bool is_valid = name.size > 0 && name.size <= LONGEST_SUBDOMAIN;
    for (size_t i = 0; is_valid && i < name.size; i++) {
        char byte = name.data[i];
        bool is_inner = i > 0 && i + 1 < name.size;
        is_valid = is_lower_or_digit(byte) || (is_inner && byte == '-') ||
                   (is_inner && byte == '.' && is_lower_or_digit(name.data[i - 1]) &&
                    is_lower_or_digit(name.data[i + 1]));
    }
    return is_valid;
}

static karl_str clean(karl_arena *arena, karl_str name) {
    if (is_subdomain(name)) {
        return name;
    }
    karl_buffer out = karl_buffer_in(arena);
    char separator = 0; // that is due before the next letter; a dot beats a dash
    for (size_t i = 0; i < name.size; i++) {
        char byte = name.data[i];
        byte = (char)(byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte);
        if (is_lower_or_digit(byte)) {
            bool is_separated = separator && out.size > 0;
            if (out.size + is_separated >= LONGEST_CLEANED) {
                break;
            }
            karl_buffer_repeat(&out, separator, is_separated);
            karl_buffer_add_byte(&out, byte);
            separator = 0;
        } else if (byte == '.') {
            separator = '.';
        } else if (!separator && karl_str_has(KARL_STR("- _+*/\\"), byte)) {
            separator = '-';
        }
    }
    return out.size > 0 ? karl_buffer_str(&out) : KARL_STR("vm-xxxx"); // four random characters
}

karl_str karl_source_vm_name(const karl_value *item, const karl_source_vm *source) {
    return source && source->name.size > 0 ? source->name
                                           : karl_value_str_or_empty(KARL_GET(item, "name"));
}

karl_str karl_target_vm_name(karl_arena *arena, const karl_value *item,
                             const karl_source_vm *source) {
    karl_str target = karl_value_str_or_empty(KARL_GET(item, "targetName"));
    karl_str name = karl_source_vm_name(item, source);
    name = name.size > 0 ? name : karl_value_str_or_empty(KARL_GET(item, "id"));
    return target.size > 0 || name.size == 0 ? target : clean(arena, name);
}

static bool read_name(karl_call *call, const karl_value *item, const karl_source_vm *source,
                      karl_planned_vm *planned) {
    const karl_value *target = KARL_GET(item, "targetName");
    planned->id = source ? source->id : karl_value_str_or_empty(KARL_GET(item, "id"));
    planned->name = karl_target_vm_name(&call->arena, item, source);
    return planned->name.size == 0 || is_subdomain(planned->name) ||
           karl_fail_type(call, KARL_INVALID_NAME, target, "targetName",
                          "lower-case letters, digits, \"-\" and \".\"");
}

static bool read_power_state(const karl_loader *loader, const karl_plan *plan,
                             const karl_value *item, bool was_on, karl_vm *vm) {
    enum { AUTO, ON, OFF };
    static const char *const STATES[] = {"auto", "on", "off", NULL};
    const karl_value *given = KARL_GET(item, "targetPowerState");
    if (given->kind == KARL_NULL || karl_value_is_text(given, KARL_STR(""))) {
        given = KARL_GET(plan->spec, "targetPowerState");
    }
    int state = AUTO;
    if (given->kind != KARL_NULL && !karl_value_is_text(given, KARL_STR("")) &&
        !karl_match_choice(loader, given, "targetPowerState", STATES, &state)) {
        return false;
    }
    bool is_on = state == ON || (state != OFF && was_on);
    vm->instance.run_strategy = is_on ? KARL_RUN_ALWAYS : KARL_RUN_HALTED;
    return true;
}

// Which of the map's destinations a VM's disks go to is not known, nor the access mode that a
// storage profile gives where the map has none.
static bool read_storage(const karl_loader *loader, const karl_plan *plan, karl_vm *vm) {
    const karl_value *reference = KARL_GET(KARL_GET(plan->spec, "map"), "storage");
    karl_id name = KARL_SYMBOL_EMPTY;
    karl_id home = KARL_SYMBOL_EMPTY;
    if (!karl_load_symbol(loader, reference, "name", &name) ||
        !karl_load_symbol(loader, reference, "namespace", &home)) {
        return false;
    }
    home = home == KARL_SYMBOL_EMPTY ? plan->own_namespace : home;
    const karl_storage_map *map = karl_cluster_get(loader->cluster, KARL_STORAGE_MAP, home, name);
    map = map ? map : karl_cluster_get(loader->cluster, KARL_STORAGE_MAP, KARL_SYMBOL_EMPTY, name);
    vm->instance.may_have_unshared_disk = !map || map->count == 0 || map->shared_count < map->count;
    if (map && map->count > 0 && map->unshared_count == map->count) {
        karl_vm_pin(loader->cluster, vm, "its Plan's StorageMap gives no ReadWriteMany disks");
    }
    return true;
}

bool karl_plan_read_vm(const karl_loader *loader, const karl_plan *plan, const karl_value *item,
                       karl_planned_vm *planned) {
    karl_call *call = loader->call;
    karl_cluster *cluster = loader->cluster;
    const karl_source_vm *source = NULL;
    karl_id type = KARL_SYMBOL_EMPTY;
    bool skips_conversion = false;
    karl_vm *vm = &planned->vm;
    *vm = karl_blank_vm(cluster);
    if (item->kind != KARL_NULL && !karl_value_is_map(item)) {
        return karl_fail_type(call, KARL_INVALID_FIELD, item, "a VM of a Plan",
                              "a mapping with an id or a name");
    }
    if (!karl_inventory_find(call, plan->inventory, item, &source) ||
        !read_name(call, item, source, planned) ||
        !read_power_state(loader, plan, item, !source || source->is_on, vm) ||
        !read_storage(loader, plan, vm) || !karl_load_symbol(loader, item, "instanceType", &type) ||
        !karl_load_flag(loader, plan->spec, "skipGuestConversion", &skips_conversion)) {
        return false;
    }
    planned->instancetype = type;
    planned->is_converted = !skips_conversion && !(source && source->is_ovirt);
    vm->has_tpm = source && source->has_tpm;
    if (type != KARL_SYMBOL_EMPTY) {
        (void)(karl_find_instancetype(cluster, plan->namespace_name, type, &vm->machine) ||
               karl_find_instancetype(cluster, KARL_SYMBOL_EMPTY, type, &vm->machine));
    } else if (source) {
        vm->machine = source->machine;
        vm->machine.cpu_model = karl_symbol(cluster, source->cpu_model);
    }
    return karl_vm_finish(loader, vm->machine.guest_memory > 0 ? &KARL_ABSENT : plan->requests, vm);
}
