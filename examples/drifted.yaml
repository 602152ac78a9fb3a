# Three zones with a replica in each. Since they started, a1 has left the pool and b1 was tainted.
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: Node
    metadata:
      name: a1
      labels: {kubernetes.io/hostname: a1, topology.kubernetes.io/zone: zone-a, pool: batch}
    status:
      allocatable: {cpu: "4", memory: 16Gi, pods: "110"}
  - apiVersion: v1
    kind: Node
    metadata:
      name: b1
      labels: {kubernetes.io/hostname: b1, topology.kubernetes.io/zone: zone-b, pool: web}
    spec:
      taints: [{key: repair, effect: NoExecute}]
    status:
      allocatable: {cpu: "4", memory: 16Gi, pods: "110"}
  - apiVersion: v1
    kind: Node
    metadata:
      name: c1
      labels: {kubernetes.io/hostname: c1, topology.kubernetes.io/zone: zone-c, pool: web}
    status:
      allocatable: {cpu: "4", memory: 16Gi, pods: "110"}
  - apiVersion: v1
    kind: Pod
    metadata:
      name: web-0
      labels: {app: web}
      ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: web, controller: true}]
    spec:
      containers: [{name: web, image: nginx}]
      nodeName: a1
      nodeSelector: {pool: web}
  - apiVersion: v1
    kind: Pod
    metadata:
      name: web-1
      labels: {app: web}
      ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: web, controller: true}]
    spec:
      containers: [{name: web, image: nginx}]
      nodeName: b1
      nodeSelector: {pool: web}
      tolerations: [{key: repair, operator: Exists, effect: NoExecute, tolerationSeconds: 600}]
  - apiVersion: v1
    kind: Pod
    metadata:
      name: web-2
      labels: {app: web}
      ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: web, controller: true}]
    spec:
      containers: [{name: web, image: nginx}]
      nodeName: c1
      nodeSelector: {pool: web}
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: web}
    spec:
      selector:
        matchLabels: {app: web}
