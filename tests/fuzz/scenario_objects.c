// Writes a scenario as Kubernetes objects. Each is YAML in brackets, where a last comma does no
// harm.
#include "scenario.h"

#define ADD(...) karl_buffer_printf(out, __VA_ARGS__)
#define ZONE "topology.kubernetes.io/zone"
#define REQUIRED "requiredDuringSchedulingIgnoredDuringExecution"

static const char *const KEYS[] = {"kubernetes.io/hostname", ZONE};
static const char *const KINDS[] = {"Deployment", "StatefulSet", "DaemonSet",
                                    "Job",        "Pod",         "VirtualMachine"};

static karl_value finish(karl_call *call, karl_buffer *out) {
    return yaml(call, "[%s]", karl_buffer_text(out));
}

static void add_node(karl_buffer *out, const scenario *world, int index) {
    const node_sketch *node = &world->nodes[index];
    ADD("{kind: Node, metadata: {name: n%d, labels: {%s: n%d, pool: p%d,", index, KEYS[BY_NODE],
        index, node->pool);
    if (node->zone != NONE) {
        ADD(ZONE ": z%d", node->zone);
    }
    ADD("}}, spec: {unschedulable: %s, taints: [", node->is_cordoned ? "true" : "false");
    if (node->taint != NONE) {
        ADD("{key: t, effect: %s},", EFFECTS[node->taint]);
    }
    ADD("%s]}, status: {allocatable: {cpu: %d, memory: 9Gi, pods: %d}, nodeInfo: {kubeletVersion: "
        "v1.%d.0}}},\n",
        node->is_cordoned ? "{key: node.kubernetes.io/unschedulable, effect: NoSchedule}" : "",
        node->cpus, node->most_pods, world->release);
    ADD("{kind: CSINode, metadata: {name: n%d}, spec: {drivers: [{name: csi, topologyKeys: [" ZONE
        "], allocatable: {count: %d}}]}},\n",
        index, node->most_volumes);
}

static void add_term(karl_buffer *out, pod_rule rule) {
    ADD("{topologyKey: %s, labelSelector: {matchLabels: {app: w%d}}", KEYS[rule.on], rule.app);
}

static void add_affinity(karl_buffer *out, const pod_shape *shape) {
    ADD("affinity: {");
    if (shape->banned_zone != NONE) {
        ADD("nodeAffinity: {" REQUIRED ": {nodeSelectorTerms: [{matchExpressions: [{key: " ZONE
            ", operator: NotIn, values: [z%d]}]}]}},",
            shape->banned_zone);
    }
    if (shape->avoids.app != NONE) {
        ADD("podAntiAffinity: {" REQUIRED ": [");
        add_term(out, shape->avoids);
        ADD("}]},");
    }
    ADD("podAffinity: {");
    if (shape->requires.app != NONE) {
        ADD(REQUIRED ": [");
        add_term(out, shape->requires);
        ADD("}],");
    }
    if (shape->prefers.app != NONE) {
        ADD("preferredDuringSchedulingIgnoredDuringExecution: [{weight: 50, podAffinityTerm: ");
        add_term(out, shape->prefers);
        ADD("}}]");
    }
    ADD("}},");
}

// What a pod and a VM have alike.
static void add_placement(karl_buffer *out, const pod_shape *shape) {
    add_affinity(out, shape);
    if (shape->pool != NONE) {
        ADD("nodeSelector: {pool: p%d},", shape->pool);
    }
    if (shape->tolerance != NONE) {
        ADD("tolerations: [{%s operator: Exists}],",
            shape->tolerance == TOLERATES_ALL ? "" : "key: t,");
    }
    if (shape->spreads.app != NONE) {
        ADD("topologySpreadConstraints: [");
        add_term(out, shape->spreads);
        ADD(", maxSkew: %d, whenUnsatisfiable: DoNotSchedule}],", shape->max_skew);
    }
    if (shape->priority_class != NONE) {
        ADD("priorityClassName: c%d,", shape->priority_class);
    }
    ADD("%s", shape->packs ? "schedulerName: packer," : "");
}

static void add_pod_spec(karl_buffer *out, const pod_shape *shape, int node) {
    add_placement(out, shape);
    ADD("containers: [{name: c, image: i, args: [a], resources: {requests: {cpu: %d}}, %s}],",
        shape->cpus, shape->has_host_port ? "ports: [{containerPort: 80, hostPort: 80}]" : "");
    if (shape->disk_zone != NONE) {
        ADD("volumes: [{name: v, persistentVolumeClaim: {claimName: z%d}}],", shape->disk_zone);
    }
    if (node != NONE) {
        ADD("nodeName: n%d,", node);
    }
}

static void add_template(karl_buffer *out, const scenario *world, int app, int revision) {
    const workload_sketch *own = &world->workloads[app];
    const pod_shape *shape = &own->shapes[revision];
    ADD("metadata: {");
    if (own->kind == POD) {
        ADD("name: w%d-0,", app);
    }
    ADD("labels: {app: w%d, shape: s%d}}, spec: {", app, 2 * app + revision);
    if (own->kind == VM) {
        add_placement(out, shape);
        ADD("domain: {resources: {requests: {cpu: %d, memory: 1Gi}}}", shape->cpus);
    } else {
        add_pod_spec(out, shape, shape->pinned_node);
    }
    ADD("}");
}

static void add_workload(karl_buffer *out, const scenario *world, int app, int revision) {
    static const char *const STRATEGIES[KIND_COUNT][3] = {
        {"", "strategy: {type: Recreate},",
         "strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 1}},"},
        {"", "podManagementPolicy: Parallel,", "updateStrategy: {rollingUpdate: {partition: 1}},"},
        {"", "updateStrategy: {type: OnDelete},",
         "updateStrategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}},"},
        {"", "backoffLimit: 0,", "backoffLimit: 1,"},
        [VM] = {"runStrategy: Always,", "runStrategy: RerunOnFailure,", "runStrategy: Once,"},
    };
    const workload_sketch *own = &world->workloads[app];
    ADD("{kind: %s, ", KINDS[own->kind]);
    if (own->kind == POD) {
        add_template(out, world, app, revision);
        ADD("},\n");
        return;
    }
    ADD("metadata: {name: w%d}, spec: {%s", app, STRATEGIES[own->kind][own->strategy]);
    if (own->kind <= DAEMON_SET) {
        ADD("selector: {matchLabels: {app: w%d}},", app);
    }
    if (own->kind != DAEMON_SET && own->kind != VM) {
        ADD("%s: %d,", own->kind == JOB ? "parallelism" : "replicas", own->replicas[revision]);
    }
    if (own->has_claim_template) {
        ADD("volumeClaimTemplates: [{metadata: {name: data}, spec: {storageClassName: disk, "
            "accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}],");
    }
    ADD("template: {");
    add_template(out, world, app, revision);
    ADD("}}},\n");
}

// As in life, only some pods have a name that a later one may take.
static const char *infix_of(const scenario *world, const pod_sketch *pod) {
    workload_kind kind = world->workloads[pod->workload].kind;
    return kind == STATEFUL_SET || kind == POD ? "" : "x";
}

static void add_pod(karl_buffer *out, const scenario *world, const pod_sketch *pod) {
    const workload_sketch *own = &world->workloads[pod->workload];
    int class = own->shapes->priority_class;
    bool is_deployed = own->kind == DEPLOYMENT;
    ADD("{kind: Pod, metadata: {name: w%d-%s%d, labels: {app: w%d, shape: s%d, %s: h},",
        pod->workload, infix_of(world, pod), pod->ordinal, pod->app, 2 * pod->workload,
        is_deployed ? "pod-template-hash" : "controller-revision-hash");
    if (own->kind != POD) {
        ADD("ownerReferences: [{kind: %s, name: w%d%s, controller: true}],",
            is_deployed ? "ReplicaSet" : KINDS[own->kind], pod->workload, is_deployed ? "-h" : "");
    }
    ADD("%s}, spec: {priority: %d, %s",
        pod->condition == TERMINATING ? "deletionTimestamp: '2025-01-01T00:00:00Z'" : "",
        class == NONE ? 0 : PRIORITIES[class],
        class == HIGH_AND_PATIENT ? "preemptionPolicy: Never," : "");
    add_pod_spec(out, own->shapes, pod->node);
    ADD("}, status: {%s}},\n",
        pod->node == NONE           ? (pod->condition == NOMINATED ? "nominatedNodeName: n0" : "")
        : pod->condition == UNREADY ? "conditions: [{type: Ready, status: 'False'}]"
                                    : "");
}

static void add_budget(karl_buffer *out, const scenario *world, int index) {
    const budget_sketch *budget = &world->budgets[index];
    ADD("{kind: PodDisruptionBudget, metadata: {name: b%d}, spec: {selector: {matchLabels: {app: "
        "w%d}}, %s: %d}},\n",
        index, budget->app == NONE ? MOST_WORKLOADS : budget->app,
        budget->is_of_unready ? "maxUnavailable" : "minAvailable", budget->count);
}

static void add_storage(karl_buffer *out, const scenario *world) {
    ADD("{kind: StorageClass, metadata: {name: disk}, provisioner: csi, volumeBindingMode: "
        "WaitForFirstConsumer},\n"
        "{kind: CSIDriver, metadata: {name: csi}, spec: {storageCapacity: true}},\n"
        "{kind: CSIStorageCapacity, metadata: {name: all}, storageClassName: disk, nodeTopology: "
        "{}, "
        "capacity: %dGi},\n",
        world->storage);
    for (int zone = 0; zone < ZONES; zone++) {
        ADD("{kind: PersistentVolume, metadata: {name: z%d}, spec: {csi: {driver: csi, "
            "volumeHandle: "
            "z%d}, accessModes: [ReadWriteMany], nodeAffinity: {required: {nodeSelectorTerms: "
            "[{matchExpressions: [{key: " ZONE ", operator: In, values: [z%d]}]}]}}}},\n"
            "{kind: PersistentVolumeClaim, metadata: {name: z%d, annotations: "
            "{pv.kubernetes.io/bind-completed: 'yes'}}, spec: {volumeName: z%d, accessModes: "
            "[ReadWriteMany]}},\n",
            zone, zone, zone, zone, zone);
    }
}

static void add_policies(karl_buffer *out, const scenario *world) {
    static const char *const EVICTIONS[] = {"None", "LiveMigrate", "LiveMigrateIfPossible"};
    for (int class = 0; class < CLASS_COUNT; class ++) {
        ADD("{kind: PriorityClass, metadata: {name: c%d}, value: %d, %s},\n", class,
            PRIORITIES[class], class == HIGH_AND_PATIENT ? "preemptionPolicy: Never" : "");
    }
    if (world->most_pods != NONE) {
        ADD("{kind: ResourceQuota, metadata: {name: q}, spec: {hard: {pods: %d}}},\n",
            world->most_pods);
    }
    if (world->most_cpus != NONE) {
        ADD("{kind: LimitRange, metadata: {name: l}, spec: {limits: [{type: Container, max: {cpu: "
            "%d}, "
            "default: {cpu: %d}}]}},\n",
            world->most_cpus, world->most_cpus);
    }
    ADD("{kind: KubeVirt, metadata: {name: k}, spec: {configuration: {evictionStrategy: %s, "
        "network: "
        "{defaultNetworkInterface: masquerade}}}},\n"
        "{kind: KubeSchedulerConfiguration, profiles: [{schedulerName: default-scheduler}, "
        "{schedulerName: packer, pluginConfig: [{name: NodeResourcesFit, args: {scoringStrategy: "
        "{type: MostAllocated}}}]}]},\n",
        EVICTIONS[world->vm_eviction]);
}

karl_value objects_of_cluster(karl_call *call, const scenario *world) {
    karl_buffer out = karl_buffer_in(&call->arena);
    karl_buffer_add_text(&out, "{kind: Namespace, metadata: {name: default}},");
    add_policies(&out, world);
    add_storage(&out, world);
    for (int node = 0; node < world->node_count; node++) {
        if (!world->nodes[node].is_removed) {
            add_node(&out, world, node);
        }
    }
    for (int app = 0; app < world->workload_count; app++) {
        if (world->workloads[app].is_stored) {
            add_workload(&out, world, app, 0);
        }
    }
    for (const pod_sketch *pod = world->pods; pod < world->pods + world->pod_count; pod++) {
        if (!pod->is_removed) {
            add_pod(&out, world, pod);
        }
    }
    for (int budget = 0; budget < (int)KARL_COUNT(world->budgets); budget++) {
        add_budget(&out, world, budget);
    }
    return finish(call, &out);
}

karl_value objects_of_node(karl_call *call, const scenario *world, int node) {
    karl_buffer out = karl_buffer_in(&call->arena);
    add_node(&out, world, node);
    return finish(call, &out);
}

karl_value objects_of_budget(karl_call *call, const scenario *world, int budget) {
    karl_buffer out = karl_buffer_in(&call->arena);
    add_budget(&out, world, budget);
    return finish(call, &out);
}

karl_value objects_of_release(karl_call *call, const scenario *world) {
    karl_buffer out = karl_buffer_in(&call->arena);
    for (int app = 0; app < world->workload_count; app++) {
        if (world->workloads[app].is_released ||
            (app + 1 == world->workload_count && out.size == 0)) {
            add_workload(&out, world, app, 1);
        }
    }
    return finish(call, &out);
}

karl_value object_of_workload(karl_call *call, const scenario *world, int workload, int revision) {
    karl_buffer out = karl_buffer_in(&call->arena);
    add_workload(&out, world, workload, revision);
    return *finish(call, &out).items;
}

karl_value name_of_pod(karl_call *call, const scenario *world, const pod_sketch *pod) {
    return yaml(call, "default/w%d-%s%d", pod->workload, infix_of(world, pod), pod->ordinal);
}
