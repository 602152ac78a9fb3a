// Reads what KubeVirt's kinds have in common.
#ifndef KARL_LOAD_VIRTUAL_MACHINE_H
#define KARL_LOAD_VIRTUAL_MACHINE_H

#include "cluster/kubevirt.h"
#include "load/read.h"

// The `evictionStrategy` of `map`.
bool karl_load_eviction_strategy(const karl_loader *loader, const karl_value *map,
                                 karl_eviction_strategy *strategy);

// From the `running` or `runStrategy` of a VirtualMachine's spec.
bool karl_load_run_strategy(const karl_loader *loader, const karl_value *spec,
                            karl_run_strategy *strategy);

// A number of bytes, which is capped so that sums of them can't overflow.
bool karl_load_memory(const karl_loader *loader, const karl_value *map, const char *key,
                      int64_t *bytes);

// What an instancetype's spec and an instance's domain spell alike. `devices` is the mapping with
// the `gpus` and `hostDevices`.
bool karl_load_machine(const karl_loader *loader, const karl_value *domain,
                       const karl_value *devices, const karl_value *annotations,
                       karl_machine *machine);

enum { KARL_MOST_VCPUS = 1 << 16 };

#define KARL_MOST_VM_MEMORY (1LL << 50)

#endif
