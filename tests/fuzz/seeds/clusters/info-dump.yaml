apiVersion: v1
items:
- metadata:
    name: a
  status:
    nodeInfo: {}
- metadata: {name: "b"}
- metadata: &c {name: c}
kind: NodeList
metadata:
  continue: ""
==== START logs for p
x: y: z
==== END logs for p
---
- {kind: Pod, metadata: {name: p}}
- kind: Pod
  metadata: {name: q}
