DOCUMENTATION:
  name: relax
  short_description: Turn hard rules into preferences
  version_added: 0.1.0
  description:
    - Softens each rule that could leave a pod Pending, as a small test cluster may need.
  extends_documentation_fragment:
    - karl.k8s.options
    - karl.k8s.options.rules_input

EXAMPLES: |
  - name: Let the replicas share a node if they have to
    ansible.builtin.set_fact:
      affinity: "{{ 'AVOID pods(app=web) on node' | karl.k8s.relax | karl.k8s.affinity }}"

RETURN:
  _value:
    description: The softened rules, in canonical form.
    type: list
    elements: str
