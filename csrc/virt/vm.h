// A virtual machine: all that its launcher pod depends on. It lives in the call's arena.
#ifndef KARL_VIRT_VM_H
#define KARL_VIRT_VM_H

#include "cluster/pod_spec.h"
#include "cluster/storage.h"
#include "load/virtual_machine.h"

typedef struct {
    const karl_kubevirt *config;
    karl_machine machine;
    karl_quantities requests, limits;          // of its domain
    karl_id architecture, machine_type;        // empty for the cluster's
    karl_ids needed_features, banned_features; // of the CPU
    uint32_t support_counts[KARL_SUPPORT_CONTAINER_COUNT];
    uint32_t exec_probes;
    int64_t reserved_overhead, network_overhead; // bytes
    bool has_video, has_tpm, has_downward_metrics, overcommits_overhead;
    bool needs_tun, has_virtio_nic, has_sriov_nic;
    karl_mounts claims;
    karl_instance instance;
    const char *refusal; // why KubeVirt would not take it, or NULL
    unsigned notes;
} karl_vm;

// One with a virtio NIC and no size, which is what Forklift starts from.
karl_vm karl_blank_vm(const karl_cluster *cluster);

// `template` has an instance's metadata and spec. `owner` is the spec of its VirtualMachine, or is
// absent. Adds the claims of that one's dataVolumeTemplates to the cluster. Its instancetype is
// left to virt/instancetypes.h.
bool karl_vm_read(const karl_loader *loader, const karl_value *template, const karl_value *owner,
                  karl_id namespace_name, karl_vm *vm);

// Its parts that have files of their own.
bool karl_vm_read_network(const karl_loader *loader, const karl_value *template, karl_vm *vm);
bool karl_vm_read_volumes(const karl_loader *loader, const karl_value *spec,
                          const karl_value *owner, karl_id namespace_name, karl_vm *vm);

// The first reason that it can't migrate stands.
static inline void karl_vm_pin(karl_cluster *cluster, karl_vm *vm, const char *obstacle) {
    if (vm->instance.obstacle == KARL_SYMBOL_EMPTY) {
        vm->instance.obstacle = karl_symbol(cluster, karl_str_of(obstacle));
    }
}

// Works out what follows from the rest. `requests` are the caller's, and replace its own.
bool karl_vm_finish(const karl_loader *loader, const karl_value *requests, karl_vm *vm);

#endif
