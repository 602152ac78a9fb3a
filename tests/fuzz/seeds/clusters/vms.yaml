# KubeVirt's, Forklift's and Karpenter's kinds. The C tests load it too.
- kind: Node
  metadata: {name: a, labels: {kubernetes.io/hostname: a, karpenter.sh/nodepool: vms}}
  status: &room {allocatable: {cpu: 8, memory: 16Gi, hugepages-2Mi: 4Gi, example.com/gpu: 1, pods: 9}}
- {kind: Node, metadata: {name: b, labels: {kubernetes.io/hostname: b}}, status: *room}
- kind: NodePool
  metadata: {name: vms}
  spec:
    template:
      metadata: {labels: {pool: vms}}
      spec:
        taints: [{key: t, effect: NoSchedule}]
        requirements: [{key: size, operator: In, values: [large]}]
- kind: KubeVirt
  metadata: {name: kubevirt}
  spec:
    configuration:
      evictionStrategy: LiveMigrate
      additionalGuestMemoryOverheadRatio: "1.5"
      developerConfiguration: {cpuAllocationRatio: 4, memoryOvercommit: 150}
      network: {binding: {plug: {sidecarImage: x, migration: {}}}}
      supportContainerResources: [{type: sidecar, resources: {requests: {cpu: 1m}}}]
  status: {observedKubeVirtVersion: v1.6.0}
- kind: VirtualMachineClusterInstancetype
  metadata: {name: tiny}
  spec: {cpu: {guest: 1}, memory: {guest: 64Mi, overcommitPercent: 10}}
- kind: VirtualMachineInstancetype
  metadata: {name: pinned}
  spec:
    cpu: {guest: 2, dedicatedCPUPlacement: true, isolateEmulatorThread: true}
    memory: {guest: 1Gi, hugepages: {pageSize: 2Mi}}
    gpus: [{name: g, deviceName: example.com/gpu}]
- kind: VirtualMachine
  metadata: {name: typed}
  spec:
    runStrategy: Always
    instancetype: {name: tiny}
    dataVolumeTemplates: [{metadata: {name: root}, spec: {pvc: {accessModes: [ReadWriteMany]}}}]
    template: {spec: {domain: {devices: {}}, volumes: [{dataVolume: {name: root}}]}}
- kind: VirtualMachine
  metadata: {name: sized}
  spec:
    running: true
    template:
      metadata: {annotations: {hooks.kubevirt.io/hookSidecars: "[{}]"}}
      spec:
        networks: [{name: pod, pod: {}}]
        domain:
          cpu: {sockets: 2, cores: 1, features: [{name: a, policy: forbid}]}
          resources: {requests: {memory: 1Gi}}
          devices: {tpm: {}, interfaces: [{name: pod, binding: {name: plug}}]}
- kind: VirtualMachineInstance
  metadata: {name: sized, ownerReferences: [{kind: VirtualMachine}]}
  spec: {evictionStrategy: LiveMigrateIfPossible, domain: {memory: {guest: 1Gi}}}
  status: {conditions: [{type: LiveMigratable, status: "True"}]}
- kind: Pod
  metadata:
    name: p
    labels: {kubevirt.io: virt-launcher, kubevirt.io/created-by: u}
    ownerReferences: [{kind: VirtualMachineInstance, name: sized, controller: true}]
  spec: {nodeName: a, containers: [{name: compute}]}
- kind: StorageMap
  metadata: {name: disks}
  spec: {map: [{destination: {storageClass: c, accessMode: ReadWriteMany}}]}
- kind: Plan
  metadata: {name: wave}
  spec:
    map: {storage: {name: disks}}
    targetLabels: {ha: x}
    targetPowerState: auto
    vms: [{id: "1"}, {name: B_2, targetName: b}, {name: c, instanceType: pinned}]
