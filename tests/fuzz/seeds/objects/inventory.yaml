# A Plan with its inventory, whose items have no kind.
- {kind: Node, metadata: {name: a}}
- kind: Plan
  metadata: {name: wave}
  spec: {vms: [{id: "1"}, {name: B_2}, {name: c, instanceType: u1.nano, targetPowerState: "on"}]}
- {id: "1", name: A_1, cpuCount: 2, memoryMB: 64, powerState: poweredOn, tpmEnabled: true}
- {id: "2", name: B_2, cpuSockets: 1, cpuCores: 2, cpuThreads: 1, memory: 67108864, status: up}
- {id: "3", name: c, cpuCount: 1, memoryMB: 64, powerState: poweredOff}
