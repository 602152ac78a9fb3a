apiVersion: karl/v1
kind: Policy
metadata:
  name: placement
  annotations:
    config.kubernetes.io/function: |
      exec: {path: karl, args: [krm]}
spec:
  mode: default
  policy: |
    FOR workloads(@replicas > 1)
      BALANCE pods(self) on zone
