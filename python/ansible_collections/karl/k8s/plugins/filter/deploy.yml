DOCUMENTATION:
  name: deploy
  short_description: Predict whether a release would deploy over what runs
  version_added: 0.2.0
  description:
    - Simulates C(kubectl apply), the controllers and kube-scheduler. No cluster is contacted.
  positional: cluster
  extends_documentation_fragment:
    - karl.k8s.options
    - karl.k8s.options.cluster
    - karl.k8s.options.race
  options:
    _input:
      description:
        - The manifests, as data or as YAML or JSON text, such as C(helm template) prints.
        - Or a workload of O(cluster), such as V(shop/deploy/api).
      type: raw
      required: true
    rules:
      description: KARL rules to add to each workload first.
      type: raw
    name:
      description: The one workload to deploy, as in V(web) or V(Deployment/web).
      type: str
    inventory:
      description: A Plan's VMs, as P(karl.k8s.place#filter) takes them.
      type: raw
    namespace:
      description: The namespace of objects that name none.
      type: str

EXAMPLES: |
  - name: Check that the release would deploy
    ansible.builtin.assert:
      that: (deployment | karl.k8s.deploy(nodes)).ok

RETURN:
  _value:
    description: The outcome.
    type: dict
    contains:
      ok:
        description: Whether it is certain that every workload gets all its pods, in every run.
        type: bool
      workloads:
        description:
          - Each C(workload), with its C(namespace), C(ok), and its counts of C(ready) and C(pending) pods.
          - Its C(action) is V(create), V(update), V(scale) or V(unchanged).
          - One that is stuck has a C(reason) and C(blockers).
        type: list
        elements: dict
      pods:
        description: The workloads' pods at the end, as for P(karl.k8s.place#filter).
        type: list
        elements: dict
      preempted:
        description: Pods that had to make room, as for P(karl.k8s.place#filter).
        type: list
        elements: dict
      runs:
        description: How many times it was played.
        type: int
      failed_runs:
        description: How many of them ended badly.
        type: int
      seed:
        description: That of the run that is shown, which is one that failed if any did.
        type: int
      certain:
        description: False if something that karl can't see could change the answer.
        type: bool
      notes:
        description: As for P(karl.k8s.place#filter).
        type: list
        elements: dict
