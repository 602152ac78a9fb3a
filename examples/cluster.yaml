# Four nodes in two zones, and a database whose second pod is Pending.
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: Node
    metadata:
      name: a1
      labels: {kubernetes.io/hostname: a1, topology.kubernetes.io/zone: zone-a, pool: web}
    status:
      allocatable: {cpu: "4", memory: 16Gi, pods: "110"}
  - apiVersion: v1
    kind: Node
    metadata:
      name: a2
      labels: {kubernetes.io/hostname: a2, topology.kubernetes.io/zone: zone-a, pool: web}
    status:
      allocatable: {cpu: "4", memory: 16Gi, pods: "110"}
  - apiVersion: v1
    kind: Node
    metadata:
      name: b1
      labels: {kubernetes.io/hostname: b1, topology.kubernetes.io/zone: zone-b, pool: web}
    status:
      allocatable: {cpu: "4", memory: 16Gi, pods: "110"}
  - apiVersion: v1
    kind: Node
    metadata:
      name: b2
      labels: {kubernetes.io/hostname: b2, topology.kubernetes.io/zone: zone-b, pool: gpu}
    spec:
      taints: [{key: gpu, effect: NoSchedule}]
    status:
      allocatable: {cpu: "4", memory: 16Gi, pods: "110"}
  - apiVersion: v1
    kind: Pod
    metadata: {name: cache-0, namespace: default, labels: {app: cache}}
    spec:
      containers: [{name: cache, image: cache, resources: {requests: {cpu: "3"}}}]
      nodeName: b1
  - apiVersion: v1
    kind: Pod
    metadata: {name: db-0, namespace: default, labels: {app: db}}
    spec:
      containers: [{name: db, image: db, resources: {requests: {cpu: "2"}}}]
      nodeName: a1
  - apiVersion: v1
    kind: Pod
    metadata: {name: db-1, namespace: default, labels: {app: db}}
    spec:
      containers: [{name: db, image: db, resources: {requests: {cpu: "2"}}}]
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - labelSelector: {matchLabels: {app: db}}
              topologyKey: topology.kubernetes.io/zone
