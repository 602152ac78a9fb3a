# Two full nodes: a database with a zonal disk, a filler pod that gives way, and a quota.
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: Node
    metadata:
      name: a1
      labels: {kubernetes.io/hostname: a1, topology.kubernetes.io/zone: zone-a}
    status:
      allocatable: {cpu: "2", memory: 8Gi, pods: "110"}
  - apiVersion: v1
    kind: Node
    metadata:
      name: b1
      labels: {kubernetes.io/hostname: b1, topology.kubernetes.io/zone: zone-b}
    status:
      allocatable: {cpu: "2", memory: 8Gi, pods: "110"}
  - apiVersion: v1
    kind: PersistentVolume
    metadata: {name: disk-1}
    spec:
      accessModes: [ReadWriteOnce]
      capacity: {storage: 10Gi}
      claimRef: {namespace: default, name: data}
      csi: {driver: disk.example.com, volumeHandle: disk-1}
      nodeAffinity:
        required:
          nodeSelectorTerms:
            - matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [zone-a]}]
    status: {phase: Bound}
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata:
      name: data
      namespace: default
      annotations: {pv.kubernetes.io/bind-completed: "yes"}
    spec:
      accessModes: [ReadWriteOnce]
      resources: {requests: {storage: 10Gi}}
      volumeName: disk-1
    status: {phase: Bound}
  - apiVersion: v1
    kind: Pod
    metadata: {name: db, namespace: default, labels: {app: db}}
    spec:
      containers: [{name: db, image: db, resources: {requests: {cpu: "2"}}}]
      volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
      nodeName: a1
  - apiVersion: v1
    kind: Pod
    metadata: {name: filler, namespace: default, labels: {app: filler}}
    spec:
      containers: [{name: pause, image: pause, resources: {requests: {cpu: "2"}}}]
      priority: -10
      nodeName: b1
  - apiVersion: v1
    kind: ResourceQuota
    metadata: {name: small, namespace: trial}
    spec:
      hard: {pods: "2"}
