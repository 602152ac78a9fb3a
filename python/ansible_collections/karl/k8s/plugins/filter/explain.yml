DOCUMENTATION:
  name: explain
  short_description: Tell where a pod could run, and why not elsewhere
  version_added: 0.2.0
  description:
    - Simulates kube-scheduler for the next pod of a workload. No cluster is contacted.
    - The input may also be the name of a pod of O(cluster), such as V(shop/web-1).
  positional: cluster
  extends_documentation_fragment:
    - karl.k8s.options
    - karl.k8s.options.workload
    - karl.k8s.options.cluster
    - karl.k8s.options.pods
    - karl.k8s.options.choice
    - karl.k8s.options.labels

EXAMPLES: |
  - name: Show the nodes that could take another replica
    ansible.builtin.debug:
      msg: "{{ (deployment | karl.k8s.explain(nodes)).feasible }}"

RETURN:
  _value:
    description: The scheduler's decision.
    type: dict
    contains:
      feasible:
        description: The nodes that pass every filter.
        type: list
        elements: str
      best:
        description: Those with the top score.
        type: list
        elements: str
      rejected:
        description: By node, all that it fails, each with a C(reason), a C(detail) and any C(rule).
        type: dict
      message:
        description: What the scheduler says if no node fits, or null.
        type: str
      preemption:
        description: The C(node) and the C(victims), if the pod runs by preempting, or null.
        type: dict
      refused:
        description: Why admission refuses the pod, or null.
        type: str
      certain:
        description: False if something that karl can't see could change the answer.
        type: bool
      notes:
        description: As for P(karl.k8s.place#filter).
        type: list
        elements: dict
