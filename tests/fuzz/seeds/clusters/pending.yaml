kind: Node
metadata: {name: a, labels: {kubernetes.io/hostname: a, topology.kubernetes.io/zone: z, "n": "1"}}
status: {allocatable: {cpu: 2, pods: 9}}
---
kind: Namespace
metadata: {name: default, labels: {team: a}}
---
kind: Pod
metadata: {name: p, labels: {app: web}}
spec:
  containers: [{resources: {requests: {cpu: 3}}}]
  tolerations: [{operator: Exists}]
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms: [{matchExpressions: [{key: "n", operator: Gt, values: ["1"]}]}]
    podAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - {weight: 1, podAffinityTerm: {labelSelector: {}, namespaceSelector: {}, topologyKey: "n"}}
