# Every kind that rules over pods, on full nodes. The C tests and test_kinds.py load it too.
- {kind: Node, metadata: {name: a, labels: {os: l}}, status: &room {allocatable: {cpu: 2, pods: 9}}}
- {kind: Node, metadata: {name: b, labels: {os: l}}, status: *room}
- kind: Namespace
  metadata: {name: default, annotations: {openshift.io/node-selector: os=l}}
- kind: PriorityClass
  metadata: {name: high}
  value: 9
  globalDefault: true
  preemptionPolicy: PreemptLowerPriority
- kind: RuntimeClass
  metadata: {name: kata}
  overhead: {podFixed: {cpu: 100m}}
  scheduling: {nodeSelector: {os: l}, tolerations: [{operator: Exists}]}
- {kind: DeviceClass, metadata: {name: gpu}, spec: {extendedResourceName: example.com/gpu}}
- kind: LimitRange
  metadata: {name: limits}
  spec:
    limits:
      - {type: Container, default: {cpu: 1}, defaultRequest: {cpu: 1}, min: {cpu: 1m}}
      - {type: Pod, max: {cpu: 2}, maxLimitRequestRatio: {cpu: 2}}
- kind: ResourceQuota
  metadata: {name: pods}
  spec:
    hard: {pods: 3, limits.cpu: 9}
    scopes: [NotTerminating]
    scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [high]}]}
  status: {used: {pods: 1}}
- {kind: ResourceQuota, metadata: {name: disks}, spec: {hard: {requests.storage: 4Gi}}}
- kind: PodDisruptionBudget
  metadata: {name: low}
  spec: {selector: {matchLabels: {app: low}}, minAvailable: 1}
  status: {disruptionsAllowed: 0, disruptedPods: {gone: "2025-01-31T23:59:59Z"}}
- kind: KubeSchedulerConfiguration
  extenders: []
  profiles:
    - schedulerName: default-scheduler
      plugins:
        filter: {enabled: [{name: NodePorts}]}
        score: {disabled: [{name: ImageLocality}], enabled: [{name: NodeAffinity, weight: 5}]}
      pluginConfig:
        - name: NodeResourcesFit
          args:
            ignoredResources: [example.com/a]
            ignoredResourceGroups: [example.org]
            scoringStrategy:
              type: RequestedToCapacityRatio
              resources: [{name: cpu, weight: 2}]
              requestedToCapacityRatio: {shape: [{utilization: 0, score: 1}]}
        - {name: NodeResourcesBalancedAllocation, args: {resources: [{name: cpu}]}}
        - {name: InterPodAffinity, args: {hardPodAffinityWeight: 2}}
        - {name: VolumeBinding, args: {shape: [{utilization: 9, score: 9}]}}
        - name: NodeAffinity
          args:
            addedAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                nodeSelectorTerms: [{matchExpressions: [{key: os, operator: Exists}]}]
        - name: PodTopologySpread
          args:
            defaultingType: List
            defaultConstraints: [{maxSkew: 1, topologyKey: os, whenUnsatisfiable: DoNotSchedule}]
- kind: Pod
  metadata:
    name: low
    labels: {app: low}
    ownerReferences: [{kind: ReplicaSet, name: low, controller: true}]
  spec: {nodeName: a, containers: &whole [{resources: {requests: {cpu: 2}}}]}
  status: {startTime: "2025-01-31T23:59:59Z"}
- {kind: Pod, metadata: {name: filler}, spec: {nodeName: b, priority: -1, containers: *whole}}
- kind: Pod
  metadata: {name: nominee}
  spec: {priority: 9, containers: [{resources: {requests: {cpu: 1}}}]}
  status: {nominatedNodeName: b}
- kind: Pod
  metadata: {name: p}
  spec: {priority: 5, containers: *whole}
  status: {conditions: [{type: PodScheduled, status: "False", reason: Unschedulable, message: m}]}
