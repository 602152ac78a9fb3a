# helm template ./chart --post-renderer karl --post-renderer-args policy.karl
apiVersion: v1
type: postrenderer/v1
name: karl
version: 0.2.0
runtime: subprocess
runtimeConfig:
  platformCommand:
    - command: karl
      args: [postrender]
