---
{
  kind: Plan,
  spec: {
    targetAffinity: null, # none
    targetNodeSelector: {
      disk: hdd, # slow
      b: c,
    },
  },
}
---
kind: List
items: []
