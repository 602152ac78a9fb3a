# Every kind of storage, and Pending pods that use them. The C tests and test_kinds.py load it too.
- kind: Node
  metadata: {name: a, labels: {topology.kubernetes.io/zone: x}}
  status: &room {allocatable: {cpu: 4, pods: 9}, nodeInfo: {kubeletVersion: v1.37.0}}
- {kind: Node, metadata: {name: b, labels: {topology.kubernetes.io/zone: z}}, status: *room}
- kind: StorageClass
  metadata:
    name: disk
    creationTimestamp: "2025-01-31T23:59:59Z"
    annotations: {storageclass.kubernetes.io/is-default-class: "true"}
  provisioner: d
  volumeBindingMode: WaitForFirstConsumer
  allowedTopologies: [{matchLabelExpressions: [{key: topology.kubernetes.io/zone, values: [x, z]}]}]
- {kind: StorageClass, metadata: {name: hasty}, provisioner: kubernetes.io/aws-ebs}
- kind: CSIDriver
  metadata: {name: d}
  spec: {storageCapacity: true, preventPodSchedulingIfMissing: true}
- kind: CSINode
  metadata: {name: a}
  spec: {drivers: [{name: d, allocatable: {count: 3}, topologyKeys: [topology.kubernetes.io/zone]}]}
- {kind: CSINode, metadata: {name: b}, spec: {drivers: [{name: d}]}}
- kind: CSIStorageCapacity
  metadata: {name: all}
  storageClassName: disk
  nodeTopology: {}
  capacity: 3Gi
  maximumVolumeSize: 2Gi
- kind: PersistentVolume
  metadata: {name: old, labels: {topology.kubernetes.io/zone: x}}
  spec:
    storageClassName: disk
    accessModes: [ReadWriteOnce]
    capacity: {storage: 1Gi}
    claimRef: {namespace: default, name: old}
    csi: {driver: d, volumeHandle: old}
    nodeAffinity:
      required:
        nodeSelectorTerms:
          - matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [x]}]
  status: {phase: Bound}
- kind: PersistentVolume
  metadata: {name: free}
  spec: {storageClassName: disk, capacity: {storage: 1Gi}, volumeMode: Filesystem, iscsi: {iqn: i}}
- kind: VolumeAttachment
  metadata: {name: old}
  spec: {attacher: d, nodeName: a, source: {persistentVolumeName: old}}
- kind: PersistentVolumeClaim
  metadata: {name: old, annotations: {pv.kubernetes.io/bind-completed: "yes"}}
  spec: {volumeName: old, accessModes: [ReadWriteOncePod], resources: {requests: {storage: 1Gi}}}
  status: {phase: Bound}
- kind: PersistentVolumeClaim
  metadata: {name: p-new, annotations: {volume.kubernetes.io/selected-node: a}}
  spec: {selector: {matchLabels: {a: b}}, volumeAttributesClassName: gold}
  status: {phase: Pending}
- kind: Pod
  metadata: {name: q, ownerReferences: [{kind: StatefulSet, name: q, controller: true}]}
  spec:
    nodeName: a
    volumes:
      - &old {persistentVolumeClaim: {claimName: old}}
      - &image {rbd: {monitors: [m], pool: p, image: i, readOnly: false}}
- kind: Pod
  metadata: {name: p}
  spec:
    priority: 1
    volumes: [*old, *image, {name: new, ephemeral: {volumeClaimTemplate: {}}}]
