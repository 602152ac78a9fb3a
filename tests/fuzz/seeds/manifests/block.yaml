kind: Pod
x: &base {nodeSelector: {a: b}}
spec:
  <<: *base
  affinity: &shared # comment
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions:
          - {key: a, operator: Exists}
          matchFields:
          - key: metadata.name
            operator: In
            values: [n1]
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 1
        podAffinityTerm: {labelSelector: {matchLabels: {app: db}}, topologyKey: topology.kubernetes.io/zone}
  tolerations:
    - &t
      key: k
      operator: Exists
    - *t
  y: *shared
  z: |
    text
