# Calls of the core that reach its main paths, for the tests of failure and of threads. A call is a
# function of csrc/karl.h and its arguments, listed under the code that it ends with.
#
# {$cluster: CALL} is the handle that the call gives, and {$report: CALL} its report, packed.
# {$callback: TEXT} is a function, which hears of progress or reads the text. {$text: PATH} is what
# a file of the checkout holds.

inputs:
  - &operators |
    apiVersion: ceph.rook.io/v1
    kind: CephCluster
    metadata: {name: ceph}
    spec:
      mon: {count: 1, volumeClaimTemplate: {spec: {resources: {requests: {storage: 1}}}}}
      storage: {useAllNodes: true}
      placement:
        all:
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms: [{matchExpressions: [{key: a, operator: DoesNotExist}]}]
    ---
    {apiVersion: kafka.strimzi.io/v1, kind: Kafka, metadata: {name: k}, spec: {kafka: {rack: {topologyKey: a}, template: {pod: {hostUsers: true}}}}}
    ---
    {apiVersion: kafka.strimzi.io/v1, kind: KafkaNodePool, metadata: {name: p, labels: {strimzi.io/cluster: k}}}
    ---
    {apiVersion: elasticsearch.k8s.elastic.co/v1, kind: Elasticsearch, metadata: {name: e}, spec: {nodeSets: [{name: a, zoneAwareness: {}}]}}
    ---
    {apiVersion: rabbitmq.com/v1beta1, kind: RabbitmqCluster, metadata: {name: r}}
    ---
    {apiVersion: example.com/v1, kind: Cache, spec: {nodeSelector: {a: b}}}
  - &labels {own: "1", app: web}
  - &progress {$callback: ""}
  - &affinity |
    AVOID pods(self, b=1, a=2) on node matchLabelKeys=[r]; REPEL nodes(a=1, @name in [x,y])
    REQUIRE nodes(has a) or nodes(b > 1); AVOID nodes(c=1, d=2)
  - &rules
    - *affinity
    - $file: more.karl
      $content: |
        SELECT nodes(z=1, y=2); TOLERATE taints(k:NoExecute) seconds=5 # why
        SPREAD pods(self) on zone; BALANCE pods(self) on zone
  - &policy
    - $file: policy.karl
      $content: |
        TOLERATE taints(k, t); AVOID pods(self) on node; BALANCE pods(self) on zone
        FOR workloads(@kind=Pod, @replicas < 3, @name != bad) # why
          SELECT nodes(z=1); REQUIRE nodes(has a) or nodes(b=1); REPEL pods(self) on node
    - PREFER nodes(has a); BALANCE pods(self) on zone maxSkew=2
  - &scaled |
    {apiVersion: v1, kind: Pod, metadata: {name: p, labels: {a: b}}, spec: {affinity: {
      podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [
        {labelSelector: {}, topologyKey: kubernetes.io/hostname}]}}}}
    ---
    {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, spec: {minReplicas: 2}}
  - &faulty_rules |
    SELECT nodes(pol=web); AVOID nodes(pol=web); REQUIRE pods(app=wbe) on zone
    AVOID pods(self) on zone; AVOID pods(self) on zone; REQUIRE pods(self) on node
    PREFER nodes(beta.kubernetes.io/os=linux); TOLERATE taints(gpus)
    SPREAD pods(app=db) on rack minDomains=3
  - &apart AVOID pods(self) on node; SPREAD pods(self) on zone; PREFER pods(app=db) on zone
  - &pod
    kind: Pod
    metadata: {labels: *labels}
    spec:
      containers: []
      nodeSelector: {z: "0"}
      tolerations: [{operator: Exists}]
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms: [{matchExpressions: [{key: a, operator: Exists}]}]
  - &yaml |
    kind: Pod
    metadata: {name: p, labels: {app: web}}
    x: &x {nodeSelector: {z: '0'}}
    spec: &s
      <<: *x
      containers: [1_0, !!str 2, "é"]
      tolerations:
      - {key: t}
    y: *s
    ---
    kind: Pod
    metadata: {name: bad}
    spec: {affinty: {}}
  - &json '{"kind": "Pod", "spec": {"containers": [1.5], "nodeSelector": {"a": "\u007a"}}}'
  - &web
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 3
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{image: web, ports: [{hostPort: 80}], resources: {requests: {cpu: 500m}}}]
  - &others |
    kind: DaemonSet
    metadata: {name: agent}
    spec: {template: {metadata: {labels: {app: agent}}, spec: {containers: []}}}
    ---
    kind: StatefulSet
    metadata: {name: db}
    spec: {replicas: 3, template: {metadata: {labels: {app: db}}, spec: {containers: []}}}
    ---
    kind: Service
    metadata: {name: db}
    spec: {selector: {app: db}}
  - &dump |
    {"kind": "List", "items": [
     {"kind": "Namespace", "metadata": {"name": "shop", "labels": {"team": "a"}}},
     {"kind": "Service", "metadata": {"name": "web"}, "spec": {"selector": {"app": "web"}}},
     {"kind": "Node", "metadata": {"name": "a", "labels": {"pool": "web",
       "kubernetes.io/hostname": "a", "topology.kubernetes.io/zone": "z1"}},
      "status": {"allocatable": {"cpu": "4", "memory": "1Gi", "pods": "9"},
       "images": [{"names": ["web:latest"], "sizeBytes": 99999999}]}},
     {"kind": "Node", "metadata": {"name": "b", "labels": {"pool": "gpu",
       "kubernetes.io/hostname": "b", "topology.kubernetes.io/zone": "z2"}},
      "spec": {"taints": [{"key": "gpu", "effect": "NoExecute"}]},
      "status": {"allocatable": {"cpu": "4", "memory": "1Gi", "pods": "9"}}},
     {"kind": "Node", "metadata": {"name": "c", "labels": {
       "kubernetes.io/hostname": "c", "topology.kubernetes.io/zone": "z2"}},
      "status": {"allocatable": {"cpu": "1", "memory": "1Gi", "pods": "9"}}}]}
  - &db
    kind: Pod
    metadata:
      name: db-0
      labels: {app: db}
      ownerReferences: &owners [{kind: ReplicaSet, name: db, controller: true}]
    spec: &db_spec
      nodeName: a
      containers: [{resources: {requests: {cpu: 1}}}]
      nodeSelector: {pool: web}
      tolerations: [{key: gpu, operator: Exists, effect: NoExecute, tolerationSeconds: 5}]
      topologySpreadConstraints:
        - {maxSkew: 1, topologyKey: pool, whenUnsatisfiable: DoNotSchedule, labelSelector: {}}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms: [{matchExpressions: [{key: pool, operator: In, values: [web]}]}]
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - {topologyKey: pool, labelSelector: {matchLabels: {app: db}}, namespaceSelector: {}}
  - &pods
    - *db
    - {<<: *db, metadata: {name: db-1, labels: {app: db}, ownerReferences: *owners}}
    - {<<: *db, metadata: {name: db-2, labels: {app: db}}, spec: {<<: *db_spec, nodeName: b}}
    - {<<: *db, metadata: {name: db-3, labels: {app: db}}, spec: {<<: *db_spec, nodeName: null}}
  - &tables
    - |
      NAME   STATUS                     ROLES    AGE   VERSION   LABELS
      t      Ready,SchedulingDisabled   <none>   3s    v1.34.3   kubernetes.io/hostname=t,gpu=
    - |
      NAMESPACE   NAME   READY   STATUS    RESTARTS   AGE   IP       NODE   LABELS
      shop        p      1/1     Running   0          3s    <none>   t      app=web
  - &info |
    apiVersion: v1
    items:
    - {metadata: {name: i}, status: {nodeInfo: {}}}
    - {metadata: &m {name: j}}
    - {metadata: *m}
    kind: NodeList
    ==== START logs for a
    {
    ==== END logs for a
    {"kind": "PodList", "items": [], "metadata": {"continue": "x"}}
    {"items": [{"metadata": {"name": "i"}}], "kind": "PodList"}
  - &bundle
    $folder: b
    $files: [{$file: b/cluster-resources/nodes.json, $read: {$callback: '[{"metadata": {"name": "n"}}]'}},
             {$file: b/cluster-resources/pods/shop.json, $read: {$callback: '[{"metadata": {"name": "p"}}]'}}]
  - &spreads [{maxSkew: 1, topologyKey: pool, whenUnsatisfiable: ScheduleAnyway}]
  - &small {$cluster: [cluster_add, null, [*dump, *pods], {}]}
  - &daemons
    $cluster:
      - cluster_add
      - null
      - - |
          {kind: Node, metadata: {name: a, labels: {kubernetes.io/hostname: a, pool: a}}}
          ---
          {kind: Node, metadata: {name: b, labels: {pool: b}}, status: {allocatable: {cpu: 1, pods: 9}}}
          ---
          {kind: DaemonSet, metadata: {name: logs}, spec: {template: {spec: {containers: [{name: c}]}}}}
          ---
          kind: Pod
          metadata: {name: proxy-a, ownerReferences: [{kind: Node, name: a, controller: true}]}
          spec: {nodeName: a}
          ---
          kind: Pod
          metadata: {name: agent, ownerReferences: [{kind: DaemonSet, name: agent, controller: true}]}
          spec:
            nodeName: b
            affinity:
              nodeAffinity:
                requiredDuringSchedulingIgnoredDuringExecution:
                  nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: [b]}]}]
      - {}
  - &wide {$cluster: [cluster_generate, {zones: 3, nodes_per_zone: 7}]}
  - &busy {$cluster: [cluster_place, *wide, *web, {rules: *apart, replicas: 18}]}
  - &storage {$text: tests/fuzz/seeds/clusters/storage.yaml}
  - &policies {$text: tests/fuzz/seeds/clusters/policies.yaml}
  - &release {$text: tests/fuzz/seeds/clusters/workloads.yaml}
  - &pair {$cluster: [cluster_add, null, [*release], {}]}
  - &released {$cluster: [cluster_deploy, *pair, *release, {runs: 1}]}
  - &stored {$cluster: [cluster_add, null, [*storage], {}]}
  - &ruled {$cluster: [cluster_add, null, [*policies], {}]}
  - &claim {metadata: {name: data}, spec: {resources: {requests: {storage: 1Gi}}}}
  - &stateful
    kind: StatefulSet
    metadata: {name: db}
    spec:
      replicas: 3
      podManagementPolicy: Parallel
      volumeClaimTemplates: [*claim]
      template:
        metadata: {labels: {app: db}}
        spec:
          containers: [{name: c}]
          volumes:
            - {name: tmp, ephemeral: {volumeClaimTemplate: {spec: {storageClassName: hasty}}}}
  - &sandboxed
    kind: Deployment
    metadata: {name: web}
    spec: {replicas: 3, template: {spec: {runtimeClassName: kata, containers: [{name: c}]}}}
  - &with_claims {$cluster: [cluster_place, *stored, *stateful, {}]}
  - &vms
    - kind: KubeVirt
      spec:
        configuration:
          evictionStrategy: LiveMigrate
          machineType: q35
          network: {binding: {p: {sidecarImage: x, migration: {}}}}
          supportContainerResources: [{type: sidecar, resources: {requests: {cpu: 1m}}}]
    - kind: VirtualMachineClusterInstancetype
      metadata: {name: tiny}
      spec: {cpu: {guest: 1}, memory: {guest: 64Mi}, nodeSelector: {pool: vms}}
    - kind: VirtualMachine
      metadata: {name: vm}
      spec:
        running: true
        instancetype: {name: tiny}
        dataVolumeTemplates: [{metadata: {name: root}, spec: {pvc: {accessModes: [ReadWriteMany]}}}]
        template:
          spec:
            domain: {cpu: {features: [{name: a, policy: forbid}]}}
            volumes: [{dataVolume: {name: root}}]
    - kind: Plan
      metadata: {name: wave}
      spec: {targetLabels: {ha: x}, vms: [{id: "1"}, {name: B_2, instanceType: u1.nano}]}
    - {kind: StorageMap, metadata: {name: m}, spec: {map: [{destination: {accessMode: ReadWriteOnce}}]}}
  - &inventory [{id: "1", name: A_1, cpuCount: 1, memoryMB: 64}]
  - &kubevirt
    $cluster:
      - cluster_generate
      - nodes_per_zone: 2
        labels: {pool: vms, kubevirt.io/schedulable: "true", host-model-cpu.node.kubevirt.io/a: "true"}
        capacity: {cpu: 4, memory: 8Gi, devices.kubevirt.io/kvm: 9, devices.kubevirt.io/tun: 9, devices.kubevirt.io/vhost-net: 9}
  - &migrated {$cluster: [cluster_place, *wide, *vms, {inventory: *inventory}]}
  - &vm_dump {$text: tests/fuzz/seeds/clusters/vms.yaml}
  - &with_vm {$cluster: [cluster_add, null, [*vm_dump], {}]}
  - &ovirt [{id: "1", name: a, cpuSockets: 1, cpuCores: 2, cpuThreads: 1, memory: 67108864, status: up}]
  - &running {$text: tests/fuzz/seeds/clusters/running.yaml}
  - &live {$cluster: [cluster_add, null, [*running], {kubernetes: "1.34"}]}
  - &live_later {$cluster: [cluster_add, null, [*running], {kubernetes: "1.37"}]}
  - &next_api
    kind: Deployment
    metadata: {name: api}
    spec: {replicas: 3, template: {metadata: {labels: {app: api}}, spec: {containers: [{name: c}]}}}
  - &big {kind: Pod, metadata: {name: big}, spec: {containers: [{resources: {requests: {cpu: 2}}}]}}
  - &two {$cluster: [cluster_generate, {nodes_per_zone: 2, capacity: {cpu: 2}}]}
  - &apart_pair {$cluster: [cluster_deploy, *two, {<<: *web, spec: {replicas: 2, template: {metadata: {labels: {app: web}}, spec: {}}}}, {rules: AVOID pods(self) on node}]}
  - &movable {$cluster: [cluster_place, *two, "", {requests: {cpu: 1}}]}
  - &few_pods {kind: ResourceQuota, metadata: {name: few}, spec: {hard: {pods: 4}}}

calls:
  ok:
    # What runs already, and what gets in the way of changing it.
    - [cluster_add, null, [*running], {}]
    - [cluster_deploy, *live, *next_api, {runs: 3}]
    - [cluster_deploy, *live, [*next_api, *few_pods], {runs: 1}]
    - [cluster_deploy, *live, sts/db, {rules: "PREFER nodes(a=b)", runs: 1}]
    - [cluster_deploy, *live, {<<: *stateful, spec: {replicas: 1, serviceName: s, template: {spec: {}}}}, {runs: 1}]
    - [cluster_deploy, *live, *web, {rules: AVOID pods(self) on node, runs: 1}]
    - [cluster_deploy, *live, {kind: DaemonSet, metadata: {name: d}, spec: {template: {spec: {nodeName: z}}}}, {runs: 1}]
    - [cluster_place, *live, {<<: *next_api, metadata: {name: unlisted}}, {}]
    - [cluster_suggest, *live, deploy/api, {rules: AVOID pods(self) on zone}]
    - [cluster_suggest, *live, *big, {}]
    - [cluster_suggest, *small, *web, {rules: "SELECT nodes(pool=gpu); SPREAD pods(*) on zone"}]
    - [cluster_explain, *live, {kind: Pod, spec: {nodeName: a, nodeSelector: {a: b}}}, {}]
    - [cluster_explain, *live, {kind: Pod, spec: {volumes: [{persistentVolumeClaim: {claimName: x}}]}}, {}]
    - [cluster_explain, *ruled, {kind: Pod, spec: {containers: [{resources: {limits: {cpu: 9}}}]}}, {}]
    - [cluster_explain, *ruled, {kind: Pod, spec: {nodeSelector: {os: w}}}, {}]
    - [cluster_place, *ruled, {kind: Pod, spec: {resources: {limits: {cpu: 1}}, containers: [{name: c}]}}, {}]
    - [cluster_place, *live_later, *web, {rules: "PREFER pods(has topology.kubernetes.io/zone) on node"}]
    - [cluster_drain, *live, [a], {runs: 2, crash: true, delete: true}]
    - [cluster_drain, *live, [], {runs: 2, each: zone, rolling: true}]
    - [cluster_grow, *live, *big, {replicas: 2, like: a}]
    - [cluster_grow, *live, null, {}]
    - [cluster_shrink, *released, [], {}]
    - [cluster_shrink, *busy, [node-01, node-02], {seed: 1}]
    - [cluster_drain, *migrated, [node-01], {runs: 1, crash: true, delete: true}]
    - [cluster_place, *with_vm, *vm_dump, {inventory: *ovirt}]
    - [cluster_drain, *with_vm, [a], {runs: 1}]
    - [cluster_add, null, [*vm_dump], {}]
    - [cluster_add, *live, [{kind: Pod, metadata: {name: bad}, spec: {containers: 1, affinity: 1}}], {}]
    - [cluster_deploy, *released, {<<: *stateful, spec: {replicas: 0, selector: {matchLabels: {app: db}}, template: {spec: {}}}}, {runs: 3}]
    - [cluster_suggest, *apart_pair, deploy/web, {rules: "PREFER nodes(a=b)"}]
    - [cluster_suggest, *apart_pair, "SPREAD pods(app=web) on zone minDomains=3; REQUIRE pods(a=b) on node", {}]
    - [cluster_suggest, *movable, {kind: Pod, spec: {nodeSelector: {kubernetes.io/hostname: node-1}}}, {requests: {cpu: 2}}]
    - [cluster_suggest, {$cluster: [cluster_change, *movable, cordon, [node-1, node-2], null]}, "", {}]
    - [cluster_shrink, *movable, [], {}]
    - [report_read, &placed {$report: [cluster_place, *small, *apart, {replicas: 2}]}, null]
    - [report_read, *placed, pods]
    - [report_read, *placed, absent]
    - [cluster_place, *ruled, "AVOID pods(a=b) on node matchLabelKeys=[r]", {labels: {r: "1"}, requests: {cpu: 1m}}]
    - [cluster_place, *live, [*next_api, {<<: *few_pods, spec: {hard: {limits.cpu: 9}}}], {}]
    - - cluster_deploy
      - *live
      - - *next_api
        - {<<: *next_api, metadata: {name: other}}
        - {kind: Secret, metadata: {name: a}}
        - {<<: *few_pods, spec: {hard: {count/deployments.apps: 1, count/replicasets.apps: 0, secrets: 0}}}
      - {runs: 1}
    - [cluster_grow, *stored, null, {like: b}]
    - [lint, *release, {cluster: *released}]
    # All else.
    - [compile, *rules, {labels: *labels, match_labels: true}]
    - [affinity, *affinity, {labels: *labels}]
    - [to_json, *rules, {labels: *labels, indent: 4}]
    - [to_yaml, *rules, {labels: *labels}]
    - [parse, *rules, true]
    - [format, *rules, null, true]
    - - build
      - verb: prefer
        options: {weight: 5}
        targets:
          - target: nodes
            selectors: [{labels: {b: ["1"], a: "2"}}, {test: gt, key: c, values: [3]}]
    - [decompile, *pod, {}]
    - [decompile, *json, {}]
    - [decompile, {api_version: v1, spec: {node_selector: {}}}, {}]
    - [workloads, *yaml, {}]
    - [equivalent, *rules, *rules, {labels: *labels}]
    - [equivalent, *pod, *json, {}]
    - [krm_config, &resource_list "kind: ResourceList\nitems: []\nfunctionConfig: {spec: {a: b}}\n"]
    - [krm_report, *resource_list, [{message: "a\nb"}]]
    - [diff, *pod, *yaml, null]
    - - diff
      - - {$file: old/a/web.yaml, $content: "{kind: Pod, metadata: {name: p}, spec: {nodeSelector: {a: b}}}"}
        - {$file: old/b/web.yaml, $content: "{kind: Pod, metadata: {name: p}, spec: {tolerations: 1}}"}
        - {$file: old/c.yaml, $content: "nodeSelector: {a: b}"}
        - {$file: old/values.yaml, $content: "{db: {podAntiAffinityPreset: soft}, affinity: null}"}
      - - {$file: new/c/web.yaml, $content: "{kind: Pod, metadata: {name: p}, spec: {nodeSelector: {a: c}}}"}
        - {$file: new/b/web.yaml, $content: "{kind: Pod, metadata: {name: p}, spec: {tolerations: 2}}"}
        - {$file: new/c.yaml, $content: "["}
        - {$file: new/values.yaml, $content: "{db: {podAntiAffinityPreset: hard}, affinity: {}}"}
        - {$file: new/d.yaml, $content: "{kind: A, b: '{affinity: {c: d}}', e: '{affinity'}"}
        - {$file: new/policy.karl, $content: "SELECT nodes(a=b)"}
      - {old_folder: old/, new_folder: new/, totals: true}
    - [apply, *yaml, *rules, {name: p}]
    - [apply, *yaml, SELECT nodes(z=0), {name: p, mode: remove}]
    - [apply, *json, *affinity, {labels: *labels}]
    - [apply, *pod, *rules, {mode: replace}]
    - [apply, *pod, *policy, {}]
    - [apply, *scaled, *policy, {mode: default}]
    - [apply_files, [*scaled, "a: [", {$file: a, $met: true, $content: b}], *policy, {}]
    - [format, *policy, true, false]
    - [lint, *scaled, {rules: *policy}]
    - [patch, *pod, *rules, {format: merge}]
    - [patch, *pod, REQUIRE nodes(has a), {mode: remove}]
    - [lint, *yaml, {rules: [*rules, AVOID nodes(has a)]}]
    - [lint, [*faulty_rules, AVOID pod, "a: ["], {separately: true, ignore: [duplicate-rule]}]
    - [lint, *web, {totals: true}]
    - - lint
      - &application |
        # Source: shop/templates/app.yaml
        kind: Application
        spec:
          source:
            kustomize: {patches: [{patch: "[{op: add, path: /spec/tolerations/-, value: {}}]"}]}
          sources:
          - helm:
              values: |
                web: {nodeSelector: {kubernetes.io/arch: x64, a: null}, affinity: "{{ a }}"}
          - helm: {values: "a: ["}
      - {rules: TOLERATE taints(a)}
    - [apply, *application, TOLERATE taints(a), {at: /spec/sources/0/helm/values/web}]
    - - lint
      - - {$file: a/kustomization.yaml, $content: "{patches: [{path: ../b.yaml}], labels: [a]}"}
        - $file: b.yaml
          $content: "{kind: Pod, spec: {$patch: a, topologySpreadConstraints: [{topologyKey: b}]}}"
        - {$file: c.yaml, $content: "{% if a %}containers", $met: true}
      - {separately: true}
    - - lint
      - *web
      - rules: |
          REQUIRE pods(a in [x,y]) on node; AVOID pods(a=x) on node; AVOID pods(a=y) on node
          REQUIRE nodes(@name=n, b=1); AVOID nodes(b=1, c=2); AVOID nodes(b!=2, d=1)
          PREFER nodes(e=1, f=2); REPEL nodes(e=1, f=2); REPEL nodes(g=1); AVOID pods(self) on node
    - [lint, "SELECT nodes(b=1); AVOID nodes(b!=2, d=1)", {}]
    - [lint, *web, {rules: *faulty_rules, cluster: *small}]
    - [lint, [*web, *others], {rules: *apart, cluster: *small, replicas: 9}]
    - [lint, "SPREAD pods(self) on zone minDomains=4; REPEL nodes(a=1)", {cluster: *wide, replicas: 4}]
    - [lint, AVOID pods(app=web) on zone, {cluster: *busy, labels: {app: web-api}}]
    - [lint, {kind: Job, spec: {parallelism: "2", template: {spec: {containers: []}}}}, {}]
    - [lint, {nodeSelector: {a: b}, resources: {limits: {cpu: ""}}}, {cluster: *wide}]
    - [lint, *operators, {cluster: *small, rules: "REQUIRE nodes(not has b); BALANCE pods(self) on node"}]
    - [cluster_deploy, {$cluster: [cluster_deploy, *pair, *operators, {runs: 1}]}, *operators, {runs: 1}]
    - [cluster_add, null, [*dump, *pods], {default_constraints: *spreads}]
    - [cluster_add, null, [{$file: f, $read: {$callback: *dump}}], {progress: *progress}]
    - [cluster_add, *small, [*tables, {$read: {$callback: *others}}, *db], {}]
    - [cluster_add, *small, [], {default_namespace: shop, unlisted_kinds: [Service, Service]}]
    - [cluster_kinds, false]
    - [names_workload, shop/deploy/api]
    - - cluster_snapshot
      - Pod
      - '{"kind": "PodList", "items": [{"spec": {"containers": [{"image": "a", "args": []}]}}, {}]}'
    - - cluster_add
      - *small
      - [{kind: ConfigMap, metadata: {name: karl-snapshot}, data: {unlistedKinds: "Service,Other"}}, *pods]
      - {}
    - [cluster_add, null, [{$read: {$callback: *info}}, *bundle], {}]
    - - cluster_generate
      - {regions: [eu], zones: 2, racks_per_zone: 2, capacity: {cpu: 2}, labels: *labels}
    - [cluster_change, *small, label, [a, pod/db-0], [new=1, pool-]]
    - [cluster_change, *small, taint, {pool: gpu}, ["spot=1:NoSchedule", gpu-]]
    - [cluster_change, *small, cordon, [a], null]
    - [cluster_change, *small, uncordon, [a], null]
    - [cluster_change, *small, remove, [b, pod/db-1], null]
    - [cluster_describe, *small, false]
    - [cluster_overview, *small, null]
    - [cluster_overview, *small, app]
    - [cluster_has_pod, *small, default/db-1]
    - [cluster_explain, *small, *web, {rules: *apart}]
    - [cluster_explain, *small, *rules, {labels: *labels, requests: {cpu: 9}}]
    - [cluster_explain, *small, null, {name: db-3}]
    - [cluster_place, *small, [*web, *others], {rules: *apart, seed: 1}]
    - [cluster_place, *kubevirt, *vms, {inventory: *inventory}]
    - [cluster_place, *kubevirt, *vms, {at: convertor}]
    - [cluster_drain, *migrated, [node-01], {}]
    - [lint, *vms, {cluster: *kubevirt, inventory: *inventory, rules: AVOID pods(app=A_1) on node}]
    - [cluster_place, *wide, *apart, {replicas: 23, progress: *progress}]
    - [cluster_capacity, *small, *web, {rules: *apart}]
    - [cluster_capacity, *wide, *web, {progress: *progress}]
    - [cluster_rollout, *small, *web, {rules: *apart, replicas: 2, max_unavailable: 0, runs: 1}]
    - [cluster_rollout, *small, *web, {old: *web, replicas: 2, runs: 2}]
    - [cluster_rollout, *busy, *web, {replicas: 18, runs: 1, progress: *progress}]
    - [cluster_drain, *small, [], {runs: 1, each: node}]
    - [cluster_drain, *small, [a], {runs: 1, delete: true}]
    - [cluster_drain, *busy, [], {runs: 1, each: zone, progress: *progress}]
    - [cluster_add, null, [*release], {}]
    - [cluster_deploy, *pair, *release, {runs: 2}]
    - [cluster_deploy, *released, sts/db, {rules: "PREFER nodes(a=b)", seed: 3}]
    - [cluster_rollout, *released, ds/agent, {runs: 1}]
    - [cluster_drain, *released, [a, b], {runs: 2}]
    - [cluster_drain, *released, [], {each: node, crash: true, rolling: true, runs: 1}]
    - [cluster_drain, *small, [], {runs: 2, each: node, threads: 2, progress: *progress}]
    - [cluster_deploy, *pair, *release, {runs: 2, threads: 2}]
    - [lint, *release, {cluster: *pair, threads: 2, progress: *progress}]
    - [cluster_add, null, [*storage], {}]
    - [cluster_add, null, [*policies], {kubernetes: "1.34"}]
    - [cluster_explain, *stored, null, {name: p}]
    - [cluster_explain, *stored, *stateful, {}]
    - [cluster_place, *stored, [*stateful, {<<: *claim, kind: PersistentVolumeClaim}], {}]
    - [cluster_drain, *with_claims, [], {runs: 1, each: node}]
    - [cluster_explain, *ruled, null, {name: p}]
    - [cluster_place, *ruled, [*sandboxed, *stateful], {assume: [volumes]}]
    - [cluster_violations, *small, {}]
    - [cluster_violations, *busy, {progress: *progress}]
    - [cluster_suggest, *small, null, {name: db-3}]
    - [cluster_suggest, *small, SELECT nodes(a=1); SPREAD pods(*) on rack, {labels: *labels}]
    - [cluster_add, *small, [*wide], {}]
    - [cluster_add, *daemons, [{kind: Node, metadata: {name: new, labels: {pool: b}}}], {}]
    - [cluster_violations, *daemons, {}]
    - [cluster_grow, *daemons, *apart, {replicas: 3, like: a}]
    - [cluster_grow, *daemons, SELECT nodes(pool=c), {progress: *progress}]
    - [cluster_shrink, *small, [], {progress: *progress}]
    - - review
      - |
        {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {"uid": "1",
         "object": {"kind": "Deployment", "spec": {"template": {"spec": {"nodeSelector": {"b": "1"}}}},
          "metadata": {"annotations": {"karl/rules": "SELECT nodes(a=1); AVOID nodes(a=1)"}}},
         "oldObject": {"metadata": {"annotations": {"karl/rules": "SELECT nodes(b=1)"}}}}}
      - null
    - - review
      - |
        {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {"uid": "1",
         "object": {"kind": "Pod", "metadata": {"annotations": {"karl/rules": "SELCT"}}}}}
      - null
    # A recorded workload gets new rules, by client-side and by server-side apply.
    - - review
      - |
        {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {"uid": "1",
         "object": {"kind": "Deployment", "metadata": {"uid": "1", "annotations": {"karl/rules":
         "AVOID pods(self) on node", "kubectl.kubernetes.io/last-applied-configuration":
         "{\"kind\": \"Deployment\"}"}}, "spec": {"template": {"metadata": {"labels": {"a": "b"},
         "annotations": {"karl/added":
         "{\"/spec/template/spec\": {\"rules\": \"SELECT nodes(a=1); REQUIRE nodes(has b)\", \"added\": \"SELECT nodes(a=1); REQUIRE nodes(has b)\", \"replaced\": \"SELECT nodes(a=0)\"}}",
         "karl/rules": "TOLERATE taints(t)"}}, "spec": {"nodeSelector": {"a": "1"}, "affinity":
         {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms":
         [{"matchExpressions": [{"key": "b", "operator": "Exists"}, {"key": "c", "operator":
         "Exists"}]}]}}}}}}}, "oldObject": {"kind": "Deployment", "metadata": {"uid": "1",
         "annotations": {"karl/rules": "SELECT nodes(a=1); REQUIRE nodes(has b)"}}, "spec":
         {"template": {"metadata": {"labels": {"a": "b"}, "annotations": {}}, "spec":
         {"nodeSelector": {"a": "1"}}}}}}}
      - null
    - - review
      - |
        {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {"uid": "1",
         "options": {"fieldManager": "m"}, "object": {"kind": "Deployment", "metadata": {"uid": "1",
         "annotations": {"karl/rules": ""}, "managedFields": [{"manager": "m", "operation": "Apply",
         "fieldsV1": {"f:spec": {"f:template": {"f:spec": {"f:nodeSelector": {}}}}}}]}, "spec":
         {"template": {"metadata": {"labels": {"a": "b"}, "annotations": {"karl/added":
         "{\"/spec/template/spec\": {\"rules\": \"SELECT nodes(a=1); REQUIRE nodes(has b)\", \"added\": \"SELECT nodes(a=1); REQUIRE nodes(has b)\", \"replaced\": \"SELECT nodes(a=0)\"}}"}},
         "spec": {"nodeSelector": {"a": "1"}}}}}, "oldObject": {"kind": "Deployment", "metadata":
         {"uid": "1", "annotations": {}}, "spec": {"template": {"metadata": {"labels": {"a": "b"},
         "annotations": {}}, "spec": {}}}}}}
      - null
    # Both placements of a Plan, one of which had karl/rules.
    - - review
      - |
        {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {"uid": "1",
         "object": {"kind": "Plan", "metadata": {"annotations": {"karl/target-rules":
         "SELECT nodes(a=2)", "karl/convertor-rules": "REQUIRE nodes(has b)"}}, "spec": {"vms": [],
         "targetNodeSelector": {"a": "1"}}}, "oldObject": {"kind": "Plan", "metadata":
         {"annotations": {"karl/rules": "SELECT nodes(a=1)", "karl/at": "target"}}, "spec":
         {"vms": [], "targetNodeSelector": {"a": "1"}}}}}
      - null
    # An undo to a revision without a record.
    - - review
      - |
        {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {"uid": "1",
         "object": {"kind": "DaemonSet", "metadata": {"uid": "1", "annotations": {"karl/rules":
         "SELECT nodes(a=2)"}, "managedFields": [{"manager": "kubectl", "operation": "Update"}]},
         "spec": {"template": {"metadata": {"labels": {"a": "b"}, "annotations": {}}, "spec":
         {"nodeSelector": {"a": "1"}}}}}, "oldObject": {"kind": "DaemonSet", "metadata": {"uid":
         "1", "annotations": {"karl/rules": "SELECT nodes(a=2)"}}, "spec": {"template": {"metadata":
         {"labels": {"a": "b"}, "annotations": {}}, "spec": {"nodeSelector": {"a": "2"}}}}}}}
      - null
    # Under a policy: a rollout that is denied, an update that keeps its pods, and a new pod.
    - &webhook
      - webhook
      - policy: "TOLERATE taints(t); SELECT nodes(d=1)\nFOR workloads(*); BALANCE pods(self) on zone"
        deny: errors
    - - review
      - |
        {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {"uid": "1",
        "object": {"kind": "Deployment", "metadata": {"name": "web", "annotations": {"karl/rules":
        "AVOID nodes(d=1)", "kubectl.kubernetes.io/last-applied-configuration":
        "{\"kind\": \"Deployment\"}"}}, "spec": {"replicas": 2, "template": {"metadata": {"labels":
        {"a": "b"}, "annotations": {"karl/policy-added":
        "{\"/spec/template/spec\": {\"rules\": \"SELECT nodes(a=1)\\nREQUIRE nodes(c=1)\", \"added\": \"SELECT nodes(a=1)\\nREQUIRE nodes(b=1, c=1)\", \"replaced\": \"REQUIRE nodes(b=1)\"}}",
        "karl/rules": "TOLERATE taints(t)"}}, "spec": {"image": "2", "nodeSelector": {"a": "1"}}}}},
        "oldObject": {"kind": "Deployment", "metadata": {"name": "web", "annotations": {}}, "spec":
        {"replicas": 2, "template": {"metadata": {"labels": {"a": "b"}, "annotations":
        {"karl/policy-added":
        "{\"/spec/template/spec\": {\"rules\": \"SELECT nodes(a=1)\\nREQUIRE nodes(c=1)\", \"added\": \"SELECT nodes(a=1)\\nREQUIRE nodes(b=1, c=1)\", \"replaced\": \"REQUIRE nodes(b=1)\"}}",
        "karl/rules": "TOLERATE taints(t)"}}, "spec": {"image": "1", "nodeSelector": {"a":
        "1"}}}}}}}
      - {$cluster: *webhook}
    - - review
      - |
        {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {"uid": "1",
        "object": {"kind": "Deployment", "metadata": {"name": "web", "annotations": {}}, "spec":
        {"replicas": 2, "template": {"metadata": {"labels": {"a": "b"}, "annotations":
        {"karl/policy-added":
        "{\"/spec/template/spec\": {\"rules\": \"SELECT nodes(a=1)\\nREQUIRE nodes(c=1)\", \"added\": \"SELECT nodes(a=1)\\nREQUIRE nodes(b=1, c=1)\", \"replaced\": \"REQUIRE nodes(b=1)\"}}",
        "karl/rules": "TOLERATE taints(t)"}}, "spec": {"image": "1", "nodeSelector": {"a": "1"}}}}},
        "oldObject": {"kind": "Deployment", "metadata": {"name": "web", "annotations": {}}, "spec":
        {"replicas": 2, "template": {"metadata": {"labels": {"a": "b"}, "annotations":
        {"karl/policy-added":
        "{\"/spec/template/spec\": {\"rules\": \"SELECT nodes(a=1)\\nREQUIRE nodes(c=1)\", \"added\": \"SELECT nodes(a=1)\\nREQUIRE nodes(b=1, c=1)\", \"replaced\": \"REQUIRE nodes(b=1)\"}}",
        "karl/rules": "TOLERATE taints(t)"}}, "spec": {"image": "1", "nodeSelector": {"a":
        "1"}}}}}}}
      - {$cluster: *webhook}
    - - review
      - |
        {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {"uid": "1",
        "object": {"kind": "Pod", "spec": {"tolerations": [{"key": "node.kubernetes.io/not-ready",
        "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 300}]}}, "oldObject":
        null}}
      - {$cluster: *webhook}
    # A deleted annotation, a Job that has started, and a pod with a default toleration.
    - - review
      - |
        {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {"uid": "1",
         "object": {"kind": "Deployment", "metadata": {"uid": "1", "annotations": {}}, "spec":
         {"template": {"metadata": {"labels": {"a": "b"}, "annotations": {}}, "spec":
         {"nodeSelector": {"a": "1"}}}}}, "oldObject": {"kind": "Deployment", "metadata": {"uid":
         "1", "annotations": {"karl/rules": "SELECT nodes(a=1)"}}, "spec": {"template": {"metadata":
         {"labels": {"a": "b"}, "annotations": {}}, "spec": {"nodeSelector": {"a": "1"}}}}}}}
      - null
    - - review
      - |
        {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {"uid": "1",
         "object": {"kind": "Job", "metadata": {"uid": "1", "annotations": {"karl/rules":
         "SELECT nodes(a=1)"}}, "spec": {"template": {"metadata": {"labels": {"a": "b"},
         "annotations": {}}, "spec": {}}}}, "oldObject": {"kind": "Job", "metadata": {"uid": "1",
         "annotations": {"karl/rules": "SELECT nodes(a=1)"}}, "spec": {"template": {"metadata":
         {"labels": {"a": "b"}, "annotations": {}}, "spec": {"nodeSelector": {"a": "1"}}}}}}}
      - null
    - - review
      - |
        {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {"uid": "1",
         "object": {"kind": "Pod", "metadata": {"annotations": {"karl/rules":
         "TOLERATE taints(t)"}}, "spec": {"tolerations": [{"key": "node.kubernetes.io/not-ready",
         "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 300}]}}}}
      - null
    - - lint
      - |
        kind: Job
        metadata: {name: a, annotations: {karl/rules: "SELECT nodes(beta.kubernetes.io/os=a)"}}
        spec: {template: {metadata: {annotations: {karl/rules: "REPEL pods(self) on node"}}, spec: {}}}
        ---
        kind: Pod
        metadata: {annotations: {karl/rules: "AVOID pods(a=b) on zoen"}}
        ---
        kind: Plan
        metadata: {annotations: {karl/rules: ""}}
      - {}
  unknown-topology:
    - [compile, AVOID pods(a=b) on zoen, null]
  unresolved-self:
    - [compile, AVOID pods(self) on zone, {}]
  invalid-argument:
    - [compile, AVOID pods(self) on zone, {match_labels: 1}]
    - [compile, AVOID pods(self) on zone, {1: 2}]
    - [compile, AVOID pods(self) on zone, {lables: {}}]
    - [report_read, *small, pods]
    - [report_read, *placed, 1]
  ambiguous:
    - [decompile, *yaml, {}]
    - [cluster_capacity, *small, *others, {}]
  unknown-field:
    - [apply, *yaml, *rules, {name: bad}]
  not-found:
    - [decompile, {kind: X, a: {affinity: {}}}, {at: /b}]
    - [cluster_change, *small, cordon, [aa], null]
    - [cluster_explain, *small, null, {name: db-9}]
  invalid-document:
    - [decompile, '{"a": [', {}]
    - [decompile, "a: [b\n\tc", {}]
    - [cluster_add, *small, [{$read: {$callback: '{"kind": "NodeList", "items": [{"a" 1}]}'}}], {}]
    - [cluster_add, null, ["apiVersion: v1\nitems:\n- {kind: A}\n- 'b"], {}]
    - [cluster_add, null, ['{"items": [], "metadata": {"continue": "x"}}'], {}]
    - [cluster_add, null, [{$file: f, $content: ""}], {}]
    - [review, "{}", null]
