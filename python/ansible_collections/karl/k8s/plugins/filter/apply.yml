DOCUMENTATION:
  name: apply
  short_description: Add, replace or remove rules in a manifest
  version_added: 0.1.0
  description:
    - Gives an edited copy of the manifest. Text keeps its comments and layout.
    - To change an object that is already in a cluster, use P(karl.k8s.patch#filter).
  positional: rules
  extends_documentation_fragment:
    - karl.k8s.options
    - karl.k8s.options.edit
    - karl.k8s.options.choice
    - karl.k8s.options.labels
    - karl.k8s.options.match_labels

EXAMPLES: |
  - name: Spread the replicas over the zones
    ansible.builtin.set_fact:
      spread_out: "{{ deployment | karl.k8s.apply('SPREAD pods(self) on zone') }}"

  - name: Give each workload of a release what the policy has for it
    ansible.builtin.set_fact:
      placed: "{{ [deployment] | karl.k8s.apply(policy, mode='default') }}"
    vars:
      policy:
        - FOR workloads(@replicas > 1)
        - BALANCE pods(self) on zone

RETURN:
  _value:
    description: The edited manifest, in the form that it came in.
    type: raw
