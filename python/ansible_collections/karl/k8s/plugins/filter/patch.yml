DOCUMENTATION:
  name: patch
  short_description: Make the patch that adds, replaces or removes rules
  version_added: 0.1.0
  description:
    - Gives the edit of P(karl.k8s.apply#filter) as a patch, which is empty if nothing would change.
    - Unlike a strategic merge, the default of M(kubernetes.core.k8s), it can take rules away.
  positional: rules
  extends_documentation_fragment:
    - karl.k8s.options
    - karl.k8s.options.edit
    - karl.k8s.options.choice
    - karl.k8s.options.labels
    - karl.k8s.options.match_labels
  options:
    format:
      description: The kind of patch.
      type: str
      default: json
      choices:
        json: A JSON Patch, for M(kubernetes.core.k8s_json_patch).
        merge: A merge patch, for M(kubernetes.core.k8s) with C(merge_type=merge).

EXAMPLES: |
  - name: Work out how to keep the replicas apart
    ansible.builtin.set_fact:
      json_patch: "{{ deployment | karl.k8s.patch('AVOID pods(self) on node') }}"

RETURN:
  _value:
    description: A list of operations, or with O(format=merge) a dictionary.
    type: raw
