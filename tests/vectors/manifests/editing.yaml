# `rules`, applied with `options`, make the `change`: "." marks a line that stays, "-" one that goes
# and "+" one that comes. README.md in the folder above says more.

- name: a new field, among comments
  rules: SELECT nodes(disk=ssd)
  change: |
    . # top
    . kind: 'Pod'   # quoted
    . spec:
    .   containers:
    .   - name: "web"  # last
    +   nodeSelector:
    +     disk: ssd
    .
    . # about the status
    . status: {}
- name: self is the selector, and lists are flush
  rules: AVOID pods(self) on node
  options: {match_labels: true}
  change: |
    . kind: Deployment
    . spec:
    .   selector: {matchLabels: {app: web}}
    .   template:
    .     metadata: {labels: {app: web, version: v1}}
    .     spec:
    .       containers:
    .       - name: web
    +       affinity:
    +         podAntiAffinity:
    +           requiredDuringSchedulingIgnoredDuringExecution:
    +           - labelSelector:
    +               matchLabels:
    +                 app: web
    +             topologyKey: kubernetes.io/hostname
- name: indented lists
  rules: TOLERATE taints(spot)
  change: |
    . kind: Pod
    . spec:
    .   containers:
    .     - name: web
    +   tolerations:
    +     - key: spot
    +       operator: Exists
- name: four spaces
  rules: SELECT nodes(disk=ssd); TOLERATE taints(spot)
  change: |
    . kind: Pod
    . spec:
    .     containers:
    .         - name: web
    +     nodeSelector:
    +         disk: ssd
    +     tolerations:
    +         - key: spot
    +           operator: Exists
- name: after a block scalar that keeps its blank lines
  rules: SELECT nodes(a=b)
  change: |
    . kind: Pod
    . spec:
    .   containers:
    .   - args:
    .     - |+
    .       # no comment
    .
    +   nodeSelector:
    +     a: b
    . status: {}
- name: values that YAML would take for other types
  rules: SELECT nodes(on=true, v=1.10)
  change: |
    . nodeSelector:
    .   a: b
    +   "on": "true"
    +   v: "1.10"
- name: the same label is overwritten, and its comment stays
  rules: SELECT nodes(disk=nvme)
  change: |
    . nodeSelector:
    -   disk: ssd  # fast
    +   disk: nvme  # fast
    .   pool: web
- name: the weight of the same term is overwritten
  rules: PREFER pods(app=db) on zone weight=20
  change: |
    . podAffinity:
    .   preferredDuringSchedulingIgnoredDuringExecution:
    -   - weight: 80 # tuned
    +   - weight: 20 # tuned
    .     podAffinityTerm:
    .       labelSelector: {matchLabels: {app: db}}
    .       topologyKey: topology.kubernetes.io/zone
- name: the same spread is overwritten
  rules: SPREAD pods(app=web) on zone maxSkew=3
  change: |
    . topologySpreadConstraints:
    - - maxSkew: 1
    + - maxSkew: 3
    .   topologyKey: topology.kubernetes.io/zone
    .   whenUnsatisfiable: DoNotSchedule
    .   labelSelector: {matchLabels: {app: web}}
- name: the seconds of the same toleration are overwritten
  rules: TOLERATE taints(a:NoExecute) seconds=5
  change: |
    . tolerations:
    . - key: a
    .   operator: Exists
    .   effect: NoExecute
    -   tolerationSeconds: 300
    +   tolerationSeconds: 5
- name: a toleration goes before a broader one that would hide its seconds
  rules: TOLERATE taints(a:NoExecute) seconds=5
  change: |
    . tolerations:
    + - key: a
    +   operator: Exists
    +   effect: NoExecute
    +   tolerationSeconds: 5
    . - operator: Exists
- name: a hard node rule joins every alternative
  rules: REQUIRE nodes(has c)
  change: |
    . nodeAffinity:
    .   requiredDuringSchedulingIgnoredDuringExecution:
    .     nodeSelectorTerms:
    .     - matchExpressions:
    .       - {key: a, operator: Exists}  # one
    +       - key: c
    +         operator: Exists
    .     - matchExpressions:
    .       - {key: b, operator: Exists}  # two
    +       - key: c
    +         operator: Exists
- name: what holds already is skipped, however it is written
  rules: AVOID pods(b=2, a in [1]) on node; TOLERATE taints(k="")
  change: |
    . tolerations: [{key: k}]
    . affinity:
    .   podAntiAffinity:
    .     requiredDuringSchedulingIgnoredDuringExecution:
    .     - topologyKey: kubernetes.io/hostname
    .       labelSelector: {matchLabels: {a: "1", b: "2"}}

- name: an empty mapping and an empty list, in Helm values
  rules: SELECT nodes(a=b); TOLERATE taints(spot)
  options: {at: /controller}
  change: |
    . controller:
    .   args:
    .     - -v
    -   nodeSelector: {}
    +   nodeSelector:
    +     a: b
    -   tolerations: []  # none yet
    +   tolerations:  # none yet
    +     - key: spot
    +       operator: Exists
    .   affinity: {}
    . webhook:
    .   nodeSelector: {}
- name: an empty affinity
  rules: REQUIRE nodes(has gpu)
  change: |
    . containers:
    . - name: web
    - affinity: {}
    + affinity:
    +   nodeAffinity:
    +     requiredDuringSchedulingIgnoredDuringExecution:
    +       nodeSelectorTerms:
    +       - matchExpressions:
    +         - key: gpu
    +           operator: Exists
- name: nulls
  rules: SELECT nodes(a=b); TOLERATE taints(*)
  change: |
    - nodeSelector: null
    + nodeSelector:
    +   a: b
    . tolerations:
    + - operator: Exists
    . containers:
    . - name: web
- name: flow style
  rules: SELECT nodes(c=d); TOLERATE taints(spot)
  change: |
    . kind: Pod
    - spec: {containers: [{name: web}], nodeSelector: {a: b}}
    + spec: {containers: [{name: web}], nodeSelector: {a: b, c: d}, tolerations: [{key: spot, operator: Exists}]}
- name: compact JSON
  rules: SELECT nodes(c=d); TOLERATE taints(*)
  change: |
    - {"kind":"Pod","spec":{"nodeSelector":{"a":"\u0062"}}}
    + {"kind":"Pod","spec":{"nodeSelector":{"a":"\u0062","c":"d"},"tolerations":[{"operator":"Exists"}]}}
- name: JSON on one line, with spaces
  rules: SELECT nodes(c=d)
  change: |
    - {"kind": "Pod", "spec": {"hostname": "h"}}
    + {"kind": "Pod", "spec": {"hostname": "h", "nodeSelector": {"c": "d"}}}
- name: pretty JSON
  rules: TOLERATE taints(*)
  change: |
    . {
    .     "kind": "Pod",
    .     "spec": {
    -         "hostname": "h"
    +         "hostname": "h",
    +         "tolerations": [
    +             {
    +                 "operator": "Exists"
    +             }
    +         ]
    .     }
    . }
- name: other documents stay
  rules: SELECT nodes(a=b)
  options: {name: two}
  change: |
    . ---
    . kind: Pod
    . metadata: {name: one}
    . spec: {nodeSelector: {bad: 1}}
    . --- # the second
    . kind: Pod
    . metadata: {name: two}
    . spec:
    .   hostname: h
    +   nodeSelector:
    +     a: b
    . ---
    . kind:    Service
- name: an item of a List
  rules: SELECT nodes(a=b)
  options: {name: one}
  change: |
    . kind: List
    . items:
    . - kind: Pod
    .   metadata: {name: one}
    .   spec:
    .     hostname: h
    +     nodeSelector:
    +       a: b
    . - kind: Pod
    .   metadata: {name: two}

- name: replace sets only the fields that the rules use
  rules: SELECT nodes(b=2, c=x)
  options: {mode: replace}
  change: |
    . nodeSelector:
    -   a: "1"
    .   b: '2'  # stays
    +   c: x
    . tolerations:
    . - operator: Exists
- name: replace keeps an equivalent entry as it is written
  rules: AVOID pods(app=web) on node
  options: {mode: replace}
  change: |
    . affinity:
    -   podAffinity:
    -     requiredDuringSchedulingIgnoredDuringExecution:
    -     - topologyKey: a.b/c
    .   podAntiAffinity:
    .     requiredDuringSchedulingIgnoredDuringExecution:
    .     - labelSelector: {matchLabels: {app: web}}  # stays
    .       topologyKey: kubernetes.io/hostname
- name: remove deletes one entry
  rules: TOLERATE taints(b)
  options: {mode: remove}
  change: |
    . tolerations:
    . - {key: a, operator: Exists}  # first
    - - key: b
    -   operator: Exists  # second
    . # about the third
    . - {key: c, operator: Exists}
- name: remove deletes the containers that it empties
  rules: AVOID pods(app=web) on node
  options: {mode: remove}
  change: |
    . kind: Pod
    . spec:
    -   affinity:
    -     podAntiAffinity:
    -       requiredDuringSchedulingIgnoredDuringExecution:
    -       - labelSelector: {matchLabels: {app: web}}
    -         topologyKey: kubernetes.io/hostname
    .   hostname: h
    .   tolerations: []
- name: remove factors a node rule out of every alternative
  rules: REQUIRE nodes(has c)
  options: {mode: remove}
  change: |
    . nodeAffinity:
    .   requiredDuringSchedulingIgnoredDuringExecution:
    .     nodeSelectorTerms:
    .     - matchExpressions:
    -       - {key: c, operator: Exists}
    .       - {key: a, operator: Exists}
    .     - matchExpressions:
    .       - {key: b, operator: Exists}
    -       - {key: c, operator: Exists}
- name: remove node rules that share a requirement
  rules: REQUIRE nodes(has c); REQUIRE nodes(has d) or nodes(has e, has c)
  options: {mode: remove}
  change: |
    . nodeSelector: {a: b}
    - affinity:
    -   nodeAffinity:
    -     requiredDuringSchedulingIgnoredDuringExecution:
    -       nodeSelectorTerms:
    -       - matchExpressions: [{key: c, operator: Exists}, {key: d, operator: Exists}]
    -       - matchExpressions: [{key: c, operator: Exists}, {key: e, operator: Exists}]
- name: remove needs the same weight and the same value
  rules: PREFER nodes(has a) weight=5; SELECT nodes(disk=hdd)
  options: {mode: remove}
  change: |
    . nodeSelector: {disk: ssd}
    . affinity:
    .   nodeAffinity:
    .     preferredDuringSchedulingIgnoredDuringExecution:
    .     - {weight: 6, preference: {matchExpressions: [{key: a, operator: Exists}]}}
- name: remove the first key of a list's item
  rules: SELECT nodes(a=b)
  options: {mode: remove, at: /pools/0}
  change: |
    . pools:
    - - nodeSelector: {a: b}
    -   size: 3
    + - size: 3
- name: remove from flow style
  rules: SELECT nodes(a=x, c=z)
  options: {mode: remove}
  change: |
    - nodeSelector: {a: x, b: w, c: z}
    + nodeSelector: {b: w}
- name: remove the last member in JSON
  rules: SELECT nodes(a=b)
  options: {mode: remove}
  change: |
    . {
    -   "containers": [{"name": "web"}],
    -   "nodeSelector": {"a": "b"}
    +   "containers": [{"name": "web"}]
    . }

- name: an alias is written out, and its anchor stays
  rules: SELECT nodes(c=d)
  options: {at: /two}
  change: |
    . one:
    .   nodeSelector: &shared
    .     a: b
    . two:
    -   nodeSelector: *shared
    +   nodeSelector:
    +     a: b
    +     c: d
- name: an anchor is edited, and its aliases keep the old value
  rules: SELECT nodes(c=d)
  options: {at: /one}
  change: |
    . one:
    .   nodeSelector: &shared
    .     a: b
    +     c: d
    . two:
    -   nodeSelector: *shared
    +   nodeSelector:
    +     a: b
- name: a merged field is overridden
  rules: SELECT nodes(c=d)
  options: {at: /two}
  change: |
    . one: &base
    .   size: 3
    .   nodeSelector:
    .     a: b
    . two:
    .   <<: *base
    +   nodeSelector:
    +     a: b
    +     c: d

- name: the target of a Plan, whose self is its labels
  rules: AVOID pods(self) on node
  options: {at: target, match_labels: true}
  change: |
    . apiVersion: forklift.konveyor.io/v1beta1
    . kind: Plan
    . spec:
    .   targetLabels: {tier: erp}
    .   vms:
    .   - name: erp-1
    +   targetAffinity:
    +     podAntiAffinity:
    +       requiredDuringSchedulingIgnoredDuringExecution:
    +       - labelSelector:
    +           matchLabels:
    +             tier: erp
    +         topologyKey: kubernetes.io/hostname
- name: the convertor of a Plan
  rules: SELECT nodes(net=fast)
  options: {at: convertor}
  change: |
    . apiVersion: forklift.konveyor.io/v1beta1
    . kind: Plan
    . spec:
    .   targetNodeSelector:
    .     pool: vms
    +   convertorNodeSelector:
    +     net: fast
- name: a VirtualMachine
  rules: SELECT nodes(pool=vms)
  change: |
    . apiVersion: kubevirt.io/v1
    . kind: VirtualMachine
    . spec:
    .   template:
    .     spec:
    .       domain: {devices: {}}
    +       nodeSelector:
    +         pool: vms

# These are refused.

- name: a toleration in a Plan
  source: &plan "{apiVersion: forklift.konveyor.io/v1beta1, kind: Plan, spec: {warm: true}}"
  rules: TOLERATE taints(a)
  options: {at: target}
  error: {code: unsupported-rule, says: SELECT}
- name: a spread in a Plan
  source: *plan
  rules: SPREAD pods(a=b) on zone
  options: {at: convertor}
  error: {code: unsupported-rule}
- name: a Plan without at
  source: *plan
  rules: SELECT nodes(a=b)
  error: {code: ambiguous, says: target}
- name: a SELECT in a bare affinity
  source: "nodeAffinity: {}"
  rules: SELECT nodes(a=b)
  error: {code: unsupported-rule}
- name: a node rule that can't be factored out
  source: |
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions: [{key: a, operator: Exists}, {key: c, operator: Exists}]
        - matchExpressions: [{key: b, operator: Exists}]
  rules: REQUIRE nodes(has c)
  options: {mode: remove}
  error: {code: cannot-edit}
- name: self without labels
  source: "{kind: Pod, spec: {hostname: h}}"
  rules: AVOID pods(self) on node
  error: {code: unresolved-self}
- name: a placement that is already wrong
  source: "{kind: Pod, spec: {tolerations: [{key: a, efect: NoSchedule}]}}"
  rules: TOLERATE taints(b)
  error: {code: unknown-field}
- name: the sections of a policy that match
  rules: |
    FOR workloads(@namespace=shop, @replicas > 1); SELECT nodes(disk=ssd)
    FOR workloads(@kind=Job); TOLERATE taints(spot)
  options: {namespace: shop}
  change: |
    . kind: Deployment
    . spec:
    .   replicas: 2
    .   template:
    .     spec:
    .       nodeSelector:
    .         pool: a
    +         disk: ssd
- name: a default gives way, and a needless rule is left out
  rules: SELECT nodes(pool=b); SELECT nodes(disk=ssd); TOLERATE taints(spot)
  options: {mode: default}
  change: |
    . tolerations: [{operator: Exists}]
    . nodeSelector:
    .   pool: a
    +   disk: ssd
- name: a bad rule
  source: "nodeSelector: {a: b}"
  rules: AVOID pods(a=b) on zoen
  error: {code: unknown-topology}
- name: an unknown mode
  source: "nodeSelector: {a: b}"
  rules: SELECT nodes(c=d)
  options: {mode: delete}
  error: {code: invalid-argument, says: remove}
