namespace: shop
resources:
  - web.yaml
transformers:
  - placement.yaml
