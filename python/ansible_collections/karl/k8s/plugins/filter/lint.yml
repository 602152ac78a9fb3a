DOCUMENTATION:
  name: lint
  short_description: Find placement mistakes in rules or manifests
  version_added: 0.1.0
  description:
    - Lists what can't work as written, or probably doesn't do what was meant.
    - A finding doesn't fail the task. Assert on the severities that matter to you.
  extends_documentation_fragment:
    - karl.k8s.options
    - karl.k8s.options.workload
    - karl.k8s.options.choice
    - karl.k8s.options.labels
  options:
    cluster:
      description: Nodes and pods, as P(karl.k8s.place#filter) takes them, for the checks that need them.
      type: raw
    replicas:
      description: The number of pods, in place of the workload's own.
      type: int
    inventory:
      description: A Plan's VMs, as P(karl.k8s.place#filter) takes them.
      type: raw
    ignore:
      description: Codes to leave out.
      type: list
      elements: str

EXAMPLES: |
  - name: Stop at an error or a warning
    ansible.builtin.assert:
      that: problems | length == 0
      fail_msg: "{{ problems | map(attribute='message') | join('; ') }}"
    vars:
      problems: "{{ deployment | karl.k8s.lint | rejectattr('severity', 'eq', 'note') }}"

RETURN:
  _value:
    description:
      - The findings. Each has C(code), C(severity) (V(error), V(warning) or V(note)) and C(message).
      - >-
        Its C(hint), C(fix), C(file), C(line), C(column), C(end_line), C(end_column), C(path),
        C(kind), C(name), C(namespace), C(at) and C(template) are null where they don't apply.
    type: list
    elements: dict
