# Workloads as a server stores them, with their revisions and pods. The C tests load it too.
- kind: Node
  metadata: {name: a, labels: {kubernetes.io/hostname: a, topology.kubernetes.io/zone: x, pool: s}}
  status: {allocatable: {cpu: 2, pods: 9}}
- kind: Node
  metadata: {name: b, labels: {kubernetes.io/hostname: b, topology.kubernetes.io/zone: x, pool: l}}
  status: {allocatable: {cpu: 3, pods: 9}}
- {kind: PriorityClass, metadata: {name: high}, value: 9}
- {kind: PodDisruptionBudget, metadata: {name: all}, spec: {selector: {}, minAvailable: 1}}
- kind: PersistentVolume
  metadata: {name: shared}
  spec: {accessModes: [ReadWriteMany], capacity: {storage: 1Gi}}
- kind: PersistentVolumeClaim
  metadata: {name: shared, annotations: {pv.kubernetes.io/bind-completed: "yes"}}
  spec: {volumeName: shared, accessModes: [ReadWriteMany]}
- kind: Deployment
  metadata: {name: api}
  spec:
    replicas: 2
    template: &api
      metadata: {labels: {app: api}}
      spec: &api_spec
        containers: &one_cpu [{image: i, imagePullPolicy: Always, resources: {requests: {cpu: 1}}}]
        volumes: [{name: v, persistentVolumeClaim: {claimName: shared}}]
- kind: ReplicaSet
  metadata:
    name: api-h
    labels: &api_labels {app: api, pod-template-hash: h}
    ownerReferences: [{kind: Deployment, name: api, controller: true}]
  spec: {selector: {matchLabels: *api_labels}, template: *api}
- kind: Pod
  metadata:
    name: api-h-1
    labels: *api_labels
    ownerReferences: &api_owner [{kind: ReplicaSet, name: api-h, controller: true}]
  spec: {<<: *api_spec, nodeName: a}
- kind: Pod
  metadata: {name: api-h-2, labels: *api_labels, ownerReferences: *api_owner}
  spec: {<<: *api_spec, nodeName: b}
- kind: StatefulSet
  metadata: {name: db}
  spec: {template: &db {metadata: {labels: {app: db}}, spec: {containers: *one_cpu}}}
- kind: ControllerRevision
  metadata: {name: db-r, ownerReferences: &db_owner [{kind: StatefulSet, name: db, controller: true}]}
  revision: 1
  data: {spec: {template: *db}}
- kind: Pod
  metadata: {name: db-0, labels: {app: db, controller-revision-hash: db-r}, ownerReferences: *db_owner}
  spec: {nodeName: b, containers: *one_cpu}
- kind: Pod
  metadata:
    name: unlisted-h-1
    labels: {pod-template-hash: h}
    ownerReferences: [{kind: ReplicaSet, name: unlisted-h, controller: true}]
  spec: {nodeName: a}
- {kind: Pod, metadata: {name: p}, spec: {containers: [{name: c}]}}
