apiVersion: forklift.konveyor.io/v1beta1
kind: Plan
metadata:
  name: erp
  annotations:
    karl/rules: REQUIRE nodes(beta.kubernetes.io/arch=amd64); PREFER pods(app=storage) on zone
    karl/at: convertor
    karl/ignore: deprecated-label
spec:
  targetNamespace: erp
  vms: [{name: db}]
