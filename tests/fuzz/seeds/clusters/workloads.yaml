{kind: Node, metadata: {name: a, labels: {kubernetes.io/hostname: a}}}
---
{kind: Node, metadata: {name: b, labels: {kubernetes.io/hostname: b}}}
---
kind: PodDisruptionBudget
metadata: {name: db}
spec: {selector: {matchLabels: {app: db}}, maxUnavailable: 1}
---
kind: HorizontalPodAutoscaler
metadata: {name: db}
spec: {scaleTargetRef: {kind: StatefulSet, name: db}, minReplicas: 2, maxReplicas: 3}
---
kind: StatefulSet
metadata: {name: db}
spec:
  selector: {matchLabels: {app: db}}
  template: {metadata: {labels: {app: db}}, spec: {containers: [{name: c, image: db}]}}
---
kind: DaemonSet
metadata: {name: agent}
spec:
  selector: {matchLabels: {app: agent}}
  updateStrategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}
  template: {metadata: {labels: {app: agent}}, spec: {containers: [{name: c, image: agent}]}}
---
kind: Job
metadata: {name: once}
spec:
  backoffLimit: 0
  template: {spec: {containers: [{name: c, image: once}]}}
