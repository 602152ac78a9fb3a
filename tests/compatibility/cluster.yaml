# One of everything that a report can mention.
kind: List
items:
  - kind: Node
    metadata:
      name: a1
      labels: {kubernetes.io/hostname: a1, topology.kubernetes.io/zone: a, pool: web}
    status: &room {allocatable: {cpu: "4", memory: 16Gi, pods: "110"}}
  - kind: Node
    metadata:
      name: a2
      labels: {kubernetes.io/hostname: a2, topology.kubernetes.io/zone: a, pool: web}
    status: *room
  - kind: Node
    metadata:
      name: b1
      labels: {kubernetes.io/hostname: b1, topology.kubernetes.io/zone: b, pool: batch}
    status: *room
  - kind: Node
    metadata: {name: tainted, labels: {pool: gpu}}
    spec: {taints: [{key: gpu, effect: NoExecute}]}
    status: *room
  - kind: Node
    metadata: {name: cordoned, labels: {pool: old}}
    spec: {unschedulable: true}
  - kind: Namespace
    metadata: {name: shop, labels: {team: shop}}
  - kind: Pod
    metadata:
      name: movable
      labels: {app: web}
      ownerReferences: &owned [{apiVersion: apps/v1, kind: StatefulSet, name: web, controller: true}]
    spec: {nodeName: a1, containers: &small [{name: a, resources: {requests: {cpu: "1"}}}]}
  - kind: Pod
    metadata: {name: tied, ownerReferences: *owned}
    spec: {nodeName: a2, nodeSelector: {pool: web}, containers: *small}
  - kind: Pod
    metadata: {name: unowned}
    spec: {nodeName: a2, containers: [{name: a}]}
  - kind: Pod
    metadata: {name: intruder}
    spec: {nodeName: tainted, containers: *small}
  - kind: Pod
    metadata: {name: shy}
    spec:
      nodeName: b1
      containers: *small
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - {labelSelector: {matchLabels: {app: noisy}}, topologyKey: kubernetes.io/hostname}
  - kind: Pod
    metadata: {name: waiting}
    spec:
      containers: *small
      affinity:
        podAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - {labelSelector: {matchLabels: {app: awaited}}, topologyKey: kubernetes.io/hostname}
