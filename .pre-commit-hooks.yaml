- id: karl-lint
  name: karl lint
  description: Finds placement mistakes in Kubernetes manifests and KARL files
  # The hook is given every YAML file, and some hold only a list of words.
  entry: karl lint --ignore not-a-manifest
  language: python
  # Helm templates are no YAML until they are rendered. Both patterns leave them out, since a
  # user's own `files` or `exclude` replaces the one here.
  files: ^(?!(.*/)?templates/).*\.(ya?ml|karl)$
  exclude: (^|/)templates/
  # One process, so that a rule can match the pods of another file.
  require_serial: true
