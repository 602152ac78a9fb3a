DOCUMENTATION:
  name: place
  short_description: Predict where the scheduler would put a workload's pods
  version_added: 0.1.0
  description:
    - Simulates kube-scheduler on the given nodes and pods. No cluster is contacted.
  positional: cluster
  extends_documentation_fragment:
    - karl.k8s.options
    - karl.k8s.options.workload
    - karl.k8s.options.simulation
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
      pods:
        description:
          - The new pods, each with C(name), C(namespace), C(workload), C(node) and C(message).
          - A Pending pod has null as its C(node), and the scheduler's C(message).
        type: list
        elements: dict
      freed:
        description: Pods of the cluster that were Pending, and would now run.
        type: list
        elements: dict
      notes:
        description: The C(code) and C(message) of each thing that the simulation doesn't model.
        type: list
        elements: dict
