# Each `source` is deployed, with `options`, on three nodes of 4 CPUs and 8Gi in the zones a, a and
# b, which hold the `pods`. Storage is assumed unless `assume` says otherwise.
#
# `workloads` gives the action and the numbers of ready and Pending pods; `doubts` the decisive
# notes; `requests` those of the first workload's pods; `findings` the codes and lines of lint's
# errors and warnings with that cluster.

- name: Prometheus runs its replicas for each shard, beside a reloader
  source: |
    apiVersion: monitoring.coreos.com/v1
    kind: Prometheus
    metadata: {name: k8s}
    spec:
      replicas: 2
      shards: 2
      resources: {requests: {cpu: 1, memory: 1Gi}}
      thanos: {resources: {requests: {cpu: 500m}}}
      containers: [{name: prometheus, resources: {requests: {cpu: 2}}}]
  workloads: {Prometheus/k8s: [create, 3, 1]}
  requests: {cpu: 2510m, memory: 1074Mi}
- name: additionalLabelSelectors counts the pods
  source: |
    apiVersion: monitoring.coreos.com/v1
    kind: PrometheusAgent
    metadata: {name: edge}
    spec:
      replicas: 3
      topologySpreadConstraints:
      - {maxSkew: 1, minDomains: 3, topologyKey: topology.kubernetes.io/zone,
         whenUnsatisfiable: DoNotSchedule, additionalLabelSelectors: OnResource}
  workloads: {PrometheusAgent/edge: [create, 2, 1]}
  findings: [[min-domains-unreachable, 7]]
- name: a spread of each shard is not modelled
  source: |
    apiVersion: monitoring.coreos.com/v1
    kind: Prometheus
    metadata: {name: k8s}
    spec:
      shards: 3
      topologySpreadConstraints:
      - {maxSkew: 1, minDomains: 3, topologyKey: topology.kubernetes.io/zone,
         whenUnsatisfiable: DoNotSchedule, additionalLabelSelectors: OnShard}
  workloads: {Prometheus/k8s: [create, 3, 0]}
  doubts: [operator]
- name: an Alertmanager asks for memory unless it is told otherwise
  source: |
    apiVersion: monitoring.coreos.com/v1
    kind: Alertmanager
    metadata: {name: main}
    spec:
      containers: [{name: config-reloader, resources: {requests: {cpu: 1m}}}]
  workloads: {Alertmanager/main: [create, 1, 0]}
  requests: {cpu: 1m, memory: 200Mi}
- name: CloudNativePG's required anti-affinity
  source: |
    apiVersion: postgresql.cnpg.io/v1
    kind: Cluster
    metadata: {name: pg}
    spec:
      instances: 3
      affinity:
        podAntiAffinityType: required
        topologyKey: topology.kubernetes.io/zone
  workloads: {Cluster/pg: [create, 2, 1]}
  findings: [[replicas-exceed-domains, 7]]
- name: CloudNativePG's anti-affinity turned off
  source: |
    apiVersion: postgresql.cnpg.io/v1
    kind: Cluster
    metadata: {name: pg}
    spec: {instances: 4, affinity: {enablePodAntiAffinity: false, podAntiAffinityType: required}}
  workloads: {Cluster/pg: [create, 4, 0]}
- name: a disk needs storage that the cluster doesn't show
  source: |
    {apiVersion: postgresql.cnpg.io/v1, kind: Cluster, metadata: {name: pg}, spec: {storage: {size: 1Gi}}}
  options: {assume: []}
  workloads: {Cluster/pg: [create, 1, 0]}
  doubts: [volumes]
- name: a label that the operator may add
  source: |
    apiVersion: postgresql.cnpg.io/v1
    kind: Cluster
    metadata: {name: pg}
    spec: {instances: 4}
  options: {rules: "AVOID pods(cnpg.io/cluster=pg, cnpg.io/instanceRole=replica) on node"}
  workloads: {Cluster/pg: [create, 4, 0]}
  doubts: [operator]
- name: pods that run already are not made again
  pods: &pg_pods
  - {node: n1, labels: &pg {cnpg.io/cluster: pg, cnpg.io/podRole: instance}, cpu: 3}
  - {node: n2, labels: *pg, cpu: 3}
  source: |
    apiVersion: postgresql.cnpg.io/v1
    kind: Cluster
    metadata: {name: pg}
    spec: {instances: 2, affinity: {enablePodAntiAffinity: false}, resources: {requests: {cpu: 3}}}
  workloads: {Cluster/pg: [unchanged, 2, 0]}
  doubts: [operator-update]
- name: more of them than fit is a certain no
  pods: *pg_pods
  source: |
    apiVersion: postgresql.cnpg.io/v1
    kind: Cluster
    metadata: {name: pg}
    spec: {instances: 4, affinity: {enablePodAntiAffinity: false}, resources: {requests: {cpu: 3}}}
  workloads: {Cluster/pg: [scale, 3, 1]}
- name: new rules replace them
  pods: *pg_pods
  source: |
    apiVersion: postgresql.cnpg.io/v1
    kind: Cluster
    metadata: {name: pg}
    spec: {instances: 3, affinity: {podAntiAffinityType: required}, resources: {requests: {cpu: 3}}}
  workloads: {Cluster/pg: [update, 3, 0]}
  doubts: [operator-update]
- name: another cluster's pods are in the way
  pods: *pg_pods
  source: |
    apiVersion: postgresql.cnpg.io/v1
    kind: Cluster
    metadata: {name: other}
    spec: {instances: 2, resources: {requests: {cpu: 3}}}
  workloads: {Cluster/other: [create, 1, 1]}
- name: each of ECK's node sets, with its default size and zone awareness
  source: |
    apiVersion: elasticsearch.k8s.elastic.co/v1
    kind: Elasticsearch
    metadata: {name: logs}
    spec:
      nodeSets:
      - {name: hot, count: 5, zoneAwareness: {zones: [b]}}
      - name: warm
        count: 1
        resources: {requests: {cpu: 1}}
        podTemplate:
          spec:
            nodeSelector: {topology.kubernetes.io/zone: a}
            containers: [{name: elasticsearch, resources: {requests: {cpu: 9}}}]
  workloads: {Elasticsearch/logs-es-hot: [create, 4, 1], Elasticsearch/logs-es-warm: [create, 1, 0]}
  requests: {memory: 2Gi}
- name: RabbitMQ's defaults, and a spread of its own without a selector
  source: |
    apiVersion: rabbitmq.com/v1beta1
    kind: RabbitmqCluster
    metadata: {name: mq}
    spec:
      replicas: 1
      override:
        statefulSet:
          spec:
            replicas: 3
            template:
              spec:
                containers: []
                topologySpreadConstraints:
                - {maxSkew: 1, minDomains: 3, topologyKey: topology.kubernetes.io/zone,
                   whenUnsatisfiable: DoNotSchedule}
  workloads: {RabbitmqCluster/mq: [create, 2, 1]}
  requests: {cpu: "1", memory: 2Gi}
  findings: [[min-domains-unreachable, 14]]
- name: a node pool takes its Kafka's pod and rack
  source: |
    apiVersion: kafka.strimzi.io/v1
    kind: KafkaNodePool
    metadata: {name: brokers, labels: {strimzi.io/cluster: bus}}
    spec: {replicas: 4, storage: {type: jbod, volumes: [{type: persistent-claim, size: 1Gi}]}}
    ---
    apiVersion: kafka.strimzi.io/v1
    kind: Kafka
    metadata: {name: bus}
    spec:
      kafka:
        rack: {topologyKey: topology.kubernetes.io/zone}
        template:
          pod:
            affinity:
              podAntiAffinity:
                requiredDuringSchedulingIgnoredDuringExecution:
                - labelSelector: {matchLabels: {strimzi.io/name: bus-kafka}}
                  topologyKey: kubernetes.io/hostname
      entityOperator: {topicOperator: {}}
  workloads: {KafkaNodePool/brokers: [create, 3, 1], Kafka/bus-entity-operator: [create, 1, 0]}
  findings: [[replicas-exceed-domains, 17]]
- name: a rack that no node is in
  source: |
    apiVersion: kafka.strimzi.io/v1
    kind: KafkaConnect
    metadata: {name: sink}
    spec:
      rack: {topologyKey: example.com/rack}
  workloads: {KafkaConnect/sink: [create, 0, 3]}
  findings: [[no-matching-node, 5]]
- name: a node pool without its Kafka
  source: |
    {apiVersion: kafka.strimzi.io/v1, kind: KafkaNodePool, metadata: {name: b}, spec: {replicas: 2}}
  workloads: {KafkaNodePool/b: [create, 2, 0]}
  doubts: [operator]
- name: a Kafka without its node pools
  source: |
    {apiVersion: kafka.strimzi.io/v1, kind: Kafka, metadata: {name: bus}, spec: {kafka: {}, cruiseControl: {}}}
  workloads: {Kafka/bus-cruise-control: [create, 1, 0]}
  doubts: [left-out]
  says: Kafka/bus at /spec/kafka/template/pod
- name: a Kafka whose own count is ignored
  source: |
    apiVersion: kafka.strimzi.io/v1beta2
    kind: Kafka
    metadata: {name: bus, annotations: {strimzi.io/node-pools: enabled}}
    spec: {kafka: {replicas: 2}, zookeeper: {replicas: 3}}
  workloads: {Kafka/bus-kafka: [create, 2, 0], Kafka/bus-zookeeper: [create, 3, 0]}
  doubts: [operator]
- name: Rook's daemons take what they lack from all, and mons keep apart
  source: |
    apiVersion: ceph.rook.io/v1
    kind: CephCluster
    metadata: {name: ceph}
    spec:
      mon: {count: 3}
      mgr: {count: 2}
      placement:
        all:
          nodeAffinity: &zone_a
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms:
              - matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [a]}]
        mgr:
          nodeAffinity: &zone_b
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms:
              - matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [b]}]
      storage:
        storageClassDeviceSets:
        - {name: both, count: 1, placement: {nodeAffinity: *zone_b}}
  workloads:
    CephCluster/ceph-mon: [create, 2, 1]
    CephCluster/ceph-mgr: [create, 1, 1]
    CephCluster/ceph-osd-both: [create, 0, 1]
  findings: [[replicas-exceed-domains, 5], [replicas-exceed-domains, 6], [contradictory-selector, 17]]
- name: OSDs on the nodes' own disks have no count
  source: |
    apiVersion: ceph.rook.io/v1
    kind: CephCluster
    metadata: {name: ceph}
    spec: {mon: {count: 5, allowMultiplePerNode: true}, storage: {useAllNodes: true}}
  workloads: {CephCluster/ceph-mon: [create, 5, 0], CephCluster/ceph-mgr: [create, 1, 0]}
  doubts: [left-out]
  says: CephCluster/ceph at /spec/placement/osd
- name: Ray's groups
  source: |
    apiVersion: ray.io/v1
    kind: RayCluster
    metadata: {name: ray}
    spec:
      enableInTreeAutoscaling: true
      headGroupSpec:
        template: {spec: {containers: [{name: head, resources: {limits: {cpu: 1}}}]}}
      workerGroupSpecs:
      - {groupName: least, minReplicas: 2, numOfHosts: 2, resources: {GPU: "4"}}
      - {groupName: most, replicas: 9, maxReplicas: 1}
      - {groupName: idle, replicas: 9, suspend: true}
  workloads:
    RayCluster/ray-head: [create, 1, 0]
    RayCluster/ray-least-worker: [create, 4, 0]
    RayCluster/ray-most-worker: [create, 1, 0]
    RayCluster/ray-idle-worker: [create, 0, 0]
  requests: {cpu: 1500m, memory: 512Mi}
- name: a head that runs may or may not be a service's
  pods: [{node: n1, labels: {ray.io/group: headgroup, ray.io/node-type: head}, cpu: 1}]
  source: |
    {apiVersion: ray.io/v1, kind: RayService, metadata: {name: s}, spec: {rayClusterConfig: {headGroupSpec: {}}}}
  workloads: {RayService/s-head: [create, 1, 0]}
  doubts: [operator]
- name: Zalando's defaults and sidecars
  source: |
    apiVersion: acid.zalan.do/v1
    kind: postgresql
    metadata: {name: db}
    spec:
      numberOfInstances: 2
      resources: {requests: {cpu: 1}}
      sidecars: [{name: exporter, resources: {requests: {cpu: 1}}}]
  workloads: {postgresql/db: [create, 2, 0]}
  requests: {cpu: "2", memory: 100Mi}
- name: a collector on each node, and its allocator
  source: |
    apiVersion: opentelemetry.io/v1beta1
    kind: OpenTelemetryCollector
    metadata: {name: otel}
    spec: {mode: daemonset, targetAllocator: {enabled: true, replicas: 2}}
  workloads:
    OpenTelemetryCollector/otel: [create, 3, 0]
    OpenTelemetryCollector/otel-targetallocator: [create, 2, 0]
- name: a collector's least count, and its host port
  source: |
    apiVersion: opentelemetry.io/v1beta1
    kind: OpenTelemetryCollector
    metadata: {name: otel}
    spec: {autoscaler: {minReplicas: 4}, ports: [{name: otlp, port: 4317, hostPort: 4317}]}
  workloads: {OpenTelemetryCollector/otel: [create, 3, 1]}
- name: an unknown resource with placement is named, and one without is not
  source: |
    {apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: []}}
    ---
    {apiVersion: example.com/v1, kind: Cache, metadata: {name: c}, spec: {proxy: {nodeSelector: {kubernetes.io/hostname: n1}}}}
    ---
    {apiVersion: cilium.io/v2, kind: CiliumBGPClusterConfig, spec: {nodeSelector: {matchLabels: {a: b}}}}
    ---
    {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: h}}
  workloads: {Pod/p: [create, 1, 0]}
  doubts: [left-out]
  says: "makes: Cache/c at /spec/proxy, HelmRelease/h"
