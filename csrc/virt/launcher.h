// The pods that KubeVirt and Forklift make. A lack of memory shows in the arena.
#ifndef KARL_VIRT_LAUNCHER_H
#define KARL_VIRT_LAUNCHER_H

#include "virt/vm.h"

// What a cluster's nodes show of KubeVirt. Where none has a trace of it, it is taken to be
// installed on all, so a pod asks for none of its labels and devices.
typedef struct {
    bool is_installed;
    bool labels_machine_types, labels_architecture, offers_storage;
    karl_str cpu_manager_label, architecture;
} karl_installation;

karl_installation karl_installation_of(const karl_cluster *cluster);

typedef struct {
    karl_arena *arena;
    karl_cluster *cluster;
    const karl_installation *installation;
    karl_id namespace_name;
    karl_pod_spec *spec;       // its containers are replaced
    karl_placement *placement; // its lists are copied before they change
} karl_virt_pod;

// Makes it the launcher of a finished VM.
void karl_set_launcher_containers(const karl_virt_pod *pod, const karl_vm *vm);
void karl_add_launcher_selectors(const karl_virt_pod *pod, const karl_vm *vm);
// Whether that would add the same for both, which differ only in their `machine`.
bool karl_machines_select_alike(const karl_machine *a, const karl_machine *b);

// Makes it a convertor of the Plan with this spec.
void karl_make_convertor(const karl_virt_pod *pod, const karl_value *plan);
// Whether any pod could be one, and whether this one is.
bool karl_may_have_convertors(const karl_cluster *cluster);
bool karl_pod_is_convertor(const karl_cluster *cluster, const karl_pod *pod);

// The VM's own, or else the cluster's.
static inline karl_str karl_vm_architecture(const karl_virt_pod *pod, const karl_vm *vm) {
    return vm->architecture != KARL_SYMBOL_EMPTY ? karl_symbol_text(pod->cluster, vm->architecture)
                                                 : pod->installation->architecture;
}

// Adds a label to the node selector. One that is there stays, unless this `replaces` it.
void karl_require_node_label(karl_arena *arena, karl_placement *placement, karl_str key,
                             karl_str value, bool replaces);
// Adds a term about the pods with a label, on kubernetes.io/hostname. NULL when memory ran out.
karl_pod_term *karl_add_host_term(karl_arena *arena, karl_placement *placement, karl_verb verb,
                                  karl_str key, karl_str value);

#endif
