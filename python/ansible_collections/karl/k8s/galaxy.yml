namespace: karl
name: k8s
version: 0.2.0
description: Kubernetes pod placement, one line a rule
readme: README.md
authors:
  - The karl authors
license:
  - Apache-2.0
tags:
  - cloud
  - kubernetes
  - scheduling
build_ignore:
  - "*__pycache__"
