# What the expressions in the tests refer to.
app: web
weight: 80
rule: SELECT nodes(disk=ssd)

deployment:
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: "{{ app }}"
    namespace: "{{ missing | default(omit) }}"
  spec:
    replicas: 3
    selector:
      matchLabels: "{{ labels }}"
    template:
      metadata:
        labels: "{{ labels }}"
      spec:
        containers:
          - name: "{{ app }}"
            image: nginx
        nodeSelector:
          pool: "{{ app }}"
labels:
  app: "{{ app }}"

templated_rules:
  - "{{ rule }}"
  - - SELECT nodes(app={{ app }})
templated_weight:
  nodeAffinity:
    preferredDuringSchedulingIgnoredDuringExecution:
      - weight: "{{ weight }}"
        preference:
          matchExpressions:
            - { key: "{{ app }}", operator: Exists }

partly_omitted_rules:
  - "{{ rule }}"
  - "{{ missing | default(omit) }}"
partly_omitted_spec:
  nodeSelector:
    disk: ssd
    pool: "{{ missing | default(omit) }}"
  tolerations: "{{ omit }}"

partly_undefined_rules:
  - "{{ rule }}"
  - SELECT nodes(app={{ missing }})
partly_undefined_spec:
  nodeSelector:
    pool: "{{ missing }}"

# Text that must never be taken for a template.
unsafe_rule: !unsafe SELECT nodes(a={{ app }})
pod_with_braces:
  apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      alert: !unsafe "{{ $labels.instance }}"
  spec: {}
dated_pod:
  apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      built: 2024-05-01
  spec: {}
yaml_text: |
  nodeSelector:
    pool: web  # see the capacity plan
json_text: '{"nodeSelector":{"pool":"web"}}'

plan:
  apiVersion: forklift.konveyor.io/v1beta1
  kind: Plan
  metadata: { name: erp }
  spec:
    targetNodeSelector: { pool: vms }
    convertorNodeSelector: { network: storage }

# A replica of `deployment`, as the API server stores it.
running_web:
  - apiVersion: v1
    kind: Pod
    metadata:
      name: web-a
      labels: { app: web, pod-template-hash: 5c9d }
      ownerReferences: [{ apiVersion: apps/v1, kind: ReplicaSet, name: web-5c9d, controller: true }]
    spec:
      containers: [{ name: web, image: nginx }]
      nodeName: a
      nodeSelector: { pool: web }
      tolerations:
        - { key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300 }
        - { key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 300 }
      affinity: "{{ 'AVOID pods(app=web) on node' | karl.k8s.affinity }}"

nodes:
  - apiVersion: v1
    kind: Node
    metadata:
      name: a
      labels: { kubernetes.io/hostname: a, pool: "{{ app }}" }
  - apiVersion: v1
    kind: Node
    metadata:
      name: b
      labels: { kubernetes.io/hostname: b, pool: "{{ app }}" }
  - apiVersion: v1
    kind: Node
    metadata:
      name: c
      labels: { kubernetes.io/hostname: c, pool: "{{ app }}" }
