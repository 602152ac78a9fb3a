// What KubeVirt does when the launcher of a VM is evicted.
#ifndef KARL_CONTROL_MIGRATION_H
#define KARL_CONTROL_MIGRATION_H

#include "cluster/kubevirt.h"
#include "control/simulation.h"

typedef struct {
    enum {
        KARL_VM_MIGRATED,  // the pod has its id, and is on another node
        KARL_VM_BLOCKED,   // nothing has changed
        KARL_VM_SHUT_DOWN, // nor has it here: the pod is to be deleted, as any other
    } outcome;
    karl_str message;   // why it is blocked, in the state's arena
    karl_doubts doubts; // of that, for the simulation once it has stopped trying
    bool lacks_target;  // the VM could migrate, but no node takes its second pod
    bool lacks_only_room, is_held_by_pod_rules; // on the nodes that its node rules and taints allow
} karl_vm_eviction;

// Follows the VM's eviction strategy. Victims of the target pod join the queue.
bool karl_evict_vm(karl_simulation *sim, karl_id pod, karl_vm_eviction *eviction);

// For a VM that is shut down, or whose node `has_crashed`: notes it if its return is not sure.
void karl_doubt_restart(karl_simulation *sim, karl_id pod, bool has_crashed);

#endif
