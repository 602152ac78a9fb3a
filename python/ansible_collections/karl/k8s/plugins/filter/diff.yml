DOCUMENTATION:
  name: diff
  short_description: Compare the placement of two sets of manifests
  version_added: 0.2.0
  description:
    - Gives the rules that each workload loses and gains. A mere change of spelling is none.
  positional: new
  extends_documentation_fragment:
    - karl.k8s.options
  options:
    _input:
      description: The old manifests, as data or as YAML or JSON text.
      type: raw
      required: true
    new:
      description: The new manifests, in the same forms.
      type: raw
      required: true

EXAMPLES: |
  - name: Show what the edit does to placement
    ansible.builtin.debug:
      msg: "{{ deployment | karl.k8s.diff(deployment | karl.k8s.apply('SELECT nodes(disk=ssd)')) }}"

RETURN:
  _value:
    description:
      - >-
        The changes. Each has the rules C(removed) and C(added), and an C(action): V(create),
        V(update), V(delete), V(move) or V(unreadable).
      - >-
        Its C(workload), C(kind), C(name), C(namespace), C(at), C(old_file), C(file), C(old_error)
        and C(error) are null where they don't apply.
    type: list
    elements: dict
