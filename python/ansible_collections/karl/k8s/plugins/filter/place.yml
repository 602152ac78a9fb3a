DOCUMENTATION:
  name: place
  short_description: Predict where the scheduler would put a workload's pods
  version_added: 0.1.0
  description:
    - Simulates kube-scheduler on the given nodes and pods. No cluster is contacted.
    - A workload that runs already is brought to its count. Bare rules add pods.
  positional: cluster
  extends_documentation_fragment:
    - karl.k8s.options
    - karl.k8s.options.workload
    - karl.k8s.options.cluster
    - karl.k8s.options.pods
    - karl.k8s.options.placing
    - karl.k8s.options.choice
    - karl.k8s.options.labels

EXAMPLES: |
  - name: Show the node of each replica
    ansible.builtin.debug:
      msg: "{{ (deployment | karl.k8s.place(nodes)).pods | items2dict('name', 'node') }}"

RETURN:
  _value:
    description: The outcome.
    type: dict
    contains:
      ok:
        description: Whether it is certain that every pod is made and runs, as does each it preempts.
        type: bool
      certain:
        description: False if something that karl can't see could change the answer.
        type: bool
      pods:
        description:
          - The workloads' pods, each with C(name), C(namespace), C(workload), C(node) and C(message).
          - One that is C(kept) was in the cluster before.
          - A Pending pod has null as its C(node), and the scheduler's C(message).
        type: list
        elements: dict
      workloads:
        description: What became of each, as for P(karl.k8s.deploy#filter).
        type: list
        elements: dict
      freed:
        description: Pods of the cluster that were Pending, and would now run.
        type: list
        elements: dict
      refused:
        description:
          - Each C(workload) whose pods admission refuses, with its C(namespace) and the C(message).
          - C(count) of its pods are never made.
        type: list
        elements: dict
      preempted:
        description: Pods that had to make room, each with C(by) for whom, and its C(outcome).
        type: list
        elements: dict
      notes:
        description:
          - The C(code) and C(message) of each thing that the simulation can't see or doesn't model.
          - One that is C(decisive) makes the answer uncertain, unless O(assume) has its code.
        type: list
        elements: dict
