// The VMs that Forklift makes of a Plan.
#ifndef KARL_VIRT_PLAN_H
#define KARL_VIRT_PLAN_H

#include "virt/inventory.h"

typedef struct {
    karl_str name, id;
    karl_vm vm; // finished; halted if it is to stay off
    karl_id instancetype;
    bool is_converted; // in a convertor pod
} karl_planned_vm;

typedef struct {
    const karl_value *spec;
    karl_id namespace_name; // of its VMs
    const karl_inventory *inventory;
    const karl_value *requests; // of a VM that has no other size
    karl_id own_namespace;
} karl_plan;

// `item` is one of its `vms`, or is absent for a VM of which nothing is known.
bool karl_plan_read_vm(const karl_loader *loader, const karl_plan *plan, const karl_value *item,
                       karl_planned_vm *planned);

// The name of an item's VM before and after it is migrated, or "". `source` may be NULL.
karl_str karl_source_vm_name(const karl_value *item, const karl_source_vm *source);
karl_str karl_target_vm_name(karl_arena *arena, const karl_value *item,
                             const karl_source_vm *source);

#endif
