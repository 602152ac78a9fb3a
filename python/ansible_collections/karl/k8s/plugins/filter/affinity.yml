DOCUMENTATION:
  name: affinity
  short_description: Compile rules to the value of C(affinity)
  version_added: 0.1.0
  description:
    - Compiles C(REQUIRE), C(PREFER), C(AVOID) and C(REPEL) rules.
    - A rule for another field of the pod spec is an error. Use P(karl.k8s.compile#filter) for those.
  extends_documentation_fragment:
    - karl.k8s.options
    - karl.k8s.options.rules_input
    - karl.k8s.options.labels
    - karl.k8s.options.match_labels

EXAMPLES: |
  - name: Keep the replicas on different nodes
    ansible.builtin.set_fact:
      pod_spec:
        affinity: "{{ 'AVOID pods(self) on node' | karl.k8s.affinity(labels={'app': 'web'}) }}"

RETURN:
  _value:
    description: The value for C(affinity) in a pod spec.
    type: dict
