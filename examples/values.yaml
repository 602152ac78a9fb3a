# The values of a Helm chart.
controller:
  replicaCount: 2
  nodeSelector:
    kubernetes.io/os: linux
  tolerations: []
  affinity: {}
