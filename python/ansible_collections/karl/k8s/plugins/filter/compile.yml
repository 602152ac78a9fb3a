DOCUMENTATION:
  name: compile
  short_description: Compile rules to the placement fields of a pod spec
  version_added: 0.1.0
  description:
    - Compiles any rules to a fragment that can be combined with a pod spec.
    - To keep the placement that a manifest has already, use P(karl.k8s.apply#filter).
  extends_documentation_fragment:
    - karl.k8s.options
    - karl.k8s.options.rules_input
    - karl.k8s.options.labels
    - karl.k8s.options.match_labels

EXAMPLES: |
  - name: Make the placement values for a chart
    ansible.builtin.set_fact:
      chart_values: "{{ rules | karl.k8s.compile }}"
    vars:
      rules:
        - SELECT nodes(disk=ssd)
        - TOLERATE taints(spot)

RETURN:
  _value:
    description: >-
      Those of C(nodeSelector), C(affinity), C(tolerations) and C(topologySpreadConstraints) that
      the rules use.
    type: dict
