// Finds instancetypes, among a cluster's objects or the common ones that KubeVirt installs.
#ifndef KARL_VIRT_INSTANCETYPES_H
#define KARL_VIRT_INSTANCETYPES_H

#include "virt/vm.h"

// In a namespace, or for KARL_SYMBOL_EMPTY in the cluster. False if there is no such thing.
bool karl_find_instancetype(karl_cluster *cluster, karl_id namespace_name, karl_id name,
                            karl_machine *machine);

// `matcher` is a VirtualMachine's `instancetype`, which may be absent, and `spec` its template's.
// Nothing merges: a VM that sets what its instancetype sets gets a `refusal`.
bool karl_apply_instancetype(const karl_loader *loader, const karl_value *matcher,
                             const karl_value *spec, karl_id namespace_name, karl_vm *vm);

#endif
