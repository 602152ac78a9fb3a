DOCUMENTATION:
  name: equivalent
  short_description: Whether two placements mean the same
  version_added: 0.1.0
  description:
    - True if two placements differ only in how they are written, such as in order or spelling.
  positional: other
  extends_documentation_fragment:
    - karl.k8s.options
    - karl.k8s.options.choice
    - karl.k8s.options.labels
  options:
    _input:
      description: Rules, or a manifest, a pod spec or an affinity.
      type: raw
      required: true
    other:
      description: The placement to compare it with, in any of the same forms.
      type: raw
      required: true

EXAMPLES: |
  - name: Check that nobody has changed the placement
    ansible.builtin.assert:
      that: deployment is karl.k8s.equivalent('SELECT nodes(pool=web)')

RETURN:
  _value:
    description: Whether they are equivalent.
    type: bool
