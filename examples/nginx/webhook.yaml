# The webhook in a cluster. It needs cert-manager, which issues its certificate and tells the API
# server to trust it, and the image that Dockerfile builds: push that, and put its name below.
# The policy is an example: write your own before you apply this.
apiVersion: v1
kind: Namespace
metadata:
  name: karl-system
---
# nginx reads it as it starts. After a change, run
#   kubectl -n karl-system rollout restart deployment/karl-webhook
apiVersion: v1
kind: ConfigMap
metadata:
  name: karl-policy
  namespace: karl-system
data:
  policy.karl: |
    FOR workloads(@kind in [Deployment,StatefulSet], @replicas > 1)
      BALANCE pods(self) on zone
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: karl-root
  namespace: karl-system
spec:
  selfSigned: {}
---
# The API server trusts this one, which outlasts the webhook's own. So it takes both the old and the
# renewed certificate in the minute or two that the kubelet needs to bring the new files.
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: karl-ca
  namespace: karl-system
spec:
  isCA: true
  commonName: karl-ca
  secretName: karl-ca
  duration: 87600h
  privateKey:
    rotationPolicy: Never
  issuerRef:
    name: karl-root
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: karl-webhook
  namespace: karl-system
spec:
  ca:
    secretName: karl-ca
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: karl-webhook
  namespace: karl-system
spec:
  secretName: karl-webhook-tls
  duration: 2160h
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
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/scheme: https
        prometheus.io/port: "8443"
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
        image: karl-webhook:0.2.0
        env:
        - {name: KARL_POLICY_FILE, value: policy/policy.karl}
        - {name: KARL_MODE, value: default}  # a team's own rule wins; with add, the policy's does
        - {name: KARL_DENY, value: none}  # or errors
        ports:
        - {name: https, containerPort: 8443}
        resources:
          requests: {cpu: 50m, memory: 64Mi}
          limits: {memory: 512Mi}
        # It goes on answering until the API server has heard that the pod is leaving.
        lifecycle:
          preStop:
            exec: {command: [sleep, "5"]}
        readinessProbe:
          httpGet: {scheme: HTTPS, port: 8443, path: /healthz}
        securityContext:
          runAsNonRoot: true
          allowPrivilegeEscalation: false
          capabilities: {drop: [ALL]}
        volumeMounts:
        - {name: tls, mountPath: /srv/karl/tls, readOnly: true}
        - {name: policy, mountPath: /srv/karl/policy, readOnly: true}
      volumes:
      - name: policy
        configMap:
          name: karl-policy
      - name: tls
        secret:
          secretName: karl-webhook-tls
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: karl-webhook
  namespace: karl-system
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app: karl-webhook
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
  timeoutSeconds: 5
  # While the webhook is down, what it would be sent is refused. So it is not sent what brings the
  # cluster, or itself, back up; nor the plain pods of a workload, nor the removal of a finalizer.
  failurePolicy: Fail
  namespaceSelector:
    matchExpressions:
    - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system, karl-system]}
  matchConditions:
  # The last two lines are for the policy and for KARL_DENY. If you use neither, delete them.
  - name: annotated-or-changing
    expression: >-
      [object.?metadata, oldObject == null ? optional.none() : oldObject.?metadata,
       object.?spec.?template.?metadata, object.?spec.?jobTemplate.?metadata,
       object.?spec.?jobTemplate.?spec.?template.?metadata]
      .exists(metadata, ['karl/rules', 'karl/target-rules', 'karl/convertor-rules']
        .exists(key, metadata.?annotations[?key].hasValue()))
      || !has(object.metadata.ownerReferences)
      && (oldObject == null || object.?spec != oldObject.?spec)
  - name: not-being-deleted
    expression: '!has(object.metadata.deletionTimestamp)'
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
