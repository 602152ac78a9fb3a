# Cases in the form of ../manifests/reading.yaml.

- name: Prometheus has the fields in its spec
  source: |
    apiVersion: monitoring.coreos.com/v1
    kind: Prometheus
    metadata: {name: k8s}
    spec:
      nodeSelector: {pool: infra}
      topologySpreadConstraints:
      - {maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: DoNotSchedule,
         additionalLabelSelectors: OnResource}
  rules:
  - SELECT nodes(pool=infra)
  - SPREAD pods(app.kubernetes.io/instance=k8s, app.kubernetes.io/name=prometheus) on node
- name: only Prometheus has additionalLabelSelectors
  source: |
    apiVersion: monitoring.coreos.com/v1
    kind: Alertmanager
    spec:
      topologySpreadConstraints:
      - {maxSkew: 1, topologyKey: a, whenUnsatisfiable: DoNotSchedule, additionalLabelSelectors: OnShard}
  error: {code: unknown-field, line: 5}
- name: additionalLabelSelectors has two values
  source: |
    apiVersion: monitoring.coreos.com/v1
    kind: Prometheus
    spec:
      topologySpreadConstraints:
      - {maxSkew: 1, topologyKey: a, whenUnsatisfiable: DoNotSchedule, additionalLabelSelectors: OnShards}
  error: {code: invalid-field, says: 'did you mean "OnShard"'}
- name: CloudNativePG nests all but the spread in its affinity
  source: &cnpg |
    apiVersion: postgresql.cnpg.io/v1
    kind: Cluster
    metadata: {name: pg}
    spec:
      affinity:
        podAntiAffinityType: required
        topologyKey: topology.kubernetes.io/zone
        nodeSelector: {pool: db}
        tolerations: [{key: db, operator: Exists}]
        additionalPodAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - {labelSelector: {matchLabels: {app: batch}}, topologyKey: kubernetes.io/hostname}
      topologySpreadConstraints:
      - {maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: ScheduleAnyway,
         labelSelector: {matchLabels: {a: b}}}
  rules: &cnpg_rules
  - SELECT nodes(pool=db)
  - AVOID pods(app=batch) on node
  - TOLERATE taints(db)
  - BALANCE pods(a=b) on node
- name: its affinity names the same placement
  source: *cnpg
  options: {at: /spec/affinity}
  rules: *cnpg_rules
- name: CloudNativePG has other names for pod affinity
  source: "{apiVersion: postgresql.cnpg.io/v1, kind: Cluster, spec: {affinity: {podAntiAffinity: {}}}}"
  error: {code: unknown-field, says: additionalPodAntiAffinity}
- name: CloudNativePG's tolerations in the usual place
  source: "{apiVersion: postgresql.cnpg.io/v1, kind: Cluster, spec: {tolerations: []}}"
  error: {code: unknown-field, path: spec.tolerations, says: it belongs under affinity}
- name: an anti-affinity type that would make no rule
  source: "{apiVersion: postgresql.cnpg.io/v1, kind: Cluster, spec: {affinity: {podAntiAffinityType: hard}}}"
  error: {code: invalid-field, says: preferred or required}
- name: a switch in quotes
  source: "{apiVersion: postgresql.cnpg.io/v1, kind: Cluster, spec: {affinity: {enablePodAntiAffinity: 'no'}}}"
  error: {code: invalid-field, says: true or false}
- name: another group's Cluster
  source: "{apiVersion: cluster.x-k8s.io/v1beta1, kind: Cluster, spec: {}}"
  error: {code: not-found}
- name: a Kafka has several placements
  source: &kafka |
    apiVersion: kafka.strimzi.io/v1
    kind: Kafka
    metadata: {name: bus}
    spec:
      kafka: {}
      cruiseControl:
        template: {pod: {tolerations: [{key: spot, operator: Exists}]}}
  error: {code: ambiguous, says: Kafka/bus at /spec/cruiseControl/template/pod}
- name: one of them
  source: *kafka
  options: {at: /spec/cruiseControl/template/pod}
  rules: [TOLERATE taints(spot)]
- name: Strimzi has no nodeSelector
  source: "{apiVersion: kafka.strimzi.io/v1, kind: KafkaNodePool, spec: {template: {pod: {nodeSelector: {a: b}}}}}"
  error: {code: unknown-field, path: spec.template.pod.nodeSelector, says: use nodeAffinity}
- name: placement a level too high
  source: "{apiVersion: kafka.strimzi.io/v1, kind: KafkaNodePool, spec: {template: {affinity: {}}}}"
  error: {code: unknown-field, says: at /spec/template/pod}
- name: a misspelt field
  source: "{apiVersion: monitoring.coreos.com/v1, kind: ThanosRuler, spec: {toleration: []}}"
  error: {code: unknown-field, says: 'did you mean "tolerations"'}
- name: a field twice
  text_only: true
  source: "{apiVersion: monitoring.coreos.com/v1, kind: ThanosRuler, spec: {affinity: {}, affinity: {}}}"
  error: {code: duplicate-key}
- name: a list on the way
  source: "{apiVersion: kafka.strimzi.io/v1, kind: KafkaNodePool, spec: {template: [pod]}}"
  error: {code: invalid-field, path: spec.template}
- name: a word for the holder
  source: "{apiVersion: kafka.strimzi.io/v1, kind: KafkaNodePool, spec: {template: {pod: none}}}"
  error: {code: invalid-field, path: spec.template.pod}
- name: RabbitMQ's override takes the place of each list that it has
  source: |
    apiVersion: rabbitmq.com/v1beta1
    kind: RabbitmqCluster
    spec:
      tolerations: [{key: old, operator: Exists}]
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms: [{matchExpressions: [{key: fast, operator: Exists}]}]
      override:
        statefulSet:
          spec:
            template:
              spec:
                containers: []
                nodeSelector: {pool: mq}
                tolerations: [{key: new, operator: Exists}]
  rules: [SELECT nodes(pool=mq), REQUIRE nodes(has fast), TOLERATE taints(new)]
- name: RabbitMQ's nodeSelector outside the override
  source: "{apiVersion: rabbitmq.com/v1beta1, kind: RabbitmqCluster, spec: {nodeSelector: {a: b}}}"
  error: {code: unknown-field, says: spec.override.statefulSet.spec.template.spec}
- name: Rook has no affinity above nodeAffinity
  source: "{apiVersion: ceph.rook.io/v1, kind: CephCluster, spec: {placement: {mon: {affinity: {}}}}}"
  options: {at: /spec/placement/mon}
  error: {code: unknown-field, says: nodeAffinity stands here itself}
- name: Zalando's nodeAffinity is bare
  source: |
    apiVersion: acid.zalan.do/v1
    kind: postgresql
    spec:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms: [{matchExpressions: [{key: db, operator: Exists}]}]
  rules: [REQUIRE nodes(has db)]
- name: Zalando has no pod affinity
  source: "{apiVersion: acid.zalan.do/v1, kind: postgresql, spec: {podAntiAffinity: {}}}"
  error: {code: unknown-field, says: the operator's own settings}
- name: a sidecar collector is no workload
  source: "{apiVersion: opentelemetry.io/v1beta1, kind: OpenTelemetryCollector, spec: {mode: sidecar}}"
  error: {code: not-found}
- name: a sidecar collector with tolerations is refused
  source: |
    apiVersion: opentelemetry.io/v1beta1
    kind: OpenTelemetryCollector
    spec: {mode: sidecar, tolerations: [{operator: Exists}]}
  error: {code: unknown-field, says: a sidecar runs in other pods}
