// The VMs of a source provider, as `kubectl mtv get inventory vms -o json` lists them.
#ifndef KARL_VIRT_INVENTORY_H
#define KARL_VIRT_INVENTORY_H

#include "virt/vm.h"

typedef struct {
    karl_str id, name, cpu_model;
    karl_machine machine; // without that model, since an inventory is of no cluster
    bool is_on, has_tpm, is_ovirt;
} karl_source_vm;

// In the call's arena.
typedef struct karl_inventory {
    KARL_ARRAY(karl_source_vm) vms;
    karl_intern ids;   // by VM
    karl_intern names; // and paths
    karl_ids named;    // the VM with each name; KARL_NO_ID if there are several
} karl_inventory;

// `source` is as any other, and if it is absent so is the inventory. An error has its place.
bool karl_inventory_read(karl_call *call, const karl_value *source,
                         const karl_inventory **inventory);

// By the `id` of a Plan's item, or else its `name`. Sets NULL for one that is not listed, or if
// `inventory` is NULL.
bool karl_inventory_find(karl_call *call, const karl_inventory *inventory, const karl_value *item,
                         const karl_source_vm **found);

#endif
