DOCUMENTATION:
  name: schedulable
  short_description: Whether every pod of a workload would get a node
  version_added: 0.1.0
  description:
    - True if P(karl.k8s.place#filter) leaves no pod Pending. Use that filter to learn why one is.
  positional: cluster
  extends_documentation_fragment:
    - karl.k8s.options
    - karl.k8s.options.workload
    - karl.k8s.options.simulation
    - karl.k8s.options.choice
    - karl.k8s.options.labels

EXAMPLES: |
  - name: Check that there is a node for each replica
    ansible.builtin.assert:
      that: deployment is karl.k8s.schedulable(nodes, rules='AVOID pods(self) on node')

RETURN:
  _value:
    description: Whether all the pods would run.
    type: bool
