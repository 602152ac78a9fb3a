# Six nodes in two zones, and KubeVirt set to live-migrate. A dump of a real cluster has far more.
apiVersion: v1
kind: Node
metadata:
  name: a1
  labels:
    kubernetes.io/hostname: a1
    topology.kubernetes.io/zone: zone-a
    disk: nvme
status:
  allocatable: {cpu: "32", memory: 256Gi, pods: "250"}
---
apiVersion: v1
kind: Node
metadata:
  name: a2
  labels:
    kubernetes.io/hostname: a2
    topology.kubernetes.io/zone: zone-a
    disk: nvme
status:
  allocatable: {cpu: "32", memory: 256Gi, pods: "250"}
---
apiVersion: v1
kind: Node
metadata:
  name: a3
  labels:
    kubernetes.io/hostname: a3
    topology.kubernetes.io/zone: zone-a
    licence: oracle
status:
  allocatable: {cpu: "32", memory: 256Gi, pods: "250"}
---
apiVersion: v1
kind: Node
metadata:
  name: b1
  labels:
    kubernetes.io/hostname: b1
    topology.kubernetes.io/zone: zone-b
    disk: nvme
status:
  allocatable: {cpu: "32", memory: 256Gi, pods: "250"}
---
apiVersion: v1
kind: Node
metadata:
  name: b2
  labels:
    kubernetes.io/hostname: b2
    topology.kubernetes.io/zone: zone-b
    disk: nvme
status:
  allocatable: {cpu: "32", memory: 256Gi, pods: "250"}
---
apiVersion: v1
kind: Node
metadata:
  name: b3
  labels:
    kubernetes.io/hostname: b3
    topology.kubernetes.io/zone: zone-b
    licence: oracle
status:
  allocatable: {cpu: "32", memory: 256Gi, pods: "250"}
---
apiVersion: kubevirt.io/v1
kind: KubeVirt
metadata: {name: kubevirt, namespace: kubevirt}
spec:
  configuration:
    evictionStrategy: LiveMigrate
---
apiVersion: forklift.konveyor.io/v1beta1
kind: StorageMap
metadata: {name: storage}
spec:
  map:
    - source: {name: datastore1}
      destination: {storageClass: ceph-rbd, accessMode: ReadWriteMany}
