- id: karl-lint
  name: karl lint
  description: Finds placement mistakes in Kubernetes manifests and KARL files
  # The hook is given every YAML file, and some hold only a list of words.
  entry: karl lint --ignore not-a-manifest
  language: python
  files: \.(ya?ml|karl)$
  # Helm templates are no YAML until they are rendered.
  exclude: (^|/)templates/
  # One process, so that a rule can match the pods of another file.
  require_serial: true
