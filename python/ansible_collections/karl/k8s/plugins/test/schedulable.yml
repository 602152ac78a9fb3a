DOCUMENTATION:
  name: schedulable
  short_description: Whether every pod of a workload would get a node
  version_added: 0.1.0
  description:
    - The C(ok) of P(karl.k8s.place#filter). Use that filter to learn why it is false.
    - The pods that a workload has in O(cluster) count as its own.
    - It is false if a pod is Pending or refused, or preempts one that then does not run.
    - It is also false if karl can't tell, as when a pod's claim is not in O(cluster).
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
  - name: Check that there is a node for each replica
    ansible.builtin.assert:
      that: deployment is karl.k8s.schedulable(nodes, rules='AVOID pods(self) on node')

RETURN:
  _value:
    description: Whether it is certain that all the pods would run.
    type: bool
