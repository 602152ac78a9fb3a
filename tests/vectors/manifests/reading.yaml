# `source`, read with `options`, decompiles to `rules`. README.md in the folder above says more.

- name: every field of a Deployment
  source: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      template:
        spec:
          containers: [{name: web}]
          nodeSelector: {disk: ssd}
          affinity:
            nodeAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                nodeSelectorTerms:
                - matchExpressions: [{key: cores, operator: Gt, values: ["8"]}]
                - matchFields: [{key: metadata.name, operator: In, values: [n1]}]
              preferredDuringSchedulingIgnoredDuringExecution:
              - weight: 5
                preference:
                  matchExpressions: [{key: spot, operator: DoesNotExist}]
            podAffinity:
              preferredDuringSchedulingIgnoredDuringExecution:
              - weight: 80
                podAffinityTerm:
                  labelSelector:
                    matchExpressions: [{key: app, operator: In, values: [a, b]}]
                  namespaces: [prod]
                  topologyKey: topology.kubernetes.io/zone
            podAntiAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
              - labelSelector: {matchLabels: {app: web}}
                topologyKey: kubernetes.io/hostname
          tolerations:
          - {key: spot, operator: Exists, effect: NoExecute, tolerationSeconds: 0}
          topologySpreadConstraints:
          - maxSkew: 2
            topologyKey: cell
            whenUnsatisfiable: ScheduleAnyway
            labelSelector: {matchLabels: {app: web}}
  rules:
  - SELECT nodes(disk=ssd)
  - REQUIRE nodes(cores > 8) or nodes(@name=n1)
  - PREFER nodes(not has spot) weight=5
  - PREFER pods(app in [a,b]) on zone weight=80 namespaces=[prod]
  - AVOID pods(app=web) on node
  - TOLERATE taints(spot:NoExecute) seconds=0
  - BALANCE pods(app=web) on "cell" maxSkew=2

- name: no placement
  source: "{kind: Pod, spec: {containers: []}}"
  rules: []
- name: empty and null fields
  source: "{kind: Pod, spec: {affinity: {podAffinity: {}}, tolerations: [], nodeSelector: null}}"
  rules: []
- name: a fragment
  source: "nodeSelector: {a: b}"
  rules: [SELECT nodes(a=b)]
- name: a pod spec
  source: "{containers: [{name: c}], tolerations: [{operator: Exists}]}"
  rules: [TOLERATE taints(*)]
- name: a bare affinity, with an empty and an absent selector
  source: |
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - {labelSelector: {}, namespaceSelector: {}, topologyKey: a.b/c}
      - {topologyKey: a.b/c}
  rules: [REQUIRE pods(*) on a.b/c namespaceSelector=(*), REQUIRE pods(none) on a.b/c]
- name: a toleration without an operator
  source: "tolerations: [{key: a}, {key: b, value: c, effect: NoSchedule}]"
  rules: ['TOLERATE taints(a="")', "TOLERATE taints(b=c:NoSchedule)"]

- name: a stored Pod, whose match keys were merged into its selector
  source: |
    kind: Pod
    metadata: {name: p, uid: "1", labels: {rev: r1}}
    spec:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - labelSelector:
              matchExpressions:
              - {key: app, operator: Exists}
              - {key: rev, operator: In, values: [r1]}
            matchLabelKeys: [rev]
            topologyKey: kubernetes.io/hostname
  rules: ["AVOID pods(has app) on node matchLabelKeys=[rev]"]

- name: one of several documents
  source: &two |
    ---
    kind: Pod
    metadata: {name: web, namespace: prod}
    spec: {nodeSelector: {is: pod}}
    ---
    # nothing here
    ---
    kind: Service
    metadata: {name: web}
    ...
    ---
    kind: Job
    metadata: {name: web}
    spec: {template: {spec: {nodeSelector: {is: job}}}}
  options: {name: Job/web}
  rules: [SELECT nodes(is=job)]
- name: a name with its namespace, and a kind in lower case
  source: *two
  options: {name: prod/pod/web}
  rules: [SELECT nodes(is=pod)]
- name: a List
  source: |
    apiVersion: v1
    kind: List
    items:
    - {kind: Pod, metadata: {name: a}, spec: {nodeSelector: {is: a}}}
    - {kind: Pod, metadata: {name: b}, spec: {nodeSelector: {is: b}}}
  options: {name: b}
  rules: [SELECT nodes(is=b)]
- name: a typed list, whose items have no kind
  source: |
    apiVersion: apps/v1
    kind: DeploymentList
    items:
    - {metadata: {name: a}, spec: {template: {spec: {nodeSelector: {is: a}}}}}
  options: {name: Deployment/a}
  rules: [SELECT nodes(is=a)]

- name: aliases and merge keys
  source: |
    x: [&first {a: first, b: first}, &last {b: last, c: last}, &spot {key: spot, operator: Exists}]
    nodeSelector:
      <<: [*first, *last]
      a: own
    tolerations: [*spot]
  rules: ["SELECT nodes(a=own, b=first, c=last)", TOLERATE taints(spot)]
- name: quoted and tagged scalars
  source: |
    nodeSelector: {"on": 'no', b: !!str true, c: "1.10"}
  rules: ["SELECT nodes(b=true, c=1.10, on=no)"]

- name: a pod spec inside a custom kind
  source: &ray |
    apiVersion: ray.io/v1
    kind: RayCluster
    spec:
      head: {template: {spec: {containers: [{name: c}], nodeSelector: {is: head}}}}
      workers:
      - template: {spec: {containers: [{name: c}], nodeSelector: {is: worker}}}
  options: {at: /spec/workers/0/template/spec}
  rules: [SELECT nodes(is=worker)]
- name: Helm values
  source: &values |
    a/b~c:
      replicas: 2
      podAntiAffinity: soft
      nodeSelector: {os: linux}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms: [{matchExpressions: [{key: gpu, operator: Exists}]}]
  options: {at: /a~1b~0c}
  rules: [SELECT nodes(os=linux), REQUIRE nodes(has gpu)]
- name: Helm values without at
  source: *values
  rules: [SELECT nodes(os=linux), REQUIRE nodes(has gpu)]
- name: a pointer to an affinity
  source: *values
  options: {at: /a~1b~0c/affinity}
  rules: [REQUIRE nodes(has gpu)]
- name: the flat form of Rook
  source: |
    kind: CephCluster
    spec:
      osd:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms: [{matchExpressions: [{key: disks, operator: Exists}]}]
        tolerations: [{key: storage, operator: Exists}]
  options: {at: /spec/osd}
  rules: [REQUIRE nodes(has disks), TOLERATE taints(storage)]

- name: the target of a Plan
  source: &plan |
    apiVersion: forklift.konveyor.io/v1beta1
    kind: Plan
    spec:
      targetNodeSelector: {pool: vms}
      convertorAffinity:
        podAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - {labelSelector: {matchLabels: {app: ceph}}, topologyKey: topology.kubernetes.io/zone}
  options: {at: target}
  rules: [SELECT nodes(pool=vms)]
- name: the convertor of a Plan
  source: *plan
  options: {at: convertor}
  rules: [REQUIRE pods(app=ceph) on zone]

# These are refused, with a `code`, and where given a `line`, a `path` and words that it `says`.

- name: several workloads
  source: *two
  error: {code: ambiguous, says: "prod/Pod/web, Job/web"}
- name: a name that fits two
  source: *two
  options: {name: web}
  error: {code: ambiguous}
- name: a name that fits none
  source: *two
  options: {name: db}
  error: {code: not-found, says: Job/web}
- name: two pod specs in one object
  source: *ray
  error: {code: ambiguous, says: /spec/head/template/spec}
- name: a Plan without at
  source: *plan
  error: {code: ambiguous, says: convertor}
- name: a pointer to nothing
  source: *values
  options: {at: /missing}
  error: {code: not-found}
- name: a kind of another group
  source: "{apiVersion: upgrade.cattle.io/v1, kind: Plan, spec: {targetNodeSelector: {a: b}}}"
  options: {at: target}
  error: {code: not-found}
- name: a Rollout that borrows its template
  source: "{apiVersion: argoproj.io/v1alpha1, kind: Rollout, spec: {workloadRef: {name: web}}}"
  error: {code: not-found}
- name: a misspelt field
  source: |
    kind: Pod
    spec:
      tolerations:
      - key: a
        efect: NoSchedule
  error: {code: unknown-field, line: 5, path: "spec.tolerations[0].efect", says: '"effect"'}
- name: a miscased field of the pod spec
  source: |
    kind: Pod
    spec:
      nodeselector: {a: b}
  error: {code: unknown-field, line: 3, path: spec.nodeselector, says: '"nodeSelector"'}
- name: placement beside the template
  source: |
    kind: Deployment
    spec:
      nodeSelector: {a: b}
      template: {spec: {containers: [{name: c}]}}
  error: {code: unknown-field, line: 3, path: spec.nodeSelector, says: spec.template.spec}
- name: placement in a container
  source: |
    kind: Pod
    spec:
      containers:
      - name: c
        tolerations: [{operator: Exists}]
  error: {code: unknown-field, line: 5, path: "spec.containers[0].tolerations"}
- name: "misplaced: a CronJob without its jobTemplate"
  source: "{kind: CronJob, spec: {template: {spec: {nodeSelector: {a: b}}}}}"
  error: {code: unknown-field, says: jobTemplate}
- name: "misplaced: under a misspelt template"
  source: "{kind: Deployment, spec: {templates: {spec: {nodeSelector: {a: b}}}}}"
  error: {code: unknown-field, says: spec.template.spec}
- name: "misplaced: in the metadata"
  source: "{kind: Pod, metadata: {nodeSelector: {a: b}}, spec: {containers: [{name: c}]}}"
  error: {code: unknown-field, path: metadata.nodeSelector}
- name: "misplaced: in a volume"
  source: "{kind: Pod, spec: {containers: [{name: c}], volumes: [{tolerations: [{key: a}]}]}}"
  error: {code: unknown-field, path: "spec.volumes[0].tolerations"}
- name: "misplaced: indented with no-break spaces"
  source: "kind: Pod\nspec:\n  containers: [{name: c}]\n\_\_nodeSelector: {a: b}\n"
  error: {code: unknown-field, line: 4}
- name: a level left out
  source: |
    kind: Pod
    spec:
      podAntiAffinity: {}
  error: {code: unknown-field, line: 3, says: under affinity}
- name: a term without its topology
  source: |
    affinity:
      podAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
        - labelSelector: {}
  error: {code: missing-field, line: 4, says: topologyKey}
- name: a number for a label value
  source: "nodeSelector: {gpus: 8}"
  error: {code: invalid-field, line: 1, says: quotes}
- name: a bad toleration value is blamed on the value
  source: "tolerations: [{key: a, value: b c}]"
  error: {code: invalid-value, path: "tolerations[0].value"}
- name: a comparison with a word, which the server would store
  source: |
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms: [{matchExpressions: [{key: a, operator: Gt, values: [many]}]}]
  error: {code: invalid-number, line: 3}

# These faults exist only in text.

- name: a label given twice
  text_only: true
  source: |
    nodeSelector:
      a: first
      a: last
  error: {code: duplicate-key, line: 3}
- name: a field given twice in JSON
  text_only: true
  source: '{"nodeSelector": {"a": "b"}, "nodeSelector": {"c": "d"}}'
  error: {code: duplicate-key, line: 1}
- name: a spec given twice
  text_only: true
  source: |
    kind: Pod
    spec: {nodeSelector: {a: b}}
    spec: {containers: []}
  error: {code: duplicate-key, line: 3}
- name: a merge that overrides the key before it
  text_only: true
  source: |
    x: &x {a: merged}
    nodeSelector: {a: own, <<: *x}
  error: {code: duplicate-key, says: "<<"}
- name: two objects with nothing between them
  text_only: true
  source: |
    kind: Pod
    kind: Job
  error: {code: duplicate-key, line: 2, says: "---"}
- name: an unquoted label key that reads as true
  text_only: true
  source: "nodeSelector: {on: duty}"
  error: {code: invalid-key, line: 1, says: quotes}
- name: an unrendered template
  text_only: true
  source: "nodeSelector: {{ .Values.nodeSelector }}"
  error: {code: unrendered-template, line: 1}
- name: a tab for indentation
  text_only: true
  source: "nodeSelector:\n\ta: b\n"
  error: {code: invalid-document, line: 2}
- name: an alias of an earlier document's anchor
  text_only: true
  source: "x: &x {a: b}\n---\nnodeSelector: *x\n"
  error: {code: invalid-document, line: 3}
- name: an anchor that holds its own alias
  text_only: true
  source: "nodeSelector: &x {a: *x}"
  error: {code: invalid-document, line: 1}
- name: JSON that is cut short
  text_only: true
  source: '{"nodeSelector": {"a": "b"'
  error: {code: invalid-document, line: 1}
- name: nothing
  text_only: true
  source: "# only a comment\n"
  error: {code: not-found, says: empty}

# Numbers and keys, as the YAML library of Kubernetes reads them.
- name: integers in every base
  text_only: true
  source: |
    tolerations:
    - {key: a, operator: Exists, effect: NoExecute, tolerationSeconds: 0x1F}
    - {key: b, operator: Exists, effect: NoExecute, tolerationSeconds: 017}
    - {key: c, operator: Exists, effect: NoExecute, tolerationSeconds: 0o17}
    - {key: d, operator: Exists, effect: NoExecute, tolerationSeconds: 0b101}
    - {key: e, operator: Exists, effect: NoExecute, tolerationSeconds: 1_000}
  rules:
  - TOLERATE taints(a:NoExecute) seconds=31
  - TOLERATE taints(b:NoExecute) seconds=15
  - TOLERATE taints(c:NoExecute) seconds=15
  - TOLERATE taints(d:NoExecute) seconds=5
  - TOLERATE taints(e:NoExecute) seconds=1000
- name: infinity is no string
  text_only: true
  source: "nodeSelector: {a: .inf}"
  error: {code: invalid-field, says: the number inf}
- name: neither is NaN
  text_only: true
  source: "nodeSelector: {a: .nan}"
  error: {code: invalid-field, says: the number nan}
- name: nor is a number past 63 bits
  text_only: true
  source: "nodeSelector: {a: 9223372036854775808}"
  error: {code: invalid-field, says: the number 9.2}
- name: nor is binary data
  text_only: true
  source: "nodeSelector: {a: !!binary YQ==}"
  error: {code: invalid-field, says: "!!binary"}
- name: keys that are numbers, and print as they were written
  text_only: true
  source: "nodeSelector: {10: a, 1.5: b}"
  rules: ["SELECT nodes(1.5=b, 10=a)"]
- name: a key that would lose its last zero
  text_only: true
  source: "nodeSelector: {1.50: a}"
  error: {code: invalid-key}
- name: a merge of a scalar
  text_only: true
  source: "nodeSelector: {<<: a}"
  error: {code: invalid-document}
- name: a field that is there twice
  text_only: true
  source: '{"tolerations": [{"key": "a", "key": "b"}]}'
  error: {code: duplicate-key}
- name: anti-affinity for nodes
  source: "affinity: {nodeAntiAffinity: {}}"
  error: {code: unknown-field, says: NotIn or DoesNotExist}
- name: minDomains in a soft constraint
  source: |
    topologySpreadConstraints:
    - {maxSkew: 1, minDomains: 2, topologyKey: a, whenUnsatisfiable: ScheduleAnyway}
  error: {code: invalid-option, says: minDomains}
- name: an affinity where a Plan has none
  source: "{kind: Plan, spec: {affinity: {nodeAffinity: {}}}}"
  options: {at: target}
  error: {code: unknown-field, says: targetAffinity}
