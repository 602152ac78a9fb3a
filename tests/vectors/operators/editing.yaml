# Cases in the form of ../manifests/editing.yaml.

- name: CloudNativePG's own schema, and its self
  rules: SELECT nodes(pool=db); AVOID pods(self) on zone; TOLERATE taints(db)
  options: {match_labels: true}
  change: |
    . apiVersion: postgresql.cnpg.io/v1
    . kind: Cluster
    . metadata: {name: pg}
    . spec:
    .   affinity:
    .     enablePodAntiAffinity: false
    +     nodeSelector:
    +       pool: db
    +     additionalPodAntiAffinity:
    +       requiredDuringSchedulingIgnoredDuringExecution:
    +       - labelSelector:
    +           matchLabels:
    +             cnpg.io/cluster: pg
    +             cnpg.io/podRole: instance
    +         topologyKey: topology.kubernetes.io/zone
    +     tolerations:
    +     - key: db
    +       operator: Exists
- name: a Pooler's template needs a list of containers
  rules: SELECT nodes(pool=db)
  change: |
    . apiVersion: postgresql.cnpg.io/v1
    . kind: Pooler
    . spec:
    .   instances: 2
    +   template:
    +     spec:
    +       containers: []
    +       nodeSelector:
    +         pool: db
- name: ECK's default is written out with the first affinity
  rules: REQUIRE nodes(has ssd)
  options: {match_labels: true}
  change: &eck |
    . apiVersion: elasticsearch.k8s.elastic.co/v1
    . kind: Elasticsearch
    . metadata: {name: logs}
    . spec:
    .   nodeSets:
    .   - name: hot
    +     podTemplate:
    +       spec:
    +         affinity:
    +           nodeAffinity:
    +             requiredDuringSchedulingIgnoredDuringExecution:
    +               nodeSelectorTerms:
    +               - matchExpressions:
    +                 - key: ssd
    +                   operator: Exists
    +           podAntiAffinity:
    +             preferredDuringSchedulingIgnoredDuringExecution:
    +             - weight: 100
    +               podAffinityTerm:
    +                 labelSelector:
    +                   matchLabels:
    +                     elasticsearch.k8s.elastic.co/cluster-name: logs
    +                 topologyKey: kubernetes.io/hostname
- name: ECK's default outlasts a replacement
  rules: REQUIRE nodes(has ssd)
  options: {match_labels: true, mode: replace}
  change: *eck
- name: other fields leave ECK's default to ECK
  rules: SELECT nodes(a=b)
  change: |
    . apiVersion: elasticsearch.k8s.elastic.co/v1
    . kind: Elasticsearch
    . metadata: {name: logs}
    . spec:
    .   nodeSets:
    .   - name: hot
    +     podTemplate:
    +       spec:
    +         nodeSelector:
    +           a: b
- name: RabbitMQ has a nodeSelector only in its override
  rules: SELECT nodes(pool=mq); TOLERATE taints(mq)
  change: |
    . apiVersion: rabbitmq.com/v1beta1
    . kind: RabbitmqCluster
    . spec:
    .   replicas: 3
    +   override:
    +     statefulSet:
    +       spec:
    +         template:
    +           spec:
    +             containers: []
    +             nodeSelector:
    +               pool: mq
    +   tolerations:
    +   - key: mq
    +     operator: Exists
- name: a list in RabbitMQ's override is the one that counts
  rules: TOLERATE taints(mq)
  change: |
    . apiVersion: rabbitmq.com/v1beta1
    . kind: RabbitmqCluster
    . spec:
    .   override:
    .     statefulSet:
    .       spec:
    .         template:
    .           spec:
    .             containers: []
    .             tolerations:
    .             - {key: spot, operator: Exists}
    +             - key: mq
    +               operator: Exists
- name: a Rook daemon keeps the field of all that its own would replace
  rules: REQUIRE nodes(has mon); TOLERATE taints(mon)
  options: {at: /spec/placement/mon}
  change: |
    . apiVersion: ceph.rook.io/v1
    . kind: CephCluster
    . spec:
    .   placement:
    .     all:
    .       nodeAffinity:
    .         requiredDuringSchedulingIgnoredDuringExecution:
    .           nodeSelectorTerms:
    .           - matchExpressions: [{key: storage, operator: Exists}]
    .       tolerations:
    .       - {key: storage, operator: Exists}
    +     mon:
    +       nodeAffinity:
    +         requiredDuringSchedulingIgnoredDuringExecution:
    +           nodeSelectorTerms:
    +           - matchExpressions:
    +             - key: storage
    +               operator: Exists
    +             - key: mon
    +               operator: Exists
    +       tolerations:
    +       - key: mon
    +         operator: Exists
- name: what a daemon inherits is not written again
  rules: TOLERATE taints(storage)
  options: {at: /spec/placement/mgr}
  change: |
    . apiVersion: ceph.rook.io/v1
    . kind: CephCluster
    . spec:
    .   placement:
    .     all: {tolerations: [{key: storage, operator: Exists}]}
- name: a node pool keeps all of its Kafka's pod
  text_only: true
  rules: TOLERATE taints(pool)
  options: {name: brokers}
  change: |
    . apiVersion: kafka.strimzi.io/v1
    . kind: Kafka
    . metadata: {name: bus}
    . spec:
    .   kafka:
    .     template:
    .       pod:
    .         priorityClassName: high
    .         tolerations:
    .         - {key: kafka, operator: Exists}
    . ---
    . apiVersion: kafka.strimzi.io/v1
    . kind: KafkaNodePool
    . metadata: {name: brokers, labels: {strimzi.io/cluster: bus}}
    . spec:
    .   replicas: 3
    +   template:
    +     pod:
    +       priorityClassName: high
    +       tolerations:
    +       - key: kafka
    +         operator: Exists
    +       - key: pool
    +         operator: Exists
- name: another selector ends Prometheus' additional one
  rules: SPREAD pods(team=a) on node
  options: {match_labels: true}
  change: |
    . apiVersion: monitoring.coreos.com/v1
    . kind: Prometheus
    . metadata: {name: k8s}
    . spec:
    .   topologySpreadConstraints:
    .   - maxSkew: 1
    -     additionalLabelSelectors: OnResource
    .     topologyKey: kubernetes.io/hostname
    .     whenUnsatisfiable: DoNotSchedule
    +     labelSelector:
    +       matchLabels:
    +         team: a
- name: a collector without a namespace goes by its name
  rules: BALANCE pods(self) on node
  options: {match_labels: true}
  change: |
    . apiVersion: opentelemetry.io/v1beta1
    . kind: OpenTelemetryCollector
    . metadata: {name: otel}
    . spec:
    .   replicas: 2
    +   topologySpreadConstraints:
    +   - maxSkew: 1
    +     topologyKey: kubernetes.io/hostname
    +     whenUnsatisfiable: ScheduleAnyway
    +     labelSelector:
    +       matchLabels:
    +         app.kubernetes.io/component: opentelemetry-collector
    +         app.kubernetes.io/name: otel-collector
- name: Strimzi can't SELECT
  rules: SELECT nodes(a=b)
  source: "{apiVersion: kafka.strimzi.io/v1, kind: KafkaNodePool, metadata: {name: b}, spec: {}}"
  error: {code: unsupported-rule, says: KafkaNodePool/b has no field for SELECT}
- name: Zalando can't AVOID pods
  rules: AVOID pods(self) on node
  source: "{apiVersion: acid.zalan.do/v1, kind: postgresql, metadata: {name: db}, spec: {}}"
  error: {code: unsupported-rule, says: has no field for AVOID pods(...)}
- name: Rook's all has no self
  rules: AVOID pods(self) on node
  options: {at: /spec/placement/all}
  source: "{apiVersion: ceph.rook.io/v1, kind: CephCluster, spec: {}}"
  error: {code: unresolved-self}
- name: without a name, self would be the pods of others too
  rules: AVOID pods(self) on node
  source: "{apiVersion: monitoring.coreos.com/v1, kind: Prometheus, spec: {}}"
  error: {code: unresolved-self}
