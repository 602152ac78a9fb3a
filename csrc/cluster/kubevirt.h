// The records of KubeVirt's objects. A name that is absent is KARL_SYMBOL_EMPTY.
#ifndef KARL_CLUSTER_KUBEVIRT_H
#define KARL_CLUSTER_KUBEVIRT_H

#include "cluster/quantity.h"

// The order is that of their names in load/virtual_machine.c.
typedef enum {
    KARL_EVICTION_NONE,
    KARL_EVICTION_LIVE_MIGRATE,
    KARL_EVICTION_LIVE_MIGRATE_IF_POSSIBLE,
    KARL_EVICTION_EXTERNAL,
    KARL_EVICTION_UNKNOWN,
} karl_eviction_strategy;

// Likewise.
typedef enum {
    KARL_RUN_ALWAYS,
    KARL_RUN_RERUN_ON_FAILURE,
    KARL_RUN_ONCE,
    KARL_RUN_MANUAL,
    KARL_RUN_WAIT_AS_RECEIVER,
    KARL_RUN_HALTED,
    KARL_RUN_UNKNOWN,
} karl_run_strategy;

// The containers of a launcher pod, other than `compute`.
typedef enum {
    KARL_CONSOLE_LOG,
    KARL_CONTAINER_DISK,
    KARL_VIRTIOFS,
    KARL_HOOK_SIDECAR,
    KARL_SUPPORT_CONTAINER_COUNT,
} karl_support_container;

typedef struct {
    karl_id name;
    int64_t overhead; // bytes
    bool can_migrate, has_sidecar;
} karl_binding_plugin;

// The KubeVirt object, with its defaults. A cluster keeps one, under no name.
typedef struct {
    bool is_given;
    uint16_t minor; // of its release, or KARL_LATEST_KUBEVIRT
    int32_t cpu_allocation_ratio, memory_overcommit;
    int64_t cpu_request; // in thousandths; 0 if the ratio decides
    double overhead_ratio;
    karl_eviction_strategy eviction;
    karl_id architecture, cpu_model, runtime_class;
    karl_label_set machine_types; // by architecture
    karl_label_set node_selector;
    KARL_ARRAY(karl_binding_plugin) binding_plugins;
    struct {
        karl_quantities requests, limits;
    } support[KARL_SUPPORT_CONTAINER_COUNT];
    bool uses_emulation, omits_console_log, masquerades, mounts_images;
} karl_kubevirt;

enum { KARL_LATEST_KUBEVIRT = UINT16_MAX };

extern const karl_kubevirt KARL_DEFAULT_KUBEVIRT;

const karl_kubevirt *karl_kubevirt_of(const karl_cluster *cluster);

// An instancetype, or the same fields of an instance.
typedef struct {
    int64_t vcpus, guest_memory; // 0 if unset
    int32_t io_threads, overcommit_percent;
    karl_id page_size, cpu_model, scheduler_name;
    karl_ids devices; // the resource of each GPU and host device; empty for one that is claimed
    karl_label_set node_selector;
    enum { KARL_NOT_CONFIDENTIAL, KARL_SEV, KARL_TDX, KARL_SECURE_EXECUTION } launch_security;
    bool is_dedicated, isolates_emulator, wants_even_cpus, is_realtime;
} karl_machine;

// A VirtualMachineInstance. That of a simulated pod has the pod's name. The record of a
// VirtualMachine is its karl_run_strategy.
typedef struct {
    karl_eviction_strategy eviction;
    karl_run_strategy run_strategy; // KARL_RUN_UNKNOWN if its VirtualMachine has that
    karl_id obstacle;               // why it can't migrate
    bool is_judged;                 // by KubeVirt, so `obstacle` covers its claims too
    bool has_host_model;
    bool may_have_unshared_disk; // its Plan's StorageMap does not rule that out
    bool is_missing;             // from the cluster, so all of this is a guess
} karl_instance;

// Forklift's. One that names no namespace is kept in none, and serves the Plans of any.
typedef struct {
    uint32_t count; // of its destinations, which need not give an access mode
    uint32_t shared_count, unshared_count; // of those that are ReadWriteMany, and that are not
} karl_storage_map;

// Whether it is the launcher of a VM.
bool karl_pod_is_vm(const karl_cluster *cluster, const karl_pod *pod);
// Whether it is one, and KubeVirt puts this key in the node selectors of those.
bool karl_kubevirt_imposes(const karl_cluster *cluster, const karl_pod *pod, karl_id key);
// What is known of a launcher's VM.
karl_instance karl_instance_of(const karl_cluster *cluster, karl_id id);

// Whether it is started again after it has gone down with its pod.
static inline bool karl_vm_restarts(karl_instance instance) {
    return instance.run_strategy == KARL_RUN_ALWAYS ||
           instance.run_strategy == KARL_RUN_RERUN_ON_FAILURE ||
           instance.run_strategy == KARL_RUN_UNKNOWN;
}

#endif
