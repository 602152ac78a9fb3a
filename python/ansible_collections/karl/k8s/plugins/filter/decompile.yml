DOCUMENTATION:
  name: decompile
  short_description: Read the placement of a manifest as rules
  version_added: 0.1.0
  description:
    - Gives the rules that compile to the placement of one workload.
  extends_documentation_fragment:
    - karl.k8s.options
    - karl.k8s.options.choice
  options:
    _input:
      description: A manifest, a pod spec or an affinity, as data or as YAML or JSON text.
      type: raw
      required: true

EXAMPLES: |
  - name: Show where the pods may run
    ansible.builtin.debug:
      msg: "{{ deployment | karl.k8s.decompile }}"

RETURN:
  _value:
    description: The rules, in canonical form.
    type: list
    elements: str
