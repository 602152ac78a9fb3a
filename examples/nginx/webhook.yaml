# The webhook in a cluster. It needs cert-manager, which issues its certificate and tells the API
# server to trust it, and the image that Dockerfile builds: push that, and put its name below.
apiVersion: v1
kind: Namespace
metadata:
  name: karl-system
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: karl-webhook
  namespace: karl-system
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: karl-webhook
  namespace: karl-system
spec:
  secretName: karl-webhook-tls
  duration: 87600h  # nginx reads it only as it starts
  dnsNames:
  - karl-webhook.karl-system.svc
  issuerRef:
    name: karl-webhook
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: karl-webhook
  namespace: karl-system
spec:
  replicas: 2
  selector:
    matchLabels:
      app: karl-webhook
  template:
    metadata:
      labels:
        app: karl-webhook
    spec:
      automountServiceAccountToken: false
      # REPEL pods(self) on node
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 100
            podAffinityTerm:
              labelSelector:
                matchLabels:
                  app: karl-webhook
              topologyKey: kubernetes.io/hostname
      containers:
      - name: nginx
        image: karl-webhook:0.1.0
        ports:
        - containerPort: 8443
        readinessProbe:
          httpGet: {scheme: HTTPS, port: 8443, path: /healthz}
        securityContext:
          runAsNonRoot: true
          allowPrivilegeEscalation: false
          capabilities: {drop: [ALL]}
        volumeMounts:
        - {name: tls, mountPath: /srv/karl/tls, readOnly: true}
      volumes:
      - name: tls
        secret:
          secretName: karl-webhook-tls
---
apiVersion: v1
kind: Service
metadata:
  name: karl-webhook
  namespace: karl-system
spec:
  selector:
    app: karl-webhook
  ports:
  - {port: 443, targetPort: 8443}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: karl
  annotations:
    cert-manager.io/inject-ca-from: karl-system/karl-webhook
webhooks:
- name: rules.karl.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  reinvocationPolicy: IfNeeded
  # An annotated object is never stored without its placement. Other objects are not even sent, so
  # they don't depend on the webhook being up.
  failurePolicy: Fail
  matchConditions:
  - name: annotated
    expression: >-
      [object.?metadata, oldObject == null ? optional.none() : oldObject.?metadata,
       object.?spec.?template.?metadata, object.?spec.?jobTemplate.?metadata,
       object.?spec.?jobTemplate.?spec.?template.?metadata]
      .exists(metadata, ['karl/rules', 'karl/target-rules', 'karl/convertor-rules']
        .exists(key, metadata.?annotations[?key].hasValue()))
  # A Deployment's ReplicaSets only inherit its annotations.
  - name: not-inherited
    expression: request.resource.resource != 'replicasets' || !has(object.metadata.ownerReferences)
  clientConfig:
    service: {name: karl-webhook, namespace: karl-system, path: /karl}
  rules:
  - {operations: [CREATE, UPDATE], apiGroups: [""], apiVersions: [v1], resources: [pods]}
  - operations: [CREATE, UPDATE]
    apiGroups: [apps]
    apiVersions: [v1]
    resources: [deployments, statefulsets, daemonsets, replicasets]
  - {operations: [CREATE, UPDATE], apiGroups: [batch], apiVersions: [v1], resources: [jobs, cronjobs]}
  - operations: [CREATE, UPDATE]
    apiGroups: [kubevirt.io]
    apiVersions: [v1]
    resources: [virtualmachines]
  - operations: [CREATE, UPDATE]
    apiGroups: [forklift.konveyor.io]
    apiVersions: [v1beta1]
    resources: [plans]
