- id: karl-lint
  name: karl lint
  description: Finds placement mistakes in Kubernetes manifests and KARL files
  entry: karl lint
  language: python
  files: \.(ya?ml|karl)$
  # Helm templates are no YAML until they are rendered.
  exclude: (^|/)templates/
  # One process, so that a rule can match the pods of another file.
  require_serial: true
