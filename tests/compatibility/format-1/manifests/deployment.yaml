apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  annotations:
    karl/rules: |
      SPREAD pods(self) on zone  # karl/ignore below accepts that this counts old pods
      REPEL pods(self) on node weight=50
      SELECT nodes(beta.kubernetes.io/os=linux)
    karl/ignore: deprecated-label, spread-counts-old-revision
spec:
  replicas: 3
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web, version: v1}
    spec:
      containers: [{name: web, image: nginx}]
      tolerations: [{key: spot, operator: Exists}]
