apiVersion: example.com/v1
kind: Pipeline
metadata:
  name: nightly
  annotations:
    karl/rules: "SELECT nodes(beta.kubernetes.io/os=linux); TOLERATE taints(batch:NoSchedule)"
    karl/at: /spec/worker
    karl/ignore: deprecated-label
spec:
  head:
    containers: [{name: head, image: head}]
  worker:
    containers: [{name: worker, image: worker}]
