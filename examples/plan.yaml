apiVersion: forklift.konveyor.io/v1beta1
kind: Plan
metadata:
  name: erp
spec:
  targetNamespace: erp
  targetLabels:
    tier: erp
  targetNodeSelector:
    pool: vms
  vms:
  - name: erp-1
  - name: erp-2
