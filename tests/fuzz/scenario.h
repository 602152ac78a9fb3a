// A small cluster and a release for it, in plain numbers. karl gets them as Kubernetes objects, and
// the laws of placement_laws.h read the numbers, so the two share no code. NONE is "not given".
#ifndef KARL_FUZZ_SCENARIO_H
#define KARL_FUZZ_SCENARIO_H

#include "choices.h"
#include "reports.h"

enum { MOST_NODES = 5, MOST_WORKLOADS = 5, MOST_REPLICAS = 4, ZONES = 3, POOLS = 2 };
enum { MOST_PODS = MOST_WORKLOADS * MOST_REPLICAS };

typedef enum { BY_NODE, BY_ZONE, TOPOLOGY_COUNT } topology;
typedef enum { NO_SCHEDULE, NO_EXECUTE, PREFER_NO_SCHEDULE, EFFECT_COUNT } taint_effect;
typedef enum { TOLERATES_THE_TAINT, TOLERATES_ALL, TOLERANCE_COUNT } tolerance;
typedef enum { LOW, HIGH, HIGH_AND_PATIENT, NEGATIVE, CLASS_COUNT } priority_class;
typedef enum { DEPLOYMENT, STATEFUL_SET, DAEMON_SET, JOB, POD, VM, KIND_COUNT } workload_kind;
typedef enum { READY, UNREADY, TERMINATING, NOMINATED, CONDITION_COUNT } pod_condition;

// Named "n" and its index.
typedef struct {
    int zone, pool, cpus, most_pods;
    int taint;        // a taint_effect
    int most_volumes; // that it attaches
    bool is_cordoned, is_removed;
} node_sketch;

typedef struct {
    int app; // the workload whose pods it selects, or NONE for no such rule
    topology on;
} pod_rule;

// A pod template. Its pods have the label `shape`: twice its workload's index, plus its revision.
typedef struct {
    int cpus;
    int pool, banned_zone, pinned_node;
    int tolerance, priority_class;
    pod_rule avoids, requires, prefers, spreads;
    int max_skew;
    int disk_zone; // of the volume of a claim that it mounts
    bool has_host_port, packs;
} pod_shape;

typedef struct {
    int app;            // NONE for no budget
    int count;          // of pods
    bool is_of_unready; // maxUnavailable, or else minAvailable
} budget_sketch;

// Named "w" and its index, which is also its pods' label `app`.
typedef struct {
    workload_kind kind;
    pod_shape shapes[2]; // as it runs, and in the release
    int replicas[2];
    bool is_stored, is_released, has_claim_template;
    int strategy; // one of three, by kind
} workload_sketch;

typedef struct {
    int workload, ordinal, app;
    int node; // NONE while it is Pending
    pod_condition condition;
    bool is_removed;
} pod_sketch;

typedef struct {
    int node_count, workload_count, pod_count;
    node_sketch nodes[MOST_NODES];
    workload_sketch workloads[MOST_WORKLOADS];
    pod_sketch pods[MOST_PODS];
    budget_sketch budgets[2];
    int release;     // of Kubernetes, after "1."
    int most_pods;   // by a quota
    int most_cpus;   // of a container, by a LimitRange
    int storage;     // GiB that can be provisioned
    int vm_eviction; // KubeVirt's strategy
} scenario;

extern const int PRIORITIES[CLASS_COUNT];
extern const char *const EFFECTS[EFFECT_COUNT];

node_sketch choose_node(choices *from);
budget_sketch choose_budget(choices *from, const scenario *world);
scenario choose_scenario(choices *from);
// With a fixed seed or few runs.
question choose_question(karl_call *call, choices *from, const scenario *world);

// Lists of objects.
karl_value objects_of_cluster(karl_call *call, const scenario *world);
karl_value objects_of_node(karl_call *call, const scenario *world, int node);
karl_value objects_of_budget(karl_call *call, const scenario *world, int budget);
karl_value objects_of_release(karl_call *call, const scenario *world);

karl_value object_of_workload(karl_call *call, const scenario *world, int workload, int revision);
// With its namespace.
karl_value name_of_pod(karl_call *call, const scenario *world, const pod_sketch *pod);

#endif
